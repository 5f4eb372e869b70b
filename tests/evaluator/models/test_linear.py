import numpy as np
import pytest
import shap
from numpy.testing import assert_allclose

from reportgen.evaluator.models.inputs.design import AsDesign
from reportgen.evaluator.models.inputs.encoding import Training
from tests.evaluator.models.cases import fitted_on, table


def design_of(question, x):
    return AsDesign().learn(Training(question, x, np.zeros(len(x))))[0]


def test_the_design_is_standardised_with_indicators_for_categories_and_missing_cells():
    question, x, _ = table(0)
    design = design_of(question, x)
    assert [block.width for block in design.blocks] == [2, 5, 2, 2, 1, 1]
    assert_allclose(design(x).mean(axis=0), 0, atol=1e-12)
    numbers = [0, 7, 11, 12]
    assert_allclose(design(x)[:, numbers].std(axis=0), 1)
    assert_allclose(np.ptp(np.delete(design(x), numbers, axis=1), axis=0), 1)


def test_what_training_never_had_is_neutral():
    question, x, _ = table(0, missing=0)
    assert not design_of(question, x)(np.array([[np.nan, 2, np.nan, np.nan, np.nan, np.nan]])).any()


def test_a_number_gets_its_absolute_standardised_coefficient():
    question, x, _ = table(0, missing=0)
    _, fitted = fitted_on("linear", question, x, -3 * x[:, 0] + 5 * x[:, 3], alpha=1e-8)
    expected = [3 * x[:, 0].std(), 0, 0, 5 * x[:, 3].std(), 0, 0]
    assert_allclose(fitted.form.importances["coefficient"](x, None), expected, atol=1e-6)


@pytest.mark.parametrize("classes", [0, 3])
def test_importances_do_not_depend_on_the_order_of_categories(classes):
    question, x, y = table(classes)
    reordered = x.copy()
    reordered[:, 1] = 4 - x[:, 1]
    forms = [fitted_on("linear", question, rows, y)[1].form for rows in (x, reordered)]
    for method in ("coefficient", "shap"):
        assert_allclose(
            forms[0].importances[method](x, None), forms[1].importances[method](reordered, None), rtol=1e-6
        )


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_shap_equals_the_linear_explainer_summed_over_each_block(classes):
    question, x, y = table(classes)
    _, fitted = fitted_on("linear", question, x, y)
    design = design_of(question, x)
    explainer = shap.LinearExplainer(
        fitted.estimator, shap.maskers.Independent(design(x), max_samples=len(x))
    )
    parts = explainer.shap_values(design(x[:30])).reshape(30, 13, -1)
    by_column = np.add.reduceat(parts, [0, 2, 7, 9, 11, 12], axis=1)
    assert_allclose(
        fitted.form.importances["shap"](x[:30], None), np.abs(by_column).mean(axis=(0, 2)), atol=1e-9
    )
