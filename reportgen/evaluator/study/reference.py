"""What is known of the real table before any candidate is looked at, computed once for all of them."""

from functools import cache, cached_property

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.checks.columns import ColumnComparer
from reportgen.evaluator.checks.target import leak_findings
from reportgen.evaluator.disclosure.close_copies import CloseCopyCheck
from reportgen.evaluator.disclosure.copies import CopyEstimate, Keys, exact_copies, row_keys
from reportgen.evaluator.disclosure.near_copies import NearCopyCheck
from reportgen.evaluator.disclosure.space import Space
from reportgen.evaluator.publish import public_bins, public_classes
from reportgen.evaluator.study.association import associations
from reportgen.evaluator.study.intervals import undefined
from reportgen.evaluator.study.repeats import first_of_each_record, repeats_records
from reportgen.evaluator.study.sampling import Rows, generator, sample_rows, split_real
from reportgen.record.columns import ColumnDistance
from reportgen.record.findings import Finding
from reportgen.record.inputs import Input
from reportgen.settings.audit import AuditOptions
from reportgen.tables.limits import MIN_ROWS
from reportgen.tables.table import Dataset, Floats, Table

Features = tuple[int, ...]

MAX_CONTEXT_ROWS = 50_000
MAX_CONTEXT_CELLS = 5_000_000
MAX_ASSOCIATION_ROWS = 5000
MAX_HOLDOUT_OVERLAP = 0.05
DRIFT_DISTANCE = 0.4


class Reference:
    def __init__(self, dataset: Dataset, options: AuditOptions) -> None:
        self.dataset, self.question, self.options = dataset, dataset.question, options
        self.variables = (*self.question.features, self.question.target)
        self.all_features = tuple(range(len(self.question.features)))
        # Candidates that have the same columns share these.
        self.keys, self._close_check, self._near_check = (
            cache(self._keys),
            cache(self._new_close_check),
            cache(self._new_near_check),
        )
        self.sample = self.sample_of(dataset.real)
        self.repeats_records = repeats_records(
            self._as_table(self.sample), generator(options.seed, "repeats")
        )
        self.real_rows = self.distinct_rows(dataset.real)
        self.test_table = dataset.holdout or dataset.real
        self.holdout_rows = self._holdout_rows(dataset.holdout) if dataset.holdout else self.real_rows[:0]
        if len(self.real_rows) < MIN_ROWS:
            raise InputError(f"The real table has under {MIN_ROWS} different rows, too few for an audit.")
        self.splits = split_real(dataset, options, self.real_rows, self.holdout_rows)
        self.distinct_test_rows = len(np.unique(np.concatenate([split.test for split in self.splits])))
        self.classes = public_classes(self.question.target, dataset.real.y, options.min_count)
        self.binnings = [
            public_bins(self.sample[:, at], feature, options.min_count)
            for at, feature in enumerate(self.question.features)
        ]

    def sample_of(self, table: Table) -> Floats:
        """The features, then the target, in random row order, for the statistics that need no model."""
        most = min(MAX_CONTEXT_ROWS, max(MAX_CONTEXT_CELLS // len(self.variables), MAX_ASSOCIATION_ROWS))
        rows = sample_rows(len(table.y), most, generator(self.options.seed, "context"))
        return np.asfortranarray(np.column_stack([table.x[rows], table.y[rows]]))

    def _as_table(self, sample: Floats) -> Table:
        return Table(self.dataset.real.input, sample[:, :-1], sample[:, -1])

    def distinct_rows(self, table: Table) -> Rows:
        """The rows to use: each record once if the real table repeats records, else all."""
        if not self.repeats_records:
            return np.arange(len(table.y))
        return first_of_each_record(row_keys(table, self.all_features))

    def _holdout_rows(self, holdout: Table) -> Rows:
        real_keys, keys = self.keys(self.all_features)
        rows = self.distinct_rows(holdout)
        if self.repeats_records:
            rows = rows[~np.isin(keys[rows], real_keys)]
        if exact_copies(keys, [real_keys]).share > MAX_HOLDOUT_OVERLAP or len(rows) < MIN_ROWS:
            raise InputError(
                f"{np.isin(keys, real_keys).mean():.0%} of the holdout's rows are also in the real table; "
                "a holdout needs rows of its own, which the generator never saw."
            )
        return rows

    @cached_property
    def association(self) -> Floats:
        return associations(self.sample[:MAX_ASSOCIATION_ROWS, :-1], self.question.features)

    @cached_property
    def leaks(self) -> list[Finding]:
        rows = self.sample[:MAX_ASSOCIATION_ROWS]
        rows = rows[self.distinct_rows(self._as_table(rows))]
        return leak_findings(rows[:, :-1], rows[:, -1], self.question)

    @cached_property
    def _comparers(self) -> list[ColumnComparer]:
        rng = generator(self.options.seed, "halves")
        return [ColumnComparer(*column, rng) for column in zip(self.sample.T, self.variables, strict=True)]

    def distances(self, sample: Floats) -> list[ColumnDistance]:
        return [comparer.compare(values) for comparer, values in zip(self._comparers, sample.T, strict=True)]

    @cached_property
    def drifted(self) -> list[int]:
        """Features whose holdout values hardly overlap the real table's, such as later dates."""
        distances = self.distances(self.sample_of(self.dataset.holdout))[:-1] if self.dataset.holdout else []
        return [
            at
            for at, item in enumerate(distances)
            if item.off and (item.distance.value or 0) > DRIFT_DISTANCE
        ]

    def shared_features(self, table: Table) -> Features:
        """Copies are sought on these, so that dropping or garbling a column does not hide them."""
        unusable = table.gaps.keys() | table.mismatches.keys()
        return tuple(at for at, name in enumerate(self.question.names) if name not in unusable)

    def close_copies(self, table: Table) -> CopyEstimate:
        return self._close_check(self.shared_features(table)).assess(table)

    def near_copies(self, table: Table) -> CopyEstimate:
        check = self._near_check(tuple(at for at in self.shared_features(table) if at not in self.drifted))
        return check.assess(table) if check else CopyEstimate(undefined("no-holdout"), 0.0)

    def _keys(self, features: Features) -> list[Keys]:
        """Row hashes of the real table, then of any holdout. The test rows come from the last."""
        return [
            row_keys(table, features) for table in filter(None, (self.dataset.real, self.dataset.holdout))
        ]

    def _new_close_check(self, features: Features) -> CloseCopyCheck:
        real, seed = self.dataset.real, self.options.seed
        return CloseCopyCheck(real, self.keys(features)[0], Space(real, self.question, features, seed), seed)

    def _new_near_check(self, features: Features) -> NearCopyCheck | None:
        real, holdout, seed = self.dataset.real, self.dataset.holdout, self.options.seed
        return (
            NearCopyCheck(real, holdout, Space(real, self.question, features, seed), seed)
            if holdout
            else None
        )


def described(table: Table, used: Rows) -> Input:
    return table.input.model_copy(update={"duplicate_rows": len(table.y) - len(used)})
