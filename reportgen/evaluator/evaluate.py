"""The audit, as a list of stages."""

from dataclasses import dataclass

from reportgen.evaluator.candidate import assemble_candidate, unusable_candidate
from reportgen.evaluator.checks.analyses.check import check_analyses, refuse_bad_analyses
from reportgen.evaluator.checks.check import Check
from reportgen.evaluator.checks.columns import check_columns
from reportgen.evaluator.checks.effects.check import check_effects, refuse_bad_subgroups
from reportgen.evaluator.checks.importances.chapter import compare_models
from reportgen.evaluator.checks.leaks import check_leaks
from reportgen.evaluator.checks.panel import check_panel
from reportgen.evaluator.checks.size import check_size
from reportgen.evaluator.checks.target import check_targets
from reportgen.evaluator.checks.values.check import check_values
from reportgen.evaluator.disclosure.check import check_disclosure, refuse_bad_disclosure_input
from reportgen.evaluator.fitting.workers import Progress, workers
from reportgen.evaluator.procedure import procedure
from reportgen.evaluator.study.association import among, correlated_groups
from reportgen.evaluator.study.experiment import set_up
from reportgen.evaluator.study.questions import choose_questions
from reportgen.evaluator.study.study import Study
from reportgen.evaluator.verdict.decision import refuse_bad_acceptances
from reportgen.evaluator.verdict.ranking import rank
from reportgen.record.audit import Cover, Provenance, Record
from reportgen.record.inputs import Target
from reportgen.settings.audit import AuditOptions, WorkerOptions
from reportgen.tables.dataset import Dataset
from reportgen.tables.table import UnusableTable

# Each raises InputError, before anything is fitted.
REFUSALS = (refuse_bad_disclosure_input, refuse_bad_subgroups, refuse_bad_analyses, refuse_bad_acceptances)
CHECKS: tuple[Check, ...] = (
    check_targets,
    check_disclosure,
    check_effects,
    check_values,
    check_panel,
    check_analyses,
    check_leaks,
    check_size,
    check_columns,
)


@dataclass(frozen=True)
class Evaluation:
    record: Record
    rows_to_remove: dict[str, list[int]]
    """By candidate. They point at real people, so they stay out of the record."""


def evaluate(
    dataset: Dataset,
    options: AuditOptions,
    worker_options: WorkerOptions,
    cover: Cover,
    provenance: Provenance,
    progress: Progress | None = None,
) -> Evaluation:
    study = Study(dataset, choose_questions(dataset), options)
    for refuse in REFUSALS:
        refuse(study)
    experiments = [set_up(study, question, options) for question in study.questions]
    with workers(worker_options, progress) as pool:
        by_target = [compare_models(experiment, pool) for experiment in experiments]

    candidates, per_run, rows_to_remove = [], {}, {}
    for name, table in dataset.candidates.items():
        if isinstance(table, UnusableTable):
            candidates.append(unusable_candidate(name, table))
            continue
        chapters = [chapters[name] for chapters in by_target if name in chapters]
        results = [check(study, table) for check in CHECKS]
        candidates.append(assemble_candidate(study, name, chapters, results))
        rows_to_remove[name] = sorted({row for result in results for row in result.rows_to_remove})
        per_run[name] = chapters[0].per_run_relative

    first = experiments[0]
    targets = [
        Target(name=each.target.name, task=each.task, classes=each.classes or None)
        for each in study.questions
    ]
    record = Record(
        cover=cover,
        provenance=provenance,
        procedure=procedure(first),
        target=targets[0],
        targets=targets,
        real=first.real.described(),
        holdout=None if dataset.holdout is None else first.test.described(),
        columns=dataset.columns,
        correlated_groups=correlated_groups(among(study, first.question.names), first.question.names),
        grouping=dataset.grouping,
        whole_table=not dataset.questions,
        candidates=candidates,
        ranking=rank(candidates, per_run),
    )
    return Evaluation(record, rows_to_remove)
