"""Distances between rows, for finding copies."""

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.study.seeds import generator, sample_rows
from reportgen.tables.sampling import Rows
from reportgen.tables.table import Table, Variable

Points = NDArray[np.float32]

SCALE_ROWS = 10_000
MAX_LEVELS = 16
MAX_DEVIATIONS = 6


class Space:
    """Places rows so that a standard deviation, or another category, is about one unit of distance."""

    def __init__(self, real: Table, variables: tuple[Variable, ...], seed: int) -> None:
        self.variables = variables = tuple(variable.pooled() for variable in variables)
        self.numeric = np.flatnonzero([not variable.coded for variable in variables])
        levels = [
            (column, code)
            for column, variable in enumerate(variables)
            if variable.coded
            for code in range(min(len(variable.labels), MAX_LEVELS))
        ]
        self.level_columns, self.level_codes = np.array(levels, np.intp).reshape(-1, 2).T
        sample = real.values(variables, sample_rows(len(real), SCALE_ROWS, generator(seed, "scale")))
        numbers = np.ma.masked_invalid(sample[:, self.numeric])
        self.centre = np.ma.filled(numbers.mean(axis=0), 0)
        spread = np.ma.filled(numbers.std(axis=0), 0)
        self.spread = np.where(spread > 0, spread, 1)
        self.with_gaps = self.numeric[np.isnan(sample[:, self.numeric]).any(axis=0)]
        self.dimensions = len(self.numeric) + len(self.with_gaps) + len(levels)

    def place(self, table: Table, rows: Rows | slice) -> Points:
        cells = table.values(self.variables, rows)
        deviations = (cells[:, self.numeric] - self.centre) / self.spread
        parts = [
            np.nan_to_num(np.clip(deviations, -MAX_DEVIATIONS, MAX_DEVIATIONS)),
            np.isnan(cells[:, self.with_gaps]),
            cells[:, self.level_columns] == self.level_codes,
        ]
        return np.concatenate(parts, axis=1, dtype=np.float32)


def extended(points: Points) -> Points:
    """Points in the form that `squared_distances` takes, which makes it one matrix product."""
    return np.column_stack([points, np.einsum("ij,ij->i", points, points), np.ones(len(points), np.float32)])


def squared_distances(queries: Points, others: Points) -> Points:
    """Both are `extended`."""
    return np.column_stack([-2 * queries[:, :-2], queries[:, -1], queries[:, -2]]) @ others.T
