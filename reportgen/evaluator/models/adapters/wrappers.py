"""Estimators that hold another one, and leave most questions to its adapter."""

import copy
from typing import Any

from scipy.special import expit

from reportgen.evaluator.models import adapters
from reportgen.evaluator.models.adapters.base import Adapter, Cutoff, Hyperparameters
from reportgen.evaluator.models.inputs.encoding import Encoding
from reportgen.tables.question import Question


class Pipelines(Adapter):
    classes = ("Pipeline",)

    def copy(self, estimator: Any) -> Any:
        """The last step is copied by its own adapter, since scikit-learn cannot clone every model."""
        *first, (step, last) = estimator.steps
        shell = copy.copy(estimator)
        shell.steps = [*first, (step, "passthrough")]
        pipeline = super().copy(shell)
        pipeline.steps[-1] = step, adapters.adapter_for(last).copy(last)
        return pipeline

    def weight_argument(self, estimator: Any) -> str | None:
        step, last = estimator.steps[-1]
        argument = adapters.adapter_for(last).weight_argument(last)
        return argument and f"{step}__{argument}"

    def prediction_arguments(self, estimator: Any) -> dict[str, Any]:
        return adapters.adapter_for(estimator[-1]).prediction_arguments(estimator[-1])

    def cutoff(self, estimator: Any) -> Cutoff | None:
        return adapters.adapter_for(estimator[-1]).cutoff(estimator[-1])

    def search_space(self, estimator: Any) -> list[Hyperparameters]:
        step, last = estimator.steps[-1]
        space = adapters.adapter_for(last).search_space(last)
        return [{f"{step}__{name}": value for name, value in one.items()} for one in space]


class Wrapper(Adapter):
    """It hands its input on unchanged, so the input must be the one that the inner model is set up for."""

    classes = ("CalibratedClassifierCV",)

    def encodings(self, estimator: Any, question: Question) -> list[Encoding]:
        inner, plain = estimator.estimator, super().encodings(estimator, question)
        if inner is None:
            return plain
        return list(dict.fromkeys([*adapters.adapter_for(inner).encodings(inner, question), *plain]))


class Searches(Wrapper):
    classes = ("BaseSearchCV",)

    def weight_argument(self, estimator: Any) -> str | None:
        return adapters.adapter_for(estimator.estimator).weight_argument(estimator.estimator)

    def cutoff(self, estimator: Any) -> Cutoff | None:
        return adapters.adapter_for(estimator.best_estimator_).cutoff(estimator.best_estimator_)


class Thresholds(Wrapper):
    classes = ("BaseThresholdClassifier",)

    def cutoff(self, estimator: Any) -> Cutoff | None:
        on_margin = estimator.response_method == "decision_function" or not hasattr(
            estimator, "predict_proba"
        )
        value = estimator.best_threshold_ if hasattr(estimator, "best_threshold_") else estimator.threshold
        if value == "auto":
            return Cutoff(0.5, on_margin)
        return Cutoff(float(expit(value) if on_margin else value), on_margin)
