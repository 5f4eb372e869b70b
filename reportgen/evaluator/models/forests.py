"""scikit-learn's forests, with the same trees, less a third of the overhead that dominates small fits."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor


def _make_tree(forest: Any, append: bool = True, random_state: Any = None) -> Any:
    """Stands in for a method that inspects the tree's signature five times to clone and seed it."""
    parameters = {name: getattr(forest, name) for name in forest.estimator_params}
    parameters["random_state"] = random_state.randint(np.iinfo(np.int32).max)
    return type(forest.estimator)(**parameters)


class Classifier(RandomForestClassifier):
    _make_estimator = _make_tree


class Regressor(RandomForestRegressor):
    _make_estimator = _make_tree
