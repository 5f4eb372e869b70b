"""The rows of one fit, and what every way of encoding them has in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats

Encoder = Callable[[Floats], Any]
"""From rows of the encoded table to an estimator's input."""


@dataclass(frozen=True)
class Training:
    question: Question
    x: Floats
    y: Floats
    weights: Floats | None = None
    """Positive, with a mean of 1. None when all rows weigh the same."""
    by_label: bool = False
    """Whether a column of two values must be 0 and 1 in the order of its labels, as users expect."""

    def typical_values(self) -> Floats:
        """Per column, the most frequent code or the median; 0 where there are no values."""
        typical = np.zeros(self.x.shape[1])
        for index, (feature, column) in enumerate(zip(self.question.features, self.x.T, strict=True)):
            values = column[~np.isnan(column)]
            if len(values):
                typical[index] = (
                    np.bincount(values.astype(int)).argmax() if feature.coded else np.median(values)
                )
        return typical


class Encoding(Protocol):
    def learn(self, training: Training) -> tuple[Encoder, Any]:
        """The encoder for other rows, and the input to fit on."""
