"""Closed forms for models whose margin is a sum of one term per column."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import is_classifier

from reportgen.evaluator.models.form import Form, link_between, logistic
from reportgen.evaluator.models.inputs.design import Design
from reportgen.evaluator.models.inputs.encoding import Training
from reportgen.tables.sampling import Floats

_LINK_ROWS = 16


def linear_form(estimator: Any, design: Design, training: Training) -> Form | None:
    """None unless it has a coefficient for each part of the design, and a row of them for each margin."""
    widths = [block.width for block in design.blocks]
    classes = len(estimator.classes_) if is_classifier(estimator) else 0
    one_against_one = classes > 2 and hasattr(estimator, "support_vectors_")
    found: Any = getattr(estimator, "coef_", [])
    coefficients = np.atleast_2d(found.toarray() if issparse(found) else found)
    if one_against_one or coefficients.shape != (classes if classes > 2 else 1, sum(widths)):
        return None
    intercept = np.ravel(getattr(estimator, "intercept_", 0.0))
    by_column = np.split(coefficients.T, np.cumsum(widths)[:-1])
    by_level = [design.level_terms(block, part) for block, part in zip(design.blocks, by_column, strict=True)]
    sample = design(training.x[:_LINK_ROWS])
    link = (
        logistic
        if classes
        else link_between(sample @ coefficients.T + intercept, estimator.predict(sample).reshape(-1, 1))
    )

    def term(column: int, values: Floats) -> Floats:
        """The column's part of each margin. Its mean over the training rows is zero."""
        block = design.blocks[column]
        result = by_level[column][block.level_of(values)]
        if block.numeric:
            result += block.standardised(values)[..., None] * by_column[column][0]
        return result

    def substitute(x: Floats, start: int, donors: Floats) -> tuple[Floats, Floats]:
        margins = design(x) @ coefficients.T + intercept
        changed = np.empty((donors.shape[2], len(donors), *margins.shape))
        for index, result in enumerate(changed):
            column = start + index
            np.subtract(term(column, donors[..., index]), term(column, x[:, column]), out=result)
        changed += margins
        return link(margins), link(changed)

    def coefficient(*_: Floats | None) -> Floats:
        # The spread of the term is |coefficient| for a lone standardised input, and extends it to a block
        # of indicators in a way that does not depend on their order.
        squares = ((term(column, values) ** 2).mean(axis=1) for column, values in enumerate(training.x.T))
        return np.sqrt([np.average(each, weights=training.weights) for each in squares])

    def shap(x: Floats, weights: Floats | None) -> Floats:
        sizes = (np.abs(term(column, values)).mean(axis=1) for column, values in enumerate(x.T))
        return np.array([np.average(each, weights=weights) for each in sizes])

    return Form(substitute, {"coefficient": coefficient, "shap": shap})
