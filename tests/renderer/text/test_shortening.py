import re
from itertools import product

import pytest

from reportgen.renderer import summary_text
from reportgen.renderer.formats.page import page
from reportgen.renderer.text.shortening import shorten
from tests.renderer.records import TWINS, candidate, finding, record

FAMILIES = {
    "numbered": TWINS,
    "two-parts": [
        f"patient_reported_{what}_measure_item_{i}_at_{when}_visit"
        for what, i, when in product(["pain", "mood"], range(12), ["first", "last"])
    ],
    "unbroken": ["w" * 40 + letter + "w" * 40 for letter in "abc"],
    "nested": ["total_amount_paid" + "_again" * i for i in range(9)],
    "chinese": [f"患者自报结局量表第{i}题在基线访视时由本人填写的得分" for i in range(30)],
}


def shortened(names, length):
    return [shorten(name, length, tuple(names)) for name in names]


@pytest.mark.parametrize("family", FAMILIES)
def test_names_stay_distinct_and_within_their_length(family):
    for length in range(6, 50):
        labels = shortened(FAMILIES[family], length)
        assert len(set(labels)) == len(labels)
        assert max(map(len, labels)) <= length


@pytest.mark.parametrize("length", [10, 17, 28, 36, 48])
def test_the_part_that_differs_is_kept_whole(length):
    assert [re.findall(r"\d+", label) for label in shortened(TWINS, length)] == [[str(i)] for i in range(120)]


def test_a_name_like_no_other_keeps_both_ends():
    assert shortened(["household_income_before_tax", "age"], 16) == ["household_…e_tax", "age"]


def test_every_shortened_name_in_a_report_keeps_its_number():
    audited = record(candidate(features=TWINS, findings=[finding("lost", TWINS[110])]))
    labels = re.findall(r"pat\w*…[\w…]*", page(audited, "en"))
    assert len(labels) > 50
    assert [label for label in labels if not re.search(r"_\d+", label)] == []
    assert "item_110_baseline" in summary_text(audited, "en")
