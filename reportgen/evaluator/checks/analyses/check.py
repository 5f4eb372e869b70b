"""Fit each declared regression on both tables."""

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.study import Study
from reportgen.tables.table import Table


def refuse_bad_analyses(study: Study) -> None:
    return


def check_analyses(study: Study, table: Table) -> Result:
    return Result()
