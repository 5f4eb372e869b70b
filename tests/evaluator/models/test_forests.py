import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from reportgen.evaluator.models.forests import Classifier, Regressor


@pytest.mark.parametrize(
    ("ours", "plain"), [(Classifier, RandomForestClassifier), (Regressor, RandomForestRegressor)]
)
def test_the_trees_are_those_of_scikit_learns_own_forest(ours, plain):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(200, 6)), rng.integers(3, size=200)
    x[::7, 0] = np.nan
    settings = {"min_samples_leaf": 3, "max_features": 2, "max_samples": 0.5, "random_state": 1}
    assert np.array_equal(ours(8, **settings).fit(x, y).apply(x), plain(8, **settings).fit(x, y).apply(x))
