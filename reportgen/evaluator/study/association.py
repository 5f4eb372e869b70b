"""How strongly columns go together, on one scale for numbers and categories."""

from collections.abc import Sequence

import numpy as np
from scipy import stats
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from reportgen.evaluator.study.study import Study, once, sampled_rows
from reportgen.rules import importances as rules
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Table, Variable

MAX_ROWS = 5000
MAX_LEVELS = 20
# Bounds the matrix of a table with very many categorical columns.
MAX_INDICATORS = 4000


def _basis(values: Floats, variable: Variable, max_levels: int) -> tuple[Floats, int]:
    """Standardised ranks, or scaled category indicators, with their degrees of freedom."""
    present = ~np.isnan(values)
    if variable.coded:
        codes = np.where(present, np.minimum(values, max_levels - 1), max_levels)
        levels, counts = np.unique(codes, return_counts=True)
        shares = counts / len(codes)
        return ((codes[:, None] == levels) - shares) / np.sqrt(shares), len(levels) - 1
    ranks = np.zeros(len(values))
    ranks[present] = stats.rankdata(values[present]) - (present.sum() + 1) / 2
    spread = ranks.std()
    return ranks[:, None] / (spread or 1), int(spread > 0)


def associations(columns: Floats, variables: Sequence[Variable]) -> Floats:
    """Spearman's rho for two numbers, Cramér's V for two categories, else the correlation ratio of ranks.

    All three are the same norm of a block of one correlation matrix. A constant column gives NaN.
    """
    coded = np.array([variable.coded for variable in variables])
    max_levels = int(np.clip(MAX_INDICATORS // max(coded.sum(), 1), 2, MAX_LEVELS))
    bases = [
        _basis(values, variable, max_levels) for values, variable in zip(columns.T, variables, strict=True)
    ]
    design = np.hstack([basis for basis, _ in bases])
    products = design.T @ design / len(design)
    starts = np.cumsum([0] + [basis.shape[1] for basis, _ in bases[:-1]])
    squared = np.add.reduceat(np.add.reduceat(products**2, starts, axis=0), starts, axis=1)
    freedom = np.array([degrees or np.nan for _, degrees in bases])
    strength = np.minimum(np.sqrt(squared / np.minimum.outer(freedom, freedom)), 1)
    both_numbers = np.outer(~coded, ~coded)
    return np.where(both_numbers, np.copysign(strength, products[np.ix_(starts, starts)]), strength)


@once
def table_associations(study: Study, table: Table) -> Floats:
    """Among all the table's variables."""
    variables = [variable.pooled() for variable in study.variables]
    return associations(table.values(variables, sampled_rows(study, table)[:MAX_ROWS]), variables)


def among(study: Study, names: Sequence[str], others: Sequence[str] | None = None) -> Floats:
    """The real associations of these variables with the others, or else with each other."""
    place = {variable.name: at for at, variable in enumerate(study.variables)}
    rows, columns = ([place[name] for name in each] for each in (names, others or names))
    return table_associations(study, study.real)[np.ix_(rows, columns)]


def strong_partners(association: Floats, feature: int) -> list[int]:
    return [
        int(other)
        for other in np.flatnonzero(np.abs(association[feature]) >= rules.STRONG_ASSOCIATION)
        if other != feature
    ]


def correlated_groups(association: Floats, names: list[str]) -> list[list[str]]:
    """Groups in which every pair is strongly associated."""
    if len(names) < 2:
        return []
    distances = squareform(1 - np.nan_to_num(np.abs(association)), checks=False)
    groups: dict[int, list[str]] = {}
    for name, group in zip(
        names, fcluster(linkage(distances, "complete"), 1 - rules.STRONG_ASSOCIATION, "distance"), strict=True
    ):
        groups.setdefault(group, []).append(name)
    return [group for group in groups.values() if len(group) > 1]
