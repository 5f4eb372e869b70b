"""Each query's nearest point, by a distance in which no column counts for more than its cap."""

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.models.kernels.jit import kernel, step

Singles = NDArray[np.float32]

# So many points stay in the processor's cache while every query is compared with them.
TILE = 512
# Columns are taken four at a time, which spares three in four trips to the sums.
_COLUMNS = 4


def nearest_points(
    tiles: Singles, caps: Singles, queries: Singles, skipped: NDArray[np.intp]
) -> tuple[NDArray[np.intp], Singles]:
    """The place of each query's nearest point, and the squared distance.

    `tiles` is tiles by columns by points. `skipped` is queries by ranges by their two ends: the places that
    a query passes over.
    """
    places, squares = np.zeros(len(queries), np.intp), np.full(len(queries), np.finfo(np.float32).max)
    sums, caps, queries = np.empty(TILE, np.float32), _widened(caps[None])[0], _widened(queries)
    _search(tiles, caps, queries, skipped, sums, sums.view(np.int32), places, squares.view(np.int32))
    return places, squares


def tiled(points: Singles) -> Singles:
    """The last tile is filled up with zeros, which the caller must skip."""
    padded = np.pad(_widened(points), [(0, -len(points) % TILE), (0, 0)])
    return np.ascontiguousarray(padded.reshape(-1, TILE, padded.shape[1]).swapaxes(1, 2))


def _widened(cells: Singles) -> Singles:
    return np.ascontiguousarray(np.pad(cells, [(0, 0), (0, -cells.shape[1] % _COLUMNS)]))


@step
def _four(values: Singles, first: int) -> tuple[float, float, float, float]:
    return values[first], values[first + 1], values[first + 2], values[first + 3]


@step
def _square(gap: float, cap: float) -> float:
    return gap * gap if gap * gap < cap else cap


@kernel
def _search(
    tiles: Singles,
    caps: Singles,
    queries: Singles,
    skipped: NDArray[np.intp],
    sums: Singles,
    bits: NDArray[np.int32],
    places: NDArray[np.intp],
    least: NDArray[np.int32],
) -> None:
    """`bits` are those of `sums`. They have the same order, and as integers their minimum is vectorised."""
    for tile in range(len(tiles)):
        first = tile * TILE
        for query in range(len(queries)):
            for at in range(TILE):
                sums[at] = 0
            for column in range(0, len(caps), _COLUMNS):
                a, b, c, d = _four(queries[query], column)
                cap_a, cap_b, cap_c, cap_d = _four(caps, column)
                for at in range(TILE):
                    sums[at] += (
                        _square(tiles[tile, column, at] - a, cap_a)
                        + _square(tiles[tile, column + 1, at] - b, cap_b)
                        + _square(tiles[tile, column + 2, at] - c, cap_c)
                        + _square(tiles[tile, column + 3, at] - d, cap_d)
                    )
            for part in range(skipped.shape[1]):
                for at in range(
                    max(skipped[query, part, 0] - first, 0), min(skipped[query, part, 1] - first, TILE)
                ):
                    sums[at] = np.inf
            smallest = least[query]
            for at in range(TILE):
                smallest = min(smallest, bits[at])
            if smallest < least[query]:
                at = 0
                while bits[at] != smallest:
                    at += 1
                places[query], least[query] = first + at, smallest
