"""What `reportgen inspect` shows."""

from dataclasses import dataclass, field

import numpy as np

from reportgen.errors import InputError
from reportgen.record.inputs import Column, Kind, LeftOut, Mismatch, Task
from reportgen.tables.encode.plan import Plan
from reportgen.tables.encode.tables import encode_other
from reportgen.tables.read.sources import Source
from reportgen.tables.table import Gap, Table


@dataclass(frozen=True)
class ColumnSummary:
    """One real column."""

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
    tasks: dict[str, Task]
    """By target."""
    columns: list[ColumnSummary]
    holdout: TableSummary | None
    synthetic: dict[str, TableSummary]


def describe_columns(columns: list[Column], real: Table) -> list[ColumnSummary]:
    summaries = []
    for column in columns:
        if column.name in real.left_out:
            values = real.left_out[column.name].drop_null()
            distinct = len(values.unique())
        else:
            values = real.column(column.name)[~np.isnan(real.column(column.name))]
            distinct = len(np.unique(values))
        summaries.append(ColumnSummary(**dict(column), missing=len(real) - len(values), distinct=distinct))
    return summaries


def describe_other(source: Source, plan: Plan) -> TableSummary:
    raw = None
    try:
        raw = source.read(plan.names)
        encoded = encode_other(plan, raw, source.describe(raw))
    except InputError as error:
        return TableSummary(raw.rows if raw else None, problem=str(error))
    matched = set(plan.counterparts(raw).values())
    extra = [name for name in raw.names if name not in matched]
    return TableSummary(raw.rows, encoded.gaps, encoded.mismatches, extra)
