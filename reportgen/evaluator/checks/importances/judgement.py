"""What one model makes of one target in one synthetic table: agreement, findings and doubts."""

from dataclasses import dataclass

import numpy as np

from reportgen.evaluator.checks.columns import column_distances
from reportgen.evaluator.checks.importances.agreement import Evidence, agreement_metrics
from reportgen.evaluator.checks.importances.findings import feature_findings, in_doubt
from reportgen.evaluator.checks.importances.power import assess_power
from reportgen.evaluator.checks.importances.scores import score_shortfall
from reportgen.evaluator.checks.leaks import leaks
from reportgen.evaluator.fitting.jobs import Workload
from reportgen.evaluator.fitting.trials import Fits
from reportgen.evaluator.study.association import among
from reportgen.evaluator.study.examples import Examples
from reportgen.evaluator.study.experiment import Experiment
from reportgen.evaluator.study.intervals import shared_rows
from reportgen.evaluator.verdict.verdict import Grounds
from reportgen.record.base import Metric
from reportgen.record.findings import FEATURE_CODES, Finding
from reportgen.rules import whole_table as rules
from reportgen.rules.importances import DOUBT_NOISE_UNITS
from reportgen.rules.verdict import NOISY_SHORTFALL

NAMED_FEATURES = 3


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
    study, real, table, names = experiment.study, experiment.real, synthetic.table, experiment.question.names
    shared = shared_rows(fits.trial.half_rows, min(len(real.rows), len(synthetic.rows)))
    overlaps = table.sampling.origins is not None
    evidence = Evidence.of(fits.runs, [probe.weights for probe in workload.probes], shared, overlaps)
    power = assess_power(experiment, workload, fits, min(real.units, synthetic.units))
    agreement, relative = agreement_metrics(evidence, power.signal)
    obstacle = power.obstacle
    blank = {at for at, name in enumerate(names) if name in table.gaps or name in table.mismatches}
    noise_units = max(power.noise_units, rules.NOISE_UNITS) if study.whole_table else power.noise_units
    doubt_units = rules.DOUBT_NOISE_UNITS if study.whole_table else DOUBT_NOISE_UNITS
    on_features = (
        [] if obstacle else feature_findings(evidence, names, among(study, names), blank, noise_units)
    )
    on_features = _without_bystanders(on_features, experiment, synthetic)
    flagged = {finding.feature for finding in on_features}
    if flagged & table.mismatches.keys():
        # The synthetic model had to do without that column, which distorts its use of all the others.
        obstacle, on_features = "mismatch", []

    target = experiment.question.target.name
    findings = [
        _with_cause(finding, synthetic).model_copy(update={"target": target}) for finding in on_features
    ]
    if obstacle == "no-signal" and len(study.questions) == 1:
        findings.append(Finding(code="no-signal", target=target, severity="critical"))
    short, surely_short = score_shortfall(workload, fits.runs, shared)
    reduced = surely_reduced(relative, agreement.ceiling, study.whole_table)
    furthest = np.argsort(-evidence.disagreement(), kind="stable")[:NAMED_FEATURES]
    grounds = Grounds(
        relative,
        [*findings, *_form_findings(synthetic, flagged)],
        obstacle,
        doubt="too-noisy" if short or in_doubt(evidence, blank, doubt_units) else None,
        surely_reduced=reduced,
        rough=study.whole_table,
        # Among many targets, one low score is chance unless the agreement bears it out.
        score_falls_short=surely_short and (reduced or not study.whole_table),
        furthest=[names[at] for at in furthest],
    )
    return Judgement(evidence, agreement, grounds)


def surely_reduced(relative: Metric, ceiling: float | None = 1, one_of_many: bool = False) -> bool:
    """Runs share rows and can agree by luck. The less two real samples agree, the further off all can be."""
    if relative.value is None or relative.high is None:
        return False
    margin, disagreement = relative.high - relative.value, 1 - (ceiling or 0)
    if one_of_many:
        return 1 - relative.value > max(rules.INTERVAL_FACTOR * margin, rules.MIN_SHORTFALL, disagreement)
    return 1 - relative.value > max(margin, NOISY_SHORTFALL * disagreement)


def _without_bystanders(
    findings: list[Finding], experiment: Experiment, synthetic: Examples
) -> list[Finding]:
    """Some faults change how a model uses every feature, through no fault of theirs."""
    if np.ptp(synthetic.known_y) == 0:
        return []
    # A column that gives the target away hides the true effects from the real model.
    leaking = {finding.feature for finding in leaks(experiment.study, experiment.question)}
    return [finding for finding in findings if not leaking or finding.feature in leaking]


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
