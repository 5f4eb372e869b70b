"""Whose rows these are. Disclosure counts people: subjects where the table has them, and otherwise rows."""

import numpy as np
from numpy.typing import NDArray

from reportgen.evaluator.study.study import Study, once
from reportgen.tables.sampling import Rows
from reportgen.tables.table import Table

Mask = NDArray[np.bool_]


def has_subjects(study: Study, table: Table) -> bool:
    return study.dataset.grouping.kind == "subject" and table.sampling.clusters is not None


def people_of(study: Study, table: Table) -> Rows:
    """Each row's person, numbered from 0."""
    rows = np.arange(len(table))
    return table.sampling.units_of(rows) if has_subjects(study, table) else rows


@once
def first_rows(study: Study, table: Table) -> Rows:
    """One row for each person."""
    return np.unique(people_of(study, table), return_index=True)[1]


def count_people(study: Study, table: Table) -> int:
    return len(first_rows(study, table))


@once
def in_first_half(study: Study) -> Mask:
    """Splits the real people at random, so that each half is other people to the other.

    Stretches of time are split too, since a generator is meant to know what each period was like.
    """
    people = people_of(study, study.real)
    places = study.generator("disclosure halves").permutation(people.max() + 1)
    return places[people] % 2 == 0


def holders(values: Rows, people: Rows, count: int) -> Rows:
    """How many different people hold each of `count` values, given who holds which."""
    base = int(people.max(initial=0)) + 1
    pairs = np.sort(values.astype(np.int64) * base + people)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // base, minlength=count)
