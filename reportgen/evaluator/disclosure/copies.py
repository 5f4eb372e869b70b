"""Exact copies of real rows, told apart from rows that repeat naturally."""

from dataclasses import dataclass, field

import numpy as np

from reportgen.evaluator.disclosure.chance import Matches, excess, is_by_design, share_metric, shuffled
from reportgen.evaluator.study.keys import Keys, cell_keys, occurrences, row_keys
from reportgen.evaluator.study.people import count_people, people_of
from reportgen.evaluator.study.seeds import sample_rows
from reportgen.evaluator.study.study import Study
from reportgen.record.base import Metric
from reportgen.rules import disclosure as rules
from reportgen.tables.read.raw import Mask
from reportgen.tables.sampling import Floats, Rows, holders, sorted_unique
from reportgen.tables.table import Table, Variable

MIN_APPENDED_ROWS = 30
MAX_COMPARED_CELLS = 1_000_000
CHANCE_SAMPLE = 2000


@dataclass(frozen=True)
class CopyEstimate:
    metric: Metric
    share: float = 0.0
    """The estimated share of synthetic rows that are copies; 0 unless the evidence is significant."""
    people: float = 0.0
    """How many real people those are."""
    rows: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    """The synthetic rows that were seen to be copies."""


def times_entered(counts: Rows) -> Rows:
    """How often each distinct real row comes, if the whole table had not been appended to itself.

    In a sample, at most 37% of the rows come any one number of times above once. Far more means that the
    table was appended to itself, which says nothing about a fresh sample.
    """
    rows_by_count = np.bincount(counts, counts)
    commonest = rows_by_count.argmax()
    appended = (
        rows_by_count[commonest] > 0.6 * counts.sum() and (counts == commonest).sum() >= MIN_APPENDED_ROWS
    )
    return np.ceil(counts / commonest).astype(np.intp) if appended else counts


def overlap(keys: Keys, real: Keys) -> float:
    """The estimated share of these rows that were taken from the real table."""
    counts = np.unique(real, return_counts=True)[1]
    if len(counts) >= rules.MIN_DISTINCT_ROWS and np.array_equal(np.sort(keys), np.sort(real)):
        return 1.0
    natural = counts[times_entered(counts) > 1].sum() / len(real)
    return excess(np.isin(keys, real).mean(), len(keys), natural, len(real))


def keys_without_each_column(cells: Floats) -> Keys:
    """Columns by rows."""
    keys = cell_keys(cells)
    return np.ascontiguousarray(keys.sum(axis=1) - keys.T)


def _occurrences_by_column(keys: Keys, ordered: Keys) -> Rows:
    return np.array([occurrences(*column) for column in zip(keys, ordered, strict=True)])


class ExactCopyCheck:
    """A fresh row matches a real one as often as a real row matches another person's."""

    def __init__(self, study: Study, tables: list[Table], variables: tuple[Variable, ...]) -> None:
        self.study, self.tables, self.variables = study, tables, variables
        people = [people_of(study, table) * len(tables) + at for at, table in enumerate(tables)]
        keys = np.concatenate([row_keys(study, table, variables) for table in tables])
        self.keys, self.first, place = np.unique(keys, return_index=True, return_inverse=True)
        self.rows, self.people = len(keys), sum(count_people(study, table) for table in tables)
        self.owner = np.concatenate(people)[self.first]
        self.holders = times_entered(holders(place, np.concatenate(people), len(self.keys)))
        self.natural = float((self.holders[place] > 1).mean())
        self.natural_pairs = float((self.holders[place] == 2).mean())

        most = max(MAX_COMPARED_CELLS // len(variables), CHANCE_SAMPLE)
        compared = sample_rows(len(self.keys), most, study.generator("exact copies"))
        self.is_compared = np.isin(np.arange(len(self.keys)), compared)
        cells = self._cells(compared)
        self.cell_keys = np.sort(cell_keys(cells).T, axis=1)
        self.partial_keys = np.sort(keys_without_each_column(cells), axis=1)
        chance = self._chance(compared[:CHANCE_SAMPLE])
        self.modelled = float(np.where(chance < rules.UNUSUAL_CHANCE, chance, 0).mean()) * len(self.keys)
        self.pairs = np.flatnonzero(self.holders == 2)
        self.unusual_pairs = self.pairs[self._unusual(self.pairs)]

    def _cells(self, distinct: Rows) -> Floats:
        cells, rows = np.empty((len(distinct), len(self.variables))), self.first[distinct]
        for table in self.tables:
            inside = (rows >= 0) & (rows < len(table))
            cells[inside] = table.values(self.variables, rows[inside])
            rows = rows - len(table)
        return cells

    def _chance(self, distinct: Rows) -> Floats:
        """How often each row would turn up among the other rows, if one column or all were shuffled."""
        cells, itself, compared = self._cells(distinct), self.is_compared[distinct], self.cell_keys.shape[1]
        frequency = (_occurrences_by_column(cell_keys(cells).T, self.cell_keys) - itself + 0.5) / compared
        neighbours = _occurrences_by_column(keys_without_each_column(cells), self.partial_keys) - itself
        one_shuffled, all_shuffled = (neighbours * frequency).max(axis=0), compared * frequency.prod(axis=0)
        return np.maximum(one_shuffled, all_shuffled) * len(self.keys) / compared

    def _unusual(self, distinct: Rows) -> Mask:
        blocks = np.array_split(distinct, len(distinct) // CHANCE_SAMPLE + 1)
        return np.concatenate([self._chance(block) < rules.UNUSUAL_CHANCE for block in blocks])

    def _owners(self, distinct: Rows) -> int:
        return int(np.count_nonzero(np.bincount(self.owner[distinct])))

    def assess(self, synthetic: Table) -> tuple[CopyEstimate, Metric]:
        """The copies, and the share of real people who are unique and have a row in the synthetic table."""
        keys = row_keys(self.study, synthetic, self.variables)
        place = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        held_by = np.where(self.keys[place] == keys, self.holders[place], 0)
        unique = sorted_unique(place[held_by == 1])
        unusual = unique[self._unusual(unique)]
        repeats = np.unique(keys[held_by <= 1], return_counts=True)[1]
        sizes = len(keys) / self.rows, int(repeats[repeats > 1].sum())
        of_unique = Matches(self._owners(unique), 2 * len(self.pairs), *sizes)
        of_unusual = Matches(self._owners(unusual), 2 * len(self.unusual_pairs), *sizes, self.modelled)

        # A row that the synthetic table repeats is one piece of evidence, however often it comes.
        independent = len(keys) * repeats.sum() / (repeats**2).sum() if len(repeats) else len(keys)
        matched, matched_unique = float((held_by > 0).mean()), float((held_by == 1).mean())
        share = excess(matched, independent, self.natural, self.rows)
        if self._is_whole_copy(keys):
            share = 1.0
        elif is_by_design(matched, self._matched_when_shuffled(synthetic), self.natural):
            share = 0.0
        elif of_unique.exceed_real_pairs(rules.TIMES_CHANCE):
            share = max(share, matched_unique - self.natural_pairs, 1 / len(keys))
        elif of_unusual.exceed_real_pairs(rules.TIMES_CHANCE):
            share = max(share, (of_unusual.found - of_unusual.expected) / len(keys))
        elif not self._is_personal(share, matched_unique, independent):
            share = 0.0

        people = self._owners(sorted_unique(place[held_by > 0])) * min(share / matched, 1) if share else 0
        rows = np.flatnonzero(held_by == 1 if share else (held_by == 1) & np.isin(place, unusual))
        expected = min(of_unique.expected, self._owners(np.flatnonzero(self.holders == 1)))
        return (
            CopyEstimate(share_metric(matched, independent, self.natural), share, people, rows),
            share_metric(of_unique.found / self.people, self.people, expected / self.people),
        )

    def _matched_when_shuffled(self, synthetic: Table) -> float:
        keys = row_keys(self.study, shuffled(self.study, synthetic), self.variables)
        return float((occurrences(keys, self.keys) > 0).mean())

    def _is_personal(self, share: float, matched_unique: float, independent: float) -> bool:
        """A generator that keeps to the commonest rows matches often too, but no one in particular."""
        if share >= rules.NOTHING_NEW_SHARE:
            return matched_unique >= self.natural_pairs + rules.MIN_EXACT_SHARE
        more_unique = excess(matched_unique, independent, self.natural_pairs, self.rows) > 0
        return share >= rules.COPIED_SHARE and more_unique

    def _is_whole_copy(self, keys: Keys) -> bool:
        return len(self.keys) >= rules.MIN_DISTINCT_ROWS and any(
            np.array_equal(np.sort(keys), np.sort(row_keys(self.study, table, self.variables)))
            for table in self.tables
            if len(table) == len(keys)
        )
