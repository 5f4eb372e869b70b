"""One question, with the real rows that each of its runs trains and tests on."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.study.examples import Examples, examples
from reportgen.evaluator.study.splits import Split, split_real
from reportgen.evaluator.study.study import Study
from reportgen.settings.audit import AuditOptions
from reportgen.tables.limits import MIN_ROWS
from reportgen.tables.question import Question

WANTED_CASES = 250
MAX_CAP_GROWTH = 10


@dataclass(frozen=True, eq=False)
class Experiment:
    study: Study
    question: Question
    options: AuditOptions
    """The study's, with the caps on rows that this question needs."""
    real: Examples
    test: Examples
    """The holdout if there is one, else the real table."""
    splits: list[Split]

    @property
    def test_units(self) -> int:
        """Over all runs."""
        return self.test.table.sampling.count(
            np.unique(np.concatenate([split.test for split in self.splits]))
        )


def set_up(study: Study, question: Question, options: AuditOptions) -> Experiment:
    real = examples(study, question, study.real)
    if np.ptp(real.known_y) == 0:
        name = question.target.name
        raise InputError(
            f"The target {name!r} has one value in all but a few rows, so there is nothing to predict."
        )
    if len(real.rows) < MIN_ROWS:
        raise InputError(f"The real table has under {MIN_ROWS} different rows, too few for an audit.")
    holdout = None if study.dataset.holdout is None else examples(study, question, study.dataset.holdout)
    options = _with_caps_for(real, options)
    return Experiment(study, question, options, real, holdout or real, split_real(real, holdout, options))


def case_share(real: Examples) -> float:
    """The share of real rows that carry the evidence: those outside the commonest class.

    For a number it is one over the kurtosis, which comes to the same for a rare yes or no.
    """
    y = real.known_y
    if real.question.classes:
        return float((y > 0).mean())
    squares = ((y - y.mean()) / y.std()) ** 2
    return float(1 / (squares**2).mean())


def _with_caps_for(real: Examples, options: AuditOptions) -> AuditOptions:
    """Raise the default caps where they would leave too few cases of a rare outcome, such as fraud."""
    default = AuditOptions.model_fields["max_train_rows"].default
    growth = min(math.ceil(WANTED_CASES / (default * case_share(real))), MAX_CAP_GROWTH)
    unset = {"max_train_rows", "max_test_rows"} - options.model_fields_set
    return options.model_copy(update={cap: getattr(options, cap) * growth for cap in unset})
