"""Which fits a comparison needs. Real and synthetic models are always compared at equal training sizes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from reportgen.evaluator.fitting.jobs import REAL, Job, Side, Workload, measure_job, validate_job
from reportgen.evaluator.fitting.measure import Measurement
from reportgen.evaluator.fitting.workers import Failure, Workers
from reportgen.record.importances import Tuning
from reportgen.settings.audit import AuditOptions

T = TypeVar("T")


class Roles(NamedTuple, Generic[T]):
    """One run's models. On a large table the halves are full-sized, and several roles share a fit."""

    real: T
    synthetic: T
    half_a: T
    half_b: T
    """With `half_a`, two disjoint real samples: the ceiling."""
    half_synthetic: T
    """As many synthetic rows as a half has: the agreement."""
    all_real: T
    """Larger than `real` only when the synthetic table is small. It tells whether there is any signal."""


@dataclass(frozen=True)
class Trial:
    """One candidate, as one model under one set of hyperparameters sees it."""

    candidate: Side
    model: int
    tuning: Tuning
    rows: int
    half_rows: int
    choices: tuple[int | None, ...]
    """Each run's hyperparameters."""

    @property
    def leads(self) -> bool:
        """Whether its agreement, reliance and curves are the ones that stand for the candidate."""
        return self.model == 0 and self.tuning == "default"


@dataclass(frozen=True)
class Fits:
    """One trial's measurements, by run."""

    trial: Trial
    runs: list[Roles[Measurement]]
    failure: Failure | None = None
    """If any of its fits failed. There are then no runs."""


def run_trials(pool: Workers, workload: Workload, options: AuditOptions, light: bool) -> list[Fits]:
    """`light` fits every model at the size of a real half, which takes three fits in a run, not five."""
    most_rows = min(workload.training[REAL].rows // (2 if light else 1), options.max_train_rows)
    trials = [
        _default_trial(workload, side, model, most_rows)
        for side in workload.training
        if side != REAL
        for model in range(len(workload.models))
    ]
    if options.tune:
        trials = _with_tuned(trials, pool, workload)
    plans = {trial: [_jobs(trial, run, most_rows) for run in range(options.runs)] for trial in trials}
    done = pool.attempt(
        measure_job, workload, (job for plan in plans.values() for run in plan for job in run)
    )
    return [_fits(trial, plan, done) for trial, plan in plans.items()]


def _fits(trial: Trial, plan: list[Roles[Job]], done: Mapping[Job, Any]) -> Fits:
    failures = [done[job] for run in plan for job in run if isinstance(done[job], Failure)]
    return (
        Fits(trial, [], failures[0])
        if failures
        else Fits(trial, [Roles(*map(done.__getitem__, run)) for run in plan])
    )


def _default_trial(workload: Workload, candidate: Side, model: int, most_rows: int) -> Trial:
    real_rows = workload.training[REAL].rows
    rows = min(workload.training[candidate].rows, most_rows)
    return Trial(candidate, model, "default", rows, min(rows, real_rows // 2), (None,) * len(workload.probes))


def _jobs(trial: Trial, run: int, all_rows: int) -> Roles[Job]:
    real = Job(
        REAL, run, trial.model, trial.rows, 0, trial.choices[run], "curves" if trial.leads else "importances"
    )
    synthetic = replace(real, side=trial.candidate)
    half = replace(real, rows=trial.half_rows, extent="importances")
    halves_are_full = trial.half_rows == trial.rows
    return Roles(
        real=real,
        synthetic=synthetic,
        half_a=real if halves_are_full else half,
        half_b=replace(half, start=trial.half_rows),
        half_synthetic=synthetic
        if halves_are_full
        else replace(half, side=trial.candidate, extent="effects"),
        all_real=real if all_rows == trial.rows else replace(real, rows=all_rows, extent="effects"),
    )


def _with_tuned(trials: list[Trial], pool: Workers, workload: Workload) -> list[Trial]:
    """Tune inside each run, since every real row is a test row in one run or another."""
    searches: dict[tuple[Trial, Tuning], list[list[Job]]] = {}
    for trial in trials:
        space = range(len(workload.models[trial.model].spec.search_space))
        sides: dict[Tuning, Side] = {"real": REAL, "synthetic": trial.candidate} if space else {}
        for tuning, side in sides.items():
            searches[trial, tuning] = [
                [Job(side, run, trial.model, trial.rows, choice=choice) for choice in space]
                for run in range(len(trial.choices))
            ]
    scores = pool.attempt(
        validate_job, workload, (job for runs in searches.values() for run in runs for job in run)
    )

    def validation_score(job: Job) -> float:
        score = scores[job]
        return -np.inf if isinstance(score, Failure) or np.isnan(score) else score

    def best(jobs: list[Job]) -> int | None:
        return max(jobs, key=validation_score).choice

    tuned = [
        replace(trial, tuning=tuning, choices=tuple(map(best, runs)))
        for (trial, tuning), runs in searches.items()
    ]
    return sorted(trials + tuned, key=lambda trial: trial.model)
