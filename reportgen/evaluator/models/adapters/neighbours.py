"""scikit-learn's nearest neighbours."""

from typing import Any

from reportgen.evaluator.models.adapters.base import Adapter, Hyperparameters, each


class Neighbours(Adapter):
    classes = ("KNeighborsMixin",)

    def alternatives(self, estimator: Any) -> list[Hyperparameters]:
        return each("n_neighbors", 3, 5, 10, 20)
