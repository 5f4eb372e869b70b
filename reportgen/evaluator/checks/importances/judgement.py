"""What one model makes of one target in one synthetic table: agreement, findings and doubts."""

from dataclasses import dataclass

from reportgen.evaluator.checks.columns import column_distances
from reportgen.evaluator.checks.importances.agreement import Evidence, agreement_metrics
from reportgen.evaluator.checks.importances.findings import feature_findings, in_doubt
from reportgen.evaluator.checks.importances.power import assess_power
from reportgen.evaluator.checks.importances.scores import score_shortfall
from reportgen.evaluator.fitting.jobs import Workload
from reportgen.evaluator.fitting.trials import Fits
from reportgen.evaluator.study.association import among
from reportgen.evaluator.study.examples import Examples
from reportgen.evaluator.study.experiment import Experiment
from reportgen.evaluator.study.intervals import shared_rows
from reportgen.evaluator.verdict.verdict import Grounds
from reportgen.record.base import Metric
from reportgen.record.findings import FEATURE_CODES, Finding


@dataclass(frozen=True)
class Judgement:
    evidence: Evidence
    agreement: Metric
    grounds: Grounds

    @property
    def flagged(self) -> list[str]:
        """The features that the models use differently, most serious first."""
        findings = sorted(self.grounds.findings, key=lambda finding: finding.severity != "critical")
        return [each.feature for each in findings if each.feature and each.code in FEATURE_CODES]


def judge(experiment: Experiment, workload: Workload, synthetic: Examples, fits: Fits) -> Judgement:
    real, table, names = experiment.real, synthetic.table, experiment.question.names
    evidence = Evidence.of(
        fits.runs, shared_rows(fits.trial.half_rows, min(len(real.rows), len(synthetic.rows)))
    )
    power = assess_power(experiment, workload, fits, min(real.units, synthetic.units))
    agreement, relative = agreement_metrics(evidence, power.signal)
    obstacle = power.obstacle
    blank = {at for at, name in enumerate(names) if name in table.gaps or name in table.mismatches}
    association = among(experiment.study, names)
    on_features = [] if obstacle else feature_findings(evidence, names, association, blank, power.noise_units)
    flagged = {finding.feature for finding in on_features}
    if flagged & table.mismatches.keys():
        # The synthetic model had to do without that column, which distorts its use of all the others.
        obstacle, on_features = "mismatch", []

    findings = [
        *(_with_cause(finding, synthetic) for finding in on_features),
        *_form_findings(synthetic, flagged),
    ]
    if obstacle == "no-signal":
        findings.insert(0, Finding(code="no-signal", severity="critical"))
    findings = [
        finding.model_copy(update={"target": experiment.question.target.name}) for finding in findings
    ]
    short, surely_short = score_shortfall(workload, fits.runs, evidence.shared)
    doubt = short or in_doubt(evidence, blank)
    return Judgement(evidence, agreement, Grounds(relative, findings, obstacle, doubt, surely_short))


def _with_cause(finding: Finding, synthetic: Examples) -> Finding:
    off = any(
        each.off and each.column == finding.feature
        for each in column_distances(synthetic.study, synthetic.table)
    )
    cause = synthetic.table.gaps.get(finding.feature or "") or ("column" if off else "link")
    return finding.model_copy(update={"cause": cause})


def _form_findings(synthetic: Examples, flagged: set[str | None]) -> list[Finding]:
    table, features = synthetic.table, set(synthetic.question.names)
    mismatches = [
        Finding(
            code="mismatch", feature=name, cause=form, severity="critical" if name in flagged else "warning"
        )
        for name, form in table.mismatches.items()
        if name in features
    ]
    gaps = [
        Finding(code="missing-column", feature=name, cause=gap, severity="note")
        for name, gap in table.gaps.items()
        if name in features and name not in flagged
    ]
    return mismatches + gaps
