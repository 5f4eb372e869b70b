"""Near copies: whether synthetic rows sit closer to the generator's training rows than to holdout rows."""

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.copies import SIGNIFICANT, CopyEstimate
from reportgen.evaluator.sampling import Rows, generator, sample_rows
from reportgen.record import Metric
from reportgen.tables.dataset import Floats, Schema, Table

Points = NDArray[np.float32]

MAX_QUERIES = 1000
MIN_QUERIES = 150
MAX_PAIRS = 50_000_000
BLOCK_CELLS = 2_000_000
SCALE_ROWS = 10_000
MAX_LEVELS = 16
# Rounding in single precision must not decide between rows that are equally far.
TIE_TOLERANCE = 1e-4


class Space:
    """Places rows so that a standard deviation, or another category, is about one unit of distance."""

    def __init__(self, real: Table, schema: Schema, features: tuple[int, ...], seed: int) -> None:
        self.features = features
        variables = [*(schema.features[feature] for feature in features), schema.target]
        self.numeric = np.flatnonzero([not variable.coded for variable in variables])
        levels = [
            (column, code)
            for column, variable in enumerate(variables)
            if variable.coded
            for code in range(min(len(variable.labels), MAX_LEVELS))
        ]
        self.level_columns, self.level_codes = np.array(levels, np.intp).reshape(-1, 2).T
        sample = self._cells(real, sample_rows(len(real.y), SCALE_ROWS, generator(seed, "scale")))
        numbers = np.ma.masked_invalid(sample[:, self.numeric])
        self.centre = np.ma.filled(numbers.mean(axis=0), 0)
        spread = np.ma.filled(numbers.std(axis=0), 0)
        self.spread = np.where(spread > 0, spread, 1)
        self.with_gaps = self.numeric[np.isnan(sample[:, self.numeric]).any(axis=0)]

    def _cells(self, table: Table, rows: Rows | slice) -> Floats:
        return np.column_stack([table.x[rows][:, self.features], table.y[rows]])

    def place(self, table: Table, rows: Rows | slice) -> Points:
        cells = self._cells(table, rows)
        numbers = np.nan_to_num(np.clip((cells[:, self.numeric] - self.centre) / self.spread, -6, 6))
        parts = [
            numbers,
            np.isnan(cells[:, self.with_gaps]),
            cells[:, self.level_columns] == self.level_codes,
        ]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def nearest(self, queries: Points, table: Table, skip: Rows | None = None) -> tuple[Floats, Rows]:
        """Each query's squared distance, less a constant of its own, to its nearest row, and that row."""
        best, which = np.full(len(queries), np.inf), np.zeros(len(queries), np.intp)
        block = max(BLOCK_CELLS // max(queries.shape), 1)
        everyone = np.arange(len(queries))
        padded = np.column_stack([-2 * queries, np.ones(len(queries), np.float32)])
        for start in range(0, len(table.y), block):
            points = self.place(table, slice(start, start + block))
            distances = padded @ np.column_stack([points, np.einsum("ij,ij->i", points, points)]).T
            if skip is not None:
                inside = (skip >= start) & (skip < start + block)
                distances[everyone[inside], skip[inside] - start] = np.inf
            closest = distances.argmin(axis=1)
            better = distances[everyone, closest] < best
            best[better], which[better] = distances[everyone, closest][better], closest[better] + start
        return best, which


class NearCopyCheck:
    """The real side of the check, shared by the candidates that have the same columns."""

    def __init__(
        self, real: Table, holdout: Table, schema: Schema, features: tuple[int, ...], seed: int
    ) -> None:
        self.real, self.holdout, self.seed = real, holdout, seed
        self.space = Space(real, schema, features, seed)
        self.expected = len(real.y) / (len(real.y) + len(holdout.y))
        # A holdout from another period is farther from all rows, the real ones too. That is not copying.
        self.control, self.control_error = self._share_nearer_training(real)

    def _share_nearer_training(self, table: Table) -> tuple[float, float]:
        most = int(np.clip(MAX_PAIRS // (len(self.real.y) + len(self.holdout.y)), MIN_QUERIES, MAX_QUERIES))
        rows = sample_rows(len(table.y), most, generator(self.seed, "near copies"))
        queries = self.space.place(table, rows)
        to_training, training_row = self.space.nearest(
            queries, self.real, rows if table is self.real else None
        )
        to_holdout, holdout_row = self.space.nearest(queries, self.holdout)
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
        drifted = self.control - self.expected > SIGNIFICANT / 2 * self.control_error
        baseline = self.control if drifted else self.expected
        metric = Metric(
            value=self._at_equal_sizes(share),
            low=self._at_equal_sizes(share - 1.96 * error),
            high=self._at_equal_sizes(share + 1.96 * error),
            ceiling=self._at_equal_sizes(baseline),
            chance=0.5,
        )
        significant = share - baseline > SIGNIFICANT * error
        return CopyEstimate(metric, (share - baseline) / (1 - baseline) if significant else 0.0)
