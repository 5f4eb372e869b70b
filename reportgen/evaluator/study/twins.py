"""Columns that alone all but determine another."""

import numpy as np
from scipy import stats

from reportgen.evaluator.study.seeds import generator, sample_rows
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table

MAX_ROWS = 5000


def separate_rows(real: Table, rows: Rows) -> Rows:
    """Some of `rows`, shuffled: one of each unit at most, since a person's rows are alike."""
    rows = rows[sample_rows(len(rows), 10 * MAX_ROWS, generator(0, "twins"))]
    first = np.unique(real.sampling.units_of(rows), return_index=True)[1]
    return rows[np.sort(first)][:MAX_ROWS]


def explained(orders: Rows, y: Floats, classes: bool) -> Floats:
    """The share of the variation in `y` that each column explains, from how it orders the rows.

    Sorted by a telling column, each row's target is like its neighbour's (Chatterjee's idea). `orders` is
    columns by rows, and breaks ties at random.
    """
    ranks, counts = stats.rankdata(y), np.unique(y, return_counts=True)[1]
    steps = np.diff(ranks[orders], axis=1)
    if classes:
        # Even a perfect column must step from one class to the next.
        error, unavoidable = (steps != 0).mean(axis=1), (len(counts) - 1) / len(y)
        chance = 1 - ((counts / len(y)) ** 2).sum()
    else:
        error, unavoidable, chance = (steps**2).mean(axis=1), 0.0, 2 * ranks.var()
    return 1 - (error - unavoidable) / chance if chance > 5 * unavoidable else np.zeros(len(orders))


def orders_of(x: Floats) -> Rows:
    return np.argsort(x.T, axis=1, kind="stable")
