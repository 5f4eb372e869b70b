"""Cox's partial likelihood with Breslow's rule for ties. statsmodels' PHReg takes no weights."""

import numpy as np

from reportgen.evaluator.checks.analyses.solution import Solution
from reportgen.tables.sampling import Floats

MAX_STEPS = 100
MAX_HALVINGS = 30
TOLERANCE = 1e-9


def fit_cox(x: Floats, time: Floats, event: Floats, weights: Floats, offset: Floats) -> Solution | None:
    """None if Newton's method does not converge."""
    x = x - x.mean(axis=0)
    order = np.argsort(time)
    _, starts, moment = np.unique(time[order], return_index=True, return_inverse=True)
    x, event, weights, offset = x[order], event[order], weights[order], offset[order]
    events = np.add.reduceat(weights * event, starts)

    def at_risk(values: Floats) -> Floats:
        return np.add.reduceat(values, starts)[::-1].cumsum(axis=0)[::-1]

    def log_risks(coefficients: Floats) -> Floats:
        linear = x @ coefficients + offset
        return linear - linear.max()

    def likelihood(coefficients: Floats) -> float:
        linear = log_risks(coefficients)
        return float((weights * event) @ linear - events @ np.log(at_risk(weights * np.exp(linear))))

    coefficients = np.zeros(x.shape[1])
    for _ in range(MAX_STEPS):
        risks = weights * np.exp(log_risks(coefficients))
        total = at_risk(risks)
        means, hazard = at_risk(risks[:, None] * x) / total[:, None], events / total
        expected = risks * hazard.cumsum()[moment]
        gradient = (weights * event - expected) @ x
        covariance = np.linalg.inv((x.T * expected) @ x - (means.T * events) @ means)
        step = covariance @ gradient
        if abs(gradient @ step) < TOLERANCE:
            drift = risks[:, None] * (means * hazard[:, None]).cumsum(axis=0)[moment]
            scores = (weights * event)[:, None] * (x - means[moment]) - expected[:, None] * x + drift
            # Each row's distance from the others at risk, averaged over its own time at risk.
            apart = x - np.nan_to_num(drift / expected[:, None])
            information, back = np.sqrt(expected)[:, None] * apart, np.argsort(order)
            return Solution(coefficients + step, covariance, scores[back], information[back])
        floor = likelihood(coefficients)
        floor -= TOLERANCE * abs(floor)
        for _ in range(MAX_HALVINGS):
            if floor <= likelihood(coefficients + step) < np.inf:
                break
            step /= 2
        coefficients = coefficients + step
    return None
