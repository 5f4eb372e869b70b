"""Which rows each run trains and tests on. Every choice is seeded by what it is for."""

import math
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reportgen.settings.audit import AuditOptions
from reportgen.tables.table import Dataset, Question, Table

Rows = NDArray[np.intp]

FOLDS = 5
TRAIN_SHARE = 1 - 1 / FOLDS
# One fit's effects (test rows x features x outputs) are held in memory.
MAX_EFFECT_CELLS = 3_000_000
MIN_TEST_ROWS = 50
WANTED_CASES = 250
MAX_CAP_GROWTH = 10


@dataclass(frozen=True)
class Split:
    """One run's real rows. Any slice of `train` is a stratified random sample."""

    train: Rows
    test: Rows
    """Rows of the holdout if there is one, else of the real table."""


def case_share(dataset: Dataset) -> float:
    """The share of real rows that carry the evidence: those outside the commonest class.

    For a number it is one over the kurtosis, which comes to the same for a rare yes or no.
    """
    y = dataset.real.y
    if dataset.question.classes:
        return float((y > 0).mean())
    squares = ((y - y.mean()) / y.std()) ** 2
    return float(1 / (squares**2).mean())


def with_caps_for(dataset: Dataset, options: AuditOptions) -> AuditOptions:
    """Raise the default caps where they would leave too few cases of a rare outcome, such as fraud."""
    default = AuditOptions.model_fields["max_train_rows"].default
    growth = min(math.ceil(WANTED_CASES / (default * case_share(dataset))), MAX_CAP_GROWTH)
    unset = {"max_train_rows", "max_test_rows"} - options.model_fields_set
    return options.model_copy(update={cap: getattr(options, cap) * growth for cap in unset})


def generator(seed: int, *purpose: str | int) -> np.random.Generator:
    words = [zlib.crc32(word.encode()) if isinstance(word, str) else word for word in purpose]
    return np.random.default_rng([seed, *words])


def sample_rows(total: int, most: int, rng: np.random.Generator) -> Rows:
    """Up to `most` different rows, in random order."""
    return rng.choice(total, min(total, most), replace=False)


def stratified_order(rows: Rows, table: Table, question: Question, rng: np.random.Generator) -> Rows:
    """Shuffle `rows` so that each class is spread evenly along them."""
    rows = rng.permutation(rows)
    if not question.classes:
        return rows
    classes = table.y[rows].astype(np.intp)
    position = np.empty(len(rows))
    for code in np.unique(classes):
        members = np.flatnonzero(classes == code)
        position[members] = (np.arange(len(members)) + rng.random()) / len(members)
    return rows[np.argsort(position, kind="stable")]


def working_rows(rows: Rows, options: AuditOptions, purpose: str) -> Rows:
    """The rows that runs draw from: all of them, or as many as five runs can use without overlap."""
    most = FOLDS * (2 * options.max_train_rows + options.max_test_rows)
    return rows[sample_rows(len(rows), most, generator(options.seed, "working rows", purpose))]


def split_real(dataset: Dataset, options: AuditOptions, real_rows: Rows, holdout_rows: Rows) -> list[Split]:
    """Repeated stratified five-fold splits. A holdout replaces the fold, which is still left out."""
    question, real, holdout = dataset.question, dataset.real, dataset.holdout
    outputs = question.classes if question.task == "multiclass" else 1
    affordable = max(MAX_EFFECT_CELLS // (len(question.features) * outputs), MIN_TEST_ROWS)
    pool = working_rows(real_rows, options, "real")
    splits = []
    for run in range(options.runs):
        order = stratified_order(pool, real, question, generator(options.seed, "folds", run // FOLDS))
        size = len(order) // FOLDS
        fold = slice(run % FOLDS * size, (run % FOLDS + 1) * size)
        rng = generator(options.seed, "split", run)
        train, test = stratified_order(np.delete(order, fold), real, question, rng), order[fold]
        if holdout:
            test = stratified_order(working_rows(holdout_rows, options, "holdout"), holdout, question, rng)
        splits.append(Split(train, test[: min(options.max_test_rows, affordable)]))
    return splits
