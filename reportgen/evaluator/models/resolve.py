"""From what the user asked for to a model that is known to work, before the long work starts."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils import get_tags

from reportgen.errors import InputError, first_line, suggestion
from reportgen.evaluator.models.adapters import NAMED, adapter_for
from reportgen.evaluator.models.fitted import Fitted, fit
from reportgen.evaluator.models.inputs.encoding import Training
from reportgen.evaluator.models.inputs.frame import AsFrame
from reportgen.evaluator.models.spec import ModelSpec
from reportgen.record.importances import Method
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats


def resolve_model(
    model: Any,
    hyperparameters: Mapping[str, Any],
    question: Question,
    x: Floats,
    y: Floats,
    rows: int | None = None,
) -> ModelSpec:
    """`model` is a name, or an estimator to copy. x and y are a few real rows, and `rows` is a fit's size."""
    with warnings.catch_warnings(action="ignore"):
        if isinstance(model, str):
            spec = _named(model, Training(question, x, y), None if hyperparameters else rows)
            spec = replace(spec, by_label=not hyperparameters.keys().isdisjoint(spec.adapter.directed))
        else:
            spec = _given(model, question)
        known = spec.adapter.hyperparameter_names(spec.estimator)
        for name in hyperparameters:
            if name not in known:
                raise InputError(
                    f"The model {spec.name} has no hyperparameter {name!r}{suggestion(name, known)}"
                )
        if hyperparameters.get("bootstrap") is False and "max_samples" in spec.chosen:
            hyperparameters = {"max_samples": None, **hyperparameters}  # ours goes with bootstrapping only
        spec = spec.with_hyperparameters(hyperparameters)
        if hyperparameters or not isinstance(model, str):
            spec = _tried(spec, question, x, y)
        if isinstance(model, str) and hyperparameters.keys().isdisjoint(dict(spec.adapter.lighter)):
            spec = replace(spec, shortcuts=spec.adapter.lighter)
        return replace(spec, search_space=spec.adapter.search_space(spec.estimator))


def _named(name: str, sample: Training, rows: int | None) -> ModelSpec:
    if name not in NAMED:
        ending = suggestion(name, NAMED)
        raise InputError(f"The model must be one of {', '.join(NAMED)}, not {name!r}{ending}")
    adapter = NAMED[name]
    estimator, ours, encoding = adapter.recipe(sample, rows)
    encoding = encoding or adapter.encodings(estimator, sample.question)[0]
    return ModelSpec(name, estimator, encoding, adapter.methods, []).with_hyperparameters(ours)


def _given(model: Any, question: Question) -> ModelSpec:
    if isinstance(model, type):
        raise InputError(f"The model must be an instance, such as {model.__name__}(), not the class itself.")
    name, adapter = type(model).__name__, adapter_for(model)
    try:
        estimator = adapter.copy(model)
        kind = get_tags(estimator).estimator_type
    except (TypeError, AttributeError, RuntimeError) as error:
        raise InputError(
            f"The model must be a name or a scikit-learn estimator, and {name} is neither."
        ) from error
    needed = "regressor" if question.task == "regression" else "classifier"
    if kind != needed:
        raise InputError(f"The target {question.target.name!r} needs a {needed}, and this {name} is not one.")
    return ModelSpec(
        name, estimator, adapter.encodings(estimator, question)[0], adapter.methods, [], by_label=True
    )


def _tried(spec: ModelSpec, question: Question, x: Floats, y: Floats) -> ModelSpec:
    """The spec with the first encoding that works, and the methods that the trial fit supports."""
    failures = []
    for encoding in spec.adapter.encodings(spec.estimator, question):
        attempt = replace(spec, encoding=encoding)
        try:
            fitted = fit(attempt, question, x, y, seed=0)
            awkward = _awkward_rows(question, x)
            fitted.predict(awkward)
            return replace(attempt, methods=_methods(attempt, fitted, awkward))
        except Exception as error:  # the user's estimator can raise anything
            failures.append((encoding, error))
    # The last frame is the most forgiving input that still has the names a pipeline may ask for.
    _, cause = max(reversed(failures), key=lambda failure: isinstance(failure[0], AsFrame))
    raise InputError(
        f"The model {spec.name} failed a trial fit on real rows: {first_line(cause)}."
    ) from cause


def _awkward_rows(question: Question, x: Floats) -> Floats:
    """The rows, after two that any other table could hold: all missing, and all unseen categories."""
    pooled = [
        len(feature.labels) if feature.coded else x[0, index]
        for index, feature in enumerate(question.features)
    ]
    return np.vstack([np.full(x.shape[1], np.nan), pooled, x])


def _methods(spec: ModelSpec, fitted: Fitted, x: Floats) -> tuple[Method, ...]:
    if fitted.estimator is None:  # the sample had nothing to learn from
        return spec.methods
    if fitted.form is None:
        return ("permutation",)
    if "impurity" in fitted.form.importances and not fitted.has_exact_form(x):
        return ("permutation", "impurity")
    return ("permutation", *fitted.form.importances)
