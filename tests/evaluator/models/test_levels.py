import numpy as np
import pytest

from reportgen.evaluator.models.inputs.levels import level_means


def test_means_follow_the_true_effects():
    rng = np.random.default_rng(0)
    codes, effects = rng.integers(30, size=3000), rng.normal(size=30)
    means, _ = level_means(codes.astype(float), (effects[codes] + rng.normal(size=3000))[:, None], 31)
    assert abs(np.corrcoef(means[:30], effects)[0, 1]) > 0.98
    assert means[30] == 0


def test_a_training_rows_value_does_not_reveal_its_outcome():
    rng = np.random.default_rng(0)
    codes, outcomes = rng.integers(100, size=2000).astype(float), rng.normal(size=(2000, 1))
    codes[:10] = np.nan
    means, own = level_means(codes, outcomes, 100)
    assert np.isnan(own[:10]).all()
    assert abs(np.corrcoef(means[codes[10:].astype(int)], outcomes[10:, 0])[0, 1]) > 0.15
    assert np.corrcoef(own[10:], outcomes[10:, 0])[0, 1] == pytest.approx(0, abs=0.07)
