"""Row weights for code that takes none."""

import numpy as np

from reportgen.tables.sampling import Floats, Rows


def resampled(weights: Floats, offset: float = 0.5) -> Rows:
    """As many rows again, in order, each repeated in proportion to its weight to within one copy.

    This is systematic sampling, which adds far less noise than independent draws. `offset` is in [0, 1).
    """
    totals = np.cumsum(weights)
    marks = (np.arange(len(weights)) + offset) * (totals[-1] / len(weights))
    return totals[:-1].searchsorted(marks, side="right")
