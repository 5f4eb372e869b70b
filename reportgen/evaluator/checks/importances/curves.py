"""Effect curves: each model's mean prediction as one feature goes through its public bins."""

import numpy as np

from reportgen.evaluator.fitting.measure import Measurement
from reportgen.evaluator.fitting.trials import Roles
from reportgen.evaluator.study.reference import Reference
from reportgen.record.importances import Curve

# A curve of the chance of "no" would read upside down. Otherwise the rarer class is the one of interest.
AFFIRMATIVE = ("yes", "y", "true", "t", "1", "是")


def effect_curve(reference: Reference, runs: list[Roles[Measurement]], feature: int) -> Curve | None:
    """None when fewer than two bins can be shown."""
    bins, question = reference.binnings[feature].grid_bins, reference.question
    if len(bins) < 2:
        return None
    # Sides by runs by bins by outputs.
    curves = np.array(
        [[getattr(run, side).curves[feature] for run in runs] for side in ("real", "synthetic")]
    )
    shown, classes = 0, reference.classes or {0: ""}
    if question.task == "binary":
        curves = np.concatenate([1 - curves, curves], axis=-1)
        shown = max(classes, key=lambda code: (classes[code].lower() in AFFIRMATIVE, code))
    elif question.classes:
        # The class that the feature moves most, in either model.
        swing = np.ptp(curves.mean(axis=1), axis=1).max(axis=0)
        shown = max(classes, key=lambda code: swing[code])
    means, spreads = curves[..., shown].mean(axis=1).tolist(), curves[..., shown].std(axis=1, ddof=1).tolist()
    return Curve(
        feature=question.names[feature],
        outcome=reference.classes.get(shown),
        bins=bins,
        real=means[0],
        synthetic=means[1],
        real_sd=spreads[0],
        synthetic_sd=spreads[1],
    )
