"""Records that a table holds more than once. Left in, they would test a model on rows that it knows."""

from dataclasses import replace

import numpy as np

from reportgen.evaluator.disclosure.copies import Keys, row_keys
from reportgen.evaluator.study.sampling import Rows
from reportgen.tables.table import Table

# A row that comes more often than this is a common kind of row, whose weight matters.
MAX_REPEATS = 10
MIN_REPEAT_SHARE = 0.01
MIN_SAME_OUTCOME = 0.995
MAX_CHANCE_SHARE = 0.1


def first_of_each_record(keys: Keys) -> Rows:
    _, first, place, counts = np.unique(keys, True, True, True)
    kept = counts[place] > MAX_REPEATS
    kept[first] = True
    return np.flatnonzero(kept)


def repeats_records(sample: Table, rng: np.random.Generator) -> bool:
    """Whether rows repeat because records were entered again, and not by chance in a table of few values.

    Chance repeats survive shuffling each column, and often differ in their outcome.
    """

    def repeats(table: Table) -> int:
        return len(table.y) - len(np.unique(row_keys(table, tuple(range(table.x.shape[1])))))

    whole_rows = repeats(sample)
    if whole_rows < MIN_REPEAT_SHARE * len(sample.y):
        return False
    features_only = replace(sample, y=np.zeros_like(sample.y))
    shuffled = replace(features_only, x=rng.permuted(sample.x, axis=0))
    same_outcome = whole_rows >= MIN_SAME_OUTCOME * repeats(features_only)
    return same_outcome and repeats(shuffled) < MAX_CHANCE_SHARE * whole_rows
