"""The audit, as a list of stages."""

from reportgen.evaluator.candidate import assemble_candidate, unusable_candidate
from reportgen.evaluator.checks.check import Check
from reportgen.evaluator.checks.columns import check_columns
from reportgen.evaluator.checks.importances.chapter import compare_models
from reportgen.evaluator.checks.leaks import check_leaks
from reportgen.evaluator.checks.size import check_size
from reportgen.evaluator.checks.target import check_targets
from reportgen.evaluator.disclosure.check import check_disclosure, refuse_overlapping_holdout
from reportgen.evaluator.fitting.workers import Progress, workers
from reportgen.evaluator.procedure import procedure
from reportgen.evaluator.study.association import among, correlated_groups
from reportgen.evaluator.study.experiment import set_up
from reportgen.evaluator.study.study import Study
from reportgen.evaluator.verdict.ranking import rank
from reportgen.record.audit import Cover, Provenance, Record
from reportgen.record.inputs import Target
from reportgen.settings.audit import AuditOptions, WorkerOptions
from reportgen.tables.dataset import Dataset
from reportgen.tables.table import UnusableTable

CHECKS: tuple[Check, ...] = (
    check_targets,
    check_disclosure,
    check_leaks,
    check_size,
    check_columns,
)


def evaluate(
    dataset: Dataset,
    options: AuditOptions,
    worker_options: WorkerOptions,
    cover: Cover,
    provenance: Provenance,
    progress: Progress | None = None,
) -> Record:
    study = Study(dataset, options)
    refuse_overlapping_holdout(study)
    experiments = [set_up(study, question, options) for question in dataset.questions]
    with workers(worker_options, progress) as pool:
        by_target = [compare_models(experiment, pool) for experiment in experiments]

    candidates, per_run = [], {}
    for name, table in dataset.candidates.items():
        if isinstance(table, UnusableTable):
            candidates.append(unusable_candidate(name, table))
            continue
        chapters = [chapters[name] for chapters in by_target if name in chapters]
        candidates.append(assemble_candidate(name, chapters, [check(study, table) for check in CHECKS]))
        per_run[name] = chapters[0].per_run_relative

    first = experiments[0]
    targets = [
        Target(name=each.target.name, task=each.task, classes=each.classes or None)
        for each in dataset.questions
    ]
    return Record(
        cover=cover,
        provenance=provenance,
        procedure=procedure(first),
        target=targets[0],
        targets=targets,
        real=first.real.described(),
        holdout=None if dataset.holdout is None else first.test.described(),
        columns=dataset.columns,
        correlated_groups=correlated_groups(among(study, first.question.names), first.question.names),
        candidates=candidates,
        ranking=rank(candidates, per_run),
    )
