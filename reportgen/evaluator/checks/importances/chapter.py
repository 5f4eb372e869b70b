"""Fit the models for one question, and gather what they show of each synthetic table."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from reportgen.errors import InputError, ReportgenError
from reportgen.evaluator.checks.columns import drifted_columns
from reportgen.evaluator.checks.importances.curves import effect_curve
from reportgen.evaluator.checks.importances.findings import reliance_table
from reportgen.evaluator.checks.importances.judgement import Judgement, judge
from reportgen.evaluator.checks.importances.rankings import RunImportances, compare
from reportgen.evaluator.checks.importances.scores import scores
from reportgen.evaluator.fitting.jobs import Workload
from reportgen.evaluator.fitting.trials import Fits, Trial, run_trials
from reportgen.evaluator.fitting.workers import Workers
from reportgen.evaluator.fitting.workload import build_workload
from reportgen.evaluator.publish import binning, table_shares
from reportgen.evaluator.study.examples import Examples, examples
from reportgen.evaluator.study.experiment import Experiment
from reportgen.evaluator.study.intervals import undefined
from reportgen.evaluator.verdict.verdict import Grounds, implied_findings, is_fault
from reportgen.record.base import Metric
from reportgen.record.findings import Finding
from reportgen.record.importances import Comparison, Curve, Distribution, Reliance
from reportgen.record.inputs import Input, Unusable
from reportgen.tables.question import Question, why_unanswerable
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Table, Variable

MIN_CURVES = 6
MAX_CURVES = 12
MAX_PAIR_FEATURES = 14


@dataclass(frozen=True)
class ModelView:
    grounds: Grounds
    figures: dict[str, Any]
    """The fields of the record's `ModelResult`, but for the verdict and the agreement."""


@dataclass(frozen=True)
class Chapter:
    """One target in one synthetic table."""

    target: str
    input: Input
    lead: Grounds
    """Those of the first model, untuned. The figures that name no model are also its."""
    agreement: Metric
    unusable: Unusable | None = None
    per_run_relative: Floats = field(default_factory=lambda: np.empty(0))
    train_rows: int = 0
    agreement_rows: int = 0
    models: list[ModelView] = field(default_factory=list)
    """The first is the one that `lead` comes from."""
    reliance: list[Reliance] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    distributions: list[Distribution] = field(default_factory=list)
    featured: tuple[Variable, ...] = ()
    """The features that have a finding or that the models rely on most, then the target."""
    versions: dict[str, str] = field(default_factory=dict)
    """Of the models' libraries, other than scikit-learn."""

    def supported_by(self, least_kept: float | None) -> "Chapter":
        models = [replace(view, grounds=replace(view.grounds, least_kept=least_kept)) for view in self.models]
        return replace(self, lead=replace(self.lead, least_kept=least_kept), models=models)

    @property
    def findings(self) -> list[Finding]:
        """The first model's, then the faults that any other model finds, as warnings that name it."""
        others = [
            finding.model_copy(update={"model": view.figures["model"], "severity": "warning"})
            for view in self.models[1:]
            for finding in [*view.grounds.findings, *implied_findings(view.grounds, self.target)]
            if is_fault(finding)
        ]
        return [*self.lead.findings, *others]


def unfitted_chapter(question: Question, table: Table) -> Chapter:
    """For a target that this table lacks, or that the model failed on."""
    name, unusable = question.target.name, why_unanswerable(question, table)
    findings = []
    if unusable == "target-mismatch":
        findings = [
            Finding(
                code="mismatch", feature=name, cause=table.mismatches.get(name, "labels"), severity="critical"
            )
        ]
    elif unusable:
        findings = [
            Finding(
                code="missing-column", feature=name, cause=table.gaps.get(name, "empty"), severity="warning"
            )
        ]
    reason: Literal["unusable", "model-failed"] = "unusable" if unusable else "model-failed"
    return Chapter(
        name, table.input, Grounds(undefined(reason), findings, reason), undefined(reason), unusable
    )


def compare_models(experiment: Experiment, pool: Workers) -> dict[str, Chapter]:
    """By synthetic table, for those that have this target."""
    study, question = experiment.study, experiment.question
    candidates = {
        name: examples(study, question, table)
        for name, table in study.dataset.usable.items()
        if not why_unanswerable(question, table)
    }
    workload = build_workload(experiment, candidates, drifted_columns(study))
    fits = run_trials(pool, workload, experiment.options, light=study.whole_table)
    failures = {each.failure.message: each.failure for each in fits if each.failure}
    if failures and all(each.failure for each in fits if each.trial.leads):
        first = next(iter(failures.values()))
        raise ReportgenError(first.message) from first.error
    for message in failures:
        logging.getLogger("reportgen").warning("%s", message)
    return {
        name: _chapter(
            experiment, workload, synthetic, [each for each in fits if each.trial.candidate.name == name]
        )
        for name, synthetic in candidates.items()
    }


def _chapter(experiment: Experiment, workload: Workload, synthetic: Examples, trials: list[Fits]) -> Chapter:
    question = experiment.question
    failed = [fits for fits in trials if fits.failure]
    if any(fits.trial.leads for fits in failed):
        return unfitted_chapter(question, synthetic.table)
    judged = [(fits, judge(experiment, workload, synthetic, fits)) for fits in trials if not fits.failure]
    lead, judgement = next((fits, judgement) for fits, judgement in judged if fits.trial.leads)
    evidence = judgement.evidence
    flagged = [question.names.index(name) for name in judgement.flagged][:MAX_CURVES]
    by_reliance = np.argsort(-np.maximum(evidence.real, evidence.synthetic), kind="stable").tolist()
    featured = list(dict.fromkeys(flagged + by_reliance))
    curves = [
        effect_curve(experiment, lead.runs, feature) for feature in featured[: max(len(flagged), MIN_CURVES)]
    ]
    distributions = [_distribution(synthetic, feature) for feature in flagged]
    paired = [*(question.features[feature] for feature in featured[:MAX_PAIR_FEATURES]), question.target]
    return Chapter(
        target=question.target.name,
        input=synthetic.described(),
        agreement=judgement.agreement,
        per_run_relative=evidence.per_run_relative(),
        train_rows=lead.trial.rows,
        agreement_rows=lead.trial.half_rows,
        # A pass needs every model that was asked for.
        lead=replace(judgement.grounds, doubt="model-failed") if failed else judgement.grounds,
        models=[
            *(_model_view(workload, *each) for each in judged),
            *(_failed_view(workload, fits) for fits in failed),
        ],
        reliance=reliance_table(evidence, question),
        comparisons=[each for fits, _ in judged for each in _comparisons(experiment, workload, fits)],
        curves=[curve for curve in curves if curve],
        distributions=[each for each in distributions if len(each.bins) > 1],
        featured=tuple(paired),
        versions={
            name: version for model in workload.models for name, version in model.spec.versions.items()
        },
    )


def _distribution(synthetic: Examples, feature: int) -> Distribution:
    study, variable = synthetic.study, synthetic.question.features[feature]
    return Distribution(
        target=synthetic.question.target.name,
        feature=variable.name,
        bins=binning(study, variable).bins,
        real=table_shares(study, study.real, variable),
        synthetic=table_shares(study, synthetic.table, variable),
    )


def _model_view(workload: Workload, fits: Fits, judgement: Judgement) -> ModelView:
    figures = {"flagged": judgement.flagged, "scores": scores(workload, fits.runs)}
    return ModelView(judgement.grounds, _setup(workload, fits.trial) | figures)


def _failed_view(workload: Workload, fits: Fits) -> ModelView:
    grounds = Grounds(undefined("model-failed"), obstacle="model-failed")
    return ModelView(grounds, _setup(workload, fits.trial) | {"flagged": [], "scores": []})


def _setup(workload: Workload, trial: Trial) -> dict[str, Any]:
    model, choices = workload.models[trial.model], Counter(trial.choices)
    return {
        "target": workload.question.target.name,
        "model": model.name,
        "tuning": trial.tuning,
        "hyperparameters": [model.tuned(choice).hyperparameters for choice, _ in choices.most_common()],
    }


def _comparisons(experiment: Experiment, workload: Workload, fits: Fits) -> Iterator[Comparison]:
    model, options = workload.models[fits.trial.model], experiment.options
    for method in model.methods:
        roles = ("real", "synthetic", "half_a", "half_b")
        values = np.array([[getattr(run, role).importances[method] for run in fits.runs] for role in roles])
        # A scorer can be undefined on one fold, for want of a class.
        defined = np.isfinite(values).all(axis=(0, 2))
        if defined.sum() < 2:
            advice = "leave --scoring out" if options.scoring else "the target varies too seldom"
            raise InputError(
                f"The score {workload.probes[0].scoring} is undefined on these test rows; {advice}."
            )
        importances = RunImportances(*values[:, defined])
        yield compare(importances, experiment.question, model.name, method, fits.trial.tuning, options.top_k)
