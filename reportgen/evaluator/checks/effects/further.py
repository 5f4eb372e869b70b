"""Effects that a column's few terms cannot show: those of pairs of columns, and those of very many levels."""

from collections.abc import Collection
from itertools import combinations
from typing import Any

import numpy as np

from reportgen.evaluator.checks.effects.change import CAUSES, Change, slope_change
from reportgen.evaluator.checks.effects.design import Design
from reportgen.evaluator.checks.effects.outcome import BLIND_PENALTY, FOLDS, Outcome
from reportgen.evaluator.checks.effects.pool import Matrix
from reportgen.evaluator.checks.effects.regression import gram
from reportgen.record.findings import Finding
from reportgen.rules import effects as rules
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Variable

# The pairs among so many of the strongest columns are tested.
PAIRED_COLUMNS = 10
PAIRED_COLUMNS_IN_WHOLE_TABLE = 4
# A column has very many levels if this many of them have no term of their own.
MANY_LEVELS = 20


def interaction_findings(outcome: Outcome, blamed: Collection[str | None]) -> list[Finding]:
    """The surest pair of columns whose joint effect differs.

    A column in `blamed` has lost its pairs anyway, and other pairs may have grown to make up for it.
    """
    pairs, products = _products(outcome, blamed)
    if not pairs:
        return []
    weights = outcome.pool.weights
    pooled = outcome.pool.common(products * outcome.blind[0].astype(np.float32)[:, None])
    # Many small interactions can be sure together, each in the direction that the pooled rows show.
    mix = np.sign(pooled) * np.maximum(np.abs(pooled) - 1, 0)
    terms = np.column_stack([products, products @ mix.astype(np.float32)])
    sureness = outcome.difference(terms)
    share = rules.INTERACTIONS_SHARE / 2
    bars = np.append(np.full(len(pairs), outcome.critical(share, len(pairs))), outcome.critical(share))
    margins = np.abs(sureness) - bars
    for at in np.argsort(-margins)[: min(np.count_nonzero(margins > 0), 3)]:
        term = terms[:, at] / outcome.pool.spread(terms[:, at])
        change = slope_change(outcome.fit(term, outcome.x[:, 1:]), spread=1)
        slope = np.average(outcome.blind[1], weights=weights * term**2)
        kind = change.kind(max(outcome.least_change, rules.MIN_OUTCOME_CHANGE * outcome.spread / slope))
        if kind and (not blamed or CAUSES[kind] == "weaker"):
            leading = at if at < len(pairs) else (sureness[:-1] * mix * np.sign(sureness[-1])).argmax()
            first, second = pairs[leading]
            return [
                outcome.finding(
                    "interaction",
                    cause=CAUSES[kind],
                    feature=first,
                    names=[second],
                    **_sizes(outcome, change),
                )
            ]
    return []


def _sizes(outcome: Outcome, change: Change) -> dict[str, Any]:
    """The sign of a product means nothing, so the stronger of the two counts as positive."""
    sign = np.sign(max(change.real, change.synthetic, key=abs))
    real, synthetic = (outcome.shown(sign * size) for size in (change.real, change.synthetic))
    return {"real": real, "synthetic": synthetic, "unit": outcome.unit}


def _products(outcome: Outcome, blamed: Collection[str | None]) -> tuple[list[tuple[str, str]], Matrix]:
    """For pairs of the strongest columns, the part of their product that no single column explains."""
    x, weights = outcome.x, outcome.pool.weights * outcome.blind[1]
    inverse = np.linalg.inv(gram(x, weights) + BLIND_PENALTY * np.eye(x.shape[1])).astype(np.float32)
    weights = weights.astype(np.float32)
    coefficients = inverse @ (weights * outcome.prediction.astype(np.float32) @ x)
    parts = {each.name: each.terms @ coefficients[outcome.places[each.name]] for each in outcome.model}
    spreads = {name: part.std() for name, part in parts.items()}
    most = PAIRED_COLUMNS_IN_WHOLE_TABLE if outcome.design.study.whole_table else PAIRED_COLUMNS
    strongest = [name for name in sorted(parts, key=spreads.__getitem__, reverse=True) if spreads[name]][
        :most
    ]
    pairs = list(combinations([name for name in strongest if name not in blamed], 2))
    if not pairs:
        return [], x
    products = np.array([parts[a] * parts[b] / (spreads[a] * spreads[b]) for a, b in pairs])
    products -= products * weights @ x @ inverse @ x.T
    left = np.sqrt(products**2 @ weights / weights.sum())
    # Little is left of the product of two columns that nearly determine each other.
    kept = np.flatnonzero(left > 0.2)
    return [pairs[at] for at in kept], (products[kept] / left[kept, None]).T


def many_level_findings(outcome: Outcome) -> list[Finding]:
    """Columns such as a shop or a postcode whose real level means do not hold in the synthetic rows."""
    design, features = outcome.design, set(outcome.question.names)
    columns = [
        variable
        for variable in design.table.shared_variables()
        if variable.name in features and len(variable.labels) >= MANY_LEVELS + _groups(design, variable)
    ]
    bar, findings = outcome.critical(rules.DETAILS_SHARE / 4, len(columns)), []
    for column in columns:
        means = _level_means(outcome, column)
        # Two real rows of a level each count in the other's mean, which doubles the variance.
        if outcome.difference(means[:, None])[0] / np.sqrt(2) > -bar:
            continue
        change = slope_change(outcome.fit(means / means.std(), outcome.prediction), spread=1)
        kind = change.kind(outcome.least_change)
        # Copies of real rows follow the real means more closely than other real rows do.
        if kind in ("lost", "weakened", "reversed"):
            sizes: dict[str, Any] = {"real": 1, "synthetic": round(change.kept, 2) or 0, "unit": "times"}
            findings.append(outcome.finding(kind, critical=kind == "reversed", feature=column.name, **sizes))
    return findings


def _groups(design: Design, variable: Variable) -> int:
    return len(design.columns[variable.name].groups) if variable.name in design.columns else 0


def _level_means(outcome: Outcome, column: Variable) -> Floats:
    """For each row, the mean residual of its level among the real rows of the other folds."""
    pool, levels = outcome.pool, len(column.labels) + 1
    codes = np.nan_to_num(outcome.design.values(column), nan=levels - 1).astype(np.intp)
    fold, weights = pool.units % FOLDS, pool.weights * ~pool.synthetic
    sums, totals = (
        np.bincount(fold * levels + codes, each, FOLDS * levels).reshape(FOLDS, levels)
        for each in (weights * outcome.blind[0], weights)
    )
    means = (sums.sum(axis=0) - sums) / (totals.sum(axis=0) - totals + BLIND_PENALTY)
    # The commonest levels have terms of their own, and missing cells are no level.
    means[:, : _groups(outcome.design, column)] = means[:, -1] = 0
    return means[fold, codes]
