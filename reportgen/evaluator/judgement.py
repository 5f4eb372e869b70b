"""Judge one trial: its agreement, findings and verdict."""

from dataclasses import dataclass

from reportgen.evaluator.effects import Evidence, agreement_metrics
from reportgen.evaluator.feature_findings import feature_findings, in_doubt
from reportgen.evaluator.intervals import shared_rows
from reportgen.evaluator.jobs import Workload
from reportgen.evaluator.measure import Measurement
from reportgen.evaluator.performance import has_signal, score_falls_short
from reportgen.evaluator.plan import Roles, Trial
from reportgen.evaluator.reference import Reference
from reportgen.evaluator.sampling import TRAIN_SHARE, case_share
from reportgen.evaluator.verdict import MIN_CASES, MIN_FEATURES, THRESHOLDS, Grounds, decide
from reportgen.record import Finding, Metric, Verdict, VerdictReason
from reportgen.tables.dataset import Table

SEVERITIES = ("critical", "warning", "note")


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
) -> Judgement:
    """`on_table` are the findings that needed no model."""
    rows = min(len(table.y), len(reference.dataset.real.y))
    evidence = Evidence.of(runs, shared_rows(trial.half_rows, rows))
    any_signal = has_signal(
        workload, [run.all_real.predictions for run in runs], reference.distinct_test_rows
    )
    signal = any_signal and (
        runs[0].real is runs[0].all_real
        or has_signal(workload, [run.real.predictions for run in runs], reference.distinct_test_rows)
    )
    agreement, relative = agreement_metrics(evidence, signal)

    obstacle: VerdictReason | None = None
    cases = min(rows, trial.rows / TRAIN_SHARE) * case_share(reference.dataset)
    if rows < THRESHOLDS.min_rows or cases < MIN_CASES or signal != any_signal:
        obstacle = "too-few-rows"
    elif not signal:
        obstacle = "no-signal"
    elif len(reference.schema.features) < MIN_FEATURES:
        obstacle = "too-few-features"

    blank = set(range(len(reference.schema.features))) - set(reference.shared_features(table))
    on_features = (
        [] if obstacle else feature_findings(evidence, reference.schema.names, reference.association, blank)
    )
    flagged = {finding.feature for finding in on_features}
    if flagged & table.mismatches.keys():
        # The synthetic model had to do without that column, which distorts its use of all the others.
        obstacle, on_features = "mismatch", []

    findings = [*on_table, *on_features, *_form_findings(table, flagged)]
    if not any_signal:
        findings.insert(0, Finding(code="no-signal", severity="critical"))
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    short = score_falls_short(workload, runs, evidence.shared)
    verdict, reason = decide(Grounds(relative, findings, obstacle, in_doubt(evidence, blank), short))
    return Judgement(evidence, agreement, relative, findings, verdict, reason)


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
