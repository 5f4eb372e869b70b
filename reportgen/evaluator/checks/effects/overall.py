"""All effects together, and how much of a target they leave unexplained."""

from typing import Any

import numpy as np
from scipy import special

from reportgen.evaluator.checks.effects.change import Change, slope_change
from reportgen.evaluator.checks.effects.design import Column
from reportgen.evaluator.checks.effects.outcome import Outcome
from reportgen.evaluator.checks.effects.regression import gram
from reportgen.record.findings import Finding, FindingCode
from reportgen.rules import effects as rules


def strength_differs(outcome: Outcome) -> bool:
    return abs(outcome.difference(outcome.prediction[:, None])[0]) > outcome.critical(rules.ALL_EFFECTS_SHARE)


def _off(change: Change, least: float) -> bool:
    within = rules.ALL_EFFECTS_KEPT <= change.kept <= 1 / rules.ALL_EFFECTS_KEPT
    return not within and abs(change.gap) >= least and change.sureness >= rules.CONFIRMED


def _strength(outcome: Outcome) -> Change:
    """The slope of the outcome on the blind prediction, in each table."""
    return slope_change(outcome.fit(outcome.prediction), outcome.pool.spread(outcome.prediction))


def least_kept(outcomes: list[Outcome]) -> float | None:
    """The share of all real effects that the synthetic table has at least, with 95% confidence.

    It is taken for the class whose real effects are clearest. None if none are clear.
    """
    change = max(map(_strength, outcomes), key=lambda each: each.real / each.real_error)
    if change.real < rules.CONFIRMED * change.real_error:
        return None
    error = np.hypot(change.synthetic_error, change.kept * change.real_error) / change.real
    return round(float(change.kept - special.ndtri(0.95) * error), 2)


def strength_finding(outcome: Outcome) -> Finding | None:
    change = _strength(outcome)
    if not _off(change, outcome.least_change) or change.real < rules.CONFIRMED * change.real_error:
        return None
    code: FindingCode = "effects-shrunk" if change.kept < 1 else "effects-sharpened"
    return outcome.finding(code, real=1, synthetic=round(max(0, change.kept), 2), unit="times")


def shared_by_others(outcome: Outcome, column: Column, kept: float) -> bool:
    """Whether the effects of the other columns have clearly changed in the same direction."""
    terms = column.terms
    own = terms @ np.linalg.lstsq(terms, outcome.prediction, rcond=1e-4)[0]
    change = slope_change(outcome.fit(outcome.prediction - own, terms))
    within = rules.OTHERS_KEPT <= change.kept <= 1 / rules.OTHERS_KEPT
    return not within and change.sureness >= rules.CONFIRMED and (change.kept < 1) == (kept < 1)


def gone_finding(outcomes: list[Outcome]) -> Finding | None:
    """When the real table has effects, and the synthetic one has none for any class."""
    squares, noise, product = np.zeros(2), np.zeros(2), 0.0
    for outcome in outcomes:
        real, synthetic = outcome.fits
        x, weights = outcome.x[:, 1:], outcome.pool.weights / outcome.pool.weights.sum()
        scatter = gram(x, weights) - np.outer(*2 * [weights @ x])
        for side, fit in enumerate(outcome.fits):
            spread = scatter @ fit.covariance[1:, 1:]
            squares[side] += fit.coefficients[1:] @ scatter @ fit.coefficients[1:] - np.trace(spread)
            noise[side] += np.sqrt(2 * np.sum(spread * spread.T))
        product += real.coefficients[1:] @ scatter @ synthetic.coefficients[1:]
    least = outcomes[0].least_change
    sizes, signal = 2 * np.sqrt(squares.clip(0)), squares > rules.SIGNAL_STANDARD_ERRORS * noise
    left = signal[1] and sizes[1] >= least / 2
    if not signal[0] or sizes[0] < least or left or product / squares[0] >= rules.GONE_SHARE:
        return None
    return outcomes[0].finding("effects-gone", critical=True, outcome=None)


def noise_findings(outcome: Outcome) -> list[Finding]:
    """For a number. The noise in a class is the other side of the strength of its effects."""
    if outcome.logistic:
        return []
    pool = outcome.pool
    if abs(pool.difference(np.abs(outcome.blind[0])[:, None])[0]) < outcome.critical(rules.NOISE_SHARE):
        return []
    rows = np.array([np.count_nonzero(pool.weights[side]) for side in pool.sides])
    # A fit comes closer to its own rows, the fewer they are.
    overfit = np.maximum(1 - outcome.x.shape[1] / rows, 0.1)
    real, synthetic = np.sqrt(pool.means((outcome.y - outcome.own_prediction) ** 2) / overfit)
    within = rules.NOISE_KEPT * real <= synthetic <= real / rules.NOISE_KEPT
    if within or abs(synthetic - real) < rules.MIN_OUTCOME_CHANGE / 2 * outcome.spread:
        return []
    code: FindingCode = "too-predictable" if synthetic < real else "less-predictable"
    sizes: dict[str, Any] = {"real": outcome.shown(real), "synthetic": outcome.shown(synthetic)}
    return [outcome.finding(code, unit="deviations", **sizes)]
