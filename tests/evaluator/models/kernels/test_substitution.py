import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor

from reportgen.evaluator.models.kernels.substitution import substitute
from tests.evaluator.models.cases import fitted_on, flat_of, predict_with, table


def assert_matches(predict, own, changed, x, start, donors):
    assert_allclose(own, predict(x).reshape(own.shape), atol=1e-11)
    for index, actual in enumerate(changed):
        assert_allclose(actual, predict_with(predict, x, start + index, donors[..., index]), atol=1e-11)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, 1000),
    rows=st.sampled_from([1, 7, 128, 129, 300]),
    columns=st.integers(1, 5),
    count=st.sampled_from([1, 2, 10, 15, 16, 31]),
    missing=st.sampled_from([0, 0.3, 0.9]),
    forest=st.sampled_from([RandomForestRegressor, ExtraTreesRegressor]),
)
def test_it_equals_predicting_every_changed_row(seed, rows, columns, count, missing, forest):
    random = np.random.default_rng(seed)

    def cells(*shape, step):
        return np.where(random.random(shape) < missing, np.nan, random.integers(0, 12 // step, shape) * step)

    # Training on even numbers puts thresholds on the odd ones, which the test rows then hit.
    model = forest(3, random_state=seed).fit(cells(60, columns, step=2), random.normal(size=60))
    start = seed % columns
    x, donors = cells(rows, columns, step=1), cells(count, rows, columns - start, step=1)
    own, changed = substitute(flat_of(model).trees, x, start, donors)
    assert_matches(model.predict, own / 3, changed / 3, x, start, donors)


@pytest.mark.parametrize("model", ["random-forest", "gradient-boosting"])
def test_values_a_hair_from_a_threshold_go_the_estimators_way(model):
    question, x, y = table(0)
    _, fitted = fitted_on(model, question, x, y)
    trees = flat_of(fitted.estimator).trees
    on = trees.threshold[(trees.column == 0) & (trees.threshold < 100)][:20]
    near = [on, np.nextafter(on, 0), np.nextafter(on, 100), on * (1 + 1e-7), on * (1 - 1e-7)]
    donors = np.broadcast_to(np.concatenate(near)[:, None, None], (5 * len(on), 30, 1))
    assert_matches(fitted.predict, *fitted.form.substitute(x[:30], 0, donors), x[:30], 0, donors)


def test_rows_that_reach_the_same_leaves_tie_exactly():
    _, x, y = table(3)
    trees = flat_of(RandomForestClassifier(20, min_samples_leaf=7, random_state=0).fit(x, y)).trees
    donors = np.stack([x[::-1], np.roll(x, 1, axis=0)])
    _, changed = substitute(trees, x, 0, donors)
    moved = np.column_stack([donors[1, :, 0], x[:, 1:]])
    assert_array_equal(changed[0, 1], substitute(trees, moved, 0, donors)[0])


def test_more_columns_than_a_walker_can_number():
    random = np.random.default_rng(0)
    x = np.zeros((20, 4100))
    x[:, [3, 4098]] = random.integers(9, size=(20, 2))
    model = RandomForestRegressor(2, random_state=0).fit(x, x[:, 3] + x[:, 4098])
    donors = x[None, ::-1]
    _, changed = substitute(flat_of(model).trees, x, 0, donors)
    for column in (2, 3, 4098):
        assert_allclose(changed[column] / 2, predict_with(model.predict, x, column, donors[..., column]))
