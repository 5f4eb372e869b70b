"""One number or class to predict, with the regression that is blind to the source and those of each table."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.evaluator.checks.effects.design import MAX_SCORE, Column, Design, normal_scores
from reportgen.evaluator.checks.effects.pool import Mask, Matrix, Pool, critical
from reportgen.evaluator.checks.effects.regression import (
    Fit,
    fit_each,
    gram,
    outcome_of,
    predict,
    solve,
    with_intercept,
)
from reportgen.evaluator.publish import nameable_classes
from reportgen.record.effects import EffectUnit
from reportgen.record.findings import Finding, FindingCode
from reportgen.rules import effects as rules
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats

FOLDS = 5
# Beyond this factor, odds say only that an outcome is all but certain.
MAX_SHOWN_ODDS = 1000
UNITS_PER_TERM = 10
MIN_TERMS = 12
MAX_TERMS = 120
# Rarer classes are tested too when the target is named. In a whole table, each is a level of a feature.
MAX_CLASSES = 20
MAX_CLASSES_IN_WHOLE_TABLE = 3
MAX_FEATURES_IN_WHOLE_TABLE = 100
# In rows that show no effect. It steadies the predictions for rare levels.
BLIND_PENALTY = 5.0


@dataclass(frozen=True, eq=False)
class Outcome:
    design: Design
    question: Question
    pool: Pool
    y: Floats
    """Whether a row has the class, or else its normal score."""
    label: str | None
    peers: float
    """Its share of the error rate is one over this."""
    features: list[Column]
    model: list[Column]
    """The features that the regressions hold."""
    prediction: Floats
    """Linear and blind to the source, from the other folds."""

    @property
    def logistic(self) -> bool:
        return bool(self.question.classes)

    @property
    def unit(self) -> EffectUnit:
        return "odds" if self.logistic else "deviations"

    def critical(self, share: float, tests: int = 1) -> float:
        return critical(share, tests * self.peers)

    def only(self, rows: Mask) -> "Outcome":
        return replace(self, pool=self.pool.only(rows))

    @cached_property
    def blind(self) -> tuple[Floats, Floats]:
        """Residuals and slopes of the prediction, with each table at its own level of the outcome."""
        x = with_intercept(self.pool.synthetic, self.prediction)
        linear = predict(x, solve(x, self.y, self.pool.weights, self.logistic)[0])
        expected, slopes = outcome_of(linear, self.logistic)
        return self.y - expected, slopes

    def centred(self, columns: Matrix) -> Matrix:
        """Around the mean of the rows whose outcome is in doubt, which are those that tell."""
        weights = self.pool.weights * self.blind[1]
        return columns - (weights / weights.sum()).astype(columns.dtype) @ columns

    def difference(self, columns: Matrix) -> Floats:
        """How the effect of each of these terms differs by source, in standard errors."""
        return self.pool.difference(self.centred(columns), self.blind[0])

    def fit(self, *parts: Matrix) -> tuple[Fit, Fit]:
        return fit_each(with_intercept(*parts), self.y, self.pool, self.logistic)

    @cached_property
    def x(self) -> Matrix:
        return with_intercept(*(column.terms for column in self.model))

    @cached_property
    def fits(self) -> tuple[Fit, Fit]:
        return fit_each(self.x, self.y, self.pool, self.logistic)

    @cached_property
    def places(self) -> dict[str, np.ndarray]:
        """Of each column's terms among the coefficients."""
        ends = 1 + np.cumsum([column.terms.shape[1] for column in self.model])
        return {
            column.name: np.arange(end - column.terms.shape[1], end)
            for column, end in zip(self.model, ends, strict=True)
        }

    @cached_property
    def own_prediction(self) -> Floats:
        """Linear, from the regression on each row's own table."""
        sides = zip(self.pool.sides, self.fits, strict=True)
        return np.concatenate([predict(self.x[side], fit.coefficients) for side, fit in sides])

    @cached_property
    def spread(self) -> float:
        return self.pool.spread(self.y)

    @cached_property
    def least_change(self) -> float:
        """The smallest change of an effect that matters, on the scale of the coefficients."""
        if self.logistic:
            return float(np.log(rules.MIN_ODDS_CHANGE))
        unexplained = rules.MIN_DEVIATIONS_CHANGE * self.pool.spread(self.blind[0])
        return max(unexplained, rules.MIN_OUTCOME_CHANGE * self.spread)

    def shown(self, size: float) -> float:
        """A size on the scale of the coefficients, in `unit`."""
        limit = np.log(MAX_SHOWN_ODDS)
        return float(f"{np.exp(np.clip(size, -limit, limit)) if self.logistic else size / self.spread:.3g}")

    def finding(self, code: FindingCode, *, critical: bool = False, **fields: Any) -> Finding:
        severity = "critical" if critical else "warning"
        about = {"target": self.question.target.name, "outcome": self.label, "severity": severity}
        return Finding.model_validate({"code": code, **about, **fields})


def outcomes_of(design: Design, question: Question, features: list[Column]) -> list[Outcome]:
    """None if there is too little to compare, as when one class is left."""
    columns, known = _classes(design, question) if question.classes else _scores(design, question)
    pool = design.pool.only(known)
    if not columns or not features or min(pool.counts()) < rules.MIN_GROUP_UNITS:
        return []
    labels, ys = [label for label, _ in columns], np.array([y for _, y in columns], float).T
    centred = ys - pool.weights @ ys / pool.weights.sum()
    peers: float = len(design.study.questions) * len(labels)
    if design.study.whole_table and len(features) > MAX_FEATURES_IN_WHOLE_TABLE:
        # Those that are passed over still count as tests, since the data chose among them.
        peers *= len(features) / MAX_FEATURES_IN_WHOLE_TABLE
        by_table = np.hstack([centred * side[:, None] for side in (pool.synthetic, ~pool.synthetic)])
        features = _by_link(features, by_table, pool)[:MAX_FEATURES_IN_WHOLE_TABLE]
    model = _strongest(features, centred, pool)
    predictions = _cross_fitted(with_intercept(*(column.terms for column in model)), centred, pool)
    return [
        Outcome(
            design, question, pool, y, label, peers, features, model, prediction / (prediction.std() or 1)
        )
        for y, label, prediction in zip(ys.T.copy(), labels, predictions.T, strict=True)
    ]


def _scores(design: Design, question: Question) -> tuple[list[tuple[str | None, Matrix]], Mask]:
    values = design.values(question.target)
    known, (real, synthetic) = ~np.isnan(values), design.pool.sides
    if not known[real].any() or not known[synthetic].any():
        return [], known
    scores = normal_scores(values, values[real])
    # A target that has left the real range has no ranks to compare; its level says so.
    beyond = (np.abs(scores) >= MAX_SCORE)[synthetic].mean() > 0.5
    varies = all(np.ptp(scores[side][known[side]]) for side in (real, synthetic))
    return [(None, np.nan_to_num(scores))] if varies and not beyond else [], known


def _classes(design: Design, question: Question) -> tuple[list[tuple[str | None, Matrix]], Mask]:
    """Each class against the others, among the classes that both tables have."""
    codes, names = design.values(question.target), nameable_classes(design.study, question)
    real, synthetic = design.pool.sides
    shared = np.intersect1d(codes[real], codes[synthetic])
    shared = shared[shared < question.classes].astype(int)
    most = MAX_CLASSES_IN_WHOLE_TABLE if design.study.whole_table else MAX_CLASSES
    known = np.isin(codes, shared)
    common = [
        code
        for code in (shared[1:] if len(shared) == 2 else shared[:most]).tolist()
        if min(*design.pool.counts(codes == code), *design.pool.counts(known & (codes != code)))
        >= rules.MIN_UNITS
    ]
    return [(names.get(code), codes == code) for code in common], known


def _strongest(features: list[Column], centred: Floats, pool: Pool) -> list[Column]:
    """As many columns as the rows can bear, by their plain link to the outcome in the pooled rows."""
    room = np.clip(min(pool.counts()) // UNITS_PER_TERM, MIN_TERMS, MAX_TERMS)
    if sum(column.terms.shape[1] for column in features) <= room:
        return features
    ranked = _by_link(features, centred, pool)
    fitting = np.cumsum([column.terms.shape[1] for column in ranked]) <= room
    return ranked[: max(int(fitting.sum()), 3)]


def _by_link(features: list[Column], centred: Floats, pool: Pool) -> list[Column]:
    """The column with the surest plain link to these outcomes first."""
    weighted = (centred / centred.std(axis=0) * pool.weights[:, None]).astype(np.float32)

    def link(column: Column) -> float:
        squares = (column.terms.T @ weighted) ** 2 / column.squares[:, None]
        return float((squares.sum() - squares.size) / squares.size**0.5)

    return sorted(features, key=link, reverse=True)


def _cross_fitted(x: Matrix, ys: Floats, pool: Pool) -> Floats:
    """Each row's prediction from a ridge regression on the folds that do not hold its unit."""
    folds = [np.flatnonzero(pool.units % FOLDS == fold) for fold in range(FOLDS)]
    parts = [x[rows] for rows in folds]
    weighted = (ys * pool.weights[:, None]).astype(x.dtype)
    grams = np.array([gram(part, pool.weights[rows]) for part, rows in zip(parts, folds, strict=True)])
    moments = np.array([part.T @ weighted[rows] for part, rows in zip(parts, folds, strict=True)], float)
    others = grams.sum(axis=0) - grams + BLIND_PENALTY * np.eye(x.shape[1])
    coefficients = np.linalg.solve(others, moments.sum(axis=0) - moments)
    # Each fold's intercept errs away from that fold's own mean, which would look like an effect.
    coefficients[:, 0] = 0
    predictions = np.empty(ys.shape)
    for part, rows, each in zip(parts, folds, coefficients, strict=True):
        predictions[rows] = part @ each.astype(x.dtype)
    return predictions
