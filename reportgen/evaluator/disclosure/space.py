"""Distances between rows, for finding copies."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.models.kernels.nearest import TILE, nearest_points, tiled
from reportgen.evaluator.study.seeds import generator, sample_rows
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable

Points = NDArray[np.float32]

SCALE_ROWS = 10_000
MAX_LEVELS = 16
MAX_DEVIATIONS = 6
# What another category adds to the squared distance: as much as two random numbers do on average.
CATEGORY_SQUARE = 2


class Space:
    """Places rows so that a standard deviation, or another category, is about one unit of distance."""

    def __init__(self, real: Table, variables: tuple[Variable, ...], seed: int) -> None:
        self.variables = variables
        is_coded = np.array([variable.coded for variable in variables])
        self.numeric, self.coded = np.flatnonzero(~is_coded), np.flatnonzero(is_coded)
        self.last_codes = np.array([len(variables[at].pooled(MAX_LEVELS).labels) for at in self.coded])
        sample = real.values(variables, sample_rows(len(real), SCALE_ROWS, generator(seed, "scale")))
        numbers = np.ma.masked_invalid(sample[:, self.numeric])
        self.centre = np.ma.filled(numbers.mean(axis=0), 0)
        spread = np.ma.filled(numbers.std(axis=0), 0)
        self.spread = np.where(spread > 0, spread, 1)
        self.with_gaps = self.numeric[np.isnan(sample[:, self.numeric]).any(axis=0)]
        self.dimensions = len(variables) + len(self.with_gaps)
        self.caps = np.full(self.dimensions, np.inf, np.float32)
        self.caps[: len(self.coded)] = CATEGORY_SQUARE

    def place(self, table: Table, rows: Rows | slice) -> Points:
        cells = table.values(self.variables, rows)
        deviations = (cells[:, self.numeric] - self.centre) / self.spread
        parts = [
            # Any two codes lie beyond the cap. Rare categories and missing cells share the last.
            CATEGORY_SQUARE * np.fmin(cells[:, self.coded], self.last_codes),
            np.nan_to_num(np.clip(deviations, -MAX_DEVIATIONS, MAX_DEVIATIONS)),
            np.isnan(cells[:, self.with_gaps]),
        ]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def neighbours(self, table: Table, rows: Rows, owners: NDArray[Any] | None = None) -> "Neighbours":
        return Neighbours(self.place(table, rows), self.caps, owners)


class Neighbours:
    """Points among which the nearest is sought. Each has an owner, such as its person."""

    def __init__(self, points: Points, caps: Points, owners: NDArray[Any] | None = None) -> None:
        owners = np.arange(len(points)) if owners is None else owners
        order = np.argsort(owners, kind="stable")
        self.owners, self.tiles, self.caps = owners[order], tiled(points[order]), caps

    def __len__(self) -> int:
        return len(self.owners)

    def nearest(self, queries: Points, *skipped: NDArray[Any] | None) -> tuple[NDArray[Any], Floats]:
        """The owner of each query's nearest point, and the distance. `skipped` hold an owner for each."""
        padding = [np.full(len(queries), end) for end in (len(self), len(self.tiles) * TILE)]
        ranges = [
            [self.owners.searchsorted(owners), self.owners.searchsorted(owners, "right")]
            for owners in skipped
            if owners is not None
        ]
        by_query = np.ascontiguousarray(np.transpose([padding, *ranges], (2, 0, 1)))
        places, squares = nearest_points(self.tiles, self.caps, queries, by_query)
        return self.owners[places], np.sqrt(squares, dtype=float)

    def two_nearest(self, queries: Points, own: NDArray[Any] | None) -> tuple[NDArray[Any], Floats, Floats]:
        """The same, and the distance to the nearest point of any other owner."""
        owners, distances = self.nearest(queries, own)
        return owners, distances, self.nearest(queries, own, owners)[1]
