"""The rows that the checks look at, and the one test of whether a synthetic table has too many of a kind."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import special

from reportgen.evaluator.study.study import Study, once, sampled_rows
from reportgen.rules import values as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable

Mask = NDArray[np.bool_]

MAX_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of one table, in random order."""

    table: Table
    rows: Rows

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, variable: Variable) -> Floats:
        return self.table.column(variable.name)[self.rows]

    def part(self, chosen: Mask | slice) -> "Sample":
        return Sample(self.table, self.rows[chosen])

    @cached_property
    def units(self) -> Rows:
        """Each row's unit, numbered from 0 within the sample."""
        return np.unique(self.table.sampling.units_of(self.rows), return_inverse=True)[1]

    @cached_property
    def weights(self) -> Floats:
        weights = self.table.sampling.weights_of(self.rows)
        return weights / weights.mean()

    @cached_property
    def first_half(self) -> Mask:
        """Every other unit, so that a rule can be learned on some people and tried on others."""
        first_rows = np.unique(self.units, return_index=True)[1]
        return (np.argsort(np.argsort(first_rows)) % 2 == 0)[self.units]

    @cached_property
    def unit_size(self) -> float:
        """How many rows count as one independent row (Kish's design effect)."""
        return float((self.by_unit(np.ones(len(self), bool)) ** 2).sum() / len(self))

    def by_unit(self, chosen: Mask) -> Floats:
        return np.bincount(self.units, self.weights * chosen).astype(float)

    def share(self, chosen: Mask) -> float:
        return min(float(self.weights @ chosen) / len(self), 1)

    def others_alike(self, kinds: Rows) -> Rows:
        """For each row, how many rows of other units are of its kind: what a newcomer would find."""
        alike = np.bincount(kinds)[kinds]
        if self.table.sampling.clusters is None:
            return alike - 1
        _, own, sizes = np.unique(kinds * len(self) + self.units, return_inverse=True, return_counts=True)
        return alike - sizes[own]


@once
def sample_of(study: Study, table: Table) -> Sample:
    return Sample(table, sampled_rows(study, table)[:MAX_ROWS])


def has_excess(real: Sample, usual: Mask, synthetic: Sample, seen: Mask, tries: int, odds: float) -> bool:
    """Whether the synthetic rows `seen` outnumber the real ones of their kind, both by much and surely.

    `tries` is how many such kinds of row were looked at.
    """
    ours, theirs = real.share(usual), synthetic.share(seen)
    if theirs - ours < rules.MIN_SHARE or theirs * (1 - ours) < odds * ours * (1 - theirs):
        return False
    in_real, in_synthetic = real.by_unit(usual), synthetic.by_unit(seen)
    # Rows of one unit come together, so count in lumps. A synthetic table may have units but no key.
    hidden = max(real.unit_size / synthetic.unit_size, 1)
    lump = ((in_real**2).sum() + hidden * (in_synthetic**2).sum()) / (in_real.sum() + in_synthetic.sum())
    # If both tables had one source, each lump would fall to either in proportion to its size.
    to_synthetic = len(synthetic) / (len(real) + len(synthetic))
    chance = special.betainc(in_synthetic.sum() / lump, in_real.sum() / lump + 1, to_synthetic)
    return bool(chance * tries < rules.LEVEL)
