"""Which rows each run trains and tests on. Rows that belong together stay on one side."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.evaluator.study.examples import Examples
from reportgen.evaluator.study.seeds import generator, sample_rows
from reportgen.settings.audit import AuditOptions
from reportgen.tables.read.raw import Mask
from reportgen.tables.sampling import Rows

FOLDS = 5
TRAIN_SHARE = 1 - 1 / FOLDS
# One fit's effects (test rows x features x outputs) are held in memory.
MAX_EFFECT_CELLS = 3_000_000
MIN_TEST_ROWS = 50
WANTED_UNITS = 200


@dataclass(frozen=True)
class Split:
    """One run's real rows. Any slice of `train` is a random sample of units, stratified if they are rows."""

    train: Rows
    test: Rows
    """Rows of the holdout if there is one, else of the real table."""
    fold: Rows
    """The real rows that are kept from training."""


def stratified_order(rows: Rows, examples: Examples, rng: np.random.Generator) -> Rows:
    """Shuffle `rows` so that each class is spread evenly along them."""
    rows = rng.permutation(rows)
    if not examples.question.classes:
        return rows
    classes = examples.y[rows].astype(np.intp)
    position = np.empty(len(rows))
    for code in np.flatnonzero(np.bincount(classes)):
        members = np.flatnonzero(classes == code)
        position[members] = (np.arange(len(members)) + rng.random()) / len(members)
    return rows[np.argsort(position, kind="stable")]


def training_order(rows: Rows, examples: Examples, rng: np.random.Generator) -> Rows:
    """Shuffle `rows` so that any slice of them holds whole units, but for one at each end."""
    sampling = examples.table.sampling
    if sampling.clusters is None:
        return stratified_order(rows, examples, rng)
    return sampling.shuffled(rows, rng)


def working_rows(examples: Examples, options: AuditOptions, purpose: str) -> Rows:
    """The rows that runs draw from: all of them, or as many as five runs can use without overlap."""
    most = FOLDS * (2 * options.max_train_rows + options.max_test_rows)
    if examples.table.sampling.clusters is not None:
        # Long units are thinned, or else a few of them would fill a whole fit.
        thinned = examples.units * options.max_train_rows // WANTED_UNITS
        most = min(most, max(thinned, math.ceil(2 * options.max_train_rows / TRAIN_SHARE)))
    rng = generator(options.seed, "working rows", purpose)
    return examples.rows[sample_rows(len(examples.rows), most, rng)]


def split_real(real: Examples, holdout: Examples | None, options: AuditOptions) -> list[Split]:
    """Repeated five-fold splits. A holdout replaces the fold, which is still left out."""
    question, sampling = real.question, real.table.sampling
    outputs = question.classes if question.task == "multiclass" else 1
    affordable = max(MAX_EFFECT_CELLS // (len(question.features) * outputs), MIN_TEST_ROWS)
    pool = working_rows(real, options, "real")
    splits = []
    for run in range(options.runs):
        order = training_order(pool, real, generator(options.seed, "folds", run // FOLDS))
        fold = sampling.part(order, run % FOLDS, FOLDS)
        rng = generator(options.seed, "split", run)
        train, test = training_order(np.delete(order, fold), real, rng), order[fold]
        if holdout:
            test = stratified_order(working_rows(holdout, options, "holdout"), holdout, rng)
            unseen = test[~_coincide(holdout, test, real, train)]
            test = unseen if len(unseen) >= MIN_TEST_ROWS else test
        elif sampling.clusters is not None:
            test = stratified_order(test, real, rng)
        splits.append(Split(train, test[: min(options.max_test_rows, affordable)], order[fold]))
    return splits


def without_head_start(
    order: Rows, synthetic: Examples, real: Examples, split: Split, options: AuditOptions
) -> Rows:
    """Synthetic rows of the real subjects or times may be no nearer to them than other real rows are.

    So those that coincide with the fold go, and those that coincide with the real half that they are compared
    with come last.
    """
    kept = order[~_coincide(synthetic, order, real, split.fold)]
    half = split.train[: min(len(split.train) // 2, options.max_train_rows)]
    return kept[np.argsort(_coincide(synthetic, kept, real, half), kind="stable")]


def _coincide(other: Examples, rows: Rows, real: Examples, real_rows: Rows) -> Mask:
    """Which of the other table's rows are of the same subject or time as one of these real rows."""
    origins = other.table.sampling.origins
    if origins is None:
        return np.zeros(len(rows), dtype=bool)
    return np.isin(origins[rows], real.table.sampling.units_of(real_rows))
