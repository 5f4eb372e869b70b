"""The regressions that the user declared, as fitted on each table."""

from typing import Literal

from reportgen.record.base import Count, Metric, Part, Share, Verdict

AnalysisCode = Literal["term-reversed", "term-differs", "analysis-failed"]
AnalysisCause = Literal[
    "vanished", "invented", "resized",  # term-differs
    "real", "synthetic", "term",  # analysis-failed
]  # fmt: skip
Family = Literal["linear", "logistic", "poisson", "cox"]
Failure = Literal["too-few-rows", "no-column", "no-terms", "separation", "no-convergence", "imprecise"]


class Term(Part):
    """One coefficient, in the column's own units; as log odds, a log rate or a log hazard if not linear."""

    name: str
    column: str | None = None
    """The first column that it is made of; null for the intercept."""
    real: Metric
    synthetic: Metric
    """With the interval that a recipient would compute, which is not widened."""
    difference: Metric | None = None
    """The distance between the estimates, in real standard errors. `ceiling` is a fresh sample's mean."""
    overlap: Metric | None = None
    """Of the two intervals: 1 if they are equal, under 0 if apart. `ceiling` is a fresh sample's mean."""
    same_conclusion: bool | None = None
    """Whether both intervals lie above 0, both below it, or both across it."""
    finding: AnalysisCode | None = None
    """The code of its warning or critical finding."""


class Survival(Part):
    """Kaplan-Meier estimates for all rows or one group, at rounded times."""

    group: str | None = None
    times: list[float]
    real: list[Share]
    synthetic: list[Share]


class Analysis(Part):
    formula: str
    verdict: Verdict
    """Inconclusive if the real table cannot support it, or the synthetic one is too small to compare."""
    terms: list[Term]
    family: Family
    event: str | None = None
    """The outcome that is modelled, as `column[label]`, where there were two to choose from."""
    references: list[str] = []
    """The category that the others of each column are compared with, as `column[label]`."""
    errors: Literal["model", "robust", "clustered"] = "model"
    """The real table's standard errors: the model's own, or a sandwich for weights or for clusters."""
    real_rows: Count | None = None
    synthetic_rows: Count | None = None
    """With `real_rows`, those that were fitted: they have a value in every column of the formula."""
    widen: float | None = None
    """What a recipient should multiply the synthetic table's standard errors by."""
    failure: Failure | None = None
    withheld: Count = 0
    """Terms that are not shown, as they rest on too few people."""
    capped: list[str] = []
    """Columns whose far outliers were moved in, in both tables, since one real value dominated them."""
    survival: list[Survival] = []
