"""What the record shows of the direct test: how firm it is, the effects' sizes, and the named groups."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.evaluator.checks.effects.columns import holding
from reportgen.evaluator.checks.effects.curves import Curves, curves_of
from reportgen.evaluator.checks.effects.design import Column, Design
from reportgen.evaluator.checks.effects.groups import judged_groups, possible_groups
from reportgen.evaluator.checks.effects.outcome import Outcome
from reportgen.evaluator.checks.effects.overall import least_kept
from reportgen.evaluator.checks.effects.pool import Pool, critical
from reportgen.evaluator.checks.effects.subgroups import subgroups_of
from reportgen.record.base import Metric
from reportgen.record.effects import Effects, EffectSize, Firmness, Subgroup
from reportgen.record.findings import Finding
from reportgen.rules import effects as rules

MAX_SIZES = 12


@dataclass(frozen=True)
class Figures:
    """Those of one target."""

    firmness: Firmness
    sizes: list[EffectSize]
    subgroups: list[Subgroup]


def figures_of(outcomes: list[Outcome], findings: list[Finding]) -> Figures:
    named = not outcomes[0].design.study.whole_table
    return Figures(
        _firmness(outcomes), _sizes(outcomes, findings) if named else [], subgroups_of(outcomes[0])
    )


def effects_of(design: Design, features: list[Column], figures: list[Figures]) -> Effects:
    return Effects(
        real_rows=len(design.rows[0]),
        synthetic_rows=len(design.rows[1]),
        firmness=[each.firmness for each in figures],
        missing_group=_smallest_missing_group(design.pool, possible_groups(features)),
        sizes=[size for each in figures for size in each.sizes],
        subgroups=[group for each in figures for group in each.subgroups],
    )


def _probably(bar: float) -> float:
    """How many standard errors a difference needs, to pass this bar in most audits."""
    return bar + float(special.ndtri(rules.POWER))


def _firmness(outcomes: list[Outcome]) -> Firmness:
    outcome = outcomes[0]
    pool, (residuals, slopes) = outcome.pool, outcome.blind
    slope = float(np.average(slopes, weights=pool.weights))
    error = 2 * np.sqrt(pool.variances(residuals).sum()) / slope
    sure = _probably(outcome.critical(rules.MAIN_EFFECTS_SHARE, len(outcome.features))) * error
    least = max(outcome.least_change, rules.MIN_OUTCOME_CHANGE * outcome.spread / slope)
    effect = max(sure, _probably(least / error) * error) if error else least
    return Firmness(
        target=outcome.question.target.name,
        unit=outcome.unit,
        effect=outcome.shown(effect),
        group=_smallest_erased_group(outcome),
        least_kept=least_kept(outcomes),
    )


def _smallest_erased_group(outcome: Outcome) -> float | None:
    """Erasing a group's effects takes away the covariance of its outcome with the prediction."""
    pool, centred = outcome.pool, outcome.centred(outcome.prediction[:, None])[:, 0]
    erased = outcome.y - pool.means(outcome.y)[0]
    covariance = pool.means(erased * centred)[0]
    # In the synthetic rows of such a group, each has the outcome of some other row.
    residuals, (real, synthetic) = outcome.blind[0], pool.sides
    shuffled = residuals + np.roll(outcome.y, len(residuals) // 3) - outcome.y
    scores = np.append(residuals[real], shuffled[synthetic]) * centred
    bar = _probably(outcome.critical(rules.GROUP_EFFECTS_SHARE, len(judged_groups(outcome))))
    if 2 * covariance < rules.MIN_DEVIATIONS_CHANGE * outcome.spread:
        return None
    share = bar**2 * pool.variances(scores).sum() / covariance**2
    share = max(share, 1.5 * rules.MIN_GROUP_UNITS / min(pool.counts()))
    return float(f"{share:.2g}") if share < 0.5 else None


def _smallest_missing_group(pool: Pool, groups: int) -> float | None:
    """A group of n real units and no synthetic ones is about √n standard errors short, at equal sizes."""
    bar, (units, theirs) = critical(rules.GROUP_SIZES_SHARE, groups), pool.counts()
    # The fewest real units that make it sure, and the share that has more than those in most samples.
    needed = np.ceil(bar**2 * max(units / theirs, 1))
    share = max(special.gammaincinv(needed + 1, rules.POWER) / units, 1.5 * rules.MIN_GROUP_SHARE)
    return float(f"{share:.2g}") if groups and share < 0.5 else None


def _sizes(outcomes: list[Outcome], findings: list[Finding]) -> list[EffectSize]:
    """For each column, the two groups that its finding names, or else those that differ most clearly."""
    flagged = {finding.feature: finding for finding in findings if finding.versus}
    ranked = []
    for column in outcomes[0].features:
        finding = flagged.get(column.name)
        if finding is None and column not in outcomes[0].model:
            continue
        outcome = next((each for each in outcomes if finding and each.label == finding.outcome), outcomes[0])
        curves = curves_of(holding(outcome, [column]), column, finding.names if finding else ())
        if curves is None:
            continue
        bins, pair = [group.where for group in curves.groups], _widest(curves)
        if finding and finding.where in bins and finding.versus in bins:
            pair = bins.index(finding.where), bins.index(finding.versus)
        change = curves.change(curves.pair(*pair))
        size = EffectSize(
            target=outcome.question.target.name,
            outcome=outcome.label,
            feature=column.name,
            where=bins[pair[0]],
            versus=bins[pair[1]],
            unit=outcome.unit,
            real=_interval(outcome, change.real, change.real_error),
            synthetic=_interval(outcome, change.synthetic, change.synthetic_error),
        )
        ranked.append((finding is None, -abs(change.real) / change.real_error, size))
    return [size for *_, size in sorted(ranked, key=lambda each: each[:2])[:MAX_SIZES]]


def _widest(curves: Curves) -> tuple[int, int]:
    """By both tables, so that the choice flatters neither."""

    def at_least(pair: tuple[int, int]) -> float:
        change = curves.change(curves.pair(*pair))
        return abs(change.real + change.synthetic) - 2 * (change.real_error + change.synthetic_error)

    return max(curves.pairs(), key=at_least)


def _interval(outcome: Outcome, size: float, error: float) -> Metric:
    value, low, high = (outcome.shown(size + 1.96 * error * side) for side in (0, -1, 1))
    return Metric(value=value, low=low, high=high)
