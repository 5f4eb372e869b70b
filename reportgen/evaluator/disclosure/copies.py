"""Exact copies of real rows, told apart from rows that repeat naturally."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.study.keys import Keys, occurrences
from reportgen.record.base import Metric
from reportgen.rules import disclosure as rules

MIN_APPENDED_ROWS = 30


@dataclass(frozen=True)
class CopyEstimate:
    metric: Metric
    share: float
    """The estimated share of copied rows; 0 unless the evidence is significant."""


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
    return (observed - natural) / (1 - natural) if observed - natural > rules.SIGNIFICANT * error else 0.0


def exact_copies(synthetic: Keys, real_tables: list[Keys]) -> CopyEstimate:
    """A fresh row matches a real one as often as a real row matches another."""
    synthetic = np.sort(synthetic)
    distinct, counts = np.unique(np.concatenate(real_tables), return_counts=True)
    matched = (occurrences(synthetic, distinct) > 0).mean()
    natural = counts[repeats_naturally(counts)].sum() / counts.sum()
    metric = Metric(value=matched, ceiling=natural)
    whole_copy = matched == 1 and any(np.array_equal(synthetic, np.sort(keys)) for keys in real_tables)
    if whole_copy and len(distinct) >= rules.MIN_DISTINCT_ROWS:
        return CopyEstimate(metric, 1.0)
    return CopyEstimate(metric, excess(matched, len(synthetic), natural, counts.sum()))
