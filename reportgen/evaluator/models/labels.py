"""Our codes go by frequency, while users and their estimators think in labels, in sorted order."""

from typing import Any

import numpy as np

from reportgen.tables.sampling import Rows
from reportgen.tables.table import Variable


def comparable(label: Any) -> float | str:
    """The same for 1, "1.0" and "True", as Python's own keys are."""
    text = str(label)
    try:
        return float({"true": "1", "false": "0"}.get(text.casefold(), text))
    except ValueError:
        return text


def in_label_order(variable: Variable) -> Rows:
    """The codes, as scikit-learn would order their labels. Of two, the last is the positive class."""
    keys: list[Any] = [comparable(label) for label in variable.labels]
    if not all(isinstance(key, float) for key in keys):
        keys = [label.casefold() if variable.kind == "boolean" else label for label in variable.labels]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp)
