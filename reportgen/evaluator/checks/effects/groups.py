"""Groups of rows, sought in every column: their size, their outcome, and the effects within them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from reportgen.evaluator.checks.effects.change import CAUSES, Change, slope_change
from reportgen.evaluator.checks.effects.design import Column, Design, Group
from reportgen.evaluator.checks.effects.outcome import Outcome
from reportgen.evaluator.checks.effects.pool import Matrix, Pool, critical
from reportgen.evaluator.study.caps import caps
from reportgen.record.findings import Finding
from reportgen.rules import effects as rules
from reportgen.tables.sampling import Floats

MAX_MISSING_GROUPS = 10
MAX_MISSING_IN_COLUMN = 3
MAX_FAULTY_GROUPS = 3
# So many of the surest groups are measured, in search of one whose change is large.
MAX_TRIED = 6


def _members(groups: Iterable[Group]) -> Matrix:
    return np.array([group.rows for group in groups], np.float32).T


def possible_groups(columns: list[Column]) -> int:
    """Any level could have been among the commonest real ones by luck, so each counts as a test."""
    return sum(max(len(column.groups), len(column.variable.labels)) for column in columns)


def missing_groups(design: Design, columns: list[Column]) -> list[Finding]:
    """The surest first. A group that is small only because another one is missing is not named."""
    groups = [group for column in columns if not _flattened(design, column) for group in column.groups]
    if not groups:
        return []
    members, pool = _members(groups), design.pool
    findings: list[Finding] = []
    bar, shares = critical(rules.GROUP_SIZES_SHARE, possible_groups(columns)), pool.means(members)
    expected = np.min(
        [shares[0], *(each.means(members)[0] for each in _at_synthetic_classes(design))], axis=0
    )
    small = (expected >= rules.MIN_GROUP_SHARE) & (shares[1] < rules.GROUP_KEPT * expected)
    groups, members, shares = (
        [groups[at] for at in np.flatnonzero(small)],
        members[:, small],
        shares[:, small],
    )
    while groups and len(findings) < MAX_MISSING_GROUPS and min(pool.counts()) >= rules.MIN_GROUP_UNITS:
        real, synthetic = pool.means(members)
        sureness = -pool.difference(members) * (synthetic < rules.GROUP_KEPT * real)
        at = int(sureness.argmax())
        if sureness[at] < bar:
            break
        findings.append(
            Finding(
                code="group-missing",
                severity="warning",
                cause="smaller" if shares[1, at] else None,
                feature=groups[at].column,
                where=groups[at].where,
                real=round(shares[0, at], 4),
                synthetic=round(shares[1, at], 4),
                unit="share",
            )
        )
        pool = pool.only(~groups[at].rows)
        if sum(finding.feature == groups[at].column for finding in findings) == MAX_MISSING_IN_COLUMN:
            members[:, [group.column == groups[at].column for group in groups]] = 0
    return findings


def _flattened(design: Design, column: Column) -> bool:
    """Whether a number has lost all its spread, rather than the minority that lacks its usual value."""
    if column.variable.coded or column.name not in design.table.gaps:
        return False
    real, synthetic = design.pool.means(column.members)
    return bool(real @ synthetic < 0.5)


def _at_synthetic_classes(design: Design) -> Iterator[Pool]:
    """For each named target, the real rows reweighted to the synthetic classes. Groups go with a class."""
    for question in design.study.questions_for(design.table):
        if question.classes and not design.study.whole_table:
            pool, codes = (
                design.pool,
                np.nan_to_num(design.values(question.target), nan=-1).astype(np.intp) + 1,
            )
            real, synthetic = (
                np.bincount(codes[side], pool.weights[side], codes.max() + 1) for side in pool.sides
            )
            factors = np.where(pool.synthetic, 1, (synthetic / np.maximum(real, 1e-9))[codes])
            if factors[pool.sides[0]].any():
                yield replace(pool, weights=pool.weights * factors)


def judged_groups(outcome: Outcome) -> list[Group]:
    """Levels, outer ranges and missing cells. Those of a column that the user named include all ranges."""
    named = outcome.design.subgroups
    return [
        group
        for column in outcome.features
        for group, units in zip(column.groups, column.units, strict=True)
        if units >= rules.MIN_GROUP_UNITS and (not group.inner or column.name in named)
    ]


def _within(members: Matrix, values: Floats, weights: Floats) -> Matrix:
    """Rows by groups: the values around each group's mean, and 0 outside it."""
    totals = np.array([weights * values, weights], np.float32) @ members
    means = totals[0] / np.maximum(totals[1], 1e-9)
    deviations = values.astype(np.float32) - means[:, None]
    deviations *= members.T
    return deviations.T


def _surest(groups: list[Group], sureness: Floats, bar: float) -> list[Group]:
    order = np.argsort(-np.abs(sureness), kind="stable")[:MAX_TRIED]
    return [groups[at] for at in order if abs(sureness[at]) > bar]


def effects_within(outcome: Outcome) -> tuple[list[Finding], list[Finding], Outcome]:
    """The groups in which the other columns' effects differ, in two lists, and the outcome without the first.

    Those in the first stand out in the synthetic table. Those in the second stand out only in the real one,
    as they also would if a column that matters more in them had been lost.
    """
    groups = judged_groups(outcome)
    damaged: list[Finding] = []
    smoothed: list[Finding] = []
    bar = outcome.critical(rules.GROUP_EFFECTS_SHARE, len(groups))
    members = _members(groups)
    while groups and len(damaged) < MAX_FAULTY_GROUPS:
        residuals, slopes = outcome.blind
        within = _within(members, outcome.prediction, outcome.pool.weights * slopes)
        for group in _surest(groups, outcome.pool.difference(within, residuals), bar):
            finding, stands_out = _effects_finding(outcome, group) or (None, False)
            if finding and stands_out:
                damaged.append(finding)
                outcome = outcome.only(~group.rows)
                break
            smoothed += [finding] if finding else []
        else:
            break
    return damaged, smoothed[:1], outcome


def _splits(outcome: Outcome, group: Group) -> bool:
    """Whether there are enough units both inside and outside it."""
    counts = [*outcome.pool.counts(group.rows), *outcome.pool.counts(~group.rows)]
    return min(counts) >= outcome.design.enough


def _effects_finding(outcome: Outcome, group: Group) -> tuple[Finding, bool] | None:
    """With it, whether the group departs from its table's own regression more in the synthetic rows."""
    if not _splits(outcome, group):
        return None
    inside, outside = outcome.only(group.rows), outcome.only(~group.rows)
    change = slope_change(inside.fit(outcome.prediction), inside.pool.spread(outcome.prediction))
    kind = change.kind(outcome.least_change)
    slope = inside.pool.means(outcome.blind[1]).mean()
    if kind is None or abs(change.gap) * slope < rules.MIN_OUTCOME_CHANGE * outcome.spread:
        return None
    elsewhere = slope_change(outside.fit(outcome.prediction))
    if change.against(elsewhere.kept).kind(0) is None:
        return None
    # Each table's own regression has taken up any change that holds for all rows.
    own, own_outside = (slope_change(part.fit(outcome.own_prediction)) for part in (inside, outside))
    if own.against(own_outside.kept).kind(0) is None or abs(own.gap) < abs(own_outside.gap):
        return None
    finding = outcome.finding(
        "group-effects",
        critical=kind == "reversed",
        cause=CAUSES[kind],
        feature=group.column,
        where=group.where,
        **_multiple(change),
    )
    return finding, abs(own.synthetic - 1) > abs(own.real - 1)


def _multiple(change: Change) -> dict[str, Any]:
    """A multiple of a real effect that may be zero would mean nothing."""
    clear = change.real >= rules.CONFIRMED * change.real_error
    return {"real": 1, "synthetic": round(change.kept, 2), "unit": "times"} if clear else {}


def outcome_findings(outcome: Outcome, names: list[str]) -> list[Finding]:
    """The surest group of these columns whose plain outcome is off, by more than in the other rows."""
    groups = [group for group in judged_groups(outcome) if group.column in names]
    if not groups:
        return []
    pool = outcome.pool
    levelled = outcome.y - pool.means(outcome.y)[pool.synthetic.astype(int)]
    sureness = pool.difference(_within(_members(groups), levelled, pool.weights))
    bar = outcome.critical(rules.GROUP_OUTCOMES_SHARE, len(judged_groups(outcome)))
    found = (_outcome_finding(outcome, group) for group in _surest(groups, sureness, bar))
    return [finding for finding in found if finding][:1]


def _outcome_finding(outcome: Outcome, group: Group) -> Finding | None:
    if not _splits(outcome, group):
        return None
    inside = outcome.pool.only(group.rows)
    means = np.array([part.means(outcome.y) for part in (inside, outcome.pool.only(~group.rows))])
    gap, gap_outside = np.diff(special.logit(means.clip(1e-3, 1 - 1e-3)) if outcome.logistic else means)[:, 0]
    least = (
        np.log(rules.GROUP_ODDS_CHANGE)
        if outcome.logistic
        else rules.GROUP_DEVIATIONS_CHANGE * outcome.spread
    )
    plain = abs(means[0, 1] - means[0, 0]) >= 2 * rules.MIN_OUTCOME_CHANGE * outcome.spread
    if not plain or min(abs(gap), abs(gap - gap_outside)) < least:
        return None
    real, synthetic = (float(f"{mean:.4g}") for mean in inside.means(shown_outcome(outcome)))
    dated = outcome.question.target.kind == "date"
    sizes: dict[str, Any] = {
        "real": real,
        "synthetic": synthetic,
        "unit": "share" if outcome.logistic else "number",
    }
    return outcome.finding("group-outcome", feature=group.column, where=group.where, **{} if dated else sizes)


def shown_outcome(outcome: Outcome) -> Floats:
    """Whether a row has the class, or else its capped value."""
    if outcome.logistic:
        return outcome.y
    design, target = outcome.design, outcome.question.target
    return np.nan_to_num(design.values(target).clip(*caps(design.study, target)))
