"""All that is known of particular models. A new library is one file here and one line in `ADAPTERS`."""

from typing import Any

from reportgen.evaluator.models.adapters import (
    boosting,
    catboost,
    forests,
    histogram,
    lightgbm,
    linear,
    neighbours,
    wrappers,
    xgboost,
)
from reportgen.evaluator.models.adapters.base import Adapter

ADAPTERS: tuple[Adapter, ...] = (
    forests.Forests(),
    forests.SingleTree(),
    boosting.Boosting(),
    histogram.Histogram(),
    linear.Linear(),
    neighbours.Neighbours(),
    xgboost.XGBoost(),
    lightgbm.LightGBM(),
    catboost.CatBoost(),
    wrappers.Pipelines(),
    wrappers.Wrapper(),
    wrappers.Searches(),
    wrappers.Thresholds(),
)
NAMED = {adapter.name: adapter for adapter in ADAPTERS if adapter.name}


def adapter_for(estimator: Any) -> Adapter:
    return next((adapter for adapter in ADAPTERS if adapter.recognises(estimator)), Adapter())
