"""The input of linear models, and of any estimator that we know nothing of."""

from dataclasses import dataclass

import numpy as np

from reportgen.evaluator.models.inputs.encoding import Training
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Variable


@dataclass(frozen=True)
class AsDesign:
    def learn(self, training: Training) -> tuple["Design", Floats]:
        design = Design(tuple(map(Block.learn, training.question.features, training.x.T)))
        return design, design(training.x)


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

    def __call__(self, x: Floats) -> Floats:
        return np.hstack([block(column) for block, column in zip(self.blocks, x.T, strict=True)])
