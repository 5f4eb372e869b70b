"""Several draws of one generator make one candidate."""

import pandas as pd
import pytest

from tests.simulated import audit, found, table
from tests.tables.grouping.panels import visits

REAL, DRAWS = table(0), [table(seed) for seed in range(1, 6)]


@pytest.fixture(scope="module")
def candidates():
    leaky = [pd.concat([draw[:990], REAL[10 * at : 10 * at + 10]]) for at, draw in enumerate(DRAWS[:3])]
    tables = {
        **{f"alone {at}": draw for at, draw in enumerate(DRAWS[:3])},
        "five": DRAWS,
        "one bad": [*DRAWS[:3], table(9, b=0), DRAWS[4]],
        "all bad": [table(seed, b=0) for seed in (7, 8)],
        "leaky": leaky,
        "broken": [DRAWS[0], DRAWS[1].drop(columns="y")],
    }
    return {each.name: each for each in audit(REAL, tables).record.candidates}


def width(candidate):
    return candidate.relative_agreement.high - candidate.relative_agreement.low


def test_five_draws_give_a_narrower_interval_and_each_is_hashed(candidates):
    five = candidates["five"]
    assert (five.verdict, len({draw.sha256 for draw in five.draws})) == ("consistent", 5)
    assert width(five) < sum(width(candidates[f"alone {at}"]) for at in range(3)) / 3


def test_the_interval_includes_the_spread_between_draws(candidates):
    assert width(candidates["one bad"]) > 1.5 * width(candidates["five"])


def test_one_bad_draw_is_named_and_a_fault_of_all_is_the_generators(candidates):
    for name, draw in {"one bad": "synthetic-4", "all bad": None}.items():
        assert candidates[name].verdict == "partial"
        assert [(each.feature, each.draw) for each in candidates[name].findings if each.code == "lost"] == [
            ("b", draw)
        ]


def test_disclosure_is_judged_on_all_draws_together(candidates):
    assert (candidates["leaky"].disclosure.result, candidates["leaky"].disclosure.people) == ("found", 30)


def test_an_unusable_draw_makes_the_generator_unusable(candidates):
    assert candidates["broken"].unusable == "no-target"


def test_real_subjects_in_any_draw_withhold_the_generator():
    report = audit(visits(1), {"generator": [visits(2), visits(1, draw=1), visits(3)]})
    assert (report.decision, ("same-subjects", None) in found(report)) == ("withhold", True)
    assert report.rows_to_remove["generator/synthetic-2"] == list(range(1, 901))
