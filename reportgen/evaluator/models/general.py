"""The path for any estimator: predict the changed rows, in batches."""

from collections.abc import Callable

import numpy as np

from reportgen.tables.sampling import Floats

_BATCH_CELLS = 1 << 21


def substitute_by_prediction(
    predict: Callable[[Floats], Floats], width: int, x: Floats, start: int, donors: Floats
) -> tuple[Floats, Floats]:
    """A `Substitute`. A cell that keeps its value, or gets the same donor again, is not predicted again.

    `width` is how many numbers the estimator may make of one row.
    """
    own = predict(x)
    count, rows, columns = donors.shape
    values = np.concatenate([x[None, :, start : start + columns], donors]).transpose(2, 0, 1)
    first_equal = np.empty(values.shape, np.intp)
    for donor in reversed(range(count + 1)):
        value = values[:, donor, None]
        first_equal[(values == value) | (np.isnan(values) & np.isnan(value))] = donor
    is_new = first_equal == np.arange(count + 1)[:, None]
    is_new[:, 0] = False

    changed = np.empty((columns, count + 1, rows, own.shape[1]))
    changed[:, 0] = own
    new = np.argwhere(is_new)
    batch_rows = max(256, _BATCH_CELLS // width)
    for done in range(0, len(new), batch_rows):
        column, position, row = new[done : done + batch_rows].T
        batch = x[row]
        batch[np.arange(len(row)), start + column] = values[column, position, row]
        changed[column, position, row] = predict(batch)
    return own, np.take_along_axis(changed, first_equal[:, 1:, :, None], axis=1)
