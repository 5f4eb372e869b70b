"""Gather the training rows and the test probes that one question's jobs will need."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_classifier, is_regressor

from reportgen.errors import InputError
from reportgen.evaluator.fitting.jobs import REAL, Side, TrainingRows, Workload
from reportgen.evaluator.fitting.measure import Probe
from reportgen.evaluator.fitting.scoring import resolve_scoring
from reportgen.evaluator.models.choices import Model, choose_models
from reportgen.evaluator.publish import binning
from reportgen.evaluator.study.examples import Examples
from reportgen.evaluator.study.experiment import Experiment
from reportgen.evaluator.study.keys import row_keys, without_test_copies
from reportgen.evaluator.study.splits import TRAIN_SHARE, training_order, without_head_start, working_rows
from reportgen.tables.question import Question

CURVE_ROWS = 200
MIN_TRAIN_ROWS = 16


def build_workload(experiment: Experiment, candidates: dict[str, Examples], drifted: list[str]) -> Workload:
    """`drifted` names the columns in which the test rows lie beyond the real table."""
    question, options = experiment.question, experiment.options
    scoring = scoring_for(experiment)
    models = models_for(experiment)
    real_orders = [split.train[: 2 * options.max_train_rows] for split in experiment.splits]
    training = {REAL: TrainingRows.of(experiment.real, real_orders)}
    for name, synthetic in candidates.items():
        training[Side("synthetic", name)] = _synthetic_rows(experiment, synthetic)
    probes = [_probe(experiment, run, scoring, drifted) for run in range(options.runs)]
    return Workload(question, options.seed, models, training, probes)


def models_for(experiment: Experiment) -> list[Model]:
    options = experiment.options.model_copy(update={"model": _suited_models(experiment)})
    models = choose_models(replace(experiment, options=options))
    return [model.lighter() for model in models] if experiment.study.whole_table else models


def scoring_for(experiment: Experiment) -> str:
    """Among several targets, a scorer is for those that it applies to, and the others keep the default."""
    name, question = experiment.options.scoring, experiment.question
    if not _scores(name, question) and any(_scores(name, other) for other in experiment.study.questions):
        name = None
    return resolve_scoring(name, question)


def _scores(name: str | None, question: Question) -> bool:
    try:
        return bool(resolve_scoring(name, question))
    except InputError:
        return False


def _suited_models(experiment: Experiment) -> list[Any]:
    """Among several targets, the user's classifiers are for classes and their regressors for numbers."""
    given, unsuited = experiment.options.model, is_regressor if experiment.question.classes else is_classifier
    if len(experiment.study.questions) == 1:
        return given
    return [model for model in given if not (isinstance(model, BaseEstimator) and unsuited(model))] or given


def _synthetic_rows(experiment: Experiment, synthetic: Examples) -> TrainingRows:
    study, options, shared = experiment.study, experiment.options, synthetic.table.shared_variables()
    keys, real_keys, test_keys = (
        row_keys(study, side.table, shared) for side in (synthetic, experiment.real, experiment.test)
    )
    pool = working_rows(synthetic, options, "synthetic")
    # Like the real side, a run leaves a fifth out, so that runs differ.
    most = min(int(np.ceil(len(pool) * TRAIN_SHARE)), options.max_train_rows)
    orders = []
    for run, split in enumerate(experiment.splits):
        order = training_order(pool, synthetic, study.generator("synthetic", run))
        order = without_head_start(order, synthetic, experiment.real, split, options)
        clean = without_test_copies(order, keys, np.sort(real_keys[split.train]), test_keys[split.test])
        # A table of nothing but test rows leaves none to fit on. It is a copy, and is found to be one.
        orders.append((clean if len(clean) >= min(MIN_TRAIN_ROWS, most) else order)[:most])
    return TrainingRows.of(synthetic, orders)


def _probe(experiment: Experiment, run: int, scoring: str, drifted: list[str]) -> Probe:
    study, options, split = experiment.study, experiment.options, experiment.splits[run]
    rng, rows = study.generator("shuffles", run), split.test
    x = experiment.test.x(rows)
    donors = None
    if drifted:
        # Shuffling values that lie beyond all training rows would move no prediction, and so hide any fault.
        real_rows = experiment.real.x(rng.choice(split.train, len(rows)))
        donors = np.where(np.isin(experiment.question.names, drifted), real_rows, x)
    return Probe(
        x=x,
        donors=donors,
        y=experiment.test.y[rows],
        weights=experiment.test.table.sampling.take(rows).weights,
        shuffles=np.array([rng.permutation(len(rows)) for _ in range(options.repeats)]),
        grid=[binning(study, feature).grid for feature in experiment.question.features],
        curve_rows=min(CURVE_ROWS, len(rows)),
        shap_rows=min(options.max_shap_rows, len(rows)),
        scoring=scoring,
    )
