import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from reportgen.renderer.formats.suffixes import render
from reportgen.renderer.text.wording import LANGUAGES
from tests.renderer import records

OWN_TAGS = {"h2", "h3", "p", "strong", "ul", "li", "code", "table", "thead", "tbody", "tr", "th", "td"}


def card(record, lang="en"):
    return render(record, [".md"], lang)[".md"].decode()


def as_html(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def test_the_card_has_the_decision_agreement_findings_and_hash():
    record = records.record()
    text = card(record)
    assert "**Decision: Release with limits**" in text
    assert "75% (likely range 70% to 79%)" in text
    assert "'capital_gain' 25% as much" in text
    assert record.candidates[0].input.sha256 in text


def test_the_card_carries_the_ranking():
    rows = re.findall(r"^\| \d\. (\w+) \| ([\w ]+) \|", card(records.five()), flags=re.MULTILINE)
    assert (rows[0], rows[-1], len(rows)) == (("best", "Release"), ("broken", "Undecided"), 5)


def test_a_recipient_can_look_up_any_column_in_the_card():
    rows = dict(re.findall(r"^\| (\w+) \| (.*)", card(records.whole(200)), flags=re.MULTILINE))
    assert {"income", *records.numbered(199), "customer_id"} <= set(rows)
    assert "Invented: income" in rows["feature_1"]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("shape", records.SHAPES)
def test_users_text_adds_no_markup(shape, lang):
    assert set(re.findall(r"<(\w+)", as_html(card(records.SHAPES[shape](), lang)))) <= OWN_TAGS


def test_awkward_names_come_out_as_they_went_in():
    cells = [unescape(cell) for cell in re.findall("<td>(.*?)</td>", as_html(card(records.awkward_many())))]
    for i, name in enumerate(records.AWKWARD[:4]):
        assert f"{i + 1}. {i}{name}" in cells
