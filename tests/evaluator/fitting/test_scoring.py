import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import get_scorer, get_scorer_names, roc_auc_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from reportgen.errors import InputError
from reportgen.evaluator.fitting.scoring import resolve_scoring, score, scores
from tests.evaluator.models.cases import question_for, table


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_every_scorer_that_is_accepted_equals_scikit_learns(classes):
    question, x, y = table(classes)
    y = y.astype(int) if classes else y + 20
    tree = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(max_depth=3, random_state=0)
    tree.fit(x[:200], y[:200])
    x, y = x[200:], y[200:]
    predictions = tree.predict_proba(x)[:, int(classes == 2) :] if classes else tree.predict(x)[:, None]
    compared = 0
    for name in set(get_scorer_names()) - ({"neg_brier_score"} if classes > 2 else set()):
        try:
            resolve_scoring(name, question)
        except InputError:
            continue
        expected = get_scorer(name)(tree, x, y)
        stacked = scores(name, question, y.astype(float), np.stack([predictions[::-1], predictions])[None])
        assert_allclose(
            [score(name, question, y.astype(float), predictions), stacked[0, 1]], expected, err_msg=name
        )
        compared += 1
    assert compared >= (30 if classes else 12)


def test_multiclass_brier_score_sums_over_classes():
    predictions = np.array([[0.5, 0.3, 0.2], [0.0, 0.0, 1.0]])
    assert score("neg_brier_score", question_for(3), np.array([0.0, 2.0]), predictions) == pytest.approx(
        -0.19
    )


@pytest.mark.parametrize(("classes", "default"), [(0, "r2"), (2, "neg_brier_score"), (3, "neg_brier_score")])
def test_defaults(classes, default):
    assert (
        resolve_scoring(None, question_for(classes))
        == default
        == resolve_scoring(default, question_for(classes))
    )


def test_an_unknown_scorer_is_refused_with_the_nearest_name():
    with pytest.raises(InputError, match="did you mean 'roc_auc'"):
        resolve_scoring("rocauc", question_for(2))


@pytest.mark.parametrize(
    ("name", "classes"),
    [("r2", 2), ("accuracy", 0), ("neg_brier_score", 0), ("roc_auc", 3), ("f1", 3), ("f1_samples", 2)],
)
def test_a_scorer_for_another_task_is_refused(name, classes):
    with pytest.raises(InputError, match="does not apply"):
        resolve_scoring(name, question_for(classes))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("roc_auc", 2),
        ("recall", 2),
        ("average_precision", 2),
        ("roc_auc_ovr", 3),
        ("r2", 0),
        ("explained_variance", 0),
    ],
)
def test_scores_that_one_outcome_leaves_undefined_are_nan(name, classes):
    predictions = np.full((5, 3 if classes == 3 else 1), 1 / 3)
    assert np.isnan(score(name, question_for(classes), np.zeros(5), predictions))


def test_values_outside_a_scorers_domain_give_nan():
    assert np.isnan(score("neg_mean_gamma_deviance", question_for(0), np.array([-1.0, 2]), np.ones((2, 1))))


@pytest.mark.filterwarnings("error")
def test_a_fold_that_lacks_a_class_is_still_scored():
    question, y = question_for(4), np.tile([0.0, 1, 3], 10)
    predictions = np.random.default_rng(0).dirichlet(np.ones(4), 30)
    present = np.mean([roc_auc_score(y == code, predictions[:, code]) for code in (0, 1, 3)])
    assert score("roc_auc_ovr", question, y, predictions) == pytest.approx(present)
    for name in ("neg_log_loss", "neg_brier_score", "top_k_accuracy", "roc_auc_ovo", "recall_macro"):
        assert np.isfinite(score(name, question, y, predictions)), name
