"""Set one term's two estimates side by side, and judge the difference."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.evaluator.checks.analyses.fits import Fit
from reportgen.evaluator.study.intervals import undefined
from reportgen.record.analyses import AnalysisCause, AnalysisCode, Term
from reportgen.record.base import Metric
from reportgen.record.findings import Severity
from reportgen.rules import analyses as rules
from reportgen.tables.sampling import Floats

Fault = tuple[AnalysisCode, AnalysisCause | None, Severity]

_NORMAL_DRAWS = special.ndtri((np.arange(200) + 0.5) / 200)


def estimate(fit: Fit | None, place: int) -> Metric:
    if fit is None or np.isnan(fit.estimates[place]):
        return undefined("no-values")
    value, margin = fit.estimates[place], fit.margins[place]
    return Metric(value=value, low=value - margin, high=value + margin)


@dataclass(frozen=True, eq=False)
class Comparison:
    real: Fit
    synthetic: Fit
    size: float
    """The synthetic rows that were fitted, over the real ones."""
    steps: Floats
    """For each column, a typical change: 1 for a category, a standard deviation for a number."""
    hidden_units: bool
    """Whether real rows are clustered, and the synthetic ones may be so without a key."""
    level: float
    """For one term."""

    def beside(self, term: Term, place: int) -> Term:
        """The term with its synthetic estimate, and how far that is from the real one."""
        real, synthetic = self.real, self.synthetic
        gap = synthetic.estimates[place] - real.estimates[place]
        if np.isnan(gap) or not real.errors[place] or not synthetic.errors[place]:
            return term.model_copy(update={"synthetic": estimate(synthetic, place)})
        by_chance = _NORMAL_DRAWS * real.safe_errors[place] * np.sqrt(1 + 1 / self.size)
        margin = real.margins[place]
        figures = {
            "synthetic": estimate(synthetic, place),
            "difference": Metric(
                value=abs(gap) / real.errors[place], ceiling=np.abs(by_chance).mean() / real.errors[place]
            ),
            "overlap": Metric(
                value=float(_overlap(gap, margin, synthetic.margins[place])),
                ceiling=_overlap(by_chance, margin, margin / np.sqrt(self.size)).mean(),
            ),
            "same_conclusion": _direction(real, place) == _direction(synthetic, place),
        }
        return term.model_copy(update=figures)

    def fault(self, place: int) -> Fault | None:
        real, synthetic = self.real, self.synthetic
        ours, theirs, error = real.estimates[place], synthetic.estimates[place], real.safe_errors[place]
        if np.isnan(ours):
            return "analysis-failed", "term", "note"
        if np.isnan(theirs):
            # A fresh sample, too, can lack the few rows that a term needs. This is at most how many it has.
            rows = (real.noise / (error * self.steps[place])) ** 2
            return "analysis-failed", "term", "warning" if (1 + self.size) ** -rows < self.level else "note"
        expected = error / np.sqrt(self.size)
        own = max(synthetic.safe_errors[place], expected if self.hidden_units else 0)
        needed = -special.stdtrit(min(real.units, synthetic.units) - 1, self.level / 2)
        gap, before, after = abs(theirs - ours), _direction(real, place), _direction(synthetic, place)
        if gap * self.steps[place] < rules.MIN_EFFECT * real.noise or gap < rules.MIN_CHANGE * abs(ours):
            return None
        if gap < needed * np.hypot(error, own):
            return None
        if before * after < 0:
            return "term-reversed", None, "critical"
        cause: AnalysisCause = "resized" if before == after else "vanished" if before else "invented"
        return "term-differs", cause, "warning"

    def widening(self, places: list[int]) -> float:
        """How many times as wide as the real ones the synthetic intervals of these terms typically are."""
        ratios = self.synthetic.safe_errors[places] / self.real.safe_errors[places]
        return float(np.median(ratios[~np.isnan(ratios)])) if not np.isnan(ratios).all() else np.inf


def _direction(fit: Fit, place: int) -> int:
    """What a reader concludes: the sign of the term, or 0 if its interval holds 0."""
    return int(np.sign(fit.estimates[place])) if abs(fit.estimates[place]) > fit.margins[place] else 0


def _overlap(gap: Floats, first: float, second: float) -> Floats:
    """The mean share of each interval that lies in the other (Karr and others, 2006), from their margins."""
    shared = np.minimum(first, gap + second) - np.maximum(-first, gap - second)
    return shared * (1 / first + 1 / second) / 4
