"""Whether the synthetic table is so small that it sets the size of every fit."""

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.study import Study
from reportgen.record.findings import Finding
from reportgen.rules import verdict as rules
from reportgen.tables.table import Table


def check_size(study: Study, table: Table) -> Result:
    rows, real_rows = len(table), len(study.real)
    if rows >= rules.SMALL_TABLE_RATIO * min(real_rows, study.options.max_train_rows):
        return Result()
    return Result([Finding(code="small-table", severity="note", count=rows, ratio=rows / real_rows)])
