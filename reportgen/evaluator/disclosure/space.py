"""Distances between rows, for finding copies."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.study.seeds import generator, sample_rows
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable

Points = NDArray[np.float32]

SCALE_ROWS = 10_000
MAX_LEVELS = 16
MAX_DEVIATIONS = 6
BLOCK_PAIRS = 2_000_000
MIN_BLOCK_ROWS = 128


class Space:
    """Places rows so that a standard deviation, or another category, is about one unit of distance."""

    def __init__(self, real: Table, variables: tuple[Variable, ...], seed: int) -> None:
        self.variables = variables
        self.numeric = np.flatnonzero([not variable.coded for variable in variables])
        levels = [
            (column, code)
            for column, variable in enumerate(variables)
            if variable.coded
            for code in range(len(variable.pooled(MAX_LEVELS).labels))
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


class Neighbours:
    """Points among which the nearest is sought. Each has an owner, such as its person."""

    def __init__(self, points: Points, owners: NDArray[Any] | None = None) -> None:
        owners = np.arange(len(points)) if owners is None else owners
        order = np.argsort(owners, kind="stable")
        self.owners, self.points = owners[order], points[order]
        # With this last row, one matrix product orders the points by their distance from each query.
        self.factors = np.vstack([-2 * self.points.T, (self.points**2).sum(axis=1)])

    def __len__(self) -> int:
        return len(self.points)

    def nearest(self, queries: Points, own: NDArray[Any] | None = None) -> tuple[NDArray[Any], Floats]:
        """The owner of each query's nearest point, and the distance. `own` is an owner to skip for each."""
        found = [self._take_nearest(block, order) for block, order in self._blocks(queries, own)]
        owners, distances = map(np.concatenate, zip(*found, strict=True))
        return owners, distances

    def two_nearest(self, queries: Points, own: NDArray[Any] | None) -> tuple[NDArray[Any], Floats, Floats]:
        """The same, and the distance to the nearest point of any other owner."""
        found = []
        for block, order in self._blocks(queries, own):
            owners, distances = self._take_nearest(block, order)
            self._skip(order, owners)
            found.append((owners, distances, self._take_nearest(block, order)[1]))
        owners, distances, next_distances = map(np.concatenate, zip(*found, strict=True))
        return owners, distances, next_distances

    def _blocks(self, queries: Points, own: NDArray[Any] | None) -> Iterator[tuple[Points, Points]]:
        size = max(BLOCK_PAIRS // len(self), MIN_BLOCK_ROWS)
        order = np.empty((min(size, len(queries)), len(self)), np.float32)
        for start in range(0, len(queries), size):
            block = queries[start : start + size]
            part = order[: len(block)]
            np.matmul(np.column_stack([block, np.ones(len(block), np.float32)]), self.factors, out=part)
            if own is not None:
                self._skip(part, own[start : start + size])
            yield block, part

    def _skip(self, order: Points, owners: NDArray[Any]) -> None:
        starts, ends = self.owners.searchsorted(owners), self.owners.searchsorted(owners, "right")
        for row, start, end in zip(order, starts, ends, strict=True):
            row[start:end] = np.inf

    def _take_nearest(self, block: Points, order: Points) -> tuple[NDArray[Any], Floats]:
        # The distance is worked out again, since the product's rounding would blur ties and zeros.
        places = order.argmin(axis=1)
        return self.owners[places], np.linalg.norm(block - self.points[places], axis=1).astype(float)
