"""Exact copies of real rows, told apart from rows that repeat naturally."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.sampling import Rows
from reportgen.record import Metric
from reportgen.tables.dataset import Table

Keys = NDArray[np.uint64]

# Evidence needed, in standard errors, before an excess of matches counts as copying.
SIGNIFICANT = 4.0
BLOCK_ROWS = 4096
# With fewer distinct rows, a fresh sample could equal the real table by chance.
MIN_DISTINCT_ROWS = 10


@dataclass(frozen=True)
class CopyEstimate:
    metric: Metric
    share: float
    """The estimated share of copied rows; 0 unless the evidence is significant."""


def row_keys(table: Table, features: tuple[int, ...]) -> Keys:
    """A hash of each row's features and target, at single precision, which many generators write."""
    salts = np.random.default_rng(0).integers(2**64, size=len(features) + 1, dtype=np.uint64) | np.uint64(1)
    keys = np.empty(len(table.y), np.uint64)
    for start in range(0, len(keys), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        cells = np.column_stack([table.x[rows, features], table.y[rows]]).astype(np.float32)
        # Adding 0 makes -0 equal to 0; NaN has many bit patterns, and infinity is otherwise unused.
        words = np.where(np.isnan(cells), np.float32(np.inf), cells + np.float32(0)).view(np.uint32) * salts
        words ^= words >> np.uint64(32)
        keys[rows] = (words * salts).sum(axis=1)
    return keys


def occurrences(keys: Keys, ordered: Keys) -> NDArray[np.intp]:
    return ordered.searchsorted(keys, "right") - ordered.searchsorted(keys, "left")


def exact_copies(synthetic: Keys, real_tables: list[Keys]) -> CopyEstimate:
    """A fresh row matches a real one as often as a real row matches another."""
    synthetic, real = np.sort(synthetic), np.sort(np.concatenate(real_tables))
    matched = (occurrences(synthetic, real) > 0).mean()
    same_as_next = real[1:] == real[:-1]
    natural = (np.append(same_as_next, False) | np.insert(same_as_next, 0, False)).mean()
    metric = Metric(value=matched, ceiling=natural)
    whole_copy = matched == 1 and any(np.array_equal(synthetic, np.sort(keys)) for keys in real_tables)
    if whole_copy and (~same_as_next).sum() >= MIN_DISTINCT_ROWS:
        return CopyEstimate(metric, 1.0)
    # Real rows repeat in pairs, which doubles the variance of their rate.
    rate = (matched + natural) / 2
    error = np.sqrt(rate * (1 - rate) * (1 / len(synthetic) + 2 / len(real)))
    significant = matched - natural > SIGNIFICANT * error
    return CopyEstimate(metric, (matched - natural) / (1 - natural) if significant else 0.0)


def without_test_copies(rows: Rows, keys: Keys, train: Keys, test: Keys) -> Rows:
    """Drop the synthetic `rows` that show a model test rows which the real model has not seen.

    Fresh rows also do that now and then: as often as a real training row is the only one to match a test
    row. That many stay, so that a table whose rows repeat naturally is not biased. `train` is sorted.
    """
    in_training = occurrences(test, train)
    unseen = np.flatnonzero(np.isin(keys[rows], test[in_training == 0]))
    natural = len(np.unique(test[in_training == 1])) / len(train) * len(rows)
    keep = np.linspace(0, len(unseen), min(round(natural), len(unseen)), endpoint=False).astype(np.intp)
    return np.delete(rows, np.delete(unseen, keep))
