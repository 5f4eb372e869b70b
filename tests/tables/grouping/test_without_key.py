import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from tests.simulated import table
from tests.tables.grouping.panels import load, same_groups, shuffled, visits


@pytest.mark.parametrize("target", ["y", []])
@pytest.mark.parametrize(
    ("dropped", "arrange", "basis"),
    [
        ([], lambda frame: frame, "runs"),
        (["visit"], lambda frame: frame, "runs"),
        (["age", "height"], lambda frame: frame, "runs"),
        (["age", "height", "sex"], lambda frame: frame.assign(level=frame.height + frame.dose), "runs"),
        ([], shuffled, "attributes"),
        ([], lambda frame: frame.sort_values("visit", kind="stable"), "attributes"),
    ],
)
def test_subjects_are_found_without_their_key(dropped, arrange, basis, target):
    real, synthetic = arrange(visits(1)), arrange(visits(2))
    dataset = load(*(frame.drop(columns=["id", *dropped]) for frame in (real, synthetic)), target=target)
    assert (dataset.grouping.kind, dataset.grouping.basis, dataset.grouping.column) == (
        "subject",
        basis,
        None,
    )
    assert adjusted_rand_score(real.id, dataset.real.sampling.clusters) > 0.98
    assert adjusted_rand_score(synthetic.id, dataset.usable["synthetic"].sampling.clusters) > 0.98


@pytest.mark.parametrize("arrange", [lambda frame: frame, shuffled])
def test_a_synthetic_table_without_the_key_is_grouped_too(arrange):
    synthetic = arrange(visits(2))
    clusters = load(visits(1), synthetic.drop(columns="id")).usable["synthetic"].sampling.clusters
    assert same_groups(clusters, synthetic.id)


def test_a_synthetic_table_of_single_rows_is_not_grouped():
    flat = visits(2, 900, 1).drop(columns="id").assign(visit=np.random.default_rng(0).integers(0, 6, 900))
    for real in (visits(1), visits(1).drop(columns="id")):
        assert load(real, flat).usable["synthetic"].sampling.clusters is None


def orders(seed, rows=1500):
    """Independent rows, with ties, a hierarchy, a formula, a twin and heaps."""
    rng = np.random.default_rng(seed)
    job, price, count = rng.integers(0, 40, rows), rng.integers(1, 30, rows), rng.integers(1, 5, rows)
    age = rng.integers(18, 80, rows)
    return table(seed, rows).assign(
        job=[f"job {n}" for n in job],
        trade=[f"trade {n // 8}" for n in job],
        price=price,
        count=count,
        total=price * count,
        age=age,
        born=2020 - age,
        hours=np.where(rng.random(rows) < 0.7, rng.choice([20, 40], rows), rng.integers(1, 70, rows)),
    )


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.integers(0, 99), st.lists(st.sampled_from(list(orders(0, 1))), max_size=5, unique=True), st.booleans()
)
def test_independent_rows_stay_independent_however_they_are_sorted(seed, columns, ascending):
    real = orders(seed).sort_values(columns, ascending=ascending)
    grouping = load(real, orders(100, 300)).grouping
    assert (grouping.kind, grouping.basis) == ("independent", None)


def test_records_that_were_entered_twice_are_no_subjects():
    real = orders(0, 500).rename_axis("id").reset_index()
    for frame in (real, real.drop(columns="id")):
        assert load(frame.loc[frame.index.repeat(3)], orders(1, 300)).grouping.kind == "independent"


def test_what_changes_now_and_then_does_not_part_a_subjects_rows():
    real = visits(1).assign(job=lambda frame: (frame.id + ((frame.id % 4 == 0) & (frame.visit > 2))) % 7)
    assert same_groups(load(real.drop(columns="id"), real).real.sampling.clusters, real.id)


def test_coarse_columns_that_go_together_are_no_attributes():
    rng = np.random.default_rng(0)
    age = rng.integers(20, 60, 4000)
    real = table(0, 4000).assign(age=age, tenure=age // 4 + rng.integers(0, 10, 4000))
    assert load(real, real).grouping.kind == "independent"


def test_a_cycle_beside_a_column_that_changes_once_is_no_panel():
    real = table(0, 3020).assign(cycle=np.arange(3020) % 7, late=np.arange(3020) >= 3000)
    assert load(real, real).grouping.kind == "independent"


def series(seed, memory, days=120):
    """Hourly rows whose noise lingers."""
    rng, rows = np.random.default_rng(seed), days * 24
    noise = pd.Series(rng.normal(size=rows)).ewm(alpha=1 - memory).mean()
    frame = table(seed, rows).assign(when=pd.date_range("2024-01-01", periods=rows, freq="h"))
    return frame.assign(y=frame.a + frame.b + noise / noise.std() + np.linspace(0, 3, rows))


@pytest.mark.parametrize("target", ["y", []])
def test_outcomes_that_follow_their_neighbours_make_stretches_of_time(target):
    real = shuffled(series(0, 0.95))
    dataset = load(real, series(1, 0.95), target=target)
    assert (dataset.grouping.kind, dataset.grouping.column) == ("time", "when")
    spans = real.when.groupby(dataset.real.sampling.clusters).agg(["min", "max"]).sort_values("min")
    assert (spans["min"].to_numpy()[1:] > spans["max"].to_numpy()[:-1]).all()
    assert (spans["max"] - spans["min"]).median() > pd.Timedelta(hours=24)


def test_seasons_are_no_dependence():
    real = series(0, 0).assign(y=lambda frame: frame.y + 2 * np.sin(frame.index / 80))
    assert load(real, real).grouping.kind == "independent"


def test_a_mere_trend_does_not_unless_the_option_says_so():
    real, synthetic = series(0, 0), series(1, 0)
    assert load(real, synthetic).grouping.kind == "independent"
    assert load(real, synthetic, time="when").grouping.kind == "time"


def test_days_with_attributes_are_times_but_people_with_a_date_are_subjects():
    people = shuffled(visits(1)).drop(columns="visit")
    number, start = people.pop("id") % 1000, pd.Timestamp("2024-01-01")
    days, enrolled = (
        people.assign(when=start + pd.to_timedelta(offsets[number], "D"))
        for offsets in (np.arange(150), np.random.default_rng(0).integers(0, 400, 150))
    )
    assert load(days, days).grouping.kind == "time"
    assert load(enrolled, enrolled).grouping.kind == "subject"


def test_a_row_number_can_be_the_time():
    real, synthetic = (series(seed, 0.9).assign(when=lambda frame: frame.index) for seed in (0, 1))
    assert load(real, synthetic).grouping.ungroupable
    assert load(real, synthetic, time="when").grouping.kind == "time"
    assert not load(real, synthetic, independent_rows=True).grouping.ungroupable
