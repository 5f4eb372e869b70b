"""Each column's effect: screened on the pooled rows, then measured on each table."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.evaluator.checks.effects.change import Change
from reportgen.evaluator.checks.effects.curves import Curves, curves_of
from reportgen.evaluator.checks.effects.design import Column
from reportgen.evaluator.checks.effects.outcome import Outcome
from reportgen.evaluator.study.association import among, strong_partners
from reportgen.record.findings import Finding, FindingCode
from reportgen.rules import effects as rules
from reportgen.tables.sampling import Floats

# Beyond this many, more suspects add nothing to the verdict or to what a reader can act on.
MAX_SUSPECTS = 25
REAL, SYNTHETIC = np.eye(2)


@dataclass(frozen=True)
class Fault:
    code: FindingCode
    contrast: Floats
    """That by which it was judged."""
    pair: tuple[int, int]
    """The two groups that show it best."""


def suspects(outcome: Outcome) -> list[Column]:
    """The columns whose effect surely differs by source, the surest first."""
    features = outcome.features
    terms = outcome.centred(np.vstack([column.terms.T for column in features]).T)
    each_term = np.abs(outcome.pool.difference(terms, outcome.blind[0]))
    main_bar = outcome.critical(rules.MAIN_EFFECTS_SHARE, len(features))
    detail_bar = outcome.critical(rules.DETAILS_SHARE, len(each_term))
    margins, start = {}, 0
    for column in features:
        own = slice(start, start + column.terms.shape[1])
        main, detail, start = each_term[own][0], each_term[own].max(), own.stop
        # Terms that are all near zero cannot be sure together.
        if column.terms.shape[1] > 1 and (each_term[own] ** 2).sum() > main_bar**2:
            joint = outcome.pool.joint_difference(terms[:, own], outcome.blind[0])
            main, detail = (joint, detail) if column.variable.coded else (main, max(joint, detail))
        margins[column] = max(main - main_bar, detail - detail_bar)
    sure = [column for column in features if margins[column] > 0]
    return sorted(sure, key=margins.__getitem__, reverse=True)[:MAX_SUSPECTS]


def holding(outcome: Outcome, columns: list[Column]) -> Outcome:
    """With these columns in its regressions too."""
    added = [column for column in columns if column not in outcome.model]
    return replace(outcome, model=[*outcome.model, *added]) if added else outcome


def column_findings(outcome: Outcome, columns: list[Column], common_factor: float = 1.0) -> list[Finding]:
    """`columns` are the suspects. A change of all effects by `common_factor` is no one column's fault."""
    findings: list[Finding] = []
    for column in columns:
        stand_ins = _stand_ins(outcome, column)
        named = {finding.feature for finding in findings}
        # Alone first. Columns that stand in for each other may show a sure change only together.
        for without in [[], stand_ins] if stand_ins and named.isdisjoint(stand_ins) else [[]]:
            curves = curves_of(outcome, column, without)
            fault = curves and _fault(outcome, curves, common_factor, alone=not findings)
            if curves and fault:
                findings.append(_finding(outcome, column, curves, fault, without))
                break
    return findings


def _stand_ins(outcome: Outcome, column: Column) -> list[str]:
    names = [each.name for each in outcome.model]
    association = among(outcome.design.study, names)
    return [names[at] for at in strong_partners(association, names.index(column.name))]


def _fault(outcome: Outcome, curves: Curves, common_factor: float, alone: bool) -> Fault | None:
    least = outcome.least_change
    for fault in (_in_strength(curves, least), _in_one_level(curves, least), _in_shape(curves, least)):
        if fault and _shows_plainly(outcome, curves, fault.contrast, alone):
            beyond_common = curves.change(fault.contrast).against(common_factor)
            if common_factor == 1 or beyond_common.kind(least):
                return fault
    return None


def _clearest(curves: Curves, pairs: list[tuple[int, int]]) -> tuple[int, int]:
    return max(pairs, key=lambda pair: curves.change(curves.pair(*pair)).sureness)


def _in_strength(curves: Curves, least: float) -> Fault | None:
    """The whole curve, measured along the stronger of the two."""
    stronger, weaker = sorted((REAL, SYNTHETIC), key=curves.size, reverse=True)
    contrast, size = curves.along(stronger), curves.size(stronger)
    if not size:
        return None
    measured = curves.change(contrast)
    # Noise lengthens the curve that gives the direction, and so shortens the other's share of it.
    swell = stronger @ curves.heights @ contrast / size
    scales = stronger / swell + weaker * swell
    errors = np.array([measured.real_error, measured.synthetic_error]) * np.maximum(scales, 1)
    code: FindingCode | None = Change(*curves.heights @ contrast * scales, *errors).kind(least)
    if code is None:
        return None
    if code in ("lost", "spurious") and curves.size(weaker) > max(size / rules.EFFECT_FACTOR, least):
        code = "distorted"
    pairs = curves.pairs()
    alike = [pair for pair in pairs if curves.change(curves.pair(*pair)).kind(least) == code]
    return Fault(code, contrast, _clearest(curves, alike or pairs))


def _in_one_level(curves: Curves, least: float) -> Fault | None:
    """Each level, or the missing cells, against the commonest group."""
    usual = int(curves.shares.argmax())
    pairs = [(at, usual) for at, group in enumerate(curves.groups) if at != usual and not group.ranged]
    if not pairs:
        return None
    pair = _clearest(curves, pairs)
    change = curves.change(curves.pair(*pair))
    # The clearest of several levels overstates its change, most of all where it has few rows.
    code = change.kind(least + abs(change.gap) / max(change.sureness, 1))
    if code == "reversed" and len(pairs) > 1 and not change.clear(rules.REVERSED_LEVEL_STANDARD_ERRORS):
        code = "lost" if abs(change.real) > abs(change.synthetic) else "spurious"
    return Fault(code, curves.pair(*pair), pair) if code else None


def _in_shape(curves: Curves, least: float) -> Fault | None:
    """What is left of the synthetic curve beside the multiple of the real one that is nearest to it."""
    real = curves.size(REAL)
    if not real or not any(group.ranged for group in curves.groups):
        return None
    kept = 4 * curves.shares @ curves.heights.prod(axis=0) / real**2
    departure = SYNTHETIC - np.clip(kept, 0, rules.EFFECT_FACTOR) * REAL
    contrast = curves.along(departure)
    large = curves.size(departure) >= max(least, rules.SHAPE_SHARE * real)
    if not large or curves.change(contrast).sureness < rules.CONFIRMED:
        return None
    return Fault("distorted", contrast, _clearest(curves, curves.pairs()))


def _shows_plainly(outcome: Outcome, curves: Curves, contrast: Floats, alone: bool) -> bool:
    """Whether the column's plain link to the target has changed too.

    When one column loses its link, those that go with it take over its effect, but their plain links stay.
    The first column at fault gets the benefit of the noise, and any further one must overcome it.
    """
    slope = np.abs(contrast) @ curves.slopes / np.abs(contrast).sum()
    expected = curves.change(contrast).gap * slope
    real, synthetic = curves.plain @ contrast
    error = np.sqrt(curves.plain_variances.sum(axis=0) @ contrast**2)
    seen = np.sign(expected) * (synthetic - real) + (error if alone else -error)
    return abs(expected) >= rules.MIN_OUTCOME_CHANGE * outcome.spread and seen >= rules.PLAIN_SHARE * abs(
        expected
    )


def _finding(outcome: Outcome, column: Column, curves: Curves, fault: Fault, partners: list[str]) -> Finding:
    change, (where, versus) = curves.change(curves.pair(*fault.pair)), fault.pair
    return outcome.finding(
        fault.code,
        critical=fault.code == "reversed",
        feature=column.name,
        names=partners,
        where=curves.groups[where].where,
        versus=curves.groups[versus].where,
        real=outcome.shown(change.real),
        synthetic=outcome.shown(change.synthetic),
        unit=outcome.unit,
    )
