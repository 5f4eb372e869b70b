"""Effect curves: each model's mean prediction as one feature goes through its public bins."""

import numpy as np

from reportgen.evaluator.fitting.measure import Measurement
from reportgen.evaluator.fitting.trials import Roles
from reportgen.evaluator.publish import binning, nameable_classes
from reportgen.evaluator.study.experiment import Experiment
from reportgen.record.importances import Curve, Likeness
from reportgen.rules import importances as rules
from reportgen.tables.sampling import Floats

# A curve of the chance of "no" would read upside down. Otherwise the rarer class is the one of interest.
AFFIRMATIVE = ("yes", "y", "true", "t", "1", "是")


def effect_curve(experiment: Experiment, runs: list[Roles[Measurement]], feature: int) -> Curve | None:
    """None when fewer than two bins can be shown."""
    study, question = experiment.study, experiment.question
    bins, nameable = binning(study, question.features[feature]).grid_bins, nameable_classes(study, question)
    if len(bins) < 2:
        return None
    # Sides by runs by bins by outputs.
    curves = np.array(
        [[getattr(run, side).curves[feature] for run in runs] for side in ("real", "synthetic")]
    )
    shown, classes = 0, nameable or {0: ""}
    if question.task == "binary":
        curves = np.concatenate([1 - curves, curves], axis=-1)
        shown = max(classes, key=lambda code: (classes[code].lower() in AFFIRMATIVE, code))
    elif question.classes:
        # The class that the feature moves most, in either model.
        swing = np.ptp(curves.mean(axis=1), axis=1).max(axis=0)
        shown = max(classes, key=lambda code: swing[code])
    means, spreads = curves[..., shown].mean(axis=1).tolist(), curves[..., shown].std(axis=1, ddof=1).tolist()
    return Curve(
        target=question.target.name,
        likeness=likeness(*np.array([*means, *spreads])),
        feature=question.names[feature],
        outcome=nameable.get(shown),
        bins=bins,
        real=means[0],
        synthetic=means[1],
        real_sd=spreads[0],
        synthetic_sd=spreads[1],
    )


def likeness(real: Floats, synthetic: Floats, real_sd: Floats, synthetic_sd: Floats) -> Likeness:
    """Curves of one shape that lie well apart must not be called the same."""
    spread = np.hypot(real_sd, synthetic_sd)
    if max(np.ptp(real), np.ptp(synthetic)) <= 1e-9 * np.abs(real).max():
        return "flat"
    shape, lift = _shape(real - real.mean(), synthetic - synthetic.mean(), spread), (synthetic - real).mean()
    if shape in ("same", "noisy") and abs(lift) > max(rules.CURVE_GAP * np.ptp(real), spread.mean()):
        return "higher" if lift > 0 else "lower"
    return shape


def _shape(real: Floats, synthetic: Floats, spread: Floats) -> Likeness:
    """How two centred curves compare."""
    smaller, larger = sorted([np.ptp(real), np.ptp(synthetic)])
    if np.abs(real - synthetic).max() <= rules.CURVE_GAP * larger:
        return "same"
    if (np.abs(real - synthetic) <= spread).all():
        return "noisy"
    correlation = np.corrcoef(real, synthetic)[0, 1] if smaller > rules.CURVE_SHAPELESS * larger else 0
    if correlation < rules.CURVE_OPPOSITE:
        return "opposite"
    if smaller < rules.CURVE_FLATTER * larger:
        return "flatter" if np.ptp(synthetic) < np.ptp(real) else "steeper"
    if correlation > rules.CURVE_SAME:
        return "same"
    return "alike" if correlation > rules.CURVE_ALIKE else "different"
