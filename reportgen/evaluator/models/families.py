"""The models that can be asked for by name, and what we know about families of estimators."""

from collections.abc import Callable
from typing import Any, Literal

from reportgen.tables.question import Question

Family = Literal["forest", "tree", "boosting", "histogram"]

_TREE_FAMILIES: dict[str, Family] = {
    "ForestClassifier": "forest",
    "ForestRegressor": "forest",
    "BaseDecisionTree": "tree",
    "BaseGradientBoosting": "boosting",
    "BaseHistGradientBoosting": "histogram",
}


def lineage(estimator: Any) -> list[str]:
    """The scikit-learn classes that it is an instance of. By name, which spares importing them all."""
    return [base.__name__ for base in type(estimator).__mro__ if base.__module__.startswith("sklearn.")]


def tree_family(estimator: Any) -> Family | None:
    return next((_TREE_FAMILIES[name] for name in lineage(estimator) if name in _TREE_FAMILIES), None)


# Each gives an estimator, and the hyperparameters that we set on it.
_Recipe = tuple[Any, dict[str, Any]]


def _random_forest(question: Question) -> _Recipe:
    from reportgen.evaluator.models.forests import Classifier, Regressor

    forest = Regressor() if question.task == "regression" else Classifier()
    # The usual square root seldom offers a split a useful column when most columns are noise.
    features = len(question.features)
    per_split = max(round(features / 3), min(features, 2))
    # Many trees on half samples agree better from fit to fit than fewer on whole samples at the same cost.
    return forest, {"n_estimators": 50, "min_samples_leaf": 5, "max_features": per_split, "max_samples": 0.5}


def _gradient_boosting(question: Question) -> _Recipe:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    boosting = (
        HistGradientBoostingRegressor if question.task == "regression" else HistGradientBoostingClassifier
    )
    # By default, early stopping would switch itself on at 10,000 rows.
    return boosting(), {"early_stopping": False, "max_leaf_nodes": 15, "l2_regularization": 1.0}


def _linear(question: Question) -> _Recipe:
    from sklearn.linear_model import LogisticRegression, Ridge

    if question.task == "regression":
        return Ridge(), {"alpha": 1.0}
    return LogisticRegression(), {"max_iter": 1000}


NAMED_MODELS: dict[str, Callable[[Question], _Recipe]] = {
    "random-forest": _random_forest,
    "gradient-boosting": _gradient_boosting,
    "linear": _linear,
}


def _each(name: str, *values: Any) -> list[dict[str, Any]]:
    return [{name: value} for value in values]


_FOREST_SPACE = [
    {"min_samples_leaf": leaf, "max_features": features}
    for leaf, features in [(2, 0.33), (20, 0.33), (5, 0.15), (5, 0.7), (20, 0.7)]
]
_BOOSTING_SPACE = [
    {"learning_rate": rate, "max_leaf_nodes": leaves}
    for rate, leaves in [(0.05, 4), (0.2, 4), (0.05, 15), (0.1, 31)]
]
_SPARSE_SPACE = _each("alpha", 0.0001, 0.001, 0.01, 0.1, 1.0)
_MARGIN_SPACE = _each("C", 0.001, 0.01, 0.1, 1.0, 10.0)
_SEARCH_SPACES = {
    "ForestClassifier": _FOREST_SPACE,
    "ForestRegressor": _FOREST_SPACE,
    "BaseDecisionTree": _each("min_samples_leaf", 1, 5, 20, 50, 100),
    "BaseGradientBoosting": _BOOSTING_SPACE,
    "BaseHistGradientBoosting": _BOOSTING_SPACE,
    "LogisticRegression": _MARGIN_SPACE,
    "LinearSVC": _MARGIN_SPACE,
    "_BaseRidge": _each("alpha", 0.1, 1.0, 10.0, 100.0, 1000.0),
    "ElasticNet": _SPARSE_SPACE,
    "KNeighborsMixin": _each("n_neighbors", 3, 5, 10, 20),
}


def search_space(estimator: Any) -> list[dict[str, Any]]:
    """A few sets of hyperparameters, the estimator's own first. For a pipeline, those of its last step."""
    prefix, last = "", estimator
    while "Pipeline" in lineage(last):
        step, last = last.steps[-1]
        prefix += f"{step}__"
    space = next((_SEARCH_SPACES[name] for name in lineage(last) if name in _SEARCH_SPACES), None)
    if space is _MARGIN_SPACE and last.get_params().get("C") == "deprecated":  # from scikit-learn 1.10 on
        space = [{"alpha": 1 / choice["C"]} for choice in space]
    if space is None or not space[0].keys() <= last.get_params().keys():  # such as one that tunes itself
        return []
    own = {name: last.get_params()[name] for name in space[0]}
    sets = [own, *(other for other in space if other != own)]
    return [{prefix + name: value for name, value in one.items()} for one in sets]
