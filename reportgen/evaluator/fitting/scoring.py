"""Scores of stored predictions, by the names of scikit-learn's scorers. Higher is better."""

import warnings
from collections.abc import Callable
from inspect import signature

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from reportgen.errors import InputError, suggestion
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats

# Each takes y [rows] and predictions [..., rows, outputs], and gives a score per leading index.
_Scorer = Callable[[Question, Floats, Floats], Floats]

# These infer the classes from y, and fail when a test fold lacks one.
_NEED_LABELS = {
    "top_k_accuracy",
    "d2_log_loss_score",
    "d2_brier_score",
    "roc_auc_ovo",
    "roc_auc_ovo_weighted",
}
# Where these are undefined, scikit-learn gives a number all the same.
_NEED_POSITIVES = {"average_precision", "recall"}
_NEED_VARIATION = (
    "r2",
    "d2_",
    "explained_variance",
    "roc_auc",
    "matthews",
    "positive_like",
    "neg_negative_like",
)


def resolve_scoring(name: str | None, question: Question) -> str:
    """The scorer's name, once it is known to suit the task."""
    regression = question.task == "regression"
    if name is None:
        return "r2" if regression else "neg_brier_score"
    if name not in get_scorer_names():
        raise InputError(f"scikit-learn has no scorer named {name!r}{suggestion(name, get_scorer_names())}")
    for_regression = get_scorer(name)._score_func.__module__.endswith("_regression")
    if for_regression != regression or not _can_score(name, question):
        raise InputError(
            f"The scorer {name!r} does not apply to a {question.task} target; "
            f"choose one that does, such as {resolve_scoring(None, question)!r}."
        )
    return name


def score(scoring: str, question: Question, y: Floats, predictions: Floats) -> float:
    """The score of predictions [rows, outputs], or NaN where these rows leave it undefined."""
    return float(scores(scoring, question, y, predictions))


def scores(scoring: str, question: Question, y: Floats, predictions: Floats) -> Floats:
    """The same for a stack of predictions [..., rows, outputs]."""
    if _is_undefined(scoring, y):
        return np.full(predictions.shape[:-2], np.nan)
    if scoring in _VECTORISED:
        return _VECTORISED[scoring](question, y, predictions)
    result = np.empty(predictions.shape[:-2])
    for index in np.ndindex(result.shape):
        try:
            result[index] = _by_scikit_learn(scoring, question, y, predictions[index])
        except ValueError:  # the scorer suits the task, so these rows are outside its domain
            result[index] = np.nan
    return result


def _is_undefined(scoring: str, y: Floats) -> bool:
    if scoring in _NEED_POSITIVES:
        return not y.any()
    return scoring.startswith(_NEED_VARIATION) and y.min() == y.max()


def _can_score(name: str, question: Question) -> bool:
    if question.task == "regression" or name == "neg_brier_score":
        return True
    y = np.arange(2 * question.classes) % question.classes
    predictions = np.eye(question.classes)[y][:, 1 if question.task == "binary" else 0 :]
    try:
        with warnings.catch_warnings(action="ignore"):
            _by_scikit_learn(name, question, y.astype(float), predictions)
    except ValueError:
        return False
    return True


def _squared_error(truth: Floats, predictions: Floats) -> Floats:
    errors = (predictions - truth).reshape(*predictions.shape[:-2], -1)
    return np.einsum("...i,...i->...", errors, errors) / len(truth)


def _neg_brier(question: Question, y: Floats, predictions: Floats) -> Floats:
    truth = y[:, None] if question.task == "binary" else y[:, None] == np.arange(question.classes)
    return -_squared_error(truth.astype(float), predictions)


def _r2(question: Question, y: Floats, predictions: Floats) -> Floats:
    return 1 - _squared_error(y[:, None], predictions) / y.var()


def _probabilities(question: Question, predictions: Floats) -> Floats:
    return (
        np.concatenate([1 - predictions, predictions], axis=-1) if question.task == "binary" else predictions
    )


def _accuracy(question: Question, y: Floats, predictions: Floats) -> Floats:
    return (_probabilities(question, predictions).argmax(axis=-1) == y).mean(axis=-1)


def _neg_log_loss(question: Question, y: Floats, predictions: Floats) -> Floats:
    of_truth = _probabilities(question, predictions)[..., np.arange(len(y)), y.astype(int)]
    tiny = np.finfo(float).eps
    return np.log(np.clip(of_truth, tiny, 1 - tiny)).mean(axis=-1)


def _auc(positive: np.ndarray, values: Floats) -> Floats:
    positives = positive.sum()
    wins = rankdata(values, axis=-1)[..., positive].sum(axis=-1) - positives * (positives + 1) / 2
    return wins / (positives * (len(positive) - positives))


def _one_against_rest(weighted: bool) -> _Scorer:
    def average(question: Question, y: Floats, predictions: Floats) -> Floats:
        present, counts = np.unique(y.astype(int), return_counts=True)
        if question.task == "binary":
            return _auc(y == 1, predictions[..., 0])
        each = [_auc(y == code, predictions[..., code]) for code in present]
        return np.average(each, axis=0, weights=counts if weighted else None)

    return average


_VECTORISED: dict[str, _Scorer] = {
    "neg_brier_score": _neg_brier,
    "neg_log_loss": _neg_log_loss,
    "accuracy": _accuracy,
    "roc_auc": _one_against_rest(weighted=False),
    "roc_auc_ovr": _one_against_rest(weighted=False),
    "roc_auc_ovr_weighted": _one_against_rest(weighted=True),
    "r2": _r2,
    "neg_mean_squared_error": lambda _, y, predictions: -_squared_error(y[:, None], predictions),
    "neg_root_mean_squared_error": lambda _, y, predictions: (
        -np.sqrt(_squared_error(y[:, None], predictions))
    ),
    "neg_mean_absolute_error": lambda _, y, predictions: -np.abs(predictions[..., 0] - y).mean(axis=-1),
}


class _EchoRegressor(RegressorMixin, BaseEstimator):
    """Scorers want an estimator and its input, so stored predictions are passed as the input."""

    def predict(self, predictions: Floats) -> Floats:
        return predictions[:, 0]


class _EchoClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classes: int) -> None:
        self.classes = classes
        self.classes_ = np.arange(classes)

    def predict(self, probabilities: Floats) -> np.ndarray:
        return probabilities.argmax(axis=1)

    def predict_proba(self, probabilities: Floats) -> Floats:
        return probabilities


def _by_scikit_learn(name: str, question: Question, y: Floats, predictions: Floats) -> float:
    scorer = get_scorer(name)  # a copy
    if question.task == "regression":
        return scorer(_EchoRegressor(), predictions, y)
    if name in _NEED_LABELS:
        scorer._kwargs["labels"] = np.arange(question.classes)
    if "zero_division" in signature(scorer._score_func).parameters:
        scorer._kwargs["zero_division"] = 0  # the default, without its warning
    return scorer(_EchoClassifier(question.classes), _probabilities(question, predictions), y.astype(int))
