"""Intervals for figures that are averaged over runs."""

from typing import Any

import numpy as np
from scipy import special

from reportgen.evaluator.study.splits import FOLDS
from reportgen.record.base import Metric, Undefined
from reportgen.tables.sampling import Floats

# Runs share rows, so their spread understates the error (Nadeau and Bengio, 2003).
SHARED_ROWS = 1 / (FOLDS - 1)


def shared_rows(drawn: int, table_rows: int) -> float:
    """The same allowance for runs that each draw `drawn` rows of a table.

    They all inherit the table's own sampling error, which their spread cannot show. For a mean, that error is
    this many times their variance. Much of a model's variance is its own randomness, hence the cap.
    """
    return float(np.clip(drawn / max(table_rows - drawn, 1), SHARED_ROWS, 1))


def standard_error(per_run: Floats, shared: float) -> Any:
    """Of the mean over runs, which are the first axis."""
    return np.std(per_run, axis=0, ddof=1) * np.sqrt(1 / len(per_run) + shared)


def half_width(per_run: Floats, shared: float = SHARED_ROWS) -> float:
    """Half of the 95% interval of the mean."""
    return float(special.stdtrit(len(per_run) - 1, 0.975) * standard_error(per_run, shared))


def undefined(reason: Undefined) -> Metric:
    return Metric(value=None, reason=reason)


def estimate(
    per_run: Floats,
    reason: Undefined,
    *,
    value: float | None = None,
    bounds: tuple[float, float] = (-np.inf, np.inf),
    shared: float = SHARED_ROWS,
    **context: float | None,
) -> Metric:
    """The mean over runs, or `value`, with its interval. A run is NaN when `reason` applies to it."""
    defined = per_run[np.isfinite(per_run)]
    figures: dict[str, float | None] = {"value": mean_of_defined(per_run) if value is None else value}
    centre = figures["value"]
    if centre is None or not np.isfinite(centre):
        return undefined(reason)
    if len(defined) > 1:
        margin = half_width(defined, shared)
        figures |= {"low": max(centre - margin, bounds[0]), "high": min(centre + margin, bounds[1])}
    complete = len(defined) > 1 and None not in context.values()
    return Metric.model_validate({**figures, **context, "reason": None if complete else reason})


def mean_of_defined(values: Floats) -> float | None:
    defined = values[np.isfinite(values)]
    return float(defined.mean()) if len(defined) else None


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where `bottom` is 0."""
    return np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom != 0)


def across_draws(per_run: Floats, reason: Undefined) -> Metric:
    """The mean over draws and runs, which are the two axes, with an interval for the generator itself.

    The runs show what the splits add to the error. The draws show a table's own sampling error, for which a
    single table's interval needs an allowance.
    """
    per_run = per_run[:, np.isfinite(per_run).all(axis=0)]
    draws, runs = per_run.shape
    if runs < 2:
        return undefined(reason)
    variances = np.array(
        [standard_error(per_run.mean(axis=0), 0) ** 2, per_run.mean(axis=1).var(ddof=1) / draws]
    )
    # Satterthwaite's degrees of freedom for a sum of two variances.
    freedom = variances.sum() ** 2 / (variances**2 / [runs - 1, draws - 1]).sum() if variances.any() else 1
    centre, margin = per_run.mean(), special.stdtrit(freedom, 0.975) * np.sqrt(variances.sum())
    return Metric(value=centre, low=centre - margin, high=centre + margin, chance=0)
