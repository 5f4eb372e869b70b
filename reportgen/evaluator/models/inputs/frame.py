"""The input of pipelines: a data frame with the real names, labels and dates."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.evaluator.models.inputs.encoding import Training
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Variable

_SECONDS_PER_DAY = 86_400
_TRUTH = {"true": 1.0, "false": 0.0, "1": 1.0, "0": 0.0}


@dataclass(frozen=True)
class AsFrame:
    """The fields say what the estimator must be spared."""

    fill_missing: bool = False
    fill_unseen: bool = False
    dates_as_days: bool = False

    def learn(self, training: Training) -> tuple["Frame", Any]:
        question, x = training.question, training.x
        seen = {
            index: np.unique(x[:, index]) for index, feature in enumerate(question.features) if feature.coded
        }
        frame = Frame(question, self, training.typical_values(), seen)
        return frame, frame(x)


@dataclass(frozen=True)
class Frame:
    question: Question
    encoding: AsFrame
    typical: Floats
    seen: dict[int, Floats]
    """The codes, and NaN, that each column of categories had in training."""

    def __call__(self, x: Floats) -> Any:
        import pandas as pd

        columns = {}
        for index, feature in enumerate(self.question.features):
            values = self._decode(feature, self._filled(index, x[:, index]))
            columns[feature.name] = pd.Series(values, dtype=values.dtype)
        return pd.DataFrame(columns)

    def _filled(self, index: int, values: Floats) -> Floats:
        missing = np.isnan(values)
        replaced = missing & self.encoding.fill_missing
        if self.encoding.fill_unseen and index in self.seen:
            seen = self.seen[index]
            replaced |= ~np.where(missing, np.isnan(seen[-1]), np.isin(values, seen))
            if np.isnan(seen[0]) and not self.encoding.fill_missing:  # it was empty in training
                return np.full_like(values, np.nan)
        return np.where(replaced, self.typical[index], values)

    def _decode(self, feature: Variable, values: Floats) -> np.ndarray:
        if feature.kind == "date" and not self.encoding.dates_as_days:
            return np.round(values * _SECONDS_PER_DAY * 1000).astype("datetime64[ms]")
        if not feature.coded:
            return values
        if feature.kind == "boolean" and all(label.casefold() in _TRUTH for label in feature.labels):
            # As numbers they suit both scalers and encoders, and can be missing.
            cells = np.array([*(_TRUTH[label.casefold()] for label in feature.labels), np.nan, np.nan])
            if self.encoding.fill_missing:
                cells[-2] = cells[0]
        else:
            pooled = "(other)"
            while pooled in feature.labels:
                pooled = f"({pooled})"
            cells = np.array([*feature.labels, pooled, np.nan], dtype=object)
        return cells[np.where(np.isnan(values), -1, np.minimum(values, len(feature.labels))).astype(int)]
