"""The audit, as a list of stages."""

from reportgen.evaluator.candidate import assess_candidate, unusable_candidate
from reportgen.evaluator.disclosure.copies import row_keys
from reportgen.evaluator.fitting.trials import run_trials
from reportgen.evaluator.fitting.workers import Progress, workers
from reportgen.evaluator.fitting.workload import build_workload
from reportgen.evaluator.publish import with_outliers_capped
from reportgen.evaluator.study.association import correlated_groups
from reportgen.evaluator.study.reference import Reference, described
from reportgen.evaluator.study.sampling import with_caps_for
from reportgen.evaluator.verdict.ranking import rank
from reportgen.evaluator.verdict.rules import THRESHOLDS
from reportgen.record.audit import Cover, Procedure, Provenance, Record
from reportgen.record.inputs import Target
from reportgen.settings.audit import AuditOptions, WorkerOptions
from reportgen.tables.table import Dataset, Table, UnusableTable


def evaluate(
    dataset: Dataset,
    options: AuditOptions,
    worker_options: WorkerOptions,
    cover: Cover,
    provenance: Provenance,
    progress: Progress | None = None,
) -> Record:
    dataset = with_outliers_capped(dataset, options.min_count)
    question, options = dataset.question, with_caps_for(dataset, options)
    reference = Reference(dataset, options)
    tables = {name: table for name, table in dataset.candidates.items() if isinstance(table, Table)}
    keys = {name: row_keys(table, reference.shared_features(table)) for name, table in tables.items()}
    workload = build_workload(reference, tables, keys)

    with workers(workload, worker_options, progress) as pool:
        trials = run_trials(pool, options)

    candidates, per_run = [], {}
    for name, table in dataset.candidates.items():
        if isinstance(table, UnusableTable):
            candidates.append(unusable_candidate(name, table))
            continue
        own = {trial: runs for trial, runs in trials.items() if trial.candidate == name}
        candidate, judgement = assess_candidate(reference, workload, table, keys[name], own)
        candidates.append(candidate)
        per_run[name] = judgement.evidence.per_run_relative()

    return Record(
        cover=cover,
        provenance=provenance,
        procedure=Procedure(
            **options.model_dump(include=set(Procedure.model_fields) - {"scoring"}),
            scoring=workload.probes[0].scoring,
            test_rows=len(workload.probes[0].y),
            thresholds=THRESHOLDS,
        ),
        target=Target(name=question.target.name, task=question.task, classes=question.classes or None),
        real=described(dataset.real, reference.real_rows),
        holdout=described(dataset.holdout, reference.holdout_rows) if dataset.holdout else None,
        columns=dataset.columns,
        correlated_groups=correlated_groups(reference.association, question.names),
        candidates=candidates,
        ranking=rank(candidates, per_run),
    )
