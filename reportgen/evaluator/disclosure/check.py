"""Whether the synthetic table holds real rows."""

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.checks.columns import drifted_columns
from reportgen.evaluator.disclosure.close_copies import CloseCopyCheck
from reportgen.evaluator.disclosure.copies import CopyEstimate, exact_copies
from reportgen.evaluator.disclosure.near_copies import NearCopyCheck
from reportgen.evaluator.disclosure.space import Space
from reportgen.evaluator.study.intervals import undefined
from reportgen.evaluator.study.keys import row_keys
from reportgen.evaluator.study.repeats import distinct_rows
from reportgen.evaluator.study.study import Study, once
from reportgen.record.disclosure import Copies, Disclosure
from reportgen.record.findings import Cause, Finding, Severity
from reportgen.rules import disclosure as rules
from reportgen.tables.limits import MIN_ROWS
from reportgen.tables.table import Table, Variable


def refuse_bad_disclosure_input(study: Study) -> None:
    holdout = study.dataset.holdout
    if holdout is None:
        return
    real_keys, keys = (row_keys(study, table, study.variables) for table in (study.real, holdout))
    overlaps = exact_copies(keys, [real_keys]).share > rules.MAX_HOLDOUT_OVERLAP
    if overlaps or len(distinct_rows(study, holdout)) < MIN_ROWS:
        raise InputError(
            f"{np.isin(keys, real_keys).mean():.0%} of the holdout's rows are also in the real table; "
            "a holdout needs rows of its own, which the generator never saw."
        )


def check_disclosure(study: Study, table: Table) -> Result:
    # Copies are sought on the shared columns, so that dropping or garbling one does not hide them.
    shared, holdout = table.shared_variables(), study.dataset.holdout
    real_keys = [row_keys(study, each, shared) for each in (study.real, holdout) if each is not None]
    exact = exact_copies(row_keys(study, table, shared), real_keys)
    close = _close_check(study, shared).assess(table)
    near = CopyEstimate(undefined("no-holdout"), 0.0)
    if holdout is not None:
        steady = tuple(variable for variable in shared if variable.name not in drifted_columns(study))
        near = _near_check(study, holdout, steady).assess(table)
    copies = Copies(exact=exact.metric, close=close.metric, near=near.metric)
    findings = _copy_findings(exact, close, near)
    people = min(round((findings[0].share or 0) * len(table)), len(study.real)) if findings else None
    disclosure = Disclosure(result="found" if findings else "none-found", people=people)
    return Result(findings, {"copies": copies, "disclosure": disclosure})


@once
def _close_check(study: Study, variables: tuple[Variable, ...]) -> CloseCopyCheck:
    real, seed = study.real, study.options.seed
    return CloseCopyCheck(real, row_keys(study, real, variables), Space(real, variables, seed), seed)


@once
def _near_check(study: Study, holdout: Table, variables: tuple[Variable, ...]) -> NearCopyCheck:
    real, seed = study.real, study.options.seed
    return NearCopyCheck(real, holdout, Space(real, variables, seed), seed)


def _copy_findings(exact: CopyEstimate, close: CopyEstimate, near: CopyEstimate) -> list[Finding]:
    """Exact copies are close and near ones too, so those speak only when they add much to them."""
    inexact = max(close.share, near.share if near.share >= rules.NEAR_COPIED_SHARE else 0)
    cause: Cause = "near" if inexact >= exact.share + rules.MIN_CLOSE_SHARE else "exact"
    share = inexact if cause == "near" else exact.share
    if share < rules.MIN_EXACT_SHARE:
        return []
    severity: Severity = (
        "critical" if exact.share >= rules.COPIED_SHARE or inexact >= rules.NEAR_COPIED_SHARE else "warning"
    )
    return [Finding(code="copied", severity=severity, cause=cause, share=min(share, 1))]
