"""The flat form of a tree ensemble, which both kernels walk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.models.kernels.jit import step

Floats = NDArray[np.float64]
LEAF = -1
NUMERIC = -1


class Trees(NamedTuple):
    """The nodes of all trees, end to end, parents before children. The ensemble is the sum of its trees."""

    roots: NDArray[np.uint32]
    first_output: NDArray[np.uint32]
    """Per tree, the output that the first of its values adds to. Boosting grows one tree per class."""
    column: NDArray[np.int32]
    """LEAF for a leaf."""
    children: NDArray[np.uint32]
    """Node i's left child is at 2i and its right child at 2i + 1."""
    threshold: Floats
    """Values up to and including this go left."""
    missing_right: NDArray[np.bool_]
    category_set: NDArray[np.int32]
    """A row of `right_categories`, or NUMERIC for a split by threshold."""
    right_categories: NDArray[np.bool_]
    """Sets by codes. A code past the end goes the way of missing values."""
    cover: Floats
    """The training weight that reached the node."""
    values: Floats
    """Nodes by outputs of one tree."""

    @property
    def outputs(self) -> int:
        return int(self.first_output.max()) + self.values.shape[1]


def summable(values: Floats, roots: NDArray[np.uint32]) -> Floats:
    """Round leaf values, by about 1e-15 of the largest possible sum, so that every sum of them is exact.

    Rows that reach the same leaves then tie whatever the order of addition. Scores by rank need that,
    and it gives a column that changes nothing an importance of exactly zero.
    """
    largest_sum = np.maximum.reduceat(np.abs(values).max(axis=1), roots).sum()
    unit = np.spacing(4 * largest_sum)  # room for differences of differences
    return np.round(values / unit) * unit


@step
def is_beyond(value: float, threshold: float, missing_right: bool) -> bool:
    return (value > threshold) | ((value != value) & missing_right)


@step
def goes_right(trees: Trees, node: int, value: float) -> bool:
    category_set = trees.category_set[node]
    if category_set == NUMERIC:
        return is_beyond(value, trees.threshold[node], trees.missing_right[node])
    if 0 <= value < trees.right_categories.shape[1]:
        return trees.right_categories[category_set, int(value)]
    return trees.missing_right[node]
