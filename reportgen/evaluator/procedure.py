"""The settings and thresholds that an audit's figures depend on, as the record lists them."""

from reportgen.evaluator.fitting.scoring import resolve_scoring
from reportgen.evaluator.study.experiment import Experiment
from reportgen.record.audit import Procedure, Thresholds
from reportgen.rules import all_rules, disclosure, importances, verdict


def procedure(experiment: Experiment) -> Procedure:
    options = experiment.options
    return Procedure(
        **options.model_dump(include=set(Procedure.model_fields) - {"scoring"}),
        scoring=resolve_scoring(options.scoring, experiment.question),
        test_rows=len(experiment.splits[0].test),
        rules=all_rules(),
        thresholds=Thresholds(
            consistent=verdict.CONSISTENT_AGREEMENT,
            inconsistent=verdict.INCONSISTENT_AGREEMENT,
            noise_units=importances.NOISE_UNITS,
            reliance_factor=importances.RELIANCE_FACTOR,
            reliance_share=importances.RELIANCE_SHARE,
            reversal=importances.REVERSAL,
            score=verdict.KEPT_SCORE,
            copied=disclosure.COPIED_SHARE,
            near_copied=disclosure.NEAR_COPIED_SHARE,
            min_rows=verdict.MIN_ROWS,
        ),
    )
