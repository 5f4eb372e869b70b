"""How many real people stand behind a set of rows."""

import numpy as np

from reportgen.evaluator.study.study import Study
from reportgen.tables.sampling import Floats, Rows


def people(study: Study, rows: Rows) -> Rows:
    """Whose these real rows are."""
    return study.real.sampling.units_of(rows) if study.dataset.grouping.kind == "subject" else rows


def are_enough(study: Study, rows: Rows) -> bool:
    return len(np.unique(people(study, rows))) >= study.options.min_count


def scarce_cells(study: Study, columns: list[Floats], rows: Rows) -> list[tuple[float, ...]]:
    """The combinations of these values that some of the rows' people have, but too few to be shown."""
    cells = np.zeros(len(rows), np.intp)
    for values in columns:
        cells = np.unique(cells * len(rows) + np.unique(values, return_inverse=True)[1], return_inverse=True)[
            1
        ]
    counts = np.bincount(np.unique(cells * len(study.real) + people(study, rows)) // len(study.real))
    examples = np.unique(cells, return_index=True)[1][counts < study.options.min_count]
    return [tuple(float(values[row]) for values in columns) for row in examples]
