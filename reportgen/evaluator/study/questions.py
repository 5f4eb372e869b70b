"""Which questions an audit asks: those that were named, or else one for each usable column."""

from dataclasses import replace

import numpy as np

from reportgen.evaluator.study.association import associations
from reportgen.evaluator.study.keys import keys_of
from reportgen.evaluator.study.study import Study
from reportgen.evaluator.study.twins import MAX_ROWS, explained, orders_of, separate_rows
from reportgen.record.audit import Skipped
from reportgen.record.inputs import Task
from reportgen.rules import whole_table as rules
from reportgen.tables.dataset import Dataset
from reportgen.tables.limits import MIN_ROWS
from reportgen.tables.question import Question, ask
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable


def choose_questions(dataset: Dataset) -> tuple[Question, ...]:
    return dataset.questions or _every_column(dataset.real)


def skipped_targets(study: Study) -> dict[str, Skipped]:
    """In an audit of the whole table, why each column in use that is not a target is none."""
    targets = {question.target.name for question in study.questions}
    others = [each for each in study.variables if study.whole_table and each.name not in targets]
    crowded = len(targets) == rules.MAX_TARGETS
    return {
        each.name: _why_no_target(study.real, each) or ("too-many-columns" if crowded else "too-few-values")
        for each in others
    }


def _every_column(real: Table) -> tuple[Question, ...]:
    targets = [each.pooled(rules.MAX_CLASSES) for each in real.variables if not _why_no_target(real, each)]
    rows = separate_rows(real, np.arange(len(real)))
    variables = [variable.pooled() for variable in real.variables]
    sample = real.values(variables, rows)
    if len(targets) > rules.MAX_TARGETS:
        chosen = _most_linked(sample, variables, targets)
        targets = [each for each in targets if each.name in chosen]
    # A record that was entered twice would be its own neighbour in every column.
    distinct = np.sort(np.unique(keys_of(sample), return_index=True)[1])
    if 2 * len(distinct) > len(rows):
        rows, sample = rows[distinct], sample[distinct]
    orders = orders_of(sample)
    questions = [_without_twins(ask(real, target, _task(target)), real, rows, orders) for target in targets]
    return tuple(question for question in questions if question.features)


def _why_no_target(real: Table, variable: Variable) -> Skipped | None:
    values = real.column(variable.name)
    values = values[~np.isnan(values)]
    if variable.coded:
        classes = len(variable.pooled(rules.MAX_CLASSES).labels)
        if (values < classes).mean() < rules.MIN_CLASS_COVERAGE:
            return "too-many-categories"
        values = values[values < classes]
    unusual = (values != np.median(values[:MAX_ROWS])).sum()
    return "too-few-values" if unusual < MIN_ROWS else None


def _most_linked(sample: Floats, variables: list[Variable], targets: list[Variable]) -> set[str]:
    """The targets that have most to do with the other columns, and so most to lose."""
    squared = np.nan_to_num(associations(sample, variables)) ** 2
    links = dict(zip((variable.name for variable in variables), squared.sum(axis=1), strict=True))
    return set(sorted((each.name for each in targets), key=lambda name: -links[name])[: rules.MAX_TARGETS])


def _without_twins(question: Question, real: Table, rows: Rows, orders: Rows) -> Question:
    """With its twin among the features, a column would be predicted perfectly whatever else was lost."""
    y = question.y(real)[rows]
    known = ~np.isnan(y)
    if known.sum() < MIN_ROWS:
        return question
    place_among_known = np.cumsum(known) - 1
    known_orders = place_among_known[orders[known[orders]]].reshape(len(orders), -1)
    shares = explained(known_orders, y[known], bool(question.classes))
    telling = {real.variables[at].name for at in np.flatnonzero(shares >= rules.TWIN_EXPLAINED)}
    others = tuple(feature for feature in question.features if feature.name not in telling)
    twins = tuple(name for name in question.names if name in telling)
    return replace(question, features=others, twins=twins) if others else question


def _task(target: Variable) -> Task:
    return "regression" if not target.coded else "binary" if len(target.labels) == 2 else "multiclass"
