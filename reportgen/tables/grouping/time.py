"""Outcomes that follow their neighbours, in time or in the file, beyond what the other columns explain."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from reportgen.rules import grouping as rules
from reportgen.tables.encode.identifiers import is_named_as_time
from reportgen.tables.grouping.pairs import Likeness, clusters_of, correlations, scores
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table

MAX_ROWS = 20_000
MAX_COLUMNS = 40
MAX_DATES = 3
SLOW_KNOTS = 8
# To take in seasons too, a trend has a knot for so many different times, up to a limit.
TIMES_PER_KNOT, MOST_KNOTS = 25, 48
BLOCK_COUNTS = (400, 200, 100, 50, 30)
NEAR_ROWS, FAR_ROWS = (1, 2, 4), 200


@dataclass(frozen=True)
class Calendar:
    """Stretches of time of one length, which every table shares."""

    start: float
    length: float

    def blocks(self, times: Floats) -> Floats:
        return np.floor((times - self.start) / self.length)


def find_time(real: Table, targets: Collection[str]) -> str | None:
    """The date along which outcomes are most alike, if they are along any."""
    dates = [variable.name for variable in real.variables if variable.kind == "date"][:MAX_DATES]
    strengths = {name: _likeness_in_time(real, real.column(name), targets) for name in dates}
    return max(dates, key=strengths.__getitem__) if any(strengths.values()) else None


def date_behind(real: Table, clusters: Rows) -> str | None:
    """The date of which these clusters are the days. People's dates are scattered, or else often shared."""
    for variable in real.variables:
        if variable.kind == "date":
            values = real.column(variable.name)
            days = np.unique(values[~np.isnan(values)])
            one_each = len(days) >= rules.FIXED_AGREEMENT * (clusters.max() + 1)
            filled = len(days) >= rules.FILLED_DAYS * np.ptp(days)
            if one_each and filled and Likeness.within(values[:, None], clusters).fixed[0]:
                return variable.name
    return None


def _likeness_in_time(real: Table, times: Floats, targets: Collection[str]) -> float:
    """0 unless it is sure and large. Rows of one date are no evidence, since they may be one subject's."""
    known = np.flatnonzero(~np.isnan(times))
    order = known[np.argsort(times[known], kind="stable")]
    rows = np.random.default_rng(0).permutation(order[max(len(order) - MAX_ROWS, 0) // 2 :][:MAX_ROWS])
    rows = rows[np.argsort(times[rows], kind="stable")]
    _, moment, sizes = np.unique(times[rows], return_inverse=True, return_counts=True)
    if 2 * len(known) < len(real) or len(sizes) < 2 * rules.MIN_BLOCKS:
        return 0
    knots = int(np.clip(len(sizes) // TIMES_PER_KNOT, SLOW_KNOTS, MOST_KNOTS))
    residuals = _residuals(real, rows, times[rows], targets, knots)
    means = np.add.reduceat(residuals, np.cumsum(sizes) - sizes) / sizes[:, None]
    of_rows = (residuals[moment > 0] * means[moment[moment > 0] - 1]).mean(axis=0)
    sure = correlations(means[:-1], means[1:]) * np.sqrt(len(means)) >= rules.SIGN_STANDARD_ERRORS
    return float(of_rows[sure & (of_rows >= rules.TIME_CORRELATION)].max(initial=0))


def choose_calendar(real: Table, times: Floats, targets: Collection[str]) -> Calendar:
    """The shortest stretches that are about independent of each other."""
    known = np.flatnonzero(~np.isnan(times))
    rows = np.random.default_rng(0).choice(known, min(len(known), MAX_ROWS), replace=False)
    residuals, moments = _residuals(real, rows, times[rows], targets), np.unique(times[rows])
    steps = np.diff(moments)
    # Long gaps, such as the one to a date that stands for "unknown", hold no rows.
    span = np.minimum(steps, 20 * np.quantile(steps, 0.9)).sum()
    for count in BLOCK_COUNTS:
        calendar = Calendar(float(moments[0]), float(span / count))
        if count > min(len(moments), len(rows) / 5):
            continue
        block = np.unique(calendar.blocks(times[rows]), return_inverse=True)[1]
        totals = np.zeros((block.max() + 1, residuals.shape[1]))
        np.add.at(totals, block, residuals)
        if correlations(totals[:-1], totals[1:]).max(initial=0) <= rules.BLOCK_CORRELATION:
            break
    return calendar


def follows_neighbours(real: Table, targets: Collection[str]) -> bool:
    """Whether rows that are near in the file are much alike, and those farther off are not."""
    rows = np.arange(min(len(real), MAX_ROWS))
    if len(rows) < 5 * rules.MIN_BLOCKS:
        return False
    residuals = _residuals(real, rows, rows.astype(float), targets)
    *near, far = (
        correlations(residuals[:-lag], residuals[lag:]) for lag in (*NEAR_ROWS, min(FAR_ROWS, len(rows) // 4))
    )
    needed = max(rules.ROW_CORRELATION, rules.SIGN_STANDARD_ERRORS / np.sqrt(len(rows)))
    follow = np.mean(near, axis=0) - np.maximum(far, 0) >= needed
    return bool(follow.any() and (targets or follow.mean() >= rules.DEPENDENT_COLUMNS))


def _residuals(
    real: Table, rows: Rows, times: Floats, targets: Collection[str], knots: int = SLOW_KNOTS
) -> Floats:
    """Standardised: what a trend and the other columns leave of each target, or else of each column."""
    variables = sorted(real.variables, key=lambda variable: variable.name not in targets)[:MAX_COLUMNS]
    variables = [variable for variable in variables if variable.kind != "date"]
    if not variables:
        return np.empty((len(rows), 0))
    cells = real.values(variables, rows)
    scored = scores(cells, np.array([variable.coded for variable in variables]))
    place = scores(times[:, None], np.array([False]))
    corners = np.linspace(place.min(), place.max(), knots)
    trend = np.column_stack([np.interp(place[:, 0], corners, hat) for hat in np.eye(knots)])
    design = np.hstack([scored, trend])
    precision = np.linalg.inv(design.T @ design / len(rows) + 1e-4 * np.eye(design.shape[1]))
    residuals = design @ precision[:, : len(variables)] / np.diag(precision)[: len(variables)]
    if targets:
        outcomes = np.array([variable.name in targets for variable in variables])
    else:
        # A weekday or a holiday follows the date in any table.
        of_the_day = Likeness.within(cells, clusters_of(np.floor(times))).fixed
        outcomes = ~of_the_day & ~np.array([is_named_as_time(variable.name) for variable in variables])
    # Next to nothing is left of a column that the others determine, or that the rows are sorted by.
    residuals = residuals[:, outcomes & (residuals.std(axis=0) > 0.02)]
    return residuals / residuals.std(axis=0)
