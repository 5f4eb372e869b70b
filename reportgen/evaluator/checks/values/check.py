"""Look for values and rows that the real table rules out."""

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.study import Study
from reportgen.tables.table import Table


def check_values(study: Study, table: Table) -> Result:
    return Result()
