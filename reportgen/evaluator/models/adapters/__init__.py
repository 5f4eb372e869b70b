"""All that is known of particular models. A new library is one file here and one line in `ADAPTERS`."""

from typing import Any

from reportgen.evaluator.models.adapters import boosting, forests, histogram, linear, neighbours, wrappers
from reportgen.evaluator.models.adapters.base import Adapter

ADAPTERS: tuple[Adapter, ...] = (
    forests.Forests(),
    forests.SingleTree(),
    boosting.Boosting(),
    histogram.Histogram(),
    linear.Linear(),
    neighbours.Neighbours(),
    wrappers.Pipelines(),
)
NAMED = {adapter.name: adapter for adapter in ADAPTERS if adapter.name}


def adapter_for(estimator: Any) -> Adapter:
    return next((adapter for adapter in ADAPTERS if adapter.recognises(estimator)), Adapter())
