"""CatBoost. Its trees split on statistics of several categories at once, so it has no flat form."""

from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from reportgen.evaluator.models.adapters.base import Adapter, Hyperparameters
from reportgen.evaluator.models.inputs.codes import AsCodes
from reportgen.evaluator.models.inputs.encoding import Encoder, Encoding, Training
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats


class CatBoost(Adapter):
    package = "catboost"
    classes = ("CatBoost",)

    def copy(self, estimator: Any) -> Any:
        """scikit-learn refuses to clone one that holds a list, such as its `cat_features`."""
        return type(estimator)(**estimator.get_params())

    def hyperparameter_names(self, estimator: Any) -> set[str]:
        return set(signature(type(estimator)).parameters)

    def encodings(self, estimator: Any, question: Question) -> list[Encoding]:
        declared = estimator.get_params().get("cat_features")
        return [WithCatFeatures(frozenset(() if declared is None else declared))]

    def settings(self, estimator: Any, seed: int) -> Hyperparameters:
        # It refuses two names for one setting, so each is set under the name that the user chose.
        given = estimator.get_params()
        quiet = {"verbose": False, "silent": True, "logging_level": "Silent"}
        voice = next((name for name in quiet if name in given), "silent")
        seeding = "random_state" if "random_state" in given else "random_seed"
        return {voice: quiet[voice], seeding: seed, "thread_count": 1, "allow_writing_files": False}

    def prediction_arguments(self, estimator: Any) -> dict[str, Any]:
        return {"thread_count": 1}


@dataclass(frozen=True)
class WithCatFeatures:
    """A frame of numbers as for any trees, in which the declared columns are categories of whole numbers."""

    declared: frozenset[str | int]
    """By name or by position."""

    def learn(self, training: Training) -> tuple[Encoder, Any]:
        codes, inputs = AsCodes(frame_names=".*").learn(training)
        levels = {
            index: np.unique(training.x[:, index])
            for index, name in enumerate(training.question.names)
            if self.declared & {index, name}
        }

        def with_categories(frame: Any, x: Floats) -> Any:
            for index, seen in levels.items():
                # A missing cell is a category of its own, and a value that training lacked is another.
                known = np.isin(x[:, index], seen) | np.isnan(x[:, index])
                frame.isetitem(index, np.where(known, seen.searchsorted(x[:, index]), -1))
            return frame

        return lambda x: with_categories(codes(x), x), with_categories(inputs, training.x)
