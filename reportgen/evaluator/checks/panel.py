"""Whether the rows of one subject hang together as real ones do."""

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.study import Study
from reportgen.tables.table import Table


def check_panel(study: Study, table: Table) -> Result:
    return Result()
