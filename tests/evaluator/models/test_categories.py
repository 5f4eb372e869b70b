import numpy as np

from tests.simulated import audit, table


def sales(seed, linked=True):
    frame, rng = table(seed, 12_000), np.random.default_rng(seed + 10)
    shop = rng.integers(1500, size=len(frame))
    frame["y"] = frame.a + np.random.default_rng(99).normal(0, 2, 1500)[shop] + frame.noise
    return frame.assign(shop=[f"shop {each}" for each in (shop if linked else shop[::-1])]).drop(
        columns="noise"
    )


def test_a_lost_column_of_thousands_of_categories_is_named_and_a_kept_one_is_not():
    real, options = sales(0), {"runs": 3, "max_test_rows": 600, "jobs": 1}
    [candidate] = audit(real, sales(1, linked=False), **options).record.candidates
    assert candidate.models[0].flagged == ["shop"]
    assert candidate.relative_agreement.value < 0.75
    assert audit(real, sales(2), **options).verdict == "consistent"
