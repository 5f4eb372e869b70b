from itertools import combinations
from math import comb

import numpy as np
import pytest
import shap
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.ensemble import (
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.tree import DecisionTreeRegressor

from reportgen.evaluator.models.kernels.shapley import shap_values
from reportgen.evaluator.models.kernels.trees import LEAF, NUMERIC
from tests.evaluator.models.cases import fitted_on, flat_of, probe_for, table


def assert_equals_shap(model, x):
    x = x.astype(np.float32).astype(float)
    flat = flat_of(model)
    ours = shap_values(flat.trees, x) / flat.divisor
    theirs = shap.TreeExplainer(model).shap_values(x, check_additivity=False).reshape(*x.shape, -1)
    assert_allclose(ours, theirs[..., -ours.shape[2] :], atol=1e-9)


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, 1000),
    classes=st.sampled_from([2, 3, 20]),
    rows=st.sampled_from([1, 32, 33, 300]),
    depth=st.sampled_from([1, 3, None]),
)
def test_forests_equal_shap(seed, classes, rows, depth):
    _, x, y = table(classes, seed=seed)
    forest = RandomForestClassifier(3, max_depth=depth, random_state=seed).fit(x, y)
    assert_equals_shap(forest, x[:rows])


@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (DecisionTreeRegressor(max_leaf_nodes=40, random_state=0), 0),
        (GradientBoostingRegressor(n_estimators=5, subsample=0.7, random_state=0), 0),
        (HistGradientBoostingClassifier(max_iter=5), 2),
        (HistGradientBoostingClassifier(max_iter=5), 4),
    ],
)
def test_other_tree_models_equal_shap(model, classes):
    _, x, y = table(classes, missing=0 if isinstance(model, GradientBoostingRegressor) else 0.1)
    assert_equals_shap(model.fit(x, y), x[:50])


def test_a_very_deep_tree_adds_up_to_its_prediction():
    x, y = np.eye(80), 1.2 ** np.arange(80) / 1e6
    tree = DecisionTreeRegressor(random_state=0).fit(x, y)
    assert tree.get_depth() > 50
    total = shap_values(flat_of(tree).trees, x).sum(axis=(1, 2))
    assert_allclose(total, tree.predict(x) - y.mean(), atol=1e-12)


def test_trees_without_a_split_explain_nothing():
    _, x, y = table(0)
    stump = DecisionTreeRegressor(min_samples_leaf=len(x)).fit(x, y)
    assert not shap_values(flat_of(stump).trees, x).any()


def expected_value(trees, node, row, known):
    column, children = trees.column[node], trees.children[2 * node : 2 * node + 2]
    if column == LEAF:
        return trees.values[node, 0]
    if column not in known:
        below = [expected_value(trees, child, row, known) for child in children]
        return np.average(below, weights=trees.cover[children])
    if np.isnan(row[column]):
        right = trees.missing_right[node]
    elif trees.category_set[node] == NUMERIC:
        right = row[column] > trees.threshold[node]
    else:
        right = trees.right_categories[trees.category_set[node], int(row[column])]
    return expected_value(trees, children[int(right)], row, known)


def test_splits_on_categories_follow_the_definition():
    """shap reads such splits as thresholds, so the oracle here is the sum over all coalitions."""
    question, x, y = table(0)
    _, fitted = fitted_on("gradient-boosting", question, x, y, max_iter=2)
    trees = flat_of(fitted.estimator).trees
    assert (trees.category_set != NUMERIC).any()
    rows, columns = probe_for(question).x[[0, 1, 3, 4]], range(6)
    coalitions = [frozenset(known) for size in range(7) for known in combinations(columns, size)]
    for row, actual in zip(rows, shap_values(trees, rows), strict=True):
        worth = {
            known: sum(expected_value(trees, root, row, known) for root in trees.roots)
            for known in coalitions
        }
        expected = [
            sum(
                (worth[known | {j}] - worth[known]) / (6 * comb(5, len(known)))
                for known in worth
                if j not in known
            )
            for j in columns
        ]
        assert_allclose(actual[:, 0], expected, atol=1e-12)
