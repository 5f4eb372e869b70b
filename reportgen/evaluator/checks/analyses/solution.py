"""What every family's fit gives, and the standard errors that follow from it."""

from dataclasses import dataclass

import numpy as np

from reportgen.tables.sampling import Floats, Rows

MAX_LEVERAGE = 0.95


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats
    covariance: Floats
    """By the model, for a noise of 1."""
    scores: Floats
    """Rows by coefficients: each row's part of the gradient."""
    information: Floats
    """Rows by coefficients. Each row's part of the Hessian is about its outer product with itself."""
    noise: float = 1

    def sandwich(self, clusters: Rows | None, corrected: bool) -> Floats:
        """The variances that statsmodels gives as HC1 or for clusters."""
        return _sandwich(self.scores, self.covariance, clusters, corrected)

    def jackknife(self, clusters: Rows | None) -> Floats:
        """Like HC3. A plain sandwich is too small where a few far rows pull the fit towards themselves."""
        leverage = ((self.information @ self.covariance) * self.information).sum(axis=1)
        scores = self.scores / (1 - leverage.clip(0, MAX_LEVERAGE))[:, None]
        return _sandwich(scores, self.covariance, clusters, corrected=True)


def _sandwich(scores: Floats, covariance: Floats, clusters: Rows | None, corrected: bool) -> Floats:
    from statsmodels.stats.sandwich_covariance import cov_cluster, cov_white_simple

    if clusters is None:
        return np.diag(cov_white_simple((scores, covariance), corrected))
    return np.diag(cov_cluster((scores, covariance), np.unique(clusters, return_inverse=True)[1], corrected))
