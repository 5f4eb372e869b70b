"""A fitted estimator's predictions in the shape that every model shares, and where it draws the line."""

from typing import Any

import numpy as np

from reportgen.evaluator.models.adapters import adapter_for
from reportgen.evaluator.models.form import logistic
from reportgen.tables.sampling import Floats

# Forests often give exactly the threshold, and rounding must not decide which side that is on.
_HAIR = 1e-12


def respond(estimator: Any, classes: int, inputs: Any) -> Floats:
    """Rows by outputs: the value, the probability of its second class of two, or that of every class."""
    adapter, rows = adapter_for(estimator), inputs.shape[0]
    cutoff, arguments = adapter.cutoff(estimator), adapter.prediction_arguments(estimator)
    if not classes:
        response = estimator.predict(inputs, **arguments)
    elif hasattr(estimator, "predict_proba") and not (cutoff and cutoff.on_margin):
        response = estimator.predict_proba(inputs, **arguments)
    elif hasattr(estimator, "decision_function") and not _scores_pairs(estimator):
        # Not calibrated, but it ranks and decides as the estimator does, and moves smoothly.
        response = logistic(estimator.decision_function(inputs).reshape(rows, -1))
    else:
        response = np.reshape(estimator.predict(inputs), (-1, 1)) == np.arange(classes)
    response = np.asarray(response, np.float64).reshape(rows, -1)
    return response[:, -1:] if classes == 2 else response


def threshold_of(estimator: Any, inputs: Any) -> float:
    """The response above which it decides for its second class of two."""
    cutoff = adapter_for(estimator).cutoff(estimator)
    if cutoff is None:
        return 0.5 + _HAIR
    # The cutoff may be on either class, and a tuned one does not say which. Its decisions do.
    responses, decisions = respond(estimator, 2, inputs)[:, 0], estimator.predict(inputs)
    readings = (cutoff.value - _HAIR, 1 - cutoff.value + _HAIR)
    return max(readings, key=lambda threshold: np.sum((responses > threshold) == decisions))


def _scores_pairs(estimator: Any) -> bool:
    parameters = estimator.get_params()
    return any(name.endswith("decision_function_shape") and parameters[name] == "ovo" for name in parameters)
