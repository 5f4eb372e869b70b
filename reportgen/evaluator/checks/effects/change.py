"""One effect's size in each table, and the name for how it has changed."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.evaluator.checks.effects.regression import Fit
from reportgen.record.effects import EffectCause
from reportgen.rules import effects as rules

Kind = Literal["reversed", "lost", "weakened", "inflated", "spurious"]
CAUSES: dict[Kind, EffectCause] = {
    "reversed": "opposite",
    "lost": "weaker",
    "weakened": "weaker",
    "inflated": "stronger",
    "spurious": "stronger",
}


@dataclass(frozen=True)
class Change:
    real: float
    synthetic: float
    real_error: float
    synthetic_error: float

    @property
    def gap(self) -> float:
        return self.synthetic - self.real

    @property
    def sureness(self) -> float:
        """The gap in standard errors."""
        return abs(self.gap) / (float(np.hypot(self.real_error, self.synthetic_error)) or np.inf)

    @property
    def kept(self) -> float:
        return self.synthetic / self.real if self.real else np.inf

    def clear(self, errors: float) -> bool:
        """Whether both sizes are so many standard errors from zero."""
        return (
            abs(self.real) >= errors * self.real_error
            and abs(self.synthetic) >= errors * self.synthetic_error
        )

    def against(self, factor: float) -> "Change":
        """As if the real effect were this many times as strong."""
        return replace(self, real=factor * self.real, real_error=abs(factor) * self.real_error)

    def kind(self, least: float) -> Kind | None:
        """None unless it has changed by at least `least`, and by a large factor."""
        small = abs(self.gap) < least or 1 / rules.EFFECT_FACTOR <= self.kept <= rules.EFFECT_FACTOR
        if small or self.sureness < rules.CONFIRMED:
            return None
        (lesser, error), (greater, _) = sorted(
            [(abs(self.real), self.real_error), (abs(self.synthetic), self.synthetic_error)]
        )
        opposed = self.real * self.synthetic < 0
        clear = self.clear(rules.REVERSED_STANDARD_ERRORS)
        if opposed and clear and lesser >= max(rules.REVERSED_SHARE * greater, least / 2):
            return "reversed"
        absent = opposed or lesser < max(rules.ABSENT_SHARE * greater, rules.ABSENT_STANDARD_ERRORS * error)
        if abs(self.real) > abs(self.synthetic):
            return "lost" if absent else "weakened"
        return "spurious" if absent else "inflated"


def slope_change(fits: tuple[Fit, Fit], spread: float = 0.5) -> Change:
    """Of the first term, over two of its standard deviations, which is like a split of the rows in half."""
    real, synthetic = (2 * spread * np.array([fit.coefficients[1], fit.errors()[1]]) for fit in fits)
    return Change(real[0], synthetic[0], real[1], synthetic[1])
