"""Whether the synthetic table gives real people away: all measures, and one result."""

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.checks.columns import drifted_columns
from reportgen.evaluator.disclosure.attributes import check_outsider
from reportgen.evaluator.disclosure.close_copies import CloseCopyCheck
from reportgen.evaluator.disclosure.copies import CopyEstimate, ExactCopyCheck, overlap
from reportgen.evaluator.disclosure.identifiers import leaked_identifiers
from reportgen.evaluator.disclosure.known import scenario
from reportgen.evaluator.disclosure.membership import MembershipCheck
from reportgen.evaluator.disclosure.near_copies import NearCopyCheck
from reportgen.evaluator.disclosure.space import Space
from reportgen.evaluator.disclosure.subjects import same_subjects
from reportgen.evaluator.study.intervals import undefined
from reportgen.evaluator.study.keys import row_keys
from reportgen.evaluator.study.people import count_people
from reportgen.evaluator.study.repeats import distinct_rows
from reportgen.evaluator.study.study import Study, once
from reportgen.record.disclosure import PRESENCE_CODES, Copies, Disclosure, DisclosureResult, Membership
from reportgen.record.findings import Finding
from reportgen.rules import disclosure as rules
from reportgen.tables.limits import MIN_ROWS
from reportgen.tables.table import Table, Variable


def refuse_bad_disclosure_input(study: Study) -> None:
    scenario(study)
    holdout = study.dataset.holdout
    if holdout is None:
        return
    real_keys, keys = (row_keys(study, table, study.variables) for table in (study.real, holdout))
    if overlap(keys, real_keys) > rules.MAX_HOLDOUT_OVERLAP or len(distinct_rows(study, holdout)) < MIN_ROWS:
        raise InputError(
            f"{np.isin(keys, real_keys).mean():.0%} of the holdout's rows are also in the real table; "
            "a holdout needs rows of its own, which the generator never saw."
        )


def check_disclosure(study: Study, table: Table) -> Result:
    # Copies are sought on the shared columns, so that dropping or garbling one does not hide them.
    shared, holdout = table.shared_variables() or study.variables, study.dataset.holdout
    steady = tuple(variable for variable in shared if variable.name not in drifted_columns(study)) or shared
    everyone = count_people(study, study.real)

    leaks = leaked_identifiers(study, table)
    exact, unique_people = _exact_check(study, shared).assess(table)
    close = _close_check(study, shared).assess(table)
    near = CopyEstimate(undefined("no-holdout"))
    if holdout is not None:
        near = _near_check(study, holdout, steady).assess(table)
    same = same_subjects(study, table)
    present = max(exact.people, close.people, near.people, *(each.count or 0 for each in same.findings))
    copied = min(present / everyone, 1)

    membership, guessed = (
        Membership(auc=undefined("no-holdout"), caught=undefined("no-holdout")),
        list[Finding](),
    )
    if holdout is not None:
        membership, guessed = _membership_check(study, holdout, steady).assess(table, copied)
    outsider, inferred, telling_rows = check_outsider(study, table, copied)

    identified = [leak.finding for leak in leaks if leak.finding]
    findings = [*identified, *_copy_findings(exact, close, near), *same.findings, *guessed, *inferred]
    result, people = _result(findings)
    disclosure = Disclosure(
        result=result,
        people=people if people is None else min(people, everyone),
        real_people=everyone,
        identifiers=[leak.matches for leak in leaks],
        unique_people=unique_people,
        membership=membership,
        outsider=outsider,
    )
    rows = np.concatenate([exact.rows, close.rows, telling_rows, *(leak.rows for leak in leaks)])
    numbers = sorted({*table.row_numbers[rows].tolist(), *same.rows_to_remove})
    copies = Copies(exact=exact.metric, close=close.metric, near=near.metric)
    return Result(findings, {"copies": copies, "disclosure": disclosure}, numbers)


def _result(findings: list[Finding]) -> tuple[DisclosureResult, int | None]:
    """With the number of people whom the largest of its findings concerns."""
    present = [finding for finding in findings if finding.code in PRESENCE_CODES]
    people = max((each.count for each in present or findings if each.count), default=None)
    return "found" if present else "elevated" if findings else "none-found", people


@once
def _space(study: Study, variables: tuple[Variable, ...]) -> Space:
    return Space(study.real, variables, study.options.seed)


@once
def _exact_check(study: Study, variables: tuple[Variable, ...]) -> ExactCopyCheck:
    holdout = study.dataset.holdout
    return ExactCopyCheck(study, [study.real] if holdout is None else [study.real, holdout], variables)


@once
def _close_check(study: Study, variables: tuple[Variable, ...]) -> CloseCopyCheck:
    return CloseCopyCheck(study, _space(study, variables))


@once
def _near_check(study: Study, holdout: Table, variables: tuple[Variable, ...]) -> NearCopyCheck:
    return NearCopyCheck(study, holdout, _space(study, variables))


@once
def _membership_check(study: Study, holdout: Table, variables: tuple[Variable, ...]) -> MembershipCheck:
    return MembershipCheck(study, holdout, _space(study, variables))


def _copy_findings(exact: CopyEstimate, close: CopyEstimate, near: CopyEstimate) -> list[Finding]:
    """Exact copies are close and near ones too, so those speak only when they add much to them."""
    inexact = max(close, near, key=lambda estimate: estimate.share)
    much = np.clip(exact.share, rules.MIN_CLOSE_SHARE, rules.COPIED_SHARE)
    leading = inexact if inexact.share >= exact.share + much else exact
    if not leading.share:
        return []
    critical = exact.share >= rules.COPIED_SHARE or inexact.share >= rules.NEAR_COPIED_SHARE
    return [
        Finding(
            code="copied",
            severity="critical" if critical else "warning",
            cause="exact" if leading is exact else "near",
            share=min(leading.share, 1),
            count=max(round(leading.people), 1),
        )
    ]
