"""The copy of an estimator that one fit uses."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.models.adapters import adapter_for
from reportgen.evaluator.models.adapters.base import parts
from reportgen.evaluator.models.labels import comparable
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
        elif own_name in ("class_weight", "class_weights") and isinstance(value, Mapping):
            by_code = {_code_of(label, question, own_name): weight for label, weight in value.items()}
            overrides[name] = {position: by_code.get(code, 1.0) for position, code in enumerate(classes)}
        elif own_name == "pos_label" and value is not None:
            overrides[name] = list(classes).index(_code_of(value, question, own_name))
        elif hasattr(value, "split") and hasattr(value, "random_state"):  # a cross-validation splitter
            value.random_state = int(seeds.integers(2**31))
    for prefix, part in parts(estimator).items():
        settings = adapter_for(part).settings(part, int(seeds.integers(2**31)))
        overrides |= {prefix + name: value for name, value in settings.items()}
    return estimator.set_params(**overrides)


def _code_of(label: Any, question: Question, hyperparameter: str) -> int:
    """The user speaks of a class by its label, while the estimator is given numbers."""
    labels = [comparable(each) for each in question.target.labels]
    if comparable(label) not in labels:
        raise InputError(
            f"{hyperparameter} names a class that the target {question.target.name!r} does not have."
        )
    return labels.index(comparable(label))
