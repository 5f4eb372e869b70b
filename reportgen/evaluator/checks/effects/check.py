"""Compare each effect and group between the tables."""

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.study import Study
from reportgen.tables.table import Table


def refuse_bad_subgroups(study: Study) -> None:
    return


def check_effects(study: Study, table: Table) -> Result:
    return Result()
