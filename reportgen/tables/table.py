"""The typed, encoded tables that the evaluator works on. They are confidential, unlike the record."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from reportgen.record.inputs import Column, Input, Mismatch, Task, Unusable

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Variable:
    """How one feature, or the target, is encoded in every table.

    Numbers are themselves, and dates are days since 1970 in UTC. Categories and booleans are codes:
    code i is `labels[i]`, in order of real frequency, and code `len(labels)` pools all other values.
    A missing cell is NaN.
    """

    name: str
    kind: Literal["numeric", "categorical", "boolean", "date"]
    labels: tuple[str, ...] = ()
    keys_or_prose: bool = False
    """Whether the labels look like keys or sentences that happen to repeat."""

    @property
    def coded(self) -> bool:
        return self.kind in ("categorical", "boolean")


@dataclass(frozen=True)
class Question:
    """The features, in the real table's order, and the target, whose classes are never pooled."""

    features: tuple[Variable, ...]
    target: Variable
    task: Task

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def classes(self) -> int:
        """0 for regression."""
        return len(self.target.labels)

    def outcomes(self, y: Floats) -> Floats:
        """The target in the shape of a prediction: rows by outputs."""
        return (
            (y[:, None] == np.arange(self.classes)).astype(float) if self.task == "multiclass" else y[:, None]
        )


@dataclass(frozen=True)
class Table:
    input: Input
    x: Floats
    """Rows by features. A feature that is absent, or of a mismatched form, is all NaN."""
    y: Floats
    """Never NaN: rows with no target, or with a class that the real table lacks, are dropped."""
    gaps: dict[str, Literal["absent", "empty", "constant"]] = field(default_factory=dict)
    """Features that carry no information in this table."""
    mismatches: dict[str, Mismatch] = field(default_factory=dict)
    """Features written in another form than in the real table."""


@dataclass(frozen=True)
class UnusableTable:
    input: Input
    code: Unusable
    message: str
    """For the terminal only, since it can quote a path or a cell."""


@dataclass(frozen=True)
class Dataset:
    question: Question
    columns: list[Column]
    real: Table
    holdout: Table | None
    candidates: dict[str, Table | UnusableTable]
