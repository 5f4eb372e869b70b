"""Records that a table holds more than once. Left in, they would test a model on rows that it knows."""

import numpy as np

from reportgen.evaluator.study.keys import Keys, keys_of, row_keys
from reportgen.evaluator.study.study import Study, once, sampled_rows
from reportgen.rules import repeats as rules
from reportgen.tables.sampling import Floats, Rows, sorted_unique
from reportgen.tables.table import Table


@once
def distinct_rows(study: Study, table: Table) -> Rows:
    """The rows to use: all of them or, if the real table repeats records, each record once."""
    if not repeats_records(study):
        return np.arange(len(table))
    keys = row_keys(study, table, study.variables)
    rows = first_of_each_record(keys)
    if table is study.dataset.holdout:
        return rows[~np.isin(keys[rows], row_keys(study, study.real, study.variables))]
    return rows


def first_of_each_record(keys: Keys) -> Rows:
    _, first, place, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    kept = counts[place] > rules.MAX_REPEATS
    kept[first] = True
    return np.flatnonzero(kept)


@once
def repeats_records(study: Study) -> bool:
    """Whether real rows repeat because records were entered again, and not by chance among few values.

    Chance repeats survive shuffling each column, and often differ in the last one, which is a target.
    """
    sample = study.real.values(study.variables, sampled_rows(study, study.real))
    whole_rows = _repeats(sample)
    if whole_rows < rules.MIN_REPEAT_SHARE * len(sample):
        return False
    same_outcome = whole_rows >= rules.MIN_SAME_OUTCOME * _repeats(sample[:, :-1])
    by_chance = _repeats(study.generator("repeats").permuted(sample[:, :-1], axis=0))
    return same_outcome and by_chance < rules.MAX_CHANCE_SHARE * whole_rows


def _repeats(cells: Floats) -> int:
    return len(cells) - len(sorted_unique(keys_of(cells)))
