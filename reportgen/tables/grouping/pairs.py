"""What two rows of one cluster have in common, beside what any two rows have."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.rules import grouping as rules
from reportgen.tables.read.raw import Mask
from reportgen.tables.sampling import Floats, Rows

MAX_PAIRS = 5000
# With fewer pairs than this that could have told otherwise, a column shows nothing.
MIN_PAIRS = 15


def clusters_of(values: Floats) -> Rows:
    """Rows with one value share a cluster. A row without a value is a cluster by itself."""
    clusters = pd.factorize(values)[0].astype(np.intp)
    alone = clusters < 0
    clusters[alone] = clusters.max() + 1 + np.arange(alone.sum())
    return clusters


def combinations(cells: Floats, within: Rows | None = None) -> Rows:
    """Rows that agree in all these columns, and in `within`, share a number from 0. Missing is a value."""
    combined = np.zeros(len(cells), np.intp) if within is None else within
    for column in cells.T:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        combined = pd.factorize(combined * len(values) + codes)[0]
    return combined


def first_rows(clusters: Rows) -> Rows:
    """One for each cluster, in the clusters' order."""
    return np.unique(clusters, return_index=True)[1]


def derives_from(number: Floats, values: Floats) -> bool:
    """Whether the values run smoothly along the number, as its logarithm, its square or its band does."""
    steps = np.sign(np.diff(values[np.unique(number, return_index=True)[1]]))
    return bool(np.count_nonzero(np.diff(steps[np.abs(steps) == 1])) <= 1)


def successive_rows(clusters: Rows, order: Rows) -> tuple[Rows, Rows]:
    """Each row of `order` that is followed by another of its cluster, and that other row."""
    order = order[np.argsort(clusters[order], kind="stable")]
    together = clusters[order[1:]] == clusters[order[:-1]]
    return order[:-1][together], order[1:][together]


def could_be_subjects(clusters: Rows) -> bool:
    """Things that recur by popularity, such as products, have many single rows and a few large groups."""
    sizes = np.bincount(clusters)
    return bool(
        (sizes == 1).mean() <= rules.MAX_SINGLE_SHARE and sizes.std() <= rules.MAX_SIZE_SPREAD * sizes.mean()
    )


@dataclass(frozen=True)
class Likeness:
    """By column, over pairs of rows that both have a value."""

    pairs: Floats
    equal: Floats
    """The share of the pairs that agree."""
    chance: Floats
    """The same for unrelated rows."""

    @classmethod
    def of(cls, first: Floats, second: Floats) -> "Likeness":
        pairs, equal = _agreement(first, second)
        strangers = np.random.default_rng(0).permutation(len(second))
        return cls(pairs, equal, _agreement(first, second[strangers])[1])

    @classmethod
    def within(cls, cells: Floats, clusters: Rows) -> "Likeness":
        """Of random pairs of rows from one cluster."""
        rng = np.random.default_rng(0)
        rows = np.flatnonzero(rng.random(clusters.max() + 1)[clusters] < 20 * MAX_PAIRS / len(clusters))
        first, second = successive_rows(clusters, rng.permutation(rows))
        chosen = rng.permutation(len(first))[:MAX_PAIRS]
        return cls.of(cells[first[chosen]], cells[second[chosen]])

    @property
    def beyond_chance(self) -> Floats:
        """Cohen's kappa: 0 is chance and 1 is always. It is 0 too where there is too little to tell."""
        return np.where(self.telling, (self.equal - self.chance) / np.maximum(1 - self.chance, 1e-9), 0)

    @property
    def telling(self) -> Mask:
        return self.pairs * (1 - self.chance) >= MIN_PAIRS

    @property
    def fixed(self) -> Mask:
        return self.beyond_chance >= rules.FIXED_AGREEMENT

    @property
    def counters(self) -> Mask:
        return (self.pairs * self.chance >= MIN_PAIRS) & (self.equal <= rules.COUNTER_REPEATS * self.chance)


def _agreement(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    pairs = (~np.isnan(first) & ~np.isnan(second)).sum(axis=0).astype(float)
    return pairs, (first == second).sum(axis=0) / np.maximum(pairs, 1)


def scores(cells: Floats, coded: Mask) -> Floats:
    """Each column as one standardised number: its rank, or whether it is the commonest category."""
    values = np.where(coded & ~np.isnan(cells), cells == 0, cells)
    ranks = pd.DataFrame(values).rank(pct=True)
    centred = (ranks - ranks.mean()).fillna(0).to_numpy()
    return centred / np.maximum(centred.std(axis=0), 1e-9)


def correlations(first: Floats, second: Floats) -> Floats:
    """By column; 0 where one does not vary."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    spread = np.sqrt((first**2).mean(axis=0) * (second**2).mean(axis=0))
    return (first * second).mean(axis=0) / np.maximum(spread, 1e-9)
