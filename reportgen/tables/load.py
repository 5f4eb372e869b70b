"""Paths and frames in; a `Dataset` to audit, or a description to print, out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.errors import InputError
from reportgen.record.grouping import Grouping
from reportgen.record.inputs import Column
from reportgen.settings.tables import LabelOptions, TableOptions
from reportgen.tables.dataset import Dataset
from reportgen.tables.description import Description, describe_columns, describe_other
from reportgen.tables.encode.metadata import Declared, read_metadata
from reportgen.tables.encode.plan import Plan, make_plan
from reportgen.tables.encode.tables import encode_other, encode_real
from reportgen.tables.encode.targets import FORM_PROBLEMS, UnusableError
from reportgen.tables.question import Question, ask
from reportgen.tables.read.sources import Source, existing_path
from reportgen.tables.table import Table, UnusableTable


@dataclass(frozen=True)
class _Inputs:
    real: Source
    synthetic: dict[str, Source]
    holdout: Source | None
    metadata: dict[str, Declared]


def _gather(
    real: Any, synthetic: Mapping[str, Any], holdout: Any, metadata: Any, options: TableOptions
) -> _Inputs:
    """Check every path and option before any table is read."""
    paths = [path for given in (real, *synthetic.values(), holdout) if (path := existing_path(given))]
    return _Inputs(
        Source.of(real, "The real table", options, paths),
        {name: Source.of(given, f"The table {name!r}", options, paths) for name, given in synthetic.items()},
        None if holdout is None else Source.of(holdout, "The holdout", options, paths),
        read_metadata(metadata, options.table),
    )


def load_dataset(
    real: Any,
    synthetic: Mapping[str, Any],
    holdout: Any,
    metadata: Any,
    options: TableOptions,
    labels: LabelOptions,
) -> Dataset:
    """Read and encode every table. A source is a path, a pandas frame or a Polars frame."""
    if not synthetic:
        raise InputError("An audit needs at least one synthetic table.")
    inputs = _gather(real, synthetic, holdout, metadata, options)
    plan, real_table = _load_real(inputs, options)
    questions = _questions(plan, real_table)
    if len(plan.encoders) < 2 or not all(question.features for question in questions):
        raise InputError(
            f"{inputs.real.label} has no usable feature; "
            "`reportgen inspect` shows why, and --kind overrides it."
        )
    holdout_table = _load_holdout(inputs.holdout, plan, questions) if inputs.holdout else None
    candidates = {name: _load_other(source, plan) for name, source in inputs.synthetic.items()}
    unusable = [table for table in candidates.values() if isinstance(table, UnusableTable)]
    if len(unusable) == len(candidates):
        lead = "No synthetic table can be used. " if len(candidates) > 1 else ""
        raise InputError(lead + unusable[0].message)
    return Dataset(
        _columns(plan, questions),
        questions,
        real_table,
        holdout_table,
        candidates,
        Grouping(kind="independent"),
    )


def _load_real(inputs: _Inputs, options: TableOptions) -> tuple[Plan, Table]:
    raw = inputs.real.read()
    plan = make_plan(raw, inputs.metadata, options)
    return plan, encode_real(plan, raw, inputs.real.describe(raw))


def _questions(plan: Plan, real: Table) -> tuple[Question, ...]:
    return tuple(ask(real, encoder.variable, encoder.task) for encoder in plan.encoders if encoder.task)


def _columns(plan: Plan, questions: tuple[Question, ...]) -> list[Column]:
    """A column that never varies where a target is known takes no part."""
    asked = {name for question in questions for name in (*question.names, question.target.name)}
    idle = {"used": False, "reason": "constant"}
    return [
        column.model_copy(update=idle) if questions and column.used and column.name not in asked else column
        for column in plan.columns
    ]


def _load_other(source: Source, plan: Plan) -> Table | UnusableTable:
    raw = None
    try:
        raw = source.read(plan.names)
        return encode_other(plan, raw, source.describe(raw))
    except InputError as error:
        code = error.code if isinstance(error, UnusableError) else "unreadable"
        return UnusableTable(source.describe(raw), code, str(error))


def _load_holdout(source: Source, plan: Plan, questions: tuple[Question, ...]) -> Table:
    table = _load_other(source, plan)
    if isinstance(table, UnusableTable):
        raise InputError(table.message)
    if questions and all(np.ptp(question.y(table)[question.rows(table)]) == 0 for question in questions):
        raise InputError(
            f"{source.label} has one value of the target throughout, so no model can be scored on it."
        )
    for encoder in plan.encoders:
        name, problem = encoder.variable.name, None
        usually_filled = 2 * len(encoder.real.present) > len(encoder.real.values)
        if name in table.mismatches:
            problem = FORM_PROBLEMS[table.mismatches[name]]
        elif table.gaps.get(name) == "absent" or (table.gaps.get(name) == "empty" and usually_filled):
            problem = f"is {table.gaps[name]}"
        if problem:
            raise InputError(
                f"{source.label}, column {name!r} {problem}; a holdout must match the real table, "
                "so mend it or leave the column out with --exclude."
            )
    return table


def describe_tables(
    real: Any,
    synthetic: Mapping[str, Any],
    holdout: Any,
    metadata: Any,
    options: TableOptions,
    labels: LabelOptions,
) -> Description:
    """How an audit would read these tables. The target is optional, and only the real table can raise."""
    inputs = _gather(real, synthetic, holdout, metadata, options)
    plan, table = _load_real(inputs, options)
    questions = _questions(plan, table)
    return Description(
        rows=len(table),
        rows_without_target=len(table) - len(questions[0].rows(table)) if len(questions) == 1 else 0,
        tasks={question.target.name: question.task for question in questions},
        columns=describe_columns(_columns(plan, questions), table),
        holdout=describe_other(inputs.holdout, plan) if inputs.holdout else None,
        synthetic={name: describe_other(source, plan) for name, source in inputs.synthetic.items()},
    )
