"""Near copies: whether synthetic rows sit closer to the generator's training rows than to holdout rows."""

import numpy as np

from reportgen.evaluator.disclosure.copies import CopyEstimate
from reportgen.evaluator.disclosure.space import Points, Space, extended, squared_distances
from reportgen.evaluator.study.seeds import generator, sample_rows
from reportgen.record.base import Metric
from reportgen.rules import disclosure as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table

MAX_QUERIES = 1000
MIN_QUERIES = 150
MAX_PAIRS = 50_000_000
BLOCK_CELLS = 2_000_000
# Rounding in single precision must not decide between rows that are equally far.
TIE_TOLERANCE = 1e-4


def _nearest(queries: Points, space: Space, table: Table, skip: Rows | None = None) -> tuple[Floats, Rows]:
    """Each query's squared distance to its nearest row, and that row."""
    best, which = np.full(len(queries), np.inf), np.zeros(len(queries), np.intp)
    block = max(BLOCK_CELLS // max(queries.shape), 1)
    everyone = np.arange(len(queries))
    for start in range(0, len(table), block):
        distances = squared_distances(queries, extended(space.place(table, slice(start, start + block))))
        if skip is not None:
            inside = (skip >= start) & (skip < start + block)
            distances[everyone[inside], skip[inside] - start] = np.inf
        closest = distances.argmin(axis=1)
        better = distances[everyone, closest] < best
        best[better], which[better] = distances[everyone, closest][better], closest[better] + start
    return best, which


class NearCopyCheck:
    """The real side of the check, shared by the candidates that have the same columns."""

    def __init__(self, real: Table, holdout: Table, space: Space, seed: int) -> None:
        self.real, self.holdout, self.space, self.seed = real, holdout, space, seed
        self.expected = len(real) / (len(real) + len(holdout))
        # A holdout from another period is farther from all rows, the real ones too. That is not copying.
        self.control, self.control_error = self._share_nearer_training(real)

    def _share_nearer_training(self, table: Table) -> tuple[float, float]:
        most = int(np.clip(MAX_PAIRS // (len(self.real) + len(self.holdout)), MIN_QUERIES, MAX_QUERIES))
        rows = sample_rows(len(table), most, generator(self.seed, "near copies"))
        queries = extended(self.space.place(table, rows))
        to_training, training_row = _nearest(
            queries, self.space, self.real, rows if table is self.real else None
        )
        to_holdout, holdout_row = _nearest(queries, self.space, self.holdout)
        nearer = to_training < to_holdout
        tied = np.abs(to_training - to_holdout) <= TIE_TOLERANCE
        # Queries that share a nearest row stand or fall together.
        _, shared = np.unique(np.where(nearer, training_row, -1 - holdout_row), return_counts=True)
        error = np.sqrt(self.expected * (1 - self.expected) * (shared**2).sum()) / len(rows)
        return float(np.where(tied, self.expected, nearer).mean()), float(error)

    def _at_equal_sizes(self, share: float) -> float:
        """Copies are always nearer a training row, and other rows by the tables' sizes. Rescale to 50%."""
        return float(np.clip(0.5 + 0.5 * (share - self.expected) / (1 - self.expected), 0, 1))

    def assess(self, synthetic: Table) -> CopyEstimate:
        share, error = self._share_nearer_training(synthetic)
        drifted = self.control - self.expected > rules.SIGNIFICANT / 2 * self.control_error
        baseline = self.control if drifted else self.expected
        metric = Metric(
            value=self._at_equal_sizes(share),
            low=self._at_equal_sizes(share - 1.96 * error),
            high=self._at_equal_sizes(share + 1.96 * error),
            ceiling=self._at_equal_sizes(baseline),
            chance=0.5,
        )
        significant = share - baseline > rules.SIGNIFICANT * error
        return CopyEstimate(metric, (share - baseline) / (1 - baseline) if significant else 0.0)
