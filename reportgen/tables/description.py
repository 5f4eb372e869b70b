"""What `reportgen inspect` shows."""

from dataclasses import dataclass, field

import numpy as np

from reportgen.errors import InputError
from reportgen.record.inputs import Kind, LeftOut, Mismatch, Task
from reportgen.tables.encode.plan import Plan
from reportgen.tables.encode.tables import Features, Gap, encode_features, encode_other
from reportgen.tables.parse.cells import Cells
from reportgen.tables.read.raw import RawTable
from reportgen.tables.read.sources import Source
from reportgen.tables.table import Table


@dataclass(frozen=True)
class ColumnSummary:
    """One real column, counted over the rows that have a target."""

    name: str
    kind: Kind
    used: bool
    reason: LeftOut | None
    missing: int
    distinct: int


@dataclass(frozen=True)
class TableSummary:
    """How a holdout or a synthetic table fits the real one."""

    rows: int | None
    """Null when it could not be read."""
    gaps: dict[str, Gap] = field(default_factory=dict)
    mismatches: dict[str, Mismatch] = field(default_factory=dict)
    extra_columns: list[str] = field(default_factory=list)
    problem: str | None = None
    """Why it cannot be audited."""


@dataclass(frozen=True)
class Description:
    rows: int
    rows_without_target: int
    target: str | None
    task: Task | None
    columns: list[ColumnSummary]
    holdout: TableSummary | None
    synthetic: dict[str, TableSummary]


def describe_columns(plan: Plan, real: RawTable) -> list[ColumnSummary]:
    used = [*plan.features, plan.target.encoder] if plan.target else plan.features
    encoders = {encoder.variable.name: encoder for encoder in used}
    summaries = []
    for column in plan.columns:
        if encoder := encoders.get(column.name):
            filled = len(encoder.real.present)
            distinct = len(
                encoder.categories.texts if encoder.categories else np.unique(encoder.real.present)
            )
        else:
            counts = Cells.of(real, column.name).distinct.counts
            filled, distinct = int(counts.sum()), len(counts)
        summaries.append(ColumnSummary(**dict(column), missing=real.rows - filled, distinct=distinct))
    return summaries


def describe_other(source: Source, plan: Plan) -> TableSummary:
    raw = None
    encoded: Table | Features
    try:
        raw = source.read(plan.names)
        names = plan.counterparts(raw)
        if plan.target:
            encoded = encode_other(plan, plan.target.encoder, raw, source.describe(raw))
        else:
            encoded = encode_features(plan, raw, names)
    except InputError as error:
        return TableSummary(raw.rows if raw else None, problem=str(error))
    matched = set(names.values())
    extra = [name for name in raw.names if name not in matched]
    return TableSummary(raw.rows, encoded.gaps, encoded.mismatches, extra)
