"""Close copies: rows that are far nearer to one real row than to any other, as after rounding or jitter,
or that equal one in all but one column."""

import numpy as np

from reportgen.evaluator.disclosure.copies import CopyEstimate, excess, repeats_naturally
from reportgen.evaluator.disclosure.space import Points, Space, extended, squared_distances
from reportgen.evaluator.study.keys import Keys, cell_keys, occurrences
from reportgen.evaluator.study.seeds import generator, sample_rows
from reportgen.record.base import Metric
from reportgen.rules import disclosure as rules
from reportgen.tables.sampling import Rows
from reportgen.tables.table import Table

QUERIES = 400
QUERY_BLOCK = 100
MAX_SEARCHED_ROWS = 50_000
MAX_SEARCHED_CELLS = 10_000_000


class CloseCopyCheck:
    """A ratio of distances, unlike a distance, is not fooled by a generator that keeps to dense regions."""

    def __init__(self, real: Table, keys: Keys, space: Space, seed: int) -> None:
        self.space, self.seed = space, seed
        most = min(MAX_SEARCHED_ROWS, MAX_SEARCHED_CELLS // max(space.dimensions, 1))
        searched = sample_rows(len(real), most, generator(seed, "searched"))
        # A copy of a row that is not searched goes unseen, so a large table needs more queries.
        self.searched_share = len(searched) / len(real)
        self.queries = round(QUERIES / max(self.searched_share, 0.25))
        _, first, place, counts = np.unique(keys[searched], True, True, True)
        self.points = extended(space.place(real, searched[first]))
        own = place[: self.queries]
        # A match without some column says something only if real rows stay unique without it.
        partial_keys = np.sort(self._keys_without_each_column(real, searched[first]), axis=1)
        unique_share = (np.diff(partial_keys, axis=1) != 0).sum(axis=1) / max(len(first) - 1, 1)
        self.partial_keys = {
            at: partial_keys[at] for at in np.flatnonzero(unique_share >= rules.MIN_UNIQUE_SHARE)
        }
        self.natural = (
            self._close(self.points[own], own)
            | self._equal_but_for_one_column(real, searched[first][own], itself=1)
            | repeats_naturally(counts)[own]
        )

    def _keys_without_each_column(self, table: Table, rows: Rows) -> Keys:
        cells = cell_keys(table.values(self.space.variables, rows))
        return np.ascontiguousarray(cells.sum(axis=1) - cells.T)

    def _equal_but_for_one_column(self, table: Table, rows: Rows, itself: int = 0) -> np.ndarray:
        keys, equal = self._keys_without_each_column(table, rows), np.zeros(len(rows), bool)
        for column, real_keys in self.partial_keys.items():
            equal |= occurrences(keys[column], real_keys) > itself
        return equal

    def _close(self, queries: Points, own: Rows | None = None) -> np.ndarray:
        close = []
        for start in range(0, len(queries), QUERY_BLOCK):
            distances = squared_distances(queries[start : start + QUERY_BLOCK], self.points)
            each = np.arange(len(distances))
            if own is not None:
                distances[each, own[start : start + QUERY_BLOCK]] = np.inf
            nearest = distances.argmin(axis=1)
            least, distances[each, nearest] = distances[each, nearest], np.inf
            close.append(rules.TIMES_CLOSER**2 * least < distances.min(axis=1))
        return np.concatenate(close)

    def assess(self, synthetic: Table) -> CopyEstimate:
        rows = sample_rows(len(synthetic), self.queries, generator(self.seed, "close copies"))
        close = self._close(extended(self.space.place(synthetic, rows)))
        close |= self._equal_but_for_one_column(synthetic, rows)
        share = excess(close.mean(), len(close), self.natural.mean(), len(self.natural))
        metric = Metric(value=close.mean(), ceiling=self.natural.mean())
        return CopyEstimate(metric, min(share / self.searched_share, 1))
