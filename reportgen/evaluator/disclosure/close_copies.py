"""Close copies, which need no holdout: real rows that were rounded, jittered, blended or partly redrawn.

A row is suspect if it is much closer to one real person than to any other. Such a ratio of distances, unlike
a distance, is not fooled by a generator that keeps to dense regions. Real rows are suspect now and then too,
so some of them are put to the same test, each against the rows of everyone else.
"""

from dataclasses import dataclass

import numpy as np

from reportgen.evaluator.disclosure.chance import excess, is_by_design, share_metric, shuffled
from reportgen.evaluator.disclosure.copies import CopyEstimate, keys_without_each_column, times_entered
from reportgen.evaluator.disclosure.space import Space
from reportgen.evaluator.study.keys import occurrences, row_keys
from reportgen.evaluator.study.people import count_people, people_of
from reportgen.evaluator.study.seeds import sample_rows
from reportgen.evaluator.study.study import Study
from reportgen.rules import disclosure as rules
from reportgen.tables.read.raw import Mask
from reportgen.tables.sampling import Floats, Rows, holders
from reportgen.tables.table import Table

QUERIES = 2000
MAX_SEARCHED_ROWS = 50_000
MAX_SEARCHED_CELLS = 10_000_000
# Once there are copies, about this many multiplications go into finding each of them.
MAX_LISTING_WORK = 2 * 10**10


@dataclass(frozen=True)
class Closeness:
    """How some rows lie among the real ones."""

    person: Rows
    """The nearest."""
    ratio: Floats
    """The distance to that person, over the distance to the next."""
    almost_equal: Mask
    """Whether the row equals a real one in all columns, or in all but one."""
    to_unique: Mask
    """Whether no one else has that person's row."""

    def within(self, ratio: float) -> Mask:
        return self.almost_equal | (self.ratio < ratio)


class CloseCopyCheck:
    """The real side of the check, shared by the candidates that have the same columns."""

    def __init__(self, study: Study, space: Space) -> None:
        self.study, self.space = study, space
        real, people = study.real, people_of(study, study.real)
        most = min(MAX_SEARCHED_ROWS, MAX_SEARCHED_CELLS // max(space.dimensions, 1))
        searched = sample_rows(len(real), most, study.generator("searched"))
        # A copy of a row that is not searched goes unseen.
        self.searched_share = len(searched) / len(real)
        keys = row_keys(study, real, space.variables)[searched]
        _, first, place = np.unique(keys, return_index=True, return_inverse=True)
        distinct = searched[first]
        held_by = times_entered(holders(place, people[searched], len(distinct)))
        self.neighbours = space.neighbours(real, distinct, people[distinct])
        self.unique_people = people[distinct[held_by == 1]]

        # A match without some column says something only if real rows stay unique without it.
        partial_keys = np.sort(keys_without_each_column(real.values(space.variables, distinct)), axis=1)
        unique_share = (np.diff(partial_keys, axis=1) != 0).sum(axis=1) / max(len(distinct) - 1, 1)
        telling = np.flatnonzero(unique_share >= rules.MIN_UNIQUE_SHARE)
        self.partial_keys = {column: partial_keys[column] for column in telling}

        tested = place[:QUERIES]
        apart = self._closeness(real, distinct[tested], are_real=True)
        # Each different row is searched once, so a row that other people have too is equal to theirs.
        repeated = held_by[tested] > 1
        to_unique = np.where(repeated, held_by[tested] == 2, apart.to_unique)
        self.natural = Closeness(apart.person, apart.ratio, apart.almost_equal | repeated, to_unique)
        self.natural_units = real.sampling.count(searched[:QUERIES])
        # Each limit on the ratio, with the least share of copies that makes a finding. The tightest has the
        # fewest chance matches. The loosest is for wide tables, where redrawing a few cells moves a row far.
        self.limits = [
            (1 / rules.TIMES_CLOSER**2, rules.MIN_CLOSE_SHARE),
            (1 / rules.TIMES_CLOSER, rules.MIN_CLOSE_SHARE),
            (float(np.quantile(apart.ratio, rules.LOOSE_QUANTILE)), rules.MIN_LOOSE_SHARE),
        ]

    def _closeness(self, table: Table, rows: Rows, are_real: bool = False) -> Closeness:
        own = people_of(self.study, table)[rows] if are_real else None
        person, distance, next_distance = self.neighbours.two_nearest(self.space.place(table, rows), own)
        ratio = np.divide(distance, next_distance, out=np.ones(len(rows)), where=next_distance > 0)
        keys = keys_without_each_column(table.values(self.space.variables, rows))
        matches_itself = 1 if are_real else 0
        almost_equal = np.zeros(len(rows), bool)
        for column, real_keys in self.partial_keys.items():
            almost_equal |= occurrences(keys[column], real_keys) > matches_itself
        return Closeness(person, ratio, almost_equal, np.isin(person, self.unique_people))

    def _copied_share(self, found: Closeness, independent: float, limit: float) -> float:
        ours, natural = found.within(limit), self.natural.within(limit)
        share = excess(ours.mean(), independent, natural.mean(), self.natural_units)
        material = share >= rules.COPIED_SHARE or ours.mean() >= rules.TIMES_CHANCE * natural.mean()
        # A generator that keeps to the commonest rows is often close too, but to no one in particular.
        to_unique, naturally = (ours & found.to_unique).mean(), (natural & self.natural.to_unique).mean()
        personal = excess(to_unique, independent, naturally, self.natural_units) > 0
        return min(share / self.searched_share, 1) if material and personal else 0.0

    def assess(self, synthetic: Table) -> CopyEstimate:
        rows = sample_rows(len(synthetic), QUERIES, self.study.generator("close copies"))
        found, close = self._closeness(synthetic, rows), 1 / rules.TIMES_CLOSER
        # Rows that are near one real person stand or fall together.
        together = np.unique(found.person, return_counts=True)[1]
        independent = min(len(rows) ** 2 / (together**2).sum(), synthetic.sampling.count(rows))
        metric = share_metric(found.within(close).mean(), independent, self.natural.within(close).mean())
        estimates = [
            (share, limit)
            for limit, least in self.limits
            if (share := self._copied_share(found, independent, limit)) >= least
        ]
        if not estimates:
            return CopyEstimate(metric)
        share, limit = max(estimates, key=lambda estimate: estimate[0])
        mixed = shuffled(self.study, synthetic)
        at_random = self._closeness(mixed, np.arange(len(mixed)))
        if is_by_design(*(each.within(limit).mean() for each in (found, at_random, self.natural))):
            return CopyEstimate(metric)
        rows, people = self._copied_rows(synthetic, limit)
        # Several copies may be of one person.
        concerned = share * len(synthetic) * len(np.unique(people)) / max(len(people), 1)
        return CopyEstimate(metric, share, min(concerned, count_people(self.study, self.study.real)), rows)

    def _copied_rows(self, synthetic: Table, limit: float) -> tuple[Rows, Rows]:
        """With the real person of each."""
        # Finding the least of the distances costs as much as about 50 dimensions more.
        affordable = MAX_LISTING_WORK // (len(self.neighbours) * (self.space.dimensions + 50))
        rows = np.arange(min(len(synthetic), affordable))
        found = self._closeness(synthetic, rows)
        copied = found.within(limit)
        return rows[copied], found.person[copied]
