"""An ensemble's outputs when one column at a time takes other values, called donors.

A row walks down each tree once. At each node, the donors of that node's column that would go the other
way split off as one walker, which splits again only at nodes on the same column. Columns off the path
cost nothing. A cell's donors are sorted, so a walker holds a run of them, and its leaf is recorded at the
run's two ends in an array of differences.

Walkers advance in waves, one level each, and are queued by arithmetic instead of by branching: which way
a row goes is what a processor cannot predict, and mispredictions would be most of the time.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from reportgen.evaluator.models.kernels.jit import kernel, step
from reportgen.evaluator.models.kernels.trees import LEAF, NUMERIC, Floats, Trees, goes_right

# One pass takes as many donors as a binary search of four steps can count.
_DONORS = 15
_MAX_BLOCK_ROWS = 128
_MAX_BLOCK_COLUMNS = 4096
_BLOCK_BYTES = 1 << 21

# A walker is one integer. From the lowest bit up: node (30), row (7), column (12), a bit per donor (15).
_ROW, _COLUMN, _MASK = 30, 37, 49
_NODE_BITS = (1 << _ROW) - 1
_ROW_BITS = _MAX_BLOCK_ROWS - 1
_COLUMN_BITS = _MAX_BLOCK_COLUMNS - 1
_MASK_BITS = (1 << _DONORS) - 1
_CELL_BITS = (1 << _MASK) - (1 << _ROW)

Integers = NDArray[np.int64]
# An index that is cast to this is spared numba's check for a negative one.
uint32: Any = np.uint32


class _Block(NamedTuple):
    """Working memory for a block of rows. The first five arrays are by row and column."""

    donors: Floats
    """Sorted, then padded with NaN."""
    ranks: NDArray[np.uint8]
    missing: NDArray[np.uint16]
    """A bit for each donor that is NaN."""
    following: NDArray[np.uint16]
    """A bit for each donor that has not left the row's own path in the current tree."""
    differences: Floats
    leaves: NDArray[np.uint32]
    walking: Integers
    splitting: Integers
    arrived: Integers


def substitute(trees: Trees, x: Floats, start: int, donors: Floats) -> tuple[Floats, Floats]:
    """The outputs for x [rows, outputs], and with each donor in place [columns, donors, rows, outputs].

    donors[d, i, j] is the d-th value for row i's column start + j. There is at least one of each.
    """
    count, rows, columns = donors.shape
    own = np.empty((rows, trees.outputs))
    changed = np.empty((columns, count, rows, trees.outputs))
    x = np.require(x, np.float64, ["C", "W"])
    for first in range(0, columns, _MAX_BLOCK_COLUMNS):
        some = slice(first, first + _MAX_BLOCK_COLUMNS)
        for done in range(0, count, _DONORS):
            batch = np.require(donors[done : done + _DONORS, :, some], np.float64, ["C", "W"])
            own.fill(0)
            block = _allocate(batch, trees.outputs)
            _substitute(trees, x, start + first, batch, block, own, changed[some], done)
    return own, changed


def _allocate(donors: Floats, outputs: int) -> _Block:
    count, _, columns = donors.shape
    row_bytes = 8 * columns * (_DONORS + 1 + (count + 1) * outputs)
    rows = min(max(_BLOCK_BYTES // row_bytes, 32), _MAX_BLOCK_ROWS)
    walkers = rows * columns * count + 2  # queues are written one past their end
    return _Block(
        donors=np.full((rows, columns, _DONORS + 1), np.nan),
        ranks=np.empty((rows, columns, count), np.uint8),
        missing=np.empty((rows, columns), np.uint16),
        following=np.full((rows, columns), (1 << count) - 1, np.uint16),
        differences=np.zeros((rows, columns, count + 1, outputs)),
        leaves=np.empty(rows, np.uint32),
        walking=np.empty(walkers, np.int64),
        splitting=np.empty(walkers, np.int64),
        arrived=np.empty(walkers, np.int64),
    )


@step
def _sort_donors(donors: Floats, first: int, rows: int, block: _Block) -> None:
    count, _, columns = donors.shape
    for row in range(rows):
        for column in range(columns):
            present, absent = 0, count
            for donor in range(count):
                value = donors[donor, first + row, column]
                rank = 0
                if value != value:
                    absent -= 1
                    rank = absent
                else:
                    present += 1
                    for other in range(count):
                        rival = donors[other, first + row, column]
                        rank += (rival < value) | ((rival == value) & (other < donor))
                block.ranks[row, column, donor] = rank
                block.donors[row, column, uint32(rank)] = value
            block.missing[row, column] = (1 << count) - (1 << present)


@step
def _donors_going_left(trees: Trees, node: int, block: _Block, row: int, column: int) -> int:
    if trees.category_set[node] != NUMERIC:
        mask = 0
        for rank in range(block.ranks.shape[2]):
            mask |= (1 - goes_right(trees, node, block.donors[row, column, rank])) << rank
        return mask
    threshold = trees.threshold[node]
    below = 8 * (block.donors[row, column, 7] <= threshold)
    below += 4 * (block.donors[row, column, below + 3] <= threshold)
    below += 2 * (block.donors[row, column, below + 1] <= threshold)
    below += block.donors[row, column, below] <= threshold
    return ((1 << below) - 1) | (block.missing[row, column] & (trees.missing_right[node] - 1))


@step
def _walk_rows(trees: Trees, root: int, x: Floats, first: int, rows: int, start: int, block: _Block) -> int:
    """Find each row's own leaf, and queue the donors that leave its path. Returns how many walkers."""
    for row in range(rows):
        block.leaves[row] = root
        block.arrived[row] = row
    walkers = 0
    active = rows * (trees.column[root] != LEAF)
    while active:
        kept = 0
        for index in range(active):
            row = uint32(block.arrived[index])
            node = block.leaves[row]
            right = goes_right(trees, node, x[uint32(first + row), uint32(trees.column[node])])
            column = uint32(trees.column[node] - start)
            if column < block.following.shape[1]:
                leaving = block.following[row, column] & (
                    _donors_going_left(trees, node, block, row, column) ^ (right - 1)
                )
                block.following[row, column] ^= leaving
                cell = (np.int64(row) << _ROW) + (np.int64(column) << _COLUMN)
                block.walking[uint32(walkers)] = (
                    trees.children[2 * node + 1 - right] + cell + (leaving << _MASK)
                )
                walkers += leaving != 0
            child = trees.children[2 * node + right]
            block.leaves[row] = child
            block.arrived[uint32(kept)] = row
            kept += trees.column[child] != LEAF
        active = kept
    return walkers


@step
def _walk_donors(trees: Trees, x: Floats, first: int, start: int, block: _Block, walkers: int) -> int:
    """Take every walker to a leaf. Returns how many have arrived."""
    arrived = 0
    while walkers:
        kept = splitting = 0
        for index in range(walkers):
            walker = block.walking[index]
            node = uint32(walker & _NODE_BITS)
            column = trees.column[node]
            at_leaf = column == LEAF
            splits = column == start + ((walker >> _COLUMN) & _COLUMN_BITS)
            value = x[uint32(first + ((walker >> _ROW) & _ROW_BITS)), uint32(column + at_leaf)]
            block.arrived[uint32(arrived)] = walker
            block.splitting[uint32(splitting)] = walker
            block.walking[uint32(kept)] = (
                walker - node + trees.children[2 * node + goes_right(trees, node, value)]
            )
            arrived += at_leaf
            splitting += splits
            kept += 1 - at_leaf - splits
        for index in range(splitting):
            walker = block.splitting[index]
            node = uint32(walker & _NODE_BITS)
            row, column = uint32((walker >> _ROW) & _ROW_BITS), uint32((walker >> _COLUMN) & _COLUMN_BITS)
            mask = (walker >> _MASK) & _MASK_BITS
            left = mask & _donors_going_left(trees, node, block, row, column)
            block.walking[uint32(kept)] = trees.children[2 * node] + (walker & _CELL_BITS) + (left << _MASK)
            kept += left != 0
            right = mask ^ left
            block.walking[uint32(kept)] = (
                trees.children[2 * node + 1] + (walker & _CELL_BITS) + (right << _MASK)
            )
            kept += right != 0
        walkers = kept
    return arrived


@step
def _record_leaves(trees: Trees, first_output: int, block: _Block, arrived: int) -> None:
    everyone = (1 << block.ranks.shape[2]) - 1
    for index in range(arrived):
        walker = block.arrived[index]
        leaf = uint32(walker & _NODE_BITS)
        row, column = uint32((walker >> _ROW) & _ROW_BITS), uint32((walker >> _COLUMN) & _COLUMN_BITS)
        own_leaf = block.leaves[row]
        block.following[row, column] = everyone
        mask = (walker >> _MASK) & _MASK_BITS
        while mask:  # more than one run only with categories or missing values
            carried = mask + (mask & -mask)
            begin, end = trailing_zeros(mask), trailing_zeros(carried)
            mask &= carried
            if trees.values.shape[1] == 1:  # spares binary targets the set-up of a vector loop
                change = trees.values[leaf, 0] - trees.values[own_leaf, 0]
                block.differences[row, column, begin, first_output] += change
                block.differences[row, column, end, first_output] -= change
            else:
                for output in range(trees.values.shape[1]):
                    change = trees.values[leaf, output] - trees.values[own_leaf, output]
                    block.differences[row, column, begin, output] += change
                    block.differences[row, column, end, output] -= change


@step
def _write_outputs(block: _Block, first: int, rows: int, own: Floats, changed: Floats, done: int) -> None:
    """Sum the differences, put the donors back in their order, and clear the block."""
    _, columns, count = block.ranks.shape
    for column in range(columns):
        for row in range(rows):
            for output in range(own.shape[1]):
                total = own[first + row, output]
                for rank in range(count):
                    total += block.differences[row, column, rank, output]
                    block.differences[row, column, rank, output] = total
                for donor in range(count):
                    rank = block.ranks[row, column, donor]
                    changed[column, done + donor, first + row, output] = block.differences[
                        row, column, rank, output
                    ]
                    block.differences[row, column, rank, output] = 0.0


@kernel
def _substitute(
    trees: Trees,
    x: Floats,
    start: int,
    donors: Floats,
    block: _Block,
    own: Floats,
    changed: Floats,
    done: int,
) -> None:
    for first in range(0, len(x), len(block.leaves)):
        rows = min(len(block.leaves), len(x) - first)
        _sort_donors(donors, first, rows, block)
        for tree in range(len(trees.roots)):
            walkers = _walk_rows(trees, trees.roots[tree], x, first, rows, start, block)
            arrived = _walk_donors(trees, x, first, start, block, walkers)
            first_output = trees.first_output[tree]
            _record_leaves(trees, first_output, block, arrived)
            for row in range(rows):
                for output in range(trees.values.shape[1]):
                    own[first + row, first_output + output] += trees.values[block.leaves[row], output]
        _write_outputs(block, first, rows, own, changed, done)
