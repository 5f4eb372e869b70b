"""One column's effect in each table, at each of its levels or ranges."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reportgen.evaluator.checks.effects.change import Change
from reportgen.evaluator.checks.effects.design import Column, Group
from reportgen.evaluator.checks.effects.outcome import Outcome
from reportgen.evaluator.checks.effects.regression import Fit, outcome_of
from reportgen.rules import effects as rules
from reportgen.tables.sampling import Floats


@dataclass(frozen=True)
class Curves:
    """Arrays are by table, then by group. A contrast gives each group a weight, and these sum to 0."""

    groups: list[Group]
    shares: Floats
    heights: Floats
    """With the other columns held equal, around their mean."""
    covariances: Floats
    plain: Floats
    """The mean outcome, with nothing held equal."""
    plain_variances: Floats
    slopes: Floats
    """By group: how far the outcome moves with the height."""

    def change(self, contrast: Floats) -> Change:
        errors = np.sqrt(np.maximum(self.covariances @ contrast @ contrast, 1e-18))
        return Change(*(self.heights @ contrast), *errors)

    def pair(self, where: int, versus: int) -> Floats:
        contrast = np.zeros(len(self.groups))
        contrast[[where, versus]] = 1, -1
        return contrast

    def pairs(self) -> list[tuple[int, int]]:
        """A higher range against a lower one, and a rarer level against a commoner one."""
        return [(later, earlier) for earlier, later in combinations(range(len(self.groups)), 2)]

    def size(self, mix: Floats) -> float:
        """Two standard deviations of this mix of the tables' curves, less what noise adds."""
        noise = mix**2 @ np.diagonal(self.covariances, axis1=1, axis2=2) @ self.shares
        return 2 * float(np.sqrt(np.maximum(self.shares @ (mix @ self.heights) ** 2 - noise, 0)))

    def along(self, mix: Floats) -> Floats:
        """The contrast that measures each curve along this mix of them, on the scale of `size`."""
        curve = mix @ self.heights
        return 2 * self.shares * curve / (np.sqrt(self.shares @ curve**2) or 1)


def curves_of(outcome: Outcome, column: Column, without: Collection[str] = ()) -> Curves | None:
    """None if the tables share too few groups. The columns in `without` are not held equal."""
    pool = outcome.pool
    counts = np.array([pool.counts(group.rows) for group in column.groups]).reshape(-1, 2).T
    common = counts.min(axis=0) >= rules.MIN_UNITS
    if common.sum() < 2:
        return None
    members = column.members[:, common] * pool.weights.astype(np.float32)[:, None]
    totals = np.array([members[side].sum(axis=0) for side in pool.sides], float)

    def means(values: np.ndarray) -> Floats:
        return np.array([values[side].astype(np.float32) @ members[side] for side in pool.sides]) / totals

    shares, real = totals[0] / totals[0].sum(), pool.sides[0]
    typical = members[real].T @ column.terms[real] / totals[0][:, None]
    typical -= shares @ typical
    dropped = [place for name in without for place in outcome.places.get(name, [])]
    maps = [typical @ _absorbing(fit, dropped)[outcome.places[column.name]] for fit in outcome.fits]
    plain = means(outcome.y)
    return Curves(
        groups=[group for group, kept in zip(column.groups, common, strict=True) if kept],
        shares=shares,
        heights=np.array([each @ fit.coefficients for each, fit in zip(maps, outcome.fits, strict=True)]),
        covariances=np.array(
            [each @ fit.covariance @ each.T for each, fit in zip(maps, outcome.fits, strict=True)]
        ),
        plain=plain,
        plain_variances=np.maximum(means(outcome.y**2) - plain**2, 0) / counts[:, common],
        slopes=means(outcome_of(outcome.own_prediction, outcome.logistic)[1]).mean(axis=0),
    )


def _absorbing(fit: Fit, dropped: list[int]) -> Floats:
    """The map from the coefficients to those of a regression without these terms."""
    mapping = np.eye(len(fit.coefficients))
    if dropped:
        places = np.array(dropped, np.intp)
        kept = np.delete(np.arange(len(mapping)), places)
        information = fit.information[kept]
        mapping[kept[:, None], places] = np.linalg.solve(information[:, kept], information[:, places])
    return mapping
