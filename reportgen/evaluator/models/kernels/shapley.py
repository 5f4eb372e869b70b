"""Exact TreeSHAP by quadrature.

A leaf's Shapley weight is the integral over t in [0, 1] of a polynomial, which Gauss-Legendre gives
exactly with half as many points as the path has distinct columns. On an edge, let q be 1 over the product
of the cover ratios of the edges so far on its column, or 0 for a row that has failed one of those edges,
and let q' be the same at the previous edge on that column (1 if there is none).

Going down, a running product takes the factor  cover ratio * (1 + t(q - 1)) / (1 + t(q' - 1)).
Coming up, H sums value * product over the leaves below, and the edge's column is credited with the
integral of  H * ((q - 1) / (1 + t(q - 1)) - (q' - 1) / (1 + t(q' - 1))).

Rows differ only in whether q and q' are 0, so every inner loop is over rows, and has no branch.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.models.kernels.jit import kernel, step
from reportgen.evaluator.models.kernels.trees import LEAF, NUMERIC, Floats, Trees, goes_right, is_beyond

_MAX_BLOCK_ROWS = 256
_VECTOR_ROWS = 32  # blocks are padded to whole vectors, since a loop's remainder runs a row at a time


class _Edges(NamedTuple):
    """Per node, about the edge that leads to it."""

    parent: NDArray[np.uint32]
    depth: NDArray[np.uint32]
    previous: NDArray[np.uint32]
    """The depth of the previous edge on the same column, or 0."""
    columns: NDArray[np.uint32]
    """How many distinct columns the path has so far."""


class _Path(NamedTuple):
    """Working memory, by depth along the current path. Rows are the last axis."""

    passes: Floats
    """1 where the row has passed every edge so far on this edge's column, else 0."""
    q: Floats
    """For the rows that pass."""
    product: Floats
    below: Floats
    """H, by output and point."""
    filled: NDArray[np.bool_]
    """Whether H is in use for an output. Leaves mostly hold few classes, and the rest are skipped."""
    credit: Floats
    """By point, the integrand's weighted factor: for passing the previous edge, and for this one too."""


def shap_values(trees: Trees, x: Floats) -> Floats:
    """Rows by columns by outputs, against the training rows as the trees' covers describe them."""
    edges = _Edges(*np.zeros((4, len(trees.column)), np.uint32))
    _trace(trees.column, trees.children, edges)
    points = (np.maximum.reduceat(edges.columns, trees.roots).astype(np.int64) + 1) // 2
    most_points, levels, width = int(points.max()), int(edges.depth.max()) + 1, trees.values.shape[1]

    blocks = -(-len(x) // _MAX_BLOCK_ROWS)
    rows = -(-len(x) // (blocks * _VECTOR_ROWS)) * _VECTOR_ROWS
    by_block = np.resize(x, (blocks, rows, x.shape[1])).transpose(0, 2, 1).astype(np.float64, order="C")
    path = _Path(
        passes=_aligned_ones(levels, rows),
        q=np.ones(levels),
        product=_aligned_ones(levels, most_points, rows),
        below=_aligned_ones(levels, width, most_points, rows),
        filled=np.zeros((levels, width), bool),
        credit=np.zeros((levels, most_points, 2)),
    )
    values = np.zeros((blocks, x.shape[1], trees.outputs, rows))
    for block, result in zip(by_block, values, strict=True):
        _explain(trees, edges, points, _quadrature(most_points), block, path, result)
    return values.transpose(0, 3, 1, 2).reshape(-1, x.shape[1], trees.outputs)[: len(x)]


def _aligned_ones(*shape: int) -> Floats:
    """Starting on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    padded = np.ones(size + 7)
    skip = -padded.ctypes.data % 64 // 8
    return padded[skip : skip + size].reshape(shape)


@cache
def _quadrature(most_points: int) -> Floats:
    """rules[n, i] is the i-th of n points in [0, 1], and its weight."""
    rules = np.zeros((most_points + 1, most_points, 2))
    for count in range(1, most_points + 1):
        points, weights = np.polynomial.legendre.leggauss(count)
        rules[count, :count] = np.column_stack([points + 1, weights]) / 2
    return rules


@kernel
def _trace(column: NDArray[np.int32], children: NDArray[np.uint32], edges: _Edges) -> None:
    for node in range(len(column)):
        if column[node] == LEAF:
            continue
        earlier = np.uint32(node)
        while edges.depth[earlier] and column[edges.parent[earlier]] != column[node]:
            earlier = edges.parent[earlier]
        for side in range(2):
            child = children[2 * node + side]
            edges.parent[child] = node
            edges.depth[child] = edges.depth[node] + 1
            edges.previous[child] = edges.depth[earlier]
            edges.columns[child] = edges.columns[node] + (edges.depth[earlier] == 0)


@step
def _descend(
    trees: Trees, edges: _Edges, node: int, rules: Floats, points: int, x: Floats, path: _Path
) -> None:
    parent, depth, previous = edges.parent[node], edges.depth[node], edges.previous[node]
    column, is_right = np.uint32(trees.column[parent]), trees.children[2 * parent + 1] == node
    if trees.category_set[parent] == NUMERIC:
        threshold, missing_right = trees.threshold[parent], trees.missing_right[parent]
        for row in range(x.shape[1]):
            follows = is_beyond(x[column, row], threshold, missing_right) == is_right
            path.passes[depth, row] = path.passes[previous, row] * follows
    else:
        for row in range(x.shape[1]):
            follows = goes_right(trees, parent, x[column, row]) == is_right
            path.passes[depth, row] = path.passes[previous, row] * follows

    ratio = trees.cover[node] / trees.cover[parent]
    q_before = path.q[previous]
    q = path.q[depth] = q_before / ratio
    for point in range(points):
        t, weight = rules[points, point, 0], rules[points, point, 1]
        passed, failed, over_before = 1 + t * (q - 1), 1 - t, 1 / (1 + t * (q_before - 1))
        path.credit[depth, point, 0] = -weight * q_before * over_before / failed
        path.credit[depth, point, 1] = weight * q / (passed * failed)
        if_before = ratio * (failed * over_before - 1)
        if_now = ratio * t * q * over_before
        for row in range(x.shape[1]):
            factor = ratio + if_before * path.passes[previous, row] + if_now * path.passes[depth, row]
            path.product[depth, point, row] = path.product[depth - 1, point, row] * factor


@step
def _ascend(
    trees: Trees, edges: _Edges, node: int, first_output: int, points: int, path: _Path, values: Floats
) -> None:
    depth, previous = edges.depth[node], edges.previous[node]
    column, is_leaf = np.uint32(trees.column[edges.parent[node]]), trees.column[node] == LEAF
    for output in range(trees.values.shape[1]):
        scale = trees.values[node, output] if is_leaf else 1.0 * path.filled[depth, output]
        path.filled[depth, output] = False
        if scale == 0:
            continue
        kept = 1.0 * path.filled[depth - 1, output]
        path.filled[depth - 1, output] = True
        result = values[column, first_output + output]
        for point in range(points):
            source = path.product[depth, point] if is_leaf else path.below[depth, output, point]
            above = path.below[depth - 1, output, point]
            if_before, if_now = path.credit[depth, point, 0], path.credit[depth, point, 1]
            for row in range(len(result)):
                below = scale * source[row]
                credit = if_before * path.passes[previous, row] + if_now * path.passes[depth, row]
                above[row] = kept * above[row] + below
                result[row] += below * credit


@step
def _is_empty_leaf(trees: Trees, node: int) -> bool:
    empty = trees.column[node] == LEAF
    for output in range(trees.values.shape[1]):
        empty &= trees.values[node, output] == 0
    return empty


@kernel
def _explain(
    trees: Trees,
    edges: _Edges,
    points: NDArray[np.int64],
    rules: Floats,
    x: Floats,
    path: _Path,
    values: Floats,
) -> None:
    for tree in range(len(trees.roots)):
        root = trees.roots[tree]
        if trees.column[root] == LEAF:
            continue
        node = trees.children[2 * root]
        while node != root:
            if not _is_empty_leaf(trees, node):
                _descend(trees, edges, node, rules, points[tree], x, path)
            if trees.column[node] != LEAF:
                node = trees.children[2 * node]
                continue
            while node != root:  # up to the first ancestor whose right side is still to do
                _ascend(trees, edges, node, trees.first_output[tree], points[tree], path, values)
                parent = edges.parent[node]
                if node == trees.children[2 * parent]:
                    node = trees.children[2 * parent + 1]
                    break
                node = parent
