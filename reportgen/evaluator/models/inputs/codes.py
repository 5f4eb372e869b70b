"""The input of tree models: one number for each column."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.evaluator.models.inputs.encoding import Training
from reportgen.evaluator.models.inputs.levels import MIN_LEVELS, level_means
from reportgen.evaluator.models.labels import in_label_order
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats

_FLOAT32_MAX = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class AsCodes:
    fill_missing: bool = False
    single_precision: bool = True
    native_levels: int = 0
    """The model splits a column of up to this many categories in any order itself."""
    frame_names: str | None = None
    """For a model that takes a data frame, the pattern of the column names that it accepts."""

    def learn(self, training: Training) -> tuple["Codes", Any]:
        question, x = training.question, training.x
        # An empty column becomes a constant one, which every tree model accepts.
        empty = np.where(np.isnan(x).all(axis=0), 0.0, np.nan)
        fill = training.typical_values() if self.fill_missing else empty
        numbers, outcomes = np.where(np.isnan(x), fill, x), question.outcomes(training.y)
        native, lookups = set(), {}
        for index, feature in enumerate(question.features):
            levels = len(feature.labels)
            if levels == 2 and training.by_label:
                lookups[index] = np.append(in_label_order(feature).argsort(), 2.0)
                numbers[:, index] = _looked_up(numbers[:, index], lookups[index])
            elif 0 < levels <= self.native_levels:
                native.add(index)
            elif levels >= MIN_LEVELS:
                lookups[index], numbers[:, index] = level_means(
                    numbers[:, index], outcomes, levels + 1, training.weights
                )
        largest = np.fmax.reduce(np.abs(numbers), axis=0, initial=0.0)
        magnification = 2.0 ** np.clip(-np.frexp(largest)[1], 0, 200)
        codes = Codes(question, self, fill, magnification, frozenset(native), lookups)
        return codes, codes.presented(codes.rounded(numbers, slice(None)))


@dataclass(frozen=True)
class Codes:
    question: Question
    encoding: AsCodes
    fill: Floats
    """What stands in for a missing cell; NaN where the trees take those themselves."""
    magnification: Floats
    """A power of two, so no order changes. Trees take values within 1e-7 for equal, whatever the unit."""
    native: frozenset[int]
    """The columns that the model is told are categories."""
    lookups: dict[int, Floats]
    """For columns whose codes are replaced, the number that stands for each code."""

    def __call__(self, x: Floats) -> Any:
        return self.presented(self.numbers(x))

    def numbers(self, x: Floats, start: int = 0) -> Floats:
        """What the trees compare, in their precision. The last axis holds the columns from `start` on."""
        columns = slice(start, start + x.shape[-1])
        x = x.copy() if np.isnan(self.fill[columns]).all() else np.where(np.isnan(x), self.fill[columns], x)
        for index in self.lookups.keys() & range(columns.start, columns.stop):
            x[..., index - start] = _looked_up(x[..., index - start], self.lookups[index])
        return self.rounded(x, columns)

    def rounded(self, x: Floats, columns: slice) -> Floats:
        x *= self.magnification[columns]
        if self.encoding.single_precision:
            x[...] = np.clip(x, -_FLOAT32_MAX, _FLOAT32_MAX, out=x).astype(np.float32)
        return x

    def presented(self, numbers: Floats) -> Any:
        """In a frame, the model finds the categories and the columns that its constraints name."""
        if self.encoding.frame_names is None:
            return numbers
        import pandas as pd

        columns = {}
        for index, (feature, values) in enumerate(zip(self.question.features, numbers.T, strict=True)):
            if index in self.native:
                codes = np.where(np.isnan(values), -1, values).astype(int)
                values = pd.Categorical.from_codes(codes, range(len(feature.labels) + 1))
            accepted = re.fullmatch(self.encoding.frame_names, feature.name, re.DOTALL)
            columns[feature.name if accepted else f"__column_{index}"] = values
        return pd.DataFrame(columns)


def _looked_up(codes: Floats, numbers: Floats) -> Floats:
    missing = np.isnan(codes)
    return np.where(missing, np.nan, numbers.take(np.where(missing, 0, codes).astype(np.intp), mode="clip"))
