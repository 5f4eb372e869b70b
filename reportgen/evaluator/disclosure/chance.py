"""Whether matches with real people are more than other real people would have."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from reportgen.evaluator.study.seeds import sample_rows
from reportgen.evaluator.study.study import Study, once
from reportgen.record.base import Metric
from reportgen.rules import disclosure as rules
from reportgen.tables.sampling import Floats, Rows, Sampling
from reportgen.tables.table import Table

Z_95 = 1.96
SHUFFLED_ROWS = 1000


@dataclass(frozen=True)
class Matches:
    """Real people who have something, a row or a value, that no other real person has."""

    found: int
    """Those whom the synthetic table matches."""
    natural: int
    """Real people who are matched by exactly one other. Without that other, they would be found as well."""
    scale: float
    """Synthetic rows for each real row."""
    repeated: int
    """Synthetic rows that match another synthetic row."""
    modelled: float = 0.0
    """How many a table of the real one's size would match, by the chance of each value."""

    @property
    def expected(self) -> float:
        return max(self.natural, self.modelled) * self.scale

    def exceed_real_pairs(self, times: float) -> bool:
        # Seeing no pair does not rule pairs out.
        expected, scale = max(self.natural + 1, self.modelled) * self.scale, self.scale
        if not self.natural and scale > 1:
            # A larger table tells more: had it matched real people by chance, it would also match itself.
            by_itself = max(self.repeated / scale, self.modelled * scale) + 1
            expected, scale = min((expected, scale), (by_itself, 1))
        # People match in pairs, which adds to the variance of the estimate.
        error = np.sqrt(expected * (1 + 2 * scale))
        return self.found >= max(expected + rules.SIGNIFICANT * error, times * self.expected)

    def exceed_model(self) -> bool:
        at_most = rules.MODEL_MARGIN * self.modelled * self.scale
        return self.found > 0 and special.pdtrc(self.found - 1, at_most) < rules.MAX_P_VALUE


def excess(observed: float, rows: float, natural: float, real_rows: float) -> float:
    """The share of copied rows that would raise a natural rate to the observed one; 0 unless significant."""
    rate = (observed + natural) / 2
    # Real rows repeat in pairs, which doubles the variance of their rate.
    error = np.sqrt(rate * (1 - rate) * (1 / rows + 2 / real_rows))
    return (observed - natural) / (1 - natural) if observed - natural > rules.SIGNIFICANT * error else 0.0


@once
def shuffled(study: Study, table: Table) -> Table:
    """Some of its rows with each column shuffled, which leaves nobody's row whole."""
    rng = study.generator("shuffled columns")
    rows = sample_rows(len(table), SHUFFLED_ROWS, rng)
    return replace(
        table, cells=rng.permuted(table.cells[rows], axis=0), row_numbers=rows, sampling=Sampling()
    )


def is_by_design(observed: float, when_shuffled: float, natural: float) -> bool:
    """Where each row is a cell of a grid, such as state by year, no real row matches another, yet any new
    row matches one. That shows in shuffled rows, which then match far more often than real ones."""
    return when_shuffled >= natural + rules.GRID_EXCESS and observed < rules.TIMES_CHANCE * when_shuffled


def share_metric(share: float, count: float, ceiling: float | None, chance: float | None = None) -> Metric:
    """A share of `count` independent people or rows, with Wilson's interval."""
    pull = Z_95**2 / count
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = np.clip([centre - margin, centre + margin], [0, share], [share, 1])
    return Metric(value=share, low=low, high=high, ceiling=ceiling, chance=chance)


def variance_of_mean(values: Floats, groups: Rows) -> float:
    """Where the values of one group stand or fall together."""
    return float((np.bincount(groups, values - values.mean()) ** 2).sum() / len(values) ** 2)


def density_around(numbers: Floats) -> Floats:
    """For each of these different whole numbers, the share of the numbers near it that are taken too.

    That is its chance of being in another table of the same kind: 1 for a row number, and next to nothing
    for an account number.
    """
    ordered, place = np.unique(numbers, return_inverse=True)
    gaps = np.diff(ordered)
    if not len(gaps):
        return np.ones(len(numbers))
    short, typical = np.quantile(gaps, [0.1, 0.5])
    # Numbers may count in tens, and dates in months.
    step = max(np.gcd.reduce(gaps.astype(np.int64)), typical if short >= 0.9 * typical else 1)
    densities = []
    for reach in (10, 1000, 100_000, 10**7):
        near = ordered.searchsorted(ordered + reach * step, "right") - ordered.searchsorted(
            ordered - reach * step
        )
        # A single neighbour may be an accident.
        densities.append(np.maximum(near - 2, 0) / (2 * reach))
    return np.minimum(np.max(densities, axis=0), 1)[place]
