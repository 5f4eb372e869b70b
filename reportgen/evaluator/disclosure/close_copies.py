"""Close copies, which need no holdout: real rows that were rounded, jittered, blended or partly redrawn."""

from dataclasses import dataclass

import numpy as np

from reportgen.evaluator.disclosure.chance import excess, share_metric
from reportgen.evaluator.disclosure.copies import CopyEstimate, keys_without_each_column, times_entered
from reportgen.evaluator.disclosure.people import Mask, count_people, has_subjects, holders, people_of
from reportgen.evaluator.disclosure.space import Neighbours, Space
from reportgen.evaluator.study.keys import occurrences, row_keys
from reportgen.evaluator.study.seeds import sample_rows
from reportgen.evaluator.study.study import Study
from reportgen.rules import disclosure as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table

QUERIES = 1000
MAX_SEARCHED_ROWS = 50_000
MAX_SEARCHED_CELLS = 10_000_000
# Once there are copies, about this many multiplications go into finding each of them.
MAX_LISTING_WORK = 10**10


@dataclass(frozen=True)
class Closeness:
    """How some rows lie among the real ones."""

    nearest: Rows
    ratio: Floats
    """The distance to the nearest real row, over that to the nearest row of someone else."""
    copied: Mask


class CloseCopyCheck:
    """A ratio of distances, unlike a distance, is not fooled by a generator that keeps to dense regions."""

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
        self.neighbours = Neighbours(space.place(real, distinct), people[distinct])

        # A match without some column says something only if real rows stay unique without it.
        partial_keys = np.sort(keys_without_each_column(real.values(space.variables, distinct)), axis=1)
        unique_share = (np.diff(partial_keys, axis=1) != 0).sum(axis=1) / max(len(first) - 1, 1)
        telling = np.flatnonzero(unique_share >= rules.MIN_UNIQUE_SHARE)
        self.partial_keys = {column: partial_keys[column] for column in telling}

        # What other real people would score: some real rows, each against the rows of everyone else.
        tested = place[:QUERIES]
        others = self._closeness(real, distinct[tested], own=people[distinct[tested]])
        repeated = times_entered(holders(place, people[searched], len(distinct)))[tested] > 1
        self.natural = others.copied | repeated
        self.natural_units = real.sampling.count(searched[:QUERIES])
        self.loose_ratio = np.quantile(others.ratio, rules.LOOSE_QUANTILE)
        self.naturally_loose = self.natural | (others.ratio < self.loose_ratio)

    def _closeness(self, table: Table, rows: Rows, own: Rows | None = None) -> Closeness:
        """`own` is given for real rows: their people, whose rows they are not compared with."""
        nearest, least, next_least = self.neighbours.two_nearest(self.space.place(table, rows), own)
        ratio = np.divide(least, next_least, out=np.ones(len(rows)), where=next_least > 0)
        copied = (ratio < 1 / rules.TIMES_CLOSER) | self._equal_but_for_one_column(
            table, rows, own is not None
        )
        return Closeness(nearest, ratio, copied)

    def _equal_but_for_one_column(self, table: Table, rows: Rows, are_real: bool) -> Mask:
        keys = keys_without_each_column(table.values(self.space.variables, rows))
        own_match = 1 if are_real else 0
        equal = np.zeros(len(rows), bool)
        for column, real_keys in self.partial_keys.items():
            equal |= occurrences(keys[column], real_keys) > own_match
        return equal

    def assess(self, synthetic: Table) -> CopyEstimate:
        most = round(QUERIES / max(self.searched_share, 0.5))
        rows = sample_rows(len(synthetic), most, self.study.generator("close copies"))
        found = self._closeness(synthetic, rows)
        # Rows that are near one real person stand or fall together.
        independent = min(len(np.unique(found.nearest)), synthetic.sampling.count(rows))
        rate, natural = float(found.copied.mean()), float(self.natural.mean())
        close = excess(rate, independent, natural, self.natural_units) / self.searched_share
        if close < rules.MIN_CLOSE_SHARE or (
            close < rules.COPIED_SHARE and rate < rules.TIMES_CHANCE * natural
        ):
            close = 0.0
        # Among many columns, even a row with a third of its cells redrawn is not three times closer.
        loosely = found.copied | (found.ratio < self.loose_ratio)
        loose = excess(loosely.mean(), independent, self.naturally_loose.mean(), self.natural_units)
        loose = loose / self.searched_share if loose >= rules.MIN_LOOSE_SHARE * self.searched_share else 0.0

        metric, share = share_metric(rate, independent, natural), min(max(close, loose), 1)
        if not share:
            return CopyEstimate(metric)
        listed = self._copied_rows(synthetic, self.loose_ratio if loose else 0)
        return CopyEstimate(metric, share, people_behind(self.study, synthetic, share), listed)

    def _copied_rows(self, synthetic: Table, loose_ratio: float) -> Rows:
        affordable = MAX_LISTING_WORK // (len(self.neighbours) * (self.space.dimensions + 50))
        rows = np.arange(min(len(synthetic), affordable))
        found = self._closeness(synthetic, rows)
        return rows[found.copied | (found.ratio < loose_ratio)]


def people_behind(study: Study, synthetic: Table, share: float) -> float:
    """About how many real people this share of copied rows stands for."""
    copies = count_people(study, synthetic) if has_subjects(study, synthetic) else len(synthetic)
    return min(share * copies, count_people(study, study.real))
