"""A study of small frames, so that one check can be called without fitting any model."""

from reportgen.api import prepare
from reportgen.evaluator.study.questions import choose_questions
from reportgen.evaluator.study.study import Study


def study_of(real, synthetic, holdout=None, metadata=None, **options):
    """The study and its first synthetic table. `target=[]` asks about every column."""
    prepared = prepare(real, synthetic, holdout, metadata, {"target": "y", **options})
    study = Study(prepared.dataset, choose_questions(prepared.dataset), prepared.options)
    return study, next(iter(prepared.dataset.usable.values()))
