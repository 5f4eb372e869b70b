"""Whether the synthetic table's subjects are the real ones, though none of its rows need be a copy."""

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.study import Study
from reportgen.record.findings import Finding
from reportgen.rules import grouping as rules
from reportgen.tables.table import Table


def same_subjects(study: Study, table: Table) -> Result:
    subjects = study.dataset.grouping.units
    if not table.recurrence or not subjects:
        return Result()
    count = min(table.recurrence.subjects, subjects)
    finding = Finding(
        code="same-subjects",
        severity="critical" if count >= rules.CRITICAL_RECURRING_SHARE * subjects else "warning",
        cause=table.recurrence.by,
        count=count,
        share=count / subjects,
    )
    if table.recurrence.by == "profiles":
        return Result([finding])  # it is known how many, but not which
    return Result([finding], rows_to_remove=table.row_numbers[table.recurrence.origins >= 0].tolist())
