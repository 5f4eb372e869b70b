"""Real and synthetic rows in one pool, and the test of whether a statistic differs by source."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from reportgen.rules import effects as rules
from reportgen.tables.sampling import Floats, Rows

Mask = NDArray[np.bool_]
Matrix = NDArray[Any]


def critical(share: float, tests: float) -> float:
    """The standard errors from which one of so many tests is sure, given its family's share of the errors."""
    return float(-special.ndtri(rules.ERROR_RATE * share / max(tests, 1) / 2))


@dataclass(frozen=True, eq=False)
class Pool:
    """The real rows come first, and the rows of a unit are side by side."""

    real_rows: int
    weights: Floats
    """A row that is left out weighs 0."""
    units: Rows
    """Each row's unit, counted from 0."""

    @property
    def sides(self) -> tuple[slice, slice]:
        """The real rows and the synthetic rows."""
        return slice(self.real_rows), slice(self.real_rows, None)

    @property
    def synthetic(self) -> Mask:
        return np.arange(len(self.units)) >= self.real_rows

    def only(self, kept: Mask) -> "Pool":
        return replace(self, weights=self.weights * kept)

    def counts(self, among: Mask | bool = True) -> tuple[int, int]:
        """How many real and how many synthetic units have one of these rows."""
        used = among & self._used
        if self.units[-1] + 1 < len(self.units):  # some units have several rows, and only the first counts
            rows = np.flatnonzero(used)
            used[rows[1:][np.diff(self.units[rows]) == 0]] = False
        real, synthetic = (int(np.count_nonzero(used[side])) for side in self.sides)
        return real, synthetic

    @cached_property
    def _used(self) -> Mask:
        return self.weights > 0

    def means(self, values: Matrix) -> Floats:
        """The real mean and the synthetic mean."""
        # Matrices are in single precision, and converting one costs more than the product.
        weights = self.weights.astype(np.float32) if values.dtype == np.float32 else self.weights
        return np.array(
            [weights[side] @ values[side] / self.weights[side].sum() for side in self.sides], float
        )

    def spread(self, values: Matrix) -> float:
        """The standard deviation among the real rows."""
        return float(np.sqrt(self.means((values - self.means(values)[0]) ** 2)[0]))

    def variances(self, scores: Matrix) -> Floats:
        """Of each table's mean of scores that average 0, in one column or several."""
        weighted = (self.weights.astype(scores.dtype) * scores.T).T
        return np.array(
            [
                (unit_sums(weighted[side], self.units[side]) ** 2).sum(axis=0) / self.weights[side].sum() ** 2
                for side in self.sides
            ]
        )

    def common(self, scores: Matrix) -> Floats:
        """Each column's mean over both tables, in standard errors. It says nothing of their difference."""
        precisions = 1 / np.maximum(self.variances(scores), 1e-18)
        return (self.means(scores) * precisions).sum(axis=0) / np.sqrt(precisions.sum(axis=0))

    def difference(self, columns: Matrix, factor: Floats | float = 1.0) -> Floats:
        """The synthetic minus the real mean of each column times `factor`, in standard errors."""
        gap, sums = self._sums(columns, factor)
        squares = np.array([np.einsum("ij,ij->j", each, each) for each in sums], float)
        error = np.sqrt((self._variance_weights @ squares).max(axis=0))
        return self._for_few_clusters(np.divide(gap, error, out=np.zeros(len(gap)), where=error > 1e-9))

    def joint_difference(self, columns: Matrix, factor: Floats | float = 1.0) -> float:
        """The same for several columns together, as the number of standard errors that is as unlikely."""
        gap, sums = self._sums(columns, factor)
        products = np.array([each.T @ each for each in sums], float)
        values, vectors = np.linalg.eigh(np.tensordot(self._variance_weights, products, 1))
        # Directions with no variance, such as the sum of all a column's levels, carry no evidence.
        free = values > 1e-5 * values.max()
        statistic = ((gap @ vectors) ** 2 / np.where(free, values, np.inf)).sum(axis=1).min()
        chance = special.chdtrc(max(free.sum(axis=1).max(), 1), statistic)
        return float(self._for_few_clusters(-special.ndtri(chance / 2) if chance > 0 else np.sqrt(statistic)))

    def _for_few_clusters(self, ratios: Floats) -> Floats:
        """From Student's t to normal standard errors, by Wallace's formula."""
        if self._freedom is None:
            return ratios
        return np.sign(ratios) * np.sqrt(self._freedom * np.log1p(ratios**2 / self._freedom))

    @cached_property
    def _freedom(self) -> float | None:
        """Half the clusters of the table with fewer, since they differ in size and sway. None without any."""
        clustered = [np.ptp(self.units[side]) + 1 < len(self.units[side]) for side in self.sides]
        return max(min(np.array(self.counts())[clustered]) / 2, 1) if any(clustered) else None

    @cached_property
    def _variance_weights(self) -> Floats:
        """Two ways from each table's sum of squares to the variance of a difference; the larger counts.

        The first gives each table its own variance. The second pools them, as permuting the source would,
        which guards against a small table that happens to lack the rare large values.
        """
        totals = np.array([self.weights[side].sum() for side in self.sides])
        return np.array([1 / totals**2, np.full(2, 1 / totals.prod())])

    def _sums(self, columns: Matrix, factor: Floats | float) -> tuple[Floats, list[Matrix]]:
        """The difference of the means, and each table's sums by unit around the pooled mean."""
        weights = self.weights.astype(columns.dtype)
        scores = columns * np.reshape(factor, (-1, 1)).astype(columns.dtype)
        totals = np.array([weights[side] @ scores[side] for side in self.sides], float)
        real, synthetic = totals / [[self.weights[side].sum()] for side in self.sides]
        scores -= (totals.sum(axis=0) / self.weights.sum()).astype(columns.dtype)
        if (weights != 1).any():
            scores *= weights[:, None]
        return synthetic - real, [unit_sums(scores[side], self.units[side]) for side in self.sides]


def unit_sums(scores: Matrix, units: Rows) -> Matrix:
    """`units` are in order."""
    if (np.diff(units) > 0).all():
        return scores
    places = (units - units[0], np.arange(len(units)))
    return sparse.csr_array((np.ones(len(units), scores.dtype), places)) @ scores
