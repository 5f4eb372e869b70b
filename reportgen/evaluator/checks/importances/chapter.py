"""Fit the models for one question, and gather what they show of each synthetic table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.checks.columns import drifted_columns
from reportgen.evaluator.checks.importances.curves import effect_curve
from reportgen.evaluator.checks.importances.findings import reliance_table
from reportgen.evaluator.checks.importances.judgement import Judgement, judge
from reportgen.evaluator.checks.importances.rankings import RunImportances, compare
from reportgen.evaluator.checks.importances.scores import scores
from reportgen.evaluator.fitting.jobs import Workload
from reportgen.evaluator.fitting.trials import Fits, run_trials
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
    """The fields of the record's `ModelResult`, but for the verdict, which the other checks bear on."""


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
    reliance: list[Reliance] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    distributions: list[Distribution] = field(default_factory=list)
    featured: tuple[Variable, ...] = ()
    """The features that have a finding or that the models rely on most, then the target."""

    @property
    def findings(self) -> list[Finding]:
        """The first model's, then the faults that any other model finds, as warnings that name it."""
        others = [
            finding.model_copy(update={"model": view.figures["model"], "severity": "warning"})
            for view in self.models
            if view.grounds is not self.lead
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
    grounds = Grounds(undefined("unusable"), findings, "unusable" if unusable else "model-failed")
    return Chapter(name, table.input, grounds, undefined("unusable"), unusable)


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
    return {
        name: _chapter(
            experiment, workload, synthetic, [each for each in fits if each.trial.candidate.name == name]
        )
        for name, synthetic in candidates.items()
    }


def _chapter(experiment: Experiment, workload: Workload, synthetic: Examples, trials: list[Fits]) -> Chapter:
    question = experiment.question
    judged = [(fits, judge(experiment, workload, synthetic, fits)) for fits in trials]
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
        lead=judgement.grounds,
        models=[_model_view(workload, *each) for each in judged],
        reliance=reliance_table(evidence, question),
        comparisons=[each for fits in trials for each in _comparisons(experiment, workload, fits)],
        curves=[curve for curve in curves if curve],
        distributions=[each for each in distributions if len(each.bins) > 1],
        featured=tuple(paired),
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
    model, choices = workload.models[fits.trial.model], Counter(fits.trial.choices)
    figures = {
        "target": workload.question.target.name,
        "model": model.name,
        "tuning": fits.trial.tuning,
        "hyperparameters": [model.tuned(choice).hyperparameters for choice, _ in choices.most_common()],
        "relative_agreement": judgement.grounds.relative,
        "flagged": judgement.flagged,
        "scores": scores(workload, fits.runs),
    }
    return ModelView(judgement.grounds, figures)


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
