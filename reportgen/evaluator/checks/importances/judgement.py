"""Judge one trial: its agreement, findings and verdict."""

from dataclasses import dataclass

from reportgen.evaluator.checks.importances.agreement import Evidence, agreement_metrics
from reportgen.evaluator.checks.importances.findings import feature_findings, in_doubt
from reportgen.evaluator.checks.importances.power import assess_power
from reportgen.evaluator.checks.importances.scores import score_shortfall
from reportgen.evaluator.fitting.jobs import Workload
from reportgen.evaluator.fitting.measure import Measurement
from reportgen.evaluator.fitting.trials import Roles, Trial
from reportgen.evaluator.study.intervals import shared_rows
from reportgen.evaluator.study.reference import Reference
from reportgen.evaluator.verdict.rules import Grounds, decide
from reportgen.record.audit import VerdictReason
from reportgen.record.base import Metric, Verdict
from reportgen.record.findings import Finding
from reportgen.tables.table import Table

SEVERITIES = ("critical", "warning", "note")
LEADING_SHIFT_SHARE = 0.2
LEADING_SHIFT_DEVIATIONS = 0.5


@dataclass(frozen=True)
class Judgement:
    evidence: Evidence
    agreement: Metric
    relative: Metric
    findings: list[Finding]
    verdict: Verdict
    reason: VerdictReason


def judge(
    reference: Reference,
    workload: Workload,
    table: Table,
    trial: Trial,
    runs: list[Roles[Measurement]],
    on_table: list[Finding],
    rows: int,
) -> Judgement:
    """`on_table` are the findings that needed no model; `rows` is the size of the smaller table."""
    evidence = Evidence.of(runs, shared_rows(trial.half_rows, rows))
    power = assess_power(reference, workload, trial, runs, rows)
    agreement, relative = agreement_metrics(evidence, power.signal)

    obstacle, names = power.obstacle, reference.question.names
    blank = set(reference.all_features) - set(reference.shared_features(table))
    on_features = (
        [] if obstacle else feature_findings(evidence, names, reference.association, blank, power.noise_units)
    )
    flagged = {finding.feature for finding in on_features}
    if flagged & table.mismatches.keys():
        # The synthetic model had to do without that column, which distorts its use of all the others.
        obstacle, on_features = "mismatch", []

    findings = [*on_table, *on_features, *_form_findings(table, flagged)]
    if obstacle == "no-signal":
        findings.insert(0, Finding(code="no-signal", severity="critical"))
    findings.sort(key=_precedence)
    short, surely_short = score_shortfall(workload, runs, evidence.shared)
    doubt = short or in_doubt(evidence, blank)
    verdict, reason = decide(Grounds(relative, findings, obstacle, doubt, surely_short))
    return Judgement(evidence, agreement, relative, findings, verdict, reason)


def _precedence(finding: Finding) -> tuple[int, bool]:
    """A large shift of the target is the likely cause of feature findings, and a small one their result."""
    small = (finding.share or 0) < LEADING_SHIFT_SHARE and (finding.ratio or 0) < LEADING_SHIFT_DEVIATIONS
    return SEVERITIES.index(finding.severity), finding.code == "target-shift" and small


def _form_findings(table: Table, flagged: set[str | None]) -> list[Finding]:
    mismatches = [
        Finding(
            code="mismatch", feature=name, cause=form, severity="critical" if name in flagged else "warning"
        )
        for name, form in table.mismatches.items()
    ]
    gaps = [
        Finding(code="missing-column", feature=name, cause=gap, severity="note")
        for name, gap in table.gaps.items()
        if name not in flagged and name not in table.mismatches
    ]
    return mismatches + gaps
