"""Combinations and orderings of two columns that real rows almost never have."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from reportgen.evaluator.checks.values.pairs import Breach, Pair, shared_pairs
from reportgen.evaluator.checks.values.sample import Mask, Sample, has_excess, sample_of
from reportgen.evaluator.publish import binning
from reportgen.evaluator.study.study import Study, once
from reportgen.rules import values as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable

MAX_LEVELS = 50
MIN_RANGES, MAX_RANGES = 4, 24
ROWS_PER_RANGE = 100
# Many generators write single precision.
ROUNDING = 1e-6


@dataclass(frozen=True)
class Levels:
    """A column cut into categories, single values or ranges. The last level is the empty cell."""

    edges: Floats
    single: Mask
    """For each level, whether it is one value and not a range or a pool."""

    def __len__(self) -> int:
        return len(self.single)

    def of(self, values: Floats) -> Rows:
        return np.where(np.isnan(values), len(self) - 1, self.edges.searchsorted(values))


@once
def _levels(study: Study, variable: Variable) -> Levels:
    if variable.coded:
        named = min(len(variable.labels), MAX_LEVELS)
        return Levels(np.arange(0.5, named, dtype=np.float64), np.arange(named + 2) != named)
    values = sample_of(study, study.real).column(variable)
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    ranges = np.clip(counts.sum() // ROWS_PER_RANGE, MIN_RANGES, MAX_RANGES)
    middles = (counts.cumsum() - counts / 2) / counts.sum()
    level = np.arange(len(distinct)) if len(distinct) <= MAX_RANGES else np.floor(middles * ranges)
    cuts = np.flatnonzero(np.diff(level))
    sizes = np.diff(cuts, prepend=-1, append=len(distinct) - 1)
    return Levels((distinct[cuts] + distinct[cuts + 1]) / 2, np.append(sizes == 1, True))


def combination_breaches(study: Study, table: Table) -> Iterator[Breach]:
    real, synthetic = sample_of(study, study.real), sample_of(study, table)
    pairs = shared_pairs(study, table)

    @cache
    def levels_in(sample: Sample, variable: Variable) -> Rows:
        return _levels(study, variable).of(sample.column(variable))

    for first, second in pairs:
        down, across = _levels(study, first), _levels(study, second)
        ours, theirs = (
            levels_in(each, first) * len(across) + levels_in(each, second) for each in (real, synthetic)
        )
        counts, expected = _crossed(ours, len(down), len(across))
        # Two ranges that never meet are a correlation, which other checks judge.
        expected[~(down.single[:, None] | across.single).ravel()] = 0
        rows = _ruled_out_rows(real, ours, synthetic, theirs, counts, expected, len(pairs))
        if rows is not None:
            yield _described(study, synthetic, (first, second), rows)


def _crossed(cells: Rows, down: int, across: int) -> tuple[Rows, Floats]:
    """The rows in each cell of two crossed columns, and how many unrelated columns would have there."""
    counts = np.bincount(cells, minlength=down * across).reshape(down, across)
    return counts.ravel(), np.outer(counts.sum(axis=1), counts.sum(axis=0)).ravel() / len(cells)


def _ruled_out_rows(
    real: Sample, ours: Rows, synthetic: Sample, theirs: Rows, counts: Rows, expected: Floats, pairs: int
) -> Mask | None:
    """Try all the cells that real rows avoid together, then the worst one."""
    likely = expected >= rules.MIN_EXPECTED * real.unit_size
    avoided = likely & (counts * rules.RARITY <= expected)
    shares = np.bincount(theirs, synthetic.weights, len(counts)) / len(theirs) * avoided
    if shares.sum() < rules.MIN_SHARE:
        return None
    worst = np.argmax(shares - rules.NEVER_ODDS * counts / len(ours))
    # Each real row is judged as a fresh one would be: by the rows of the others.
    alone = likely[ours] & (real.others_alike(ours) * rules.RARITY <= expected[ours])
    for usual, seen, tries in (
        (alone, avoided[theirs], 1),
        (alone & (ours == worst), avoided[theirs] & (theirs == worst), int(avoided.sum())),
    ):
        if has_excess(real, usual, synthetic, seen, 2 * tries * pairs, rules.NEVER_ODDS):
            return seen
    return None


def _described(study: Study, synthetic: Sample, pair: Pair, rows: Mask) -> Breach:
    """Name the public bins in which most of these rows lie, as far as that stays true of whole bins."""
    first, second = sorted(pair, key=lambda variable: not variable.coded)
    down, across = binning(study, first).bins, binning(study, second).bins
    ours, theirs = (
        _places(study, sample, first) * (len(across) + 1) + _places(study, sample, second)
        for sample in (sample_of(study, study.real), synthetic)
    )
    counts, expected = _crossed(ours, len(down) + 1, len(across) + 1)
    breaking = np.bincount(theirs[rows], minlength=len(counts))
    clarity = breaking / len(theirs) - rules.NEVER_ODDS * counts / len(ours)
    for cell in sorted(np.flatnonzero(breaking), key=lambda cell: -clarity[cell]):
        one, other = divmod(int(cell), len(across) + 1)
        named = (
            one < len(down) and other < len(across) and "other" not in (down[one].kind, across[other].kind)
        )
        if named and counts[cell] * rules.RARITY <= expected[cell]:
            return Breach("pair", (first, second), rows, down[one], across[other])
    one = int(breaking.reshape(len(down) + 1, -1).sum(axis=1).argmax())
    if one < len(down) and down[one].kind != "other":
        return Breach("level", (first, second), rows, down[one])
    return Breach(None, (first, second), rows)


def _places(study: Study, sample: Sample, variable: Variable) -> Rows:
    """Each row's public bin, or one past the last."""
    values, spans = sample.column(variable), binning(study, variable).spans
    places = np.full(len(values), len(spans))
    for place, (low, high) in enumerate(spans):
        places[np.isnan(values) if np.isnan(low) else (values >= low) & (values < high)] = place
    return places


def order_breaches(study: Study, table: Table) -> Iterator[Breach]:
    real, synthetic = sample_of(study, study.real), sample_of(study, table)
    pairs = [
        pair for pair in shared_pairs(study, table) if pair[0].kind == pair[1].kind and not pair[0].coded
    ]
    for pair in pairs:
        for smaller, larger in (pair, pair[::-1]):
            if _is_ordered(study, smaller, larger):
                usual, seen = (
                    _exceeds(each.column(smaller), each.column(larger)) for each in (real, synthetic)
                )
                if has_excess(real, usual, synthetic, seen, 2 * len(pairs), rules.NEVER_ODDS):
                    yield Breach("order", (smaller, larger), seen)


@once
def _is_ordered(study: Study, smaller: Variable, larger: Variable) -> bool:
    """Whether real rows keep this order, although the values of different rows often do not."""
    real = sample_of(study, study.real)
    first, second = real.column(smaller), real.column(larger)
    expected = _exceeds(first, np.roll(second, 1)).sum()
    least = max(rules.MIN_EXPECTED * real.unit_size, rules.MIN_SHARE * len(real))
    return bool(expected >= least and _exceeds(first, second).sum() * rules.RARITY <= expected)


def _exceeds(first: Floats, second: Floats) -> Mask:
    return first > second + ROUNDING * np.abs(second)
