"""The rules that turn agreement and findings into a verdict."""

import math
from dataclasses import dataclass, field, replace

from reportgen.record.audit import VerdictReason
from reportgen.record.base import Metric, Verdict
from reportgen.record.findings import FAULT_CODES, FEATURE_CODES, Finding
from reportgen.rules import verdict as rules

# These findings follow from the rules below, and only restate a figure.
_IMPLIED = ("low-agreement", "low-score")


@dataclass(frozen=True)
class Grounds:
    """All that the verdict on one target, or on the whole table, rests on."""

    relative: Metric
    findings: list[Finding] = field(default_factory=list)
    obstacle: VerdictReason | None = None
    """Why the data can show neither a pass nor a fault, if it cannot."""
    doubt: VerdictReason | None = None
    """Why it cannot show a pass, such as a feature that nearly has a finding."""
    surely_reduced: bool = False
    """Whether agreement is under 100% by more than chance explains."""
    rough: bool = False
    """Whether agreement comes from small fits, so that a finding on a feature does not bear it out."""
    score_falls_short: bool = False
    """Effects are differences, so they cannot show that every prediction is too high or too low."""
    least_kept: float | None = None
    """The share of all real effects that the direct test is sure of in the synthetic table."""
    furthest: list[str] = field(default_factory=list)
    """The features that the models disagree on most."""

    def found(self, *codes: str, severity: str | None = None) -> bool:
        wanted = (severity,) if severity else ("critical", "warning")
        return any(finding.code in codes and finding.severity in wanted for finding in self.findings)


def is_fault(finding: Finding) -> bool:
    """Whether it counts against what the synthetic table teaches."""
    return finding.code in FAULT_CODES and finding.severity != "note" and not _leaves_open(finding)


def _leaves_open(finding: Finding) -> bool:
    """A column in another form, or an analysis that the real table cannot support, was not compared."""
    if finding.code == "mismatch":
        return finding.severity == "critical"
    return finding.code == "analysis-failed" and finding.cause == "real"


def decide(grounds: Grounds) -> tuple[Verdict, VerdictReason]:
    """The first rule that applies. An undefined figure passes no comparison."""
    value, low = (math.nan if end is None else end for end in (grounds.relative.value, grounds.relative.low))
    found, faults = grounds.found, [finding for finding in grounds.findings if is_fault(finding)]
    by_first_model = replace(grounds, findings=[finding for finding in faults if finding.model is None])
    too_low = value < rules.INCONSISTENT_AGREEMENT and (
        grounds.surely_reduced or (by_first_model.found(*FEATURE_CODES) and not grounds.rough)
    )
    uncompared = [finding for finding in grounds.findings if _leaves_open(finding)]
    supported = (grounds.least_kept or 0) >= rules.SUPPORTING_EFFECTS
    steps: list[tuple[object, Verdict, VerdictReason | None]] = [
        # A lost class is a fact about the table, and needs no model to see.
        (found("missing-class", severity="critical"), "inconsistent", "missing-class"),
        (found("dependent-rows"), "inconclusive", "dependent-rows"),
        (grounds.obstacle, "inconclusive", grounds.obstacle),
        (found("reversed", severity="critical"), "inconsistent", "reversed"),
        (too_low, "inconsistent", "low-agreement"),
        (any(finding.severity == "critical" for finding in faults), "inconsistent", "critical-finding"),
        # Copies flatter a table, so they can confirm a failure but never a pass.
        (found("copied", severity="critical"), "inconclusive", "copied"),
        (found("mismatch", severity="critical"), "inconclusive", "mismatch"),
        (uncompared, "inconclusive", "model-failed"),
        (by_first_model.found(*FEATURE_CODES), "partial", "feature-findings"),
        (by_first_model.found("target-shift"), "partial", "target-shift"),
        (by_first_model.found("missing-class", "unknown-class"), "partial", "class-findings"),
        (any(each.code not in _IMPLIED for each in by_first_model.findings), "partial", "table-findings"),
        (value < rules.CONSISTENT_AGREEMENT and grounds.surely_reduced, "partial", "reduced-agreement"),
        (grounds.score_falls_short, "partial", "reduced-score"),
        (by_first_model.findings, "partial", "table-findings"),
        (faults, "partial", "model-findings"),
        (grounds.doubt, "inconclusive", grounds.doubt),
        (value >= rules.CONSISTENT_AGREEMENT and low >= rules.INCONSISTENT_AGREEMENT, "consistent", "agrees"),
        (value >= rules.SUPPORTED_AGREEMENT and supported, "consistent", "agrees"),
    ]
    decided = ((verdict, reason) for applies, verdict, reason in steps if applies and reason)
    return next(decided, ("inconclusive", "too-noisy"))


def implied_findings(grounds: Grounds, target: str | None) -> list[Finding]:
    """A verdict that rests on a figure gets a finding that says where the figure falls short."""
    verdict, reason = decide(grounds)
    if reason not in ("low-agreement", "reduced-agreement", "reduced-score") or any(
        finding.code in _IMPLIED and finding.target == target and not finding.draw
        for finding in grounds.findings
    ):
        return []
    value = grounds.relative.value
    finding = Finding(
        code="low-score" if reason == "reduced-score" else "low-agreement",
        target=target,
        severity="critical" if verdict == "inconsistent" else "warning",
        share=None if value is None else min(max(value, 0), 1),
        names=grounds.furthest,
    )
    return [finding]


def verdict_if_accepted(grounds: Grounds) -> Verdict:
    """What a gate tests. A fault that the author accepts also accounts for the agreement that it costs."""
    remaining = [finding for finding in grounds.findings if not finding.accepted]
    if any(finding.accepted and is_fault(finding) for finding in grounds.findings):
        doubt = None if grounds.doubt == "too-noisy" else grounds.doubt
        grounds = Grounds(Metric(value=1, low=1, high=1), obstacle=grounds.obstacle, doubt=doubt)
    return decide(replace(grounds, findings=remaining))[0]
