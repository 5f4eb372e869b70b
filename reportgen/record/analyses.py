"""The regressions that the user declared, as fitted on each table."""

from typing import Literal

from reportgen.record.base import Metric, Part, Verdict

AnalysisCode = Literal["reversed"]
AnalysisCause = Literal["link"]


class Term(Part):
    name: str
    real: Metric
    synthetic: Metric


class Analysis(Part):
    formula: str
    verdict: Verdict
    terms: list[Term]
