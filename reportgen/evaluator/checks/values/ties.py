"""Columns that follow from others in the real table: a label and its code, a unit conversion, a total.

Each tie is learned on half of the real units. The other half shows how often fresh rows break it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import stats

from reportgen.evaluator.checks.values.pairs import Breach, pairs
from reportgen.evaluator.checks.values.sample import Mask, Sample, has_excess, sample_of
from reportgen.evaluator.study.study import Study, once
from reportgen.rules import values as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable

Predict = Callable[[Sample], Floats]

SCREENING_ROWS = 4000
# The screen passes a pair with up to this many times the error of a tie.
SCREENING_SLACK = 3
MAX_SUM_COLUMNS = 200
MIN_ROWS = 20
ROWS_PER_PART = 5


@dataclass(frozen=True, eq=False)
class Tie:
    column: Variable
    sources: tuple[Variable, ...]
    predict: Predict
    """NaN for a row that the tie says nothing about."""
    tolerance: float

    def broken(self, sample: Sample) -> Mask:
        return np.abs(sample.column(self.column) - self.predict(sample)) > self.tolerance


def tie_breaches(study: Study, table: Table) -> Iterator[Breach]:
    real, synthetic = sample_of(study, study.real), sample_of(study, table)
    fresh, shared = real.part(~real.first_half), {each.name for each in table.shared_variables()}
    known = ties(study)
    for tie in known:
        columns = (tie.column, *tie.sources)
        if all(each.name in shared for each in columns):
            seen = tie.broken(synthetic)
            if has_excess(fresh, tie.broken(fresh), synthetic, seen, len(known), rules.NEVER_ODDS):
                yield Breach("tie" if len(tie.sources) == 1 else "sum", columns, seen)


@once
def ties(study: Study) -> list[Tie]:
    real = sample_of(study, study.real)
    learning, fresh = real.part(real.first_half), real.part(~real.first_half)
    if len(fresh) < MIN_ROWS:
        return []
    guesses = [
        *(
            (column, (source,), _lookup(learning, source, column))
            for source, column in _likely(study, learning)
        ),
        *_sums(learning, [each for each in study.variables if not each.coded][-MAX_SUM_COLUMNS:]),
    ]
    return [tie for guess in guesses if (tie := _confirmed(fresh, *guess))]


def _likely(study: Study, learning: Sample) -> Iterator[tuple[Variable, Variable]]:
    """Sorted by a column that determines it, a column hardly changes from one row to the next."""
    sample = learning.part(slice(SCREENING_ROWS))
    values = cache(sample.column)

    @cache
    def neighbours(source: Variable) -> tuple[Rows, Rows]:
        order = np.argsort(values(source), kind="stable")
        steps = np.diff(values(source)[order])
        near = steps == 0 if source.coded else ~np.isnan(steps)
        return order[:-1][near], order[1:][near]

    for pair in pairs(study):
        for source, column in (pair, pair[::-1]):
            before, after = (values(column)[rows] for rows in neighbours(source))
            known = ~np.isnan(before + after)
            before, after = before[known], after[known]
            if len(before) >= MIN_ROWS:
                guessing = _error(before, np.roll(after, len(after) // 2), column)
                if _error(before, after, column) < SCREENING_SLACK * rules.TIE_ERROR * guessing:
                    yield source, column


def _error(values: Floats, predicted: Floats, column: Variable) -> float:
    return float((values != predicted).mean() if column.coded else np.abs(values - predicted).mean())


def _lookup(learning: Sample, source: Variable, column: Variable) -> Predict:
    """The column's middle value at each value of the source. For codes, that is the majority's."""
    x, y = learning.column(source), learning.column(column)
    known = ~np.isnan(x + y)
    order = np.lexsort((y[known], x[known]))
    points, starts, counts = np.unique(x[known][order], return_index=True, return_counts=True)
    middles = y[known][order][starts + counts // 2]
    steady = not source.coded and _is_steady(middles, column)

    def predict(sample: Sample) -> Floats:
        values = sample.column(source)
        between = np.interp(values, points, middles, left=np.nan, right=np.nan)
        if not steady:
            return np.where(np.isin(values, points), between, np.nan)
        if column.coded:
            # Between two real values with different categories, either may be right.
            above = middles[np.minimum(points.searchsorted(values), len(points) - 1)]
            return np.where(between == above, between, np.nan)
        return between

    return predict


def _is_steady(middles: Floats, column: Variable) -> bool:
    """Whether it forms bands, or only rises or falls. Else nothing is known between real values."""
    if column.coded:
        return int(np.count_nonzero(np.diff(middles))) <= rules.BAND_CHANGES * len(np.unique(middles))
    ranks = stats.rankdata(middles)
    return bool(np.ptp(ranks) and abs(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]) >= rules.MONOTONE)


def _sums(
    learning: Sample, numbers: list[Variable]
) -> Iterator[tuple[Variable, tuple[Variable, ...], Predict]]:
    """Each number that is a weighted sum of two or more of those with a smaller spread."""
    if len(numbers) < 3:
        return
    cells = learning.table.values(numbers, learning.rows[:SCREENING_ROWS])
    filled = np.flatnonzero(np.isnan(cells).mean(axis=0) <= 1 / (2 * len(numbers)))
    cells = cells[:, filled][~np.isnan(cells[:, filled]).any(axis=1)]
    centres, spreads = cells.mean(axis=0), cells.std(axis=0)
    scaled = (cells - centres) / np.where(spreads > 0, spreads, 1)
    correlations = scaled.T @ scaled / len(cells)
    free: list[int] = []
    for place in np.argsort(spreads)[(spreads == 0).sum() :][: len(cells) // ROWS_PER_PART]:
        weights = np.linalg.solve(correlations[np.ix_(free, free)], correlations[free, place])
        if 1 - weights @ correlations[free, place] > rules.SUM_ERROR**2:
            free.append(place)
        elif len(parts := np.array(free)[np.abs(weights) > rules.SUM_ERROR]) > 1:
            weights = np.linalg.solve(correlations[np.ix_(parts, parts)], correlations[parts, place])
            weights *= spreads[place] / spreads[parts]
            sources = tuple(numbers[each] for each in filled[parts])
            yield (
                numbers[filled[place]],
                sources,
                _weighted(sources, weights, centres[place] - weights @ centres[parts]),
            )


def _weighted(sources: tuple[Variable, ...], weights: Floats, constant: float) -> Predict:
    return lambda sample: constant + sample.table.values(sources, sample.rows) @ weights


def _confirmed(
    fresh: Sample, column: Variable, sources: tuple[Variable, ...], predict: Predict
) -> Tie | None:
    values, predicted = fresh.column(column), predict(fresh)
    known = ~np.isnan(values + predicted)
    values, predicted = values[known], predicted[known]
    if len(values) < MIN_ROWS:
        return None
    if _error(values, predicted, column) >= rules.TIE_ERROR * _error(values, np.roll(predicted, 1), column):
        return None
    usual = np.quantile(np.abs(values - predicted), rules.TIE_QUANTILE)
    tolerance = 0 if column.coded else max(rules.TIE_ERRORS * usual, rules.TIE_DEVIATIONS * values.std())
    return Tie(column, sources, predict, float(tolerance))
