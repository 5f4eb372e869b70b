"""Which questions an audit asks: those that were named, or else one for each usable column."""

from reportgen.record.inputs import Task, Unusable
from reportgen.tables.dataset import Dataset
from reportgen.tables.limits import MIN_ROWS
from reportgen.tables.question import Question, ask
from reportgen.tables.table import Table, Variable

MAX_CLASSES = 20


def choose_questions(dataset: Dataset) -> tuple[Question, ...]:
    if dataset.questions:
        return dataset.questions
    targets = [variable.pooled(MAX_CLASSES) for variable in dataset.real.variables]
    questions = [ask(dataset.real, target, _task(target)) for target in targets if len(target.labels) != 1]
    return tuple(each for each in questions if each.features and len(each.rows(dataset.real)) >= MIN_ROWS)


def _task(target: Variable) -> Task:
    return "regression" if not target.coded else "binary" if len(target.labels) == 2 else "multiclass"


def why_unanswerable(question: Question, table: Table) -> Unusable | None:
    """Why no model can be fitted to this target in this table, if none can."""
    name = question.target.name
    if name in table.unusable_targets:
        return table.unusable_targets[name]
    if name in table.mismatches:
        return "target-mismatch"
    if table.gaps.get(name) in ("absent", "empty"):
        return "no-target"
    return "too-few-rows" if len(question.rows(table)) < MIN_ROWS else None
