"""The copy of an estimator that one fit uses."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.models.adapters import adapter_for
from reportgen.evaluator.models.adapters.base import parts
from reportgen.tables.question import Question


def prepared(template: Any, question: Question, classes: np.ndarray, seed: int) -> Any:
    """Seeded, silent and on one core, down to its innermost parts, and speaking of the table in our codes."""
    estimator = adapter_for(template).copy(template)
    seeds = np.random.default_rng(seed)
    parameters = estimator.get_params()
    overrides: dict[str, Any] = {}
    for name, value in sorted(parameters.items()):
        own_name = name.rpartition("__")[2]
        if own_name == "random_state":
            overrides[name] = int(seeds.integers(2**31))
        elif own_name == "verbose" and value:
            overrides[name] = False
        elif own_name == "n_jobs":
            overrides[name] = 1
        elif own_name == "class_weight" and isinstance(value, Mapping):
            overrides[name] = _weights_by_position(value, question, classes)
        elif hasattr(value, "split") and hasattr(value, "random_state"):  # a cross-validation splitter
            value.random_state = int(seeds.integers(2**31))
    for prefix, part in parts(estimator).items():
        settings = adapter_for(part).settings(part, int(seeds.integers(2**31)))
        overrides |= {prefix + name: value for name, value in settings.items()}
    return estimator.set_params(**overrides)


def _weights_by_position(
    weights: Mapping[Any, float], question: Question, classes: np.ndarray
) -> dict[int, float]:
    """The user's weights are by label, while the estimator sees classes in order of frequency."""
    labels = [_comparable(label) for label in question.target.labels]
    by_label = {_comparable(label): weight for label, weight in weights.items()}
    if not by_label.keys() <= set(labels):
        raise InputError(
            f"class_weight names a class that the target {question.target.name!r} does not have."
        )
    return {position: by_label.get(labels[code], 1.0) for position, code in enumerate(classes)}


def _comparable(label: Any) -> float | str:
    """The same for 1, "1.0" and "True", as Python's own keys are."""
    text = str(label)
    try:
        return float({"true": "1", "false": "0"}.get(text.casefold(), text))
    except ValueError:
        return text
