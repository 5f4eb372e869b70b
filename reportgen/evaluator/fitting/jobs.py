"""A job is one fit and all that is measured on it. Its seed follows from what it is."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from reportgen.evaluator.fitting.measure import Measurement, Probe, measure
from reportgen.evaluator.fitting.scoring import score
from reportgen.evaluator.models import Fitted, fit
from reportgen.evaluator.models.choices import Model
from reportgen.evaluator.study.sampling import TRAIN_SHARE, Rows, generator
from reportgen.tables.table import Floats, Question, Table


@dataclass(frozen=True)
class TrainingRows:
    """The rows of one table that any run trains on, and each run's order of them."""

    x: Floats
    y: Floats
    orders: list[Rows]

    @classmethod
    def of(cls, table: Table, orders: list[Rows]) -> Self:
        used = np.unique(np.concatenate(orders))
        return cls(table.x[used], table.y[used], [used.searchsorted(order) for order in orders])

    @property
    def rows(self) -> int:
        return min(map(len, self.orders))


@dataclass(frozen=True)
class Workload:
    """All the data that jobs need. A cluster is sent it once."""

    question: Question
    seed: int
    models: list[Model]
    sources: dict[str | None, TrainingRows]
    """By candidate; None is the real table."""
    probes: list[Probe]
    """By run."""


@dataclass(frozen=True)
class Job:
    source: str | None
    run: int
    model: int
    rows: int
    start: int = 0
    """The job trains on `rows` rows of the run's order, from here."""
    choice: int | None = None
    """The hyperparameters, as a place in the model's search space."""
    extent: Literal["effects", "importances", "curves"] = "effects"
    """How much is measured; each includes the ones before it."""


def _fit(workload: Workload, job: Job) -> Fitted:
    source, model = workload.sources[job.source], workload.models[job.model]
    rows = source.orders[job.run][job.start : job.start + job.rows]
    # No candidate's name enters the seed, so neither its name nor its company changes its figures.
    side = "real" if job.source is None else "synthetic"
    seed = int(generator(workload.seed, "fit", side, job.run, job.start).integers(2**31))
    return fit(model.tuned(job.choice), workload.question, source.x[rows], source.y[rows], seed)


def measure_job(workload: Workload, job: Job) -> Measurement:
    probe = workload.probes[job.run]
    methods = () if job.extent == "effects" else workload.models[job.model].methods
    probe = probe if job.extent == "curves" else replace(probe, curve_rows=0)
    return measure(_fit(workload, job), workload.question, probe, methods)


def validate_job(workload: Workload, job: Job) -> float:
    """The score of the job's hyperparameters on a part of its own training rows, never on test rows."""
    source, fitted_on = workload.sources[job.source], int(job.rows * TRAIN_SHARE)
    held_back = source.orders[job.run][fitted_on : job.rows]
    predictions = _fit(workload, replace(job, rows=fitted_on)).predict(source.x[held_back])
    return score(workload.probes[job.run].scoring, workload.question, source.y[held_back], predictions)
