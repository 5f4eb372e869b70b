"""What is known of the real table before any candidate is looked at, computed once for all of them."""

from functools import cached_property

import numpy as np

from reportgen.evaluator.association import associations
from reportgen.evaluator.copies import CopyEstimate, Keys, row_keys
from reportgen.evaluator.disclosure import public_bins, public_classes
from reportgen.evaluator.fidelity import ColumnComparer
from reportgen.evaluator.intervals import undefined
from reportgen.evaluator.near_copies import NearCopyCheck
from reportgen.evaluator.sampling import generator, sample_rows, split_real
from reportgen.evaluator.table_findings import leak_findings
from reportgen.record import Finding
from reportgen.settings.audit import AuditOptions
from reportgen.tables.dataset import Dataset, Floats, Table

MAX_CONTEXT_ROWS = 50_000
MAX_CONTEXT_CELLS = 5_000_000
MAX_ASSOCIATION_ROWS = 5000


class Reference:
    def __init__(self, dataset: Dataset, options: AuditOptions) -> None:
        self.dataset, self.schema, self.options = dataset, dataset.schema, options
        self.variables = (*self.schema.features, self.schema.target)
        self.splits = split_real(dataset, options)
        self.test_table = dataset.holdout or dataset.real
        self.distinct_test_rows = len(np.unique(np.concatenate([split.test for split in self.splits])))
        self.sample = self.sample_of(dataset.real)
        self.classes = public_classes(self.schema.target, dataset.real.y, options.min_count)
        self.binnings = [
            public_bins(self.sample[:, at], feature, options.min_count)
            for at, feature in enumerate(self.schema.features)
        ]
        self._keys: dict[tuple[int, ...], list[Keys]] = {}
        self._near_checks: dict[tuple[int, ...], NearCopyCheck] = {}

    def sample_of(self, table: Table) -> Floats:
        """The features, then the target, in random row order, for the statistics that need no model."""
        most = min(MAX_CONTEXT_ROWS, max(MAX_CONTEXT_CELLS // len(self.variables), MAX_ASSOCIATION_ROWS))
        rows = sample_rows(len(table.y), most, generator(self.options.seed, "context"))
        return np.asfortranarray(np.column_stack([table.x[rows], table.y[rows]]))

    @cached_property
    def association(self) -> Floats:
        return associations(self.sample[:MAX_ASSOCIATION_ROWS, :-1], self.schema.features)

    @cached_property
    def leaks(self) -> list[Finding]:
        rows = self.sample[:MAX_ASSOCIATION_ROWS]
        return leak_findings(rows[:, :-1], rows[:, -1], self.schema)

    @cached_property
    def comparers(self) -> list[ColumnComparer]:
        rng = generator(self.options.seed, "halves")
        return [
            ColumnComparer(values, variable, rng)
            for values, variable in zip(self.sample.T, self.variables, strict=True)
        ]

    def shared_features(self, table: Table) -> tuple[int, ...]:
        """Copies are sought on these, so that dropping or garbling a column does not hide them."""
        unusable = table.gaps.keys() | table.mismatches.keys()
        return tuple(at for at, name in enumerate(self.schema.names) if name not in unusable)

    def keys(self, features: tuple[int, ...]) -> list[Keys]:
        """Row hashes of the real table, then of any holdout. The test rows come from the last."""
        if features not in self._keys:
            tables = filter(None, (self.dataset.real, self.dataset.holdout))
            self._keys[features] = [row_keys(table, features) for table in tables]
        return self._keys[features]

    def near_copies(self, table: Table) -> CopyEstimate:
        real, holdout, features = self.dataset.real, self.dataset.holdout, self.shared_features(table)
        if not holdout:
            return CopyEstimate(undefined("no-holdout"), 0.0)
        if features not in self._near_checks:
            self._near_checks[features] = NearCopyCheck(
                real, holdout, self.schema, features, self.options.seed
            )
        return self._near_checks[features].assess(table)
