"""Putting a whole table into the real table's encoding."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from reportgen.errors import InputError, suggestion
from reportgen.record.inputs import Input, Mismatch, Unusable
from reportgen.tables.encode.encoders import Encoder, gap_in
from reportgen.tables.encode.kinds import has_few_values
from reportgen.tables.encode.plan import Plan
from reportgen.tables.encode.targets import too_few_rows
from reportgen.tables.limits import MIN_ROWS
from reportgen.tables.parse.categories import as_numbers
from reportgen.tables.parse.cells import Cells, Reading
from reportgen.tables.read.raw import RawTable
from reportgen.tables.table import Floats, Table

Gap = Literal["absent", "empty", "constant"]

FORM_PROBLEMS: dict[Mismatch, str] = {
    "scale": "is on another scale than in the real table",
    "labels": "has other categories than in the real table",
    "kind": "holds another kind of value than in the real table",
}


class UnusableError(InputError):
    def __init__(self, code: Unusable, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass
class Features:
    readings: dict[str, Reading] = field(default_factory=dict)
    gaps: dict[str, Gap] = field(default_factory=dict)
    mismatches: dict[str, Mismatch] = field(default_factory=dict)


def encode_features(plan: Plan, table: RawTable, names: dict[str, str]) -> Features:
    features = Features()
    for encoder in plan.features:
        name = encoder.variable.name
        if name not in names:
            features.gaps[name] = "absent"
            continue
        reading, mismatch = encoder.encode(Cells.of(table, names[name]))
        if mismatch:
            features.mismatches[name] = mismatch
            continue
        features.readings[name] = reading
        if gap := gap_in(reading):
            features.gaps[name] = gap
    return features


def encode_real(plan: Plan, target: Encoder, given: Input) -> Table:
    features = Features({encoder.variable.name: encoder.real for encoder in plan.features})
    y = target.real.values
    return _assemble(plan, features, y, given, rows_without_target=(given.rows or 0) - len(y))


def encode_other(plan: Plan, target: Encoder, table: RawTable, given: Input) -> Table:
    """Raises UnusableError, or InputError if a column is ambiguous."""
    names, wanted = plan.counterparts(table), target.variable.name
    if wanted not in names:
        ending = suggestion(wanted, set(table.names) - set(names.values()))
        raise UnusableError("no-target", f"{table.label} lacks the target column {wanted!r}{ending}")
    if not any(encoder.variable.name in names for encoder in plan.features):
        raise UnusableError("no-shared-columns", f"{table.label} has none of the real table's features.")
    y, unknown = _encode_target(target, Cells.of(table, names[wanted]))
    usable = ~np.isnan(y)
    if usable.sum() < MIN_ROWS:
        raise UnusableError("too-few-rows", too_few_rows(table.label, int(usable.sum())))
    return _assemble(
        plan,
        encode_features(plan, table.keep(usable), names),
        y[usable],
        given,
        rows_without_target=int((~usable).sum()) - unknown,
        rows_with_unknown_class=unknown,
        extra_columns=len(table.names) - len(names),
    )


def _encode_target(target: Encoder, cells: Cells) -> tuple[Floats, int]:
    """The target, with NaN for the rows to drop, and how many of those have an unknown class."""
    reading, mismatch = target.encode(cells)
    if not target.categories:
        if mismatch:
            raise UnusableError("target-mismatch", f"{cells.place}, the target, {FORM_PROBLEMS[mismatch]}.")
        return reading.values, 0
    unknown = reading.values == target.categories.kept
    if 2 * unknown.sum() > len(reading.present):
        numbers = target.categories.numeric and as_numbers(cells)
        if numbers and not has_few_values(numbers.present):
            advice = "is continuous, while the real target has classes; use --task regression"
        else:
            example = cells.distinct.texts[cells.distinct.index[unknown.argmax()]].as_py()
            advice = f"mostly has classes that the real table lacks, such as {example[:60]!r}"
        raise UnusableError("target-mismatch", f"{cells.place}, the target, {advice}.")
    return np.where(unknown, np.nan, reading.values), int(unknown.sum())


def _assemble(plan: Plan, features: Features, y: Floats, given: Input, **counts: int) -> Table:
    readings, blank = features.readings, Reading(np.full(len(y), np.nan))
    columns = [readings.get(encoder.variable.name, blank).values for encoder in plan.features]
    missing = {name: len(y) - len(reading.present) for name, reading in readings.items()}
    details = {
        "missing": {name: count for name, count in missing.items() if count},
        "non_values": {name: reading.non_values for name, reading in readings.items() if reading.non_values},
    }
    described = given.model_copy(update={**counts, **details})
    return Table(described, _side_by_side(columns), np.array(y), features.gaps, features.mismatches)


def _side_by_side(columns: list[Floats]) -> Floats:
    x = np.empty((len(columns[0]), len(columns)))
    step = 4_096  # blocks that fit the cache fill several times as fast as whole columns
    for start in range(0, len(x), step):
        x[start : start + step] = np.array([column[start : start + step] for column in columns]).T
    return x
