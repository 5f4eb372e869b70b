import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reportgen.evaluator.publish import public_bins, public_classes
from reportgen.tables.table import Variable

SHAPES = {
    "normal": lambda rng, rows: rng.normal(size=rows),
    "mostly zero": lambda rng, rows: (rng.random(rows) < 0.1) * rng.integers(1, 10**5, rows),
    "two values": lambda rng, rows: rng.integers(1, 3, rows),
    "capped": lambda rng, rows: np.minimum(rng.exponential(50, rows).round(), 100),
    "narrow": lambda rng, rows: 1e6 + rng.random(rows) * 1e-3,
    "tiny": lambda rng, rows: rng.normal(size=rows) * 1e-20,
}


@given(st.sampled_from(list(SHAPES)), st.integers(20, 400), st.integers(1, 30), st.integers(0, 999))
def test_every_range_holds_enough_rows_and_no_edge_is_an_extreme(shape, rows, min_count, seed):
    values = SHAPES[shape](np.random.default_rng(seed), rows).astype(float)
    bins = public_bins(values, Variable("n", "numeric"), min_count).bins
    for shown in bins:
        low, high = -np.inf if shown.low is None else shown.low, np.inf if shown.high is None else shown.high
        assert ((values >= low) & (values < high)).sum() >= min_count
        assert all(values.min() < edge < values.max() for edge in (shown.low, shown.high) if edge is not None)
    assert rows < min_count or (bins[0].low is None and bins[-1].high is None)


def test_edges_are_round():
    incomes = np.random.default_rng(0).lognormal(10.5, 0.5, 2000)
    edges = [shown.high for shown in public_bins(incomes, Variable("n", "numeric"), 10).bins[:-1]]
    assert len(edges) == 7
    assert all(edge % 1000 == 0 for edge in edges)


def test_date_edges_are_starts_of_months():
    days = np.random.default_rng(0).integers(19_000, 20_500, 2000).astype(float)
    edges = [shown.high for shown in public_bins(days, Variable("d", "date"), 10).bins[:-1]]
    assert len(edges) == 7
    assert all(edge.endswith("-01") for edge in edges)


def test_rare_labels_and_bins_are_withheld():
    variable = Variable("c", "categorical", ("common", "enough", "rare", "rarer"))
    codes = np.repeat([0, 1, 2, 3, np.nan], [50, 10, 9, 5, 9])
    assert [(shown.kind, shown.label) for shown in public_bins(codes, variable, 10).bins] == [
        ("category", "common"),
        ("category", "enough"),
        ("other", None),
    ]
    assert public_classes(variable, codes[:74], 10) == {0: "common", 1: "enough"}
