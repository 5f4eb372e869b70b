"""The rules that turn agreement and findings into a verdict."""

import math
from dataclasses import dataclass, replace

from reportgen.record.audit import VerdictReason
from reportgen.record.base import Metric, Verdict
from reportgen.record.findings import FAULT_CODES, FEATURE_CODES, Finding
from reportgen.rules import verdict as rules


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

    def beside(self, findings: list[Finding]) -> "Grounds":
        return replace(self, findings=[*findings, *self.findings])

    def found(self, *codes: str, severities: tuple[str, ...] = ("critical", "warning")) -> bool:
        return any(finding.code in codes and finding.severity in severities for finding in self.findings)


def decide(grounds: Grounds) -> tuple[Verdict, VerdictReason]:
    """The first rule that applies. An undefined figure passes no comparison."""
    relative, found = grounds.relative, grounds.found
    value, low, high = (
        math.nan if end is None else end for end in (relative.value, relative.low, relative.high)
    )
    steps: list[tuple[object, Verdict, VerdictReason]] = [
        # A lost class is a fact about the table, and needs no model to see.
        (found("missing-class", severities=("critical",)), "inconsistent", "missing-class"),
        (found("dependent-rows"), "inconclusive", "dependent-rows"),
        (grounds.obstacle, "inconclusive", grounds.obstacle or "too-noisy"),
        (found("reversed", severities=("critical",)), "inconsistent", "reversed"),
        (found(*FAULT_CODES, severities=("critical",)), "inconsistent", "critical-finding"),
        (
            value < rules.INCONSISTENT_AGREEMENT and (high < 1 or found(*FEATURE_CODES)),
            "inconsistent",
            "low-agreement",
        ),
        # Copies flatter a table, so they can confirm a failure but never a pass.
        (found("copied", severities=("critical",)), "inconclusive", "copied"),
        (found("target-shift") and not found(*FEATURE_CODES), "partial", "target-shift"),
        (found(*FEATURE_CODES), "partial", "feature-findings"),
        (value < rules.CONSISTENT_AGREEMENT and high < 1, "partial", "reduced-agreement"),
        (found("missing-class", "unknown-class"), "partial", "class-findings"),
        (found(*FAULT_CODES), "partial", "table-findings"),
        (grounds.score_falls_short, "partial", "reduced-score"),
        (
            value >= rules.CONSISTENT_AGREEMENT and low >= rules.INCONSISTENT_AGREEMENT and not grounds.doubt,
            "consistent",
            "agrees",
        ),
    ]
    return next(
        ((verdict, reason) for applies, verdict, reason in steps if applies), ("inconclusive", "too-noisy")
    )
