"""The thresholds, and the rules that turn agreement and findings into a verdict."""

import math
from dataclasses import dataclass

from reportgen.record.audit import Thresholds, VerdictReason
from reportgen.record.base import Metric, Verdict
from reportgen.record.findings import FEATURE_CODES, Finding

THRESHOLDS = Thresholds(
    consistent=0.9,
    inconsistent=0.6,
    noise_units=3.0,
    reliance_factor=2.0,
    reliance_share=0.05,
    reversal=-0.2,
    score=0.75,
    copied=0.1,
    # Generators that reuse real cell values come somewhat near their training rows without copying them.
    near_copied=0.4,
    min_rows=100,
)


@dataclass(frozen=True)
class Grounds:
    """All that a verdict rests on."""

    relative: Metric
    findings: list[Finding]
    obstacle: VerdictReason | None
    """Why the data cannot tell, if it cannot."""
    doubt: bool
    """Whether a feature nearly has a finding, or the score may well fall short."""
    score_falls_short: bool
    """Effects are differences, so they cannot show that every prediction is too high or too low."""

    def found(self, *codes: str, severities: tuple[str, ...] = ("critical", "warning")) -> bool:
        return any(finding.code in codes and finding.severity in severities for finding in self.findings)


def decide(grounds: Grounds) -> tuple[Verdict, VerdictReason]:
    """The first rule that applies. An undefined figure passes no comparison."""
    relative, found = grounds.relative, grounds.found
    value, low, high = (
        math.nan if end is None else end for end in (relative.value, relative.low, relative.high)
    )
    rules: list[tuple[object, Verdict, VerdictReason]] = [
        # A lost class is a fact about the table, and needs no model to see.
        (found("missing-class", severities=("critical",)), "inconsistent", "missing-class"),
        (grounds.obstacle, "inconclusive", grounds.obstacle or "too-noisy"),
        (found("reversed"), "inconsistent", "reversed"),
        (
            value < THRESHOLDS.inconsistent and (high < 1 or found(*FEATURE_CODES)),
            "inconsistent",
            "low-agreement",
        ),
        # Copies flatter a table, so they can confirm a failure but never a pass.
        (found("copied", severities=("critical",)), "inconclusive", "copied"),
        (found("target-shift") and not found(*FEATURE_CODES), "partial", "target-shift"),
        (found(*FEATURE_CODES), "partial", "feature-findings"),
        (value < THRESHOLDS.consistent and high < 1, "partial", "reduced-agreement"),
        (found("missing-class", "unknown-class"), "partial", "class-findings"),
        (grounds.score_falls_short, "partial", "reduced-score"),
        (
            value >= THRESHOLDS.consistent and low >= THRESHOLDS.inconsistent and not grounds.doubt,
            "consistent",
            "agrees",
        ),
    ]
    return next(
        ((verdict, reason) for applies, verdict, reason in rules if applies), ("inconclusive", "too-noisy")
    )
