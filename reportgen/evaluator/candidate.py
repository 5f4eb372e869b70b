"""Assemble one candidate's part of the record."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.checks.columns import pair_differences
from reportgen.evaluator.checks.importances.curves import effect_curve
from reportgen.evaluator.checks.importances.findings import reliance_table
from reportgen.evaluator.checks.importances.judgement import Judgement, judge
from reportgen.evaluator.checks.importances.rankings import RunImportances, compare
from reportgen.evaluator.checks.importances.scores import scores
from reportgen.evaluator.checks.target import copy_findings, target_findings
from reportgen.evaluator.disclosure.copies import Keys, exact_copies
from reportgen.evaluator.fitting.jobs import Workload
from reportgen.evaluator.fitting.measure import Measurement
from reportgen.evaluator.fitting.trials import Roles, Trial
from reportgen.evaluator.study.intervals import undefined
from reportgen.evaluator.study.reference import Reference, described
from reportgen.record.audit import Candidate
from reportgen.record.disclosure import Copies
from reportgen.record.findings import FEATURE_CODES, Finding
from reportgen.record.importances import Comparison, Distribution, ModelResult
from reportgen.tables.table import Table, UnusableTable

Runs = list[Roles[Measurement]]

MIN_CURVES = 6
MAX_CURVES = 12
MAX_PAIR_FEATURES = 14
SMALL_TABLE_RATIO = 0.8


def unusable_candidate(name: str, table: UnusableTable) -> Candidate:
    return Candidate(
        name=name,
        input=table.input,
        verdict="inconclusive",
        reason="unusable",
        unusable=table.code,
        agreement=undefined("unusable"),
        relative_agreement=undefined("unusable"),
    )


def assess_candidate(
    reference: Reference, workload: Workload, table: Table, keys: Keys, trials: dict[Trial, Runs]
) -> tuple[Candidate, Judgement]:
    names, lead = reference.question.names, next(iter(trials))
    real_keys = reference.keys(reference.shared_features(table))
    exact, near = exact_copies(keys, real_keys), reference.near_copies(table)
    close = reference.close_copies(table)
    on_table = [
        *target_findings(reference.dataset.real, table, reference.question, reference.classes),
        *copy_findings(exact, close, near),
        *reference.leaks,
        *_size_findings(reference, table),
        *_drift_findings(reference),
    ]
    used = reference.distinct_rows(table)
    rows = min(len(used), len(reference.real_rows))
    judgements = {
        trial: judge(reference, workload, table, trial, runs, on_table, rows)
        for trial, runs in trials.items()
    }
    judgement = judgements[lead]

    sample = reference.sample_of(table)
    distances = reference.distances(sample)
    off = {distance.column for distance in distances if distance.off}
    flagged = [names.index(name) for name in _flagged(judgement)][:MAX_CURVES]
    evidence = judgement.evidence
    by_reliance = np.argsort(-np.maximum(evidence.real, evidence.synthetic), kind="stable").tolist()
    featured = list(dict.fromkeys(flagged + by_reliance))
    curves = [
        effect_curve(reference, trials[lead], feature)
        for feature in featured[: max(len(flagged), MIN_CURVES)]
    ]
    paired = [*featured[:MAX_PAIR_FEATURES], len(names)]

    candidate = Candidate(
        name=lead.candidate,
        input=described(table, used),
        verdict=judgement.verdict,
        reason=judgement.reason,
        agreement=judgement.agreement,
        relative_agreement=judgement.relative,
        train_rows=lead.rows,
        agreement_rows=lead.half_rows,
        findings=[_with_cause(finding, table, off) for finding in judgement.findings],
        reliance=reliance_table(evidence, names),
        models=[_model_result(workload, trial, runs, judgements[trial]) for trial, runs in trials.items()],
        comparisons=[
            item for trial, runs in trials.items() for item in _comparisons(reference, workload, trial, runs)
        ],
        curves=[curve for curve in curves if curve],
        distributions=[
            Distribution(
                feature=names[feature],
                bins=binning.bins,
                real=binning.shares(reference.sample[:, feature]),
                synthetic=binning.shares(sample[:, feature]),
            )
            for feature in flagged
            if len((binning := reference.binnings[feature]).bins) > 1
        ],
        column_distances=distances,
        pairs=pair_differences(
            reference.sample[:, paired], sample[:, paired], [reference.variables[at] for at in paired]
        ),
        copies=Copies(exact=exact.metric, close=close.metric, near=near.metric),
    )
    return candidate, judgement


def _flagged(judgement: Judgement) -> list[str]:
    return [
        finding.feature for finding in judgement.findings if finding.feature and finding.code in FEATURE_CODES
    ]


def _size_findings(reference: Reference, table: Table) -> list[Finding]:
    rows, real_rows = len(table.y), len(reference.dataset.real.y)
    if rows >= SMALL_TABLE_RATIO * min(real_rows, reference.options.max_train_rows):
        return []
    return [Finding(code="small-table", severity="note", count=rows, ratio=rows / real_rows)]


def _drift_findings(reference: Reference) -> list[Finding]:
    names = [reference.question.names[at] for at in reference.drifted]
    return [Finding(code="holdout-drift", severity="note", names=names)] if names else []


def _with_cause(finding: Finding, table: Table, off: set[str]) -> Finding:
    if finding.code not in FEATURE_CODES or finding.feature is None:
        return finding
    cause = table.gaps.get(finding.feature) or ("column" if finding.feature in off else "link")
    return finding.model_copy(update={"cause": cause})


def _model_result(workload: Workload, trial: Trial, runs: Runs, judgement: Judgement) -> ModelResult:
    model = workload.models[trial.model]
    return ModelResult(
        model=model.name,
        tuning=trial.tuning,
        hyperparameters=[
            model.tuned(choice).hyperparameters for choice, _ in Counter(trial.choices).most_common()
        ],
        verdict=judgement.verdict,
        relative_agreement=judgement.relative,
        flagged=_flagged(judgement),
        scores=scores(workload, runs),
    )


def _comparisons(reference: Reference, workload: Workload, trial: Trial, runs: Runs) -> Iterator[Comparison]:
    model = workload.models[trial.model]
    for method in model.methods:
        roles = ("real", "synthetic", "half_a", "half_b")
        values = np.array([[getattr(run, role).importances[method] for run in runs] for role in roles])
        # A scorer can be undefined on one fold, for want of a class.
        defined = np.isfinite(values).all(axis=(0, 2))
        if defined.sum() < 2:
            scoring = workload.probes[0].scoring
            advice = "leave --scoring out" if reference.options.scoring else "the target varies too seldom"
            raise InputError(f"The score {scoring} is undefined on these test rows; {advice}.")
        importances = RunImportances(*values[:, defined])
        yield compare(
            importances, reference.question.names, model.name, method, trial.tuning, reference.options.top_k
        )
