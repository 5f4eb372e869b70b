"""Far outliers are moved in, in every table alike, before a figure is computed from values.

One huge value would dominate a mean error or a curve, from which it could be worked out.
"""

from collections.abc import Sequence

import numpy as np

from reportgen.evaluator.study.study import Study, once
from reportgen.tables.sampling import Floats, Rows, far_limits
from reportgen.tables.table import Table, Variable


@once
def caps(study: Study, variable: Variable) -> tuple[float, float]:
    if variable.coded:
        return -np.inf, np.inf
    values = study.real.column(variable.name)
    return far_limits(values[~np.isnan(values)], study.options.min_count)


def capped_values(study: Study, table: Table, variables: Sequence[Variable], rows: Rows) -> Floats:
    """Rows by variables."""
    low, high = np.array([caps(study, variable) for variable in variables]).T
    return np.clip(table.values(variables, rows), low, high)
