"""How many real people stand behind a set of rows."""

import numpy as np

from reportgen.evaluator.study.people import real_people
from reportgen.evaluator.study.study import Study
from reportgen.tables.grouping.pairs import combinations, first_rows
from reportgen.tables.sampling import Floats, Rows, holders, sorted_unique


def are_enough(study: Study, rows: Rows) -> bool:
    return len(sorted_unique(real_people(study, rows))) >= study.options.min_count


def scarce_cells(study: Study, columns: list[Floats], rows: Rows) -> list[tuple[float, ...]]:
    """The combinations of these values that some of the rows' people have, but too few to be shown."""
    cells = combinations(np.column_stack(columns))
    examples = first_rows(cells)[holders(cells, real_people(study, rows), 0) < study.options.min_count]
    return [tuple(float(values[row]) for values in columns) for row in examples]
