"""Run jobs on threads or on a Dask cluster. joblib is called here only."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from reportgen.errors import InputError, ReportgenError, first_line
from reportgen.evaluator.fitting.jobs import Job, Workload
from reportgen.settings.audit import WorkerOptions

Result = TypeVar("Result")
Progress = Callable[[int, int], None]
"""Told the fits done and the fits planned so far."""

WAIT_SECONDS = 10


class Workers:
    def __init__(self, jobs: int, client: Any, progress: Progress | None) -> None:
        """`client` is Dask's, or None for `jobs` threads."""
        self.jobs, self.client, self.progress = jobs, client, progress
        self.done = self.planned = 0

    def run(
        self, function: Callable[[Workload, Job], Result], workload: Workload, jobs: Iterable[Job]
    ) -> dict[Job, Result]:
        # The largest first, so that no core waits for a long last job.
        ordered = sorted(dict.fromkeys(jobs), key=lambda job: -job.rows)
        self.planned += len(ordered)
        calls = (delayed(_on_one_core)(function, workload, job) for job in ordered)
        results = {}
        with self._backend(workload):
            for job, result in Parallel(return_as="generator_unordered", batch_size=1)(calls):
                results[job] = result
                self.done += 1
                if self.progress:
                    self.progress(self.done, self.planned)
        return results

    def _backend(self, workload: Workload) -> AbstractContextManager[Any]:
        if self.client is None:
            return parallel_config("threading", n_jobs=self.jobs)
        return parallel_config("dask", client=self.client, scatter=[workload], n_jobs=-1)


def _on_one_core(
    function: Callable[[Workload, Job], Result], workload: Workload, job: Job
) -> tuple[Job, Result]:
    # On a cluster, scikit-learn's own joblib calls would otherwise go back to the scheduler.
    with parallel_config("sequential"):
        try:
            return job, function(workload, job)
        except Exception as error:  # a user's estimator can raise anything
            raise ReportgenError(
                f"The model {workload.models[job.model].name} failed on {job.side}: {first_line(error)}."
            ) from error


@contextmanager
def workers(options: WorkerOptions, progress: Progress | None) -> Iterator[Workers]:
    with ExitStack() as stack:
        # Both of these are process-wide, so they are set and restored here and not by racing threads.
        stack.enter_context(threadpool_limits(1, "blas"))
        stack.enter_context(warnings.catch_warnings(record=True, action="ignore"))
        client = stack.enter_context(_on_cluster(options.scheduler)) if options.scheduler else None
        yield Workers(options.jobs, client, progress)


@contextmanager
def _on_cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "dask[distributed]".') from None
    try:
        client = Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"--scheduler cannot be {address!r}: {error}.") from None
    except OSError:
        raise ReportgenError(f"No Dask scheduler answered at {address} in {WAIT_SECONDS} seconds.") from None
    try:
        with client:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
            yield client
    except (TimeoutError, CancelledError):
        raise ReportgenError(f"The Dask cluster at {address} has no worker, or lost all of them.") from None
