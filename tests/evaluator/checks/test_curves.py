import numpy as np
import pytest

from reportgen.evaluator.checks.importances.curves import likeness

REAL = np.array([0.30, 0.34, 0.38, 0.39, 0.51, 0.58, 0.62, 0.64])
TIGHT = np.full(8, 0.01)


def scaled(slope):
    return REAL.mean() + slope * (REAL - REAL.mean())


@pytest.mark.parametrize(
    ("synthetic", "expected"),
    [
        (scaled(1.05), "same"),
        (scaled(0.2), "flatter"),
        (scaled(3), "steeper"),
        (scaled(-1), "opposite"),
        ([0.27, 0.33, 0.35, 0.52, 0.54, 0.62, 0.64, 0.62], "same"),
        ([0.40, 0.30, 0.50, 0.38, 0.62, 0.48, 0.66, 0.56], "alike"),
        ([0.30, 0.45, 0.60, 0.64, 0.62, 0.55, 0.45, 0.32], "different"),
        (REAL + 0.2, "higher"),
        (REAL - 0.2, "lower"),
    ],
)
def test_a_wobble_is_told_from_another_shape_or_level(synthetic, expected):
    assert likeness(REAL, np.array(synthetic), TIGHT, TIGHT) == expected


def test_a_difference_within_the_spread_is_not_claimed():
    assert likeness(REAL, scaled(0.2), np.full(8, 0.2), TIGHT) == "noisy"


def test_curves_that_do_not_move_are_flat():
    assert likeness(scaled(0), scaled(0), TIGHT, TIGHT) == "flat"
