"""Exact copies of real rows, told apart from rows that repeat naturally."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.study.sampling import Rows
from reportgen.record.base import Metric
from reportgen.tables.table import Table

Keys = NDArray[np.uint64]

# Evidence needed, in standard errors, before an excess of matches counts as copying.
SIGNIFICANT = 4.0
BLOCK_ROWS = 4096
# With fewer distinct rows, a fresh sample could equal the real table by chance.
MIN_DISTINCT_ROWS = 10
MIN_APPENDED_ROWS = 30


@dataclass(frozen=True)
class CopyEstimate:
    metric: Metric
    share: float
    """The estimated share of copied rows; 0 unless the evidence is significant."""


def cell_keys(table: Table, rows: Rows | slice, features: tuple[int, ...]) -> Keys:
    """A hash of each feature and the target, at single precision, which many generators write."""
    salts = np.random.default_rng(0).integers(2**64, size=len(features) + 1, dtype=np.uint64) | np.uint64(1)
    cells = np.column_stack([table.x[rows][:, features], table.y[rows]]).astype(np.float32)
    # Adding 0 makes -0 equal to 0; NaN has many bit patterns, and infinity is otherwise unused.
    words = np.where(np.isnan(cells), np.float32(np.inf), cells + np.float32(0)).view(np.uint32) * salts
    words ^= words >> np.uint64(32)
    return words * salts


def row_keys(table: Table, features: tuple[int, ...]) -> Keys:
    blocks = (slice(start, start + BLOCK_ROWS) for start in range(0, len(table.y), BLOCK_ROWS))
    return np.concatenate([cell_keys(table, rows, features).sum(axis=1) for rows in blocks])


def occurrences(keys: Keys, ordered: Keys) -> NDArray[np.intp]:
    return ordered.searchsorted(keys, "right") - ordered.searchsorted(keys, "left")


def repeats_naturally(counts: NDArray[np.intp]) -> np.ndarray:
    """For each distinct real row, whether a fresh sample could be expected to hold it too.

    In a sample, at most 37% of the rows come any one number of times above once. Far more means that the
    whole table was appended to itself, which says nothing about a fresh sample.
    """
    rows_by_count = np.bincount(counts, counts)
    commonest = rows_by_count.argmax()
    appended = (
        rows_by_count[commonest] > 0.6 * counts.sum() and (counts == commonest).sum() >= MIN_APPENDED_ROWS
    )
    return counts > (commonest if appended else 1)


def excess(observed: float, rows: int, natural: float, real_rows: int) -> float:
    """The share of copied rows that would raise a natural rate to the observed one; 0 unless significant."""
    rate = (observed + natural) / 2
    # Real rows repeat in pairs, which doubles the variance of their rate.
    error = np.sqrt(rate * (1 - rate) * (1 / rows + 2 / real_rows))
    return (observed - natural) / (1 - natural) if observed - natural > SIGNIFICANT * error else 0.0


def exact_copies(synthetic: Keys, real_tables: list[Keys]) -> CopyEstimate:
    """A fresh row matches a real one as often as a real row matches another."""
    synthetic = np.sort(synthetic)
    distinct, counts = np.unique(np.concatenate(real_tables), return_counts=True)
    matched = (occurrences(synthetic, distinct) > 0).mean()
    natural = counts[repeats_naturally(counts)].sum() / counts.sum()
    metric = Metric(value=matched, ceiling=natural)
    whole_copy = matched == 1 and any(np.array_equal(synthetic, np.sort(keys)) for keys in real_tables)
    if whole_copy and len(distinct) >= MIN_DISTINCT_ROWS:
        return CopyEstimate(metric, 1.0)
    return CopyEstimate(metric, excess(matched, len(synthetic), natural, counts.sum()))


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
