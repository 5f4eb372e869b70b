"""scikit-learn's penalised linear models."""

from typing import Any

from reportgen.evaluator.models.adapters.base import Adapter, Hyperparameters, each, lineage
from reportgen.tables.question import Question

_MARGINS = each("C", 0.001, 0.01, 0.1, 1.0, 10.0)
_ALTERNATIVES = {
    "LogisticRegression": _MARGINS,
    "LinearSVC": _MARGINS,
    "_BaseRidge": each("alpha", 0.1, 1.0, 10.0, 100.0, 1000.0),
    "ElasticNet": each("alpha", 0.0001, 0.001, 0.01, 0.1, 1.0),
}


class Linear(Adapter):
    classes = tuple(_ALTERNATIVES)
    name = "linear"
    methods = ("permutation", "coefficient", "shap")

    def recipe(self, question: Question) -> tuple[Any, Hyperparameters]:
        from sklearn.linear_model import LogisticRegression, Ridge

        return (LogisticRegression(), {"max_iter": 1000}) if question.classes else (Ridge(), {"alpha": 1.0})

    def settings(self, estimator: Any, seed: int) -> Hyperparameters:
        # Logistic regression warns of any other value.
        return {"n_jobs": None} if "n_jobs" in estimator.get_params() else {}

    def alternatives(self, estimator: Any) -> list[Hyperparameters]:
        if estimator.get_params().get("C") == "deprecated":  # from scikit-learn 1.10 on
            return [{"alpha": 1 / choice["C"]} for choice in _MARGINS]
        return next(_ALTERNATIVES[name] for name in lineage(estimator) if name in _ALTERNATIVES)
