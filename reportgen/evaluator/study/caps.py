"""Far outliers are moved in, in every table alike, before a figure is computed from values.

One huge value would dominate a mean error or a curve, from which it could be worked out.
"""

from collections.abc import Sequence

import numpy as np

from reportgen.evaluator.study.study import Study, once
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable


@once
def caps(study: Study, variable: Variable) -> tuple[float, float]:
    """Each lies a whole span beyond the `min_count`-th most extreme real value, so most cells stay."""
    if variable.coded:
        return -np.inf, np.inf
    values = study.real.column(variable.name)
    values = values[~np.isnan(values)]
    outside = min(study.options.min_count - 1, len(values) // 10)
    low, high = np.partition(values, [outside, -1 - outside])[[outside, -1 - outside]]
    return 2 * low - high, 2 * high - low


def capped_values(study: Study, table: Table, variables: Sequence[Variable], rows: Rows) -> Floats:
    """Rows by variables."""
    low, high = np.array([caps(study, variable) for variable in variables]).T
    return np.clip(table.values(variables, rows), low, high)
