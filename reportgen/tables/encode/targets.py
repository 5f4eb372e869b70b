"""The real target: which task it sets, and how it is encoded."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.errors import InputError
from reportgen.record.inputs import Task
from reportgen.tables.encode.encoders import Encoder, coded_encoder
from reportgen.tables.encode.kinds import Typed, decide_kind, has_few_values
from reportgen.tables.encode.metadata import Declared
from reportgen.tables.limits import MAX_CLASSES, MIN_ROWS
from reportgen.tables.parse.cells import Cells
from reportgen.tables.parse.numbers import is_whole
from reportgen.tables.table import Floats, Variable

_UNFIT = {
    "date": "holds dates",
    "identifier": "looks like an identifier",
    "text": "looks like free text",
    "pii": "is personal data according to the metadata",
    "primary-key": "is a primary key according to the metadata",
}


@dataclass(frozen=True)
class TargetPlan:
    encoder: Encoder
    task: Task


def plan_target(cells: Cells, declared: Declared, asked: str | None) -> TargetPlan:
    """`asked` is the task option."""
    if declared.left_out == "excluded":
        raise InputError(f"The target {cells.name!r} cannot also be given to --exclude.")
    if asked == "regression" and declared.kind in (None, "categorical", "boolean"):
        typed = _as_regression(cells, declared)
    else:
        typed = decide_kind(cells, declared)
    if problem := _UNFIT.get(declared.left_out or typed.kind):
        raise InputError(f"{cells.place} {problem}, so it cannot be the target; --kind overrides that.")
    numbers = typed.reading if typed.kind == "numeric" else None
    if numbers and (asked == "regression" or (asked is None and not _are_classes(numbers.present, declared))):
        plan = TargetPlan(Encoder(Variable(cells.name, "numeric"), numbers), "regression")
    else:
        encoder = coded_encoder(cells, typed, pool=False)
        plan = TargetPlan(encoder, "binary" if len(encoder.variable.labels) == 2 else "multiclass")
    _check(cells, plan, asked, numeric=typed.reading is not None)
    return plan


def _as_regression(cells: Cells, declared: Declared) -> Typed:
    try:
        return decide_kind(cells, replace(declared, kind="numeric"))
    except InputError:
        decide_kind(cells, declared)  # an open decimal mark has its own message
        raise InputError(f"{cells.place} does not hold numbers, which --task regression needs.") from None


def _are_classes(values: Floats, declared: Declared) -> bool:
    if not has_few_values(values):
        return False
    distinct = len(np.unique(values))
    return distinct <= 2 or (declared.kind != "numeric" and is_whole(values) and len(values) >= 2 * distinct)


def too_few_rows(label: str, rows: int) -> str:
    return f"{label} has {rows} rows with a target, and an audit needs at least {MIN_ROWS}."


def _check(cells: Cells, plan: TargetPlan, asked: str | None, numeric: bool) -> None:
    values, classes = plan.encoder.real.present, len(plan.encoder.variable.labels)
    if len(values) < MIN_ROWS:
        raise InputError(too_few_rows(cells.table.label, len(values)))
    if np.ptp(values) == 0:
        raise InputError(f"{cells.place} is constant, so there is nothing to predict.")
    if asked == "binary" and classes != 2:
        raise InputError(f"{cells.place} has {classes:,} classes, and --task binary needs two.")
    if classes > MAX_CLASSES:
        advice = "; use --task regression" if numeric else ""
        raise InputError(f"{cells.place} has {classes:,} classes, and the limit is {MAX_CLASSES}{advice}.")
