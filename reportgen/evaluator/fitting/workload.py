"""Gather the training rows and the test probes that the jobs will need."""

import numpy as np

from reportgen.evaluator.disclosure.copies import Keys, without_test_copies
from reportgen.evaluator.fitting.jobs import TrainingRows, Workload
from reportgen.evaluator.fitting.measure import Probe
from reportgen.evaluator.fitting.scoring import resolve_scoring
from reportgen.evaluator.models.choices import choose_models
from reportgen.evaluator.study.reference import Reference
from reportgen.evaluator.study.sampling import TRAIN_SHARE, generator, stratified_order, working_rows
from reportgen.tables.table import Table

CURVE_ROWS = 200
MIN_TRAIN_ROWS = 16


def build_workload(reference: Reference, tables: dict[str, Table], keys: dict[str, Keys]) -> Workload:
    dataset, options = reference.dataset, reference.options
    scoring = resolve_scoring(options.scoring, dataset.question)
    models = choose_models(dataset, reference.splits[0], options)
    real_orders = [split.train[: 2 * options.max_train_rows] for split in reference.splits]
    sources: dict[str | None, TrainingRows] = {None: TrainingRows.of(dataset.real, real_orders)}
    for name, table in tables.items():
        sources[name] = _synthetic_source(reference, table, keys[name])
    probes = [_probe(reference, run, scoring) for run in range(options.runs)]
    return Workload(dataset.question, options.seed, models, sources, probes)


def _synthetic_source(reference: Reference, table: Table, keys: Keys) -> TrainingRows:
    options = reference.options
    real_keys = reference.keys(reference.shared_features(table))
    pool = working_rows(reference.distinct_rows(table), options, "synthetic")
    # Like the real side, a run leaves a fifth out, so that runs differ.
    most = min(int(np.ceil(len(pool) * TRAIN_SHARE)), options.max_train_rows)
    orders = []
    for run, split in enumerate(reference.splits):
        order = stratified_order(pool, table, reference.question, generator(options.seed, "synthetic", run))
        clean = without_test_copies(
            order, keys, np.sort(real_keys[0][split.train]), real_keys[-1][split.test]
        )
        # A table of nothing but test rows leaves none to fit on. It is a copy, and is found to be one.
        orders.append((clean if len(clean) >= min(MIN_TRAIN_ROWS, most) else order)[:most])
    return TrainingRows.of(table, orders)


def _probe(reference: Reference, run: int, scoring: str) -> Probe:
    options, rows = reference.options, reference.splits[run].test
    rng = generator(options.seed, "shuffles", run)
    x = reference.test_table.x[rows]
    donors = None
    if drifted := reference.drifted:
        # Shuffling values that lie beyond all training rows would move no prediction, and so hide any fault.
        real_rows = reference.dataset.real.x[rng.choice(reference.splits[run].train, len(rows))]
        donors = x.copy()
        donors[:, drifted] = real_rows[:, drifted]
    return Probe(
        x=x,
        donors=donors,
        y=reference.test_table.y[rows],
        shuffles=np.array([rng.permutation(len(rows)) for _ in range(options.repeats)]),
        grid=[binning.grid for binning in reference.binnings],
        curve_rows=min(CURVE_ROWS, len(rows)),
        shap_rows=min(options.max_shap_rows, len(rows)),
        scoring=scoring,
    )
