import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.renderer.text import numbers
from tests.renderer.records import THRESHOLDS


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.734, "73%"), (0.897, "89.7%"), (0.89999, "89.9%"), (0.9, "90%"), (0.904, "90%"), (0.5996, "59.9%"),
        (0.99999, "99.9%"), (1, "100%"), (1.00001, "100.1%"), (1.02, "102%"), (0, "0%"), (1e-6, "<0.1%"),
        (-1e-6, "−0.1%"), (-0.14, "−14%"),
    ],
)  # fmt: skip
def test_relative_agreement(value, text):
    assert numbers.relative(value, THRESHOLDS) == text


@given(st.sampled_from([0, 0.6, 0.9, 1]), st.floats(-0.02, 0.02))
def test_rounding_never_crosses_a_threshold_or_invents_an_extreme(near, offset):
    value = near + offset
    shown = float(numbers.relative(value, THRESHOLDS).strip("<%").replace("−", "-"))
    assert (shown >= 60, shown >= 90, shown == 100, shown == 0) == (
        value >= 0.6,
        value >= 0.9,
        value == 1,
        value == 0,
    )
    assert shown == pytest.approx(100 * value, abs=0.51)


def test_a_coefficient_is_never_rounded_up_to_perfect():
    assert [numbers.coefficient(v) for v in (0.999, 1, -0.999, -0.001)] == ["0.99", "1.00", "−0.99", "0.00"]


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0.0814, -0.0004], ["0.0814", "−0.0004"]),
        ([12345.6, 7], ["12,346", "7"]),
        ([-3.21e9, 0], ["−3.21e9", "0"]),
    ],
)
def test_a_column_of_figures_shares_its_precision(values, texts):
    assert list(map(numbers.alike([None, *values]), values)) == texts


def test_bin_edges_are_shown_exactly():
    assert [numbers.brief(v) for v in (2020.0, 0.1 + 0.2, 27500.0, 1.7e12)] == [
        "2020",
        "0.3",
        "27,500",
        "1.7e12",
    ]
