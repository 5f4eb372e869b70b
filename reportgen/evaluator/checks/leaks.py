"""Columns that alone give a target away in the real table."""

import numpy as np

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.examples import examples
from reportgen.evaluator.study.study import Study, once
from reportgen.evaluator.study.twins import explained, orders_of, separate_rows
from reportgen.record.findings import Finding
from reportgen.rules import target as rules
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Table


def check_leaks(study: Study, table: Table) -> Result:
    return Result([finding for question in study.questions_for(table) for finding in leaks(study, question)])


@once
def leaks(study: Study, question: Question) -> list[Finding]:
    """In an audit of the whole table there are none, since such columns are kept from the target's models."""
    if study.whole_table:
        return []
    rows = separate_rows(study.real, examples(study, question, study.real).rows)
    x, y = study.real.values(question.features, rows), question.y(study.real)[rows]

    def gives_away(columns: Floats) -> np.ndarray:
        return explained(orders_of(columns), y, bool(question.classes)) >= rules.LEAK_EXPLAINED

    return [
        Finding(
            code="target-leak",
            target=question.target.name,
            feature=question.names[at],
            severity="warning",
            cause="missingness" if gives_away(np.isnan(x[:, [at]]).astype(float))[0] else "values",
        )
        for at in np.flatnonzero(gives_away(x))
    ]
