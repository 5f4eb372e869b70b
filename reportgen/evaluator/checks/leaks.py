"""Columns that alone give a target away in the real table."""

import numpy as np
from scipy import stats

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.keys import keys_of
from reportgen.evaluator.study.repeats import first_of_each_record, repeats_records
from reportgen.evaluator.study.study import Study, once, sampled_rows
from reportgen.record.findings import Finding
from reportgen.rules import target as rules
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Table

MAX_ROWS = 5000


def check_leaks(study: Study, table: Table) -> Result:
    return Result([finding for question in study.questions_for(table) for finding in leaks(study, question)])


@once
def leaks(study: Study, question: Question) -> list[Finding]:
    y, rows = question.y(study.real), sampled_rows(study, study.real)
    rows = rows[~np.isnan(y[rows])][:MAX_ROWS]
    if repeats_records(study):
        rows = rows[first_of_each_record(keys_of(study.real.values(study.variables, rows)))]
    return _leak_findings(study.real.values(question.features, rows), y[rows], question)


def _leak_findings(x: Floats, y: Floats, question: Question) -> list[Finding]:
    """The rows must be in random order."""
    ranks = stats.rankdata(y)
    chance = (
        1 - ((np.unique(y, return_counts=True)[1] / len(y)) ** 2).sum()
        if question.classes
        else 2 * ranks.var()
    )

    def gives_away(values: Floats) -> bool:
        # Sorted by a telling column, each row's target is like its neighbour's (Chatterjee's idea).
        steps = np.diff(ranks[np.argsort(values, kind="stable")])
        error = (steps != 0).mean() if question.classes else (steps**2).mean()
        # Even a perfect column must step from one class to the next.
        unavoidable = (len(np.unique(y)) - 1) / len(y) if question.classes else 0
        return chance > 5 * unavoidable and error - unavoidable <= (1 - rules.LEAK_EXPLAINED) * chance

    return [
        Finding(
            code="target-leak",
            target=question.target.name,
            feature=name,
            severity="warning",
            cause="missingness" if gives_away(np.isnan(values).astype(float)) else "values",
        )
        for name, values in zip(question.names, x.T, strict=True)
        if gives_away(values)
    ]
