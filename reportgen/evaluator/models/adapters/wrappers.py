"""Estimators that hold another one, and leave most questions to its adapter."""

from typing import Any

from reportgen.evaluator.models import adapters
from reportgen.evaluator.models.adapters.base import Adapter, Hyperparameters


class Pipelines(Adapter):
    classes = ("Pipeline",)

    def weight_argument(self, estimator: Any) -> str | None:
        step, last = estimator.steps[-1]
        argument = adapters.adapter_for(last).weight_argument(last)
        return argument and f"{step}__{argument}"

    def search_space(self, estimator: Any) -> list[Hyperparameters]:
        step, last = estimator.steps[-1]
        space = adapters.adapter_for(last).search_space(last)
        return [{f"{step}__{name}": value for name, value in one.items()} for one in space]
