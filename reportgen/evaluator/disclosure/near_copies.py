"""Near copies: whether synthetic rows sit closer to the generator's training rows than to holdout rows."""

import numpy as np

from reportgen.evaluator.disclosure.chance import Z_95
from reportgen.evaluator.disclosure.copies import CopyEstimate
from reportgen.evaluator.disclosure.space import Space
from reportgen.evaluator.study.people import count_people, people_of
from reportgen.evaluator.study.seeds import sample_rows
from reportgen.evaluator.study.study import Study
from reportgen.record.base import Metric
from reportgen.rules import disclosure as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table

MAX_QUERIES = 1000
MIN_QUERIES = 150
MAX_PAIRS = 25_000_000
PART_CELLS = 5_000_000
# Rounding in single precision must not decide between rows that are equally far.
TIE_TOLERANCE = 1e-4


class NearCopyCheck:
    """The real side of the check, shared by the candidates that have the same columns."""

    def __init__(self, study: Study, holdout: Table, space: Space) -> None:
        self.study, self.real, self.holdout, self.space = study, study.real, holdout, space
        self.expected = len(self.real) / (len(self.real) + len(holdout))
        # A holdout from another period is farther from all rows, the real ones too. That is not copying.
        self.control, self.control_error = self._share_nearer_training(self.real)

    def _nearest(self, table: Table, rows: Rows, among: Table) -> tuple[Rows, Floats]:
        """Each row's nearest other person in `among`, which is searched in parts to spare memory."""
        queries, people = self.space.place(table, rows), people_of(self.study, among)
        size = PART_CELLS // max(self.space.dimensions, 1)
        found = [
            self.space.neighbours(among, part, people[part]).nearest(
                queries, people[rows] if table is among else None
            )
            for part in np.array_split(np.arange(len(among)), len(among) // size + 1)
        ]
        nearest, distances = map(np.array, zip(*found, strict=True))
        best = distances.argmin(axis=0), np.arange(len(rows))
        return nearest[best], distances[best]

    def _share_nearer_training(self, table: Table) -> tuple[float, float]:
        most = int(np.clip(MAX_PAIRS // (len(self.real) + len(self.holdout)), MIN_QUERIES, MAX_QUERIES))
        rows = sample_rows(len(table), most, self.study.generator("near copies"))
        in_training, to_training = self._nearest(table, rows, self.real)
        in_holdout, to_holdout = self._nearest(table, rows, self.holdout)
        nearer = to_training < to_holdout
        tied = np.abs(to_training - to_holdout) <= TIE_TOLERANCE
        # Queries that share a nearest person stand or fall together.
        _, shared = np.unique(np.where(nearer, in_training, -1 - in_holdout), return_counts=True)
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
            low=self._at_equal_sizes(share - Z_95 * error),
            high=self._at_equal_sizes(share + Z_95 * error),
            ceiling=self._at_equal_sizes(baseline),
            chance=0.5,
        )
        if share - baseline <= max(rules.SIGNIFICANT * error, rules.NEAR_COPIED_SHARE * (1 - baseline)):
            return CopyEstimate(metric)
        copied = (share - baseline) / (1 - baseline)
        people = min(count_people(self.study, table) for table in (synthetic, self.real))
        return CopyEstimate(metric, copied, copied * people)
