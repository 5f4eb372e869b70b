"""Far outliers are moved in, in every table alike, before a figure is computed from values.

One huge value would dominate a mean error or a curve, from which it could be worked out.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.evaluator.study.study import Study, once
from reportgen.tables.sampling import Floats, Rows, far_limits
from reportgen.tables.table import Table, Variable


@once
def caps(study: Study, variable: Variable) -> tuple[float, float]:
    if variable.coded:
        return -np.inf, np.inf
    values = study.real.column(variable.name)
    known, subjects = ~np.isnan(values), study.real.sampling.clusters
    if subjects is None or study.dataset.grouping.kind != "subject":
        return far_limits(values[known], values[known], study.options.min_count)
    by_subject = pd.Series(values[known]).groupby(subjects[known], sort=False)
    return far_limits(by_subject.min().to_numpy(), by_subject.max().to_numpy(), study.options.min_count)


def capped_values(study: Study, table: Table, variables: Sequence[Variable], rows: Rows) -> Floats:
    """Rows by variables."""
    low, high = np.array([caps(study, variable) for variable in variables]).T
    return np.clip(table.values(variables, rows), low, high)
