"""What an estimator is given in place of the encoded table. Each encoder is learnt from training rows."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from reportgen.evaluator.models.levels import MIN_LEVELS, level_means
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Variable

_FLOAT32_MAX = float(np.finfo(np.float32).max)
_SECONDS_PER_DAY = 86_400
_TRUTH = {"true": 1.0, "false": 0.0, "1": 1.0, "0": 0.0}


@dataclass(frozen=True)
class Encoding:
    """Which encoder an estimator needs, and what it must be spared."""

    kind: Literal["codes", "design", "frame"]
    fill_missing: bool = False
    fill_unseen: bool = False
    dates_as_days: bool = False


def typical_values(question: Question, x: Floats) -> Floats:
    """Per column, the most frequent code or the median; 0 where there are no values."""
    typical = np.zeros(x.shape[1])
    for index, (feature, column) in enumerate(zip(question.features, x.T, strict=True)):
        values = column[~np.isnan(column)]
        if len(values):
            typical[index] = np.bincount(values.astype(int)).argmax() if feature.coded else np.median(values)
    return typical


@dataclass(frozen=True)
class Codes:
    """For trees: one number for each column, in the precision in which they compare it."""

    fill: Floats
    """What stands in for a missing cell; NaN where the trees take those themselves."""
    magnification: Floats
    """A power of two, so no order changes. Trees take values within 1e-7 for equal, whatever the unit."""
    single_precision: bool
    means: dict[int, Floats]
    """For columns of many categories, the number that stands for each code."""

    @classmethod
    def learn(
        cls, question: Question, x: Floats, y: Floats, fill_missing: bool, histogram: bool
    ) -> tuple["Codes", Floats]:
        """The encoder and the training input. Histogram boosting splits categories in any order itself."""
        # An empty column becomes a constant one, which every version of every tree model accepts.
        fill = typical_values(question, x) if fill_missing else np.where(np.isnan(x).all(axis=0), 0.0, np.nan)
        training, outcomes, means = np.where(np.isnan(x), fill, x), question.outcomes(y), {}
        for index, feature in enumerate(question.features):
            if len(feature.labels) >= MIN_LEVELS and not histogram:
                levels = len(feature.labels) + 1
                means[index], training[:, index] = level_means(training[:, index], outcomes, levels)
        largest = np.fmax.reduce(np.abs(training), axis=0, initial=0.0)
        codes = cls(fill, 2.0 ** np.clip(-np.frexp(largest)[1], 0, 200), not histogram, means)
        return codes, codes._rounded(training, slice(None))

    def __call__(self, x: Floats, start: int = 0) -> Floats:
        """The last axis of x holds the columns from `start` on."""
        columns = slice(start, start + x.shape[-1])
        x = x.copy() if np.isnan(self.fill[columns]).all() else np.where(np.isnan(x), self.fill[columns], x)
        for index in self.means.keys() & range(columns.start, columns.stop):
            codes = x[..., index - start]
            present = ~np.isnan(codes)
            codes[present] = self.means[index].take(codes[present].astype(np.intp), mode="clip")
        return self._rounded(x, columns)

    def _rounded(self, x: Floats, columns: slice) -> Floats:
        x *= self.magnification[columns]
        if self.single_precision:
            x[...] = np.clip(x, -_FLOAT32_MAX, _FLOAT32_MAX, out=x).astype(np.float32)
        return x


@dataclass(frozen=True)
class Block:
    """One column's part of a design: its own value if it is a number, then an indicator for each level.

    A value that training did not have, missing or not, is given the mean of every part.
    """

    numeric: bool
    levels: Floats
    """Sorted, so NaN is last."""
    mean: Floats
    scale: Floats

    @classmethod
    def learn(cls, feature: Variable, column: Floats) -> "Block":
        missing = np.isnan(column)
        values = column[~missing]
        numeric = not feature.coded and len(values) > 0 and bool(values.min() < values.max())
        levels, counts = np.unique(column if feature.coded else column[missing], return_counts=True)
        varying = counts < len(column)
        mean = counts[varying] / len(column)
        # Scaled to unit variance, a rare level would escape the penalty and be overfitted.
        scale = np.ones(len(mean))
        if numeric:
            mean = np.r_[values.mean(), mean]
            scale = np.r_[values.std() * np.sqrt(len(values) / len(column)), scale]
        return cls(numeric, levels[varying], mean, scale)

    def __call__(self, values: Floats) -> Floats:
        parts = self.level_parts()[self.level_of(values)]
        if self.numeric:
            parts[..., 0] = self.standardised(values)
        return parts

    def standardised(self, values: Floats) -> Floats:
        return np.where(np.isnan(values), 0.0, (values - self.mean[0]) / self.scale[0])

    def level_of(self, values: Floats) -> np.ndarray:
        """The index of each value's level, or one past the last."""
        index = np.searchsorted(self.levels, values)
        found = np.append(self.levels, np.inf)[index]
        return np.where((found == values) | (np.isnan(found) & np.isnan(values)), index, len(self.levels))

    def level_parts(self) -> Floats:
        """The indicators for each result of `level_of`, with zero in the number's place."""
        count, first = len(self.levels), int(self.numeric)
        parts = np.zeros((count + 1, first + count))
        parts[:, first:] = (np.eye(count + 1, count) - self.mean[first:]) / self.scale[first:]
        if count > 1:  # categories, so no level at all means an unseen one
            parts[-1] = 0
        return parts


@dataclass(frozen=True)
class Design:
    """Standardised numbers with means for missing cells, and centred indicators."""

    blocks: tuple[Block, ...]

    @classmethod
    def learn(cls, question: Question, x: Floats) -> "Design":
        return cls(tuple(map(Block.learn, question.features, x.T)))

    def __call__(self, x: Floats) -> Floats:
        return np.hstack([block(column) for block, column in zip(self.blocks, x.T, strict=True)])


@dataclass(frozen=True)
class Frame:
    """For pipelines: a data frame with the real names, labels and dates."""

    question: Question
    encoding: Encoding
    typical: Floats
    seen: dict[int, Floats]
    """The codes, and NaN, that each column of categories had in training."""

    @classmethod
    def learn(cls, question: Question, x: Floats, encoding: Encoding) -> "Frame":
        seen = {
            index: np.unique(x[:, index]) for index, feature in enumerate(question.features) if feature.coded
        }
        return cls(question, encoding, typical_values(question, x), seen)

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
