"""Which pairs of columns to look at, and what a broken rule between columns is."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reportgen.evaluator.checks.values.sample import Mask, sample_of
from reportgen.evaluator.study.association import associations
from reportgen.evaluator.study.study import Study, once
from reportgen.record.base import Bin
from reportgen.record.findings import Cause
from reportgen.tables.table import Table, Variable

Pair = tuple[Variable, Variable]

MAX_PAIRS = 2000
SCREENING_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Breach:
    """Synthetic rows that surely break a rule which real rows keep."""

    cause: Cause | None
    columns: tuple[Variable, ...]
    rows: Mask
    where: Bin | None = None
    versus: Bin | None = None


def shared_pairs(study: Study, table: Table) -> list[Pair]:
    shared = {variable.name for variable in table.shared_variables()}
    return [pair for pair in pairs(study) if pair[0].name in shared and pair[1].name in shared]


@once
def pairs(study: Study) -> list[Pair]:
    """All pairs or, in a wide table, each column with those that it goes with most."""
    variables = study.variables
    count = len(variables)
    if count * (count - 1) // 2 <= MAX_PAIRS:
        return list(combinations(variables, 2))
    cells = study.real.values(variables, sample_of(study, study.real).rows[:SCREENING_ROWS])
    # Being empty is screened as a column of its own, since the ranks of numbers ignore it.
    gappy = [
        place for place, each in enumerate(variables) if not each.coded and np.isnan(cells[:, place]).any()
    ]
    places = np.array([*range(count), *gappy])
    measured = associations(np.hstack([cells, np.isnan(cells[:, gappy])]), [variables[at] for at in places])
    strength = np.zeros((count, count))
    np.maximum.at(strength, np.ix_(places, places), np.nan_to_num(np.abs(measured)))
    np.fill_diagonal(strength, -1)
    partners = np.argsort(-strength, axis=1)[:, : max(MAX_PAIRS // count, 1)]
    chosen = {(min(one, other), max(one, other)) for one in range(count) for other in partners[one].tolist()}
    return [(variables[one], variables[other]) for one, other in sorted(chosen)]
