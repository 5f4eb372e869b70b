import re
from functools import cache
from html import unescape

import pytest
from playwright.sync_api import sync_playwright

from reportgen.record.audit import Cover
from reportgen.renderer.formats.page import page
from reportgen.renderer.text.wording import LANGUAGES
from tests.renderer import records

SMALLEST_CHART_TEXT = """() => Math.min(99, ...[...document.querySelectorAll('svg text')].map(
    text => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getCTM().a, text.getCTM().b)))"""
TEXT_OUTSIDE_ITS_CHART = """() => [...document.querySelectorAll('svg text')].filter(text => {
    const inner = text.getBoundingClientRect(), outer = text.ownerSVGElement.getBoundingClientRect();
    return inner.left < outer.left - 1 || inner.right > outer.right + 1;
}).map(text => text.textContent)"""


@cache
def html(shape, lang="en"):
    return page(records.SHAPES[shape](), lang)


def visible(markup):
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", markup, flags=re.DOTALL)).split())


def first_page(markup):
    return visible(markup.partition("<nav")[0])


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("shape", records.SHAPES)
def test_the_page_is_small_standalone_and_well_linked(shape, lang):
    markup = html(shape, lang)
    assert len(markup.encode()) < 1_000_000
    assert (markup.count("<script"), markup.count("<style")) == (0, 1)
    ids = re.findall(r' id="([^"]*)"', markup)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href|src)="#?([^"]*)"', markup)) <= {*ids, "data:,"}
    assert len(re.findall(r'<svg [^>]*role="img"[^>]*><title>.', markup)) == markup.count("<svg")
    assert not re.search(r"[\x00-\x09\x0b-\x1f\u202e\ufdd0\ufdd1]|\bnan\b", markup)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("shape", ["flawed", "off-the-scale", "five", "undefined", "awkward", "awkward-many"])
def test_on_a_phone_nothing_is_fetched_clipped_or_tiny(browser, tmp_path, shape, lang):
    file = tmp_path / "report.html"
    file.write_text(html(shape, lang), encoding="utf-8")
    tab = browser.new_page(viewport={"width": 380, "height": 800})
    requests, messages = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: messages.append(message.text))
    tab.goto(file.as_uri())
    assert (requests, messages) == ([file.as_uri()], [])
    assert tab.evaluate("document.documentElement.scrollWidth") == 380
    assert tab.evaluate(SMALLEST_CHART_TEXT) >= 11
    assert tab.evaluate(TEXT_OUTSIDE_ITS_CHART) == []
    tab.close()


@pytest.mark.parametrize("shape", ["flawed", "five", "undefined"])
def test_the_first_page_has_no_jargon(shape):
    jargon = (
        r"(?i)spearman|kendall|permutation|p-value|ceiling|holdout|interval|correlation|SHAP|hyperparameter"
    )
    assert not re.search(jargon, first_page(html(shape)))


def test_the_first_page_answers_a_release_managers_questions():
    text = first_page(html("flawed"))
    for expected in (
        "flawed.csv", "Verdict: Partly consistent", "75%", "rely on capital_gain about a quarter as much",
        "Fit for", "What to do next", "not a privacy guarantee",
    ):  # fmt: skip
        assert expected in text


def test_only_without_a_holdout_is_the_generator_said_to_have_seen_the_test_rows():
    assert "may have seen the test rows" in first_page(html("awkward"))
    assert "very close copies were looked for; looser ones were not assessed" in first_page(html("awkward"))
    assert "may have seen" not in html("flawed")


def test_close_copies_duplicates_and_capped_targets_are_shown():
    real = records.changed(records.table("real.csv"), duplicate_rows=12, capped_targets=1)
    text = visible(page(records.record(real=real), "en"))
    assert "very close to one real row 6% (1.0% to 10%) 5%" in text
    assert "12 repeats of records were left out" in text
    assert "1 far outlying target value was capped" in text


def test_a_largely_copied_table_is_never_said_to_be_releasable():
    findings = [records.finding("copied", share=0.6, severity="critical"), records.finding("lost", "age")]
    text = first_page(page(records.record(records.candidate(findings=findings)), "en"))
    assert "Do not release this table" in text
    assert "or release the data" not in text


def test_users_text_stays_text():
    markup = html("awkward")
    assert not re.search("<b>bold|<u>|<em>|<i>Mine", markup)
    for text in (*records.AWKWARD[:4], r"bell\x07 line\u202e", records.LONG, "<script>alert(1)</script>"):
        assert text in visible(markup)
    assert re.search(r"<text [^>]*>cost \$5 to \$10</text>", markup)
    assert f"<title>{records.LONG}</title>" in markup


def test_a_null_figure_is_shown_as_not_computed():
    text = visible(html("undefined"))
    assert "Spearman’s ρ not computed: all features are tied" in text
    assert "that is not a pass" in text
    assert "%" not in first_page(html("undefined"))


def test_several_candidates_are_shown_best_first():
    headings = [visible(each) for each in re.findall(r"<h3>(\d\..*?)</h3>", html("five"))]
    assert headings == [
        "1. best: Consistent", "2. memoriser: Consistent", "3. gan: Partly consistent",
        "4. copula: Inconsistent", "5. broken: Inconclusive",
    ]  # fmt: skip
    assert "memoriser about 25% copied" in first_page(html("five"))


@pytest.mark.parametrize("shape", ["flawed", "five"])
def test_the_near_copy_share_has_its_interval_and_what_a_finding_takes(shape):
    assert "50% (45% to 54%)" in visible(html(shape))
    assert "at least 70% that is also well beyond sampling noise" in visible(html(shape))


def test_no_column_of_flagged_features_is_shown_when_there_are_none():
    assert "Flagged features" not in page(records.record(records.seen_by("consistent", "consistent")), "en")
    assert "Flagged features" in html("awkward")


def test_the_reviewer_gets_provenance_thresholds_and_a_place_to_sign():
    text, audited = visible(html("flawed")), records.record()
    for expected in (
        audited.real.sha256, audited.holdout.sha256, audited.candidates[0].input.sha256,
        audited.provenance.command, "seed 12345", "at least 90%", "at least 10 real rows",
        "Left out: identifier", "customer_id", "Approved by",
    ):  # fmt: skip
        assert expected in text


def test_a_long_note_moves_off_the_first_page_and_a_logo_is_embedded():
    markup = page(records.record(records.unusable(), cover=Cover(note="First.\nSecond.", logo="AAAA")), "en")
    assert "First." not in first_page(markup)
    assert "First.</p>" in markup
    assert 'src="data:image/png;base64,AAAA"' in markup
