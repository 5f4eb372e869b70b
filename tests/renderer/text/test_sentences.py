from typing import get_args

import pytest

from reportgen.record.base import Metric
from reportgen.record.inputs import Unusable
from reportgen.renderer.text.sentences import finding_text, summary_text
from reportgen.renderer.text.wording import LANGUAGES
from tests.renderer import records
from tests.renderer.records import candidate, changed, finding, place, record


def text_of(found, lang="en"):
    audited = record(candidate(findings=[found]))
    return finding_text(audited, audited.candidates[0], found, lang)


def summary(*candidates, **fields):
    return summary_text(record(*candidates, **fields), "en")


@pytest.mark.parametrize(
    ("ratio", "size"),
    [
        (0.0, "less than a tenth as much"), (0.26, "about a quarter as much"),
        (0.4, "about two fifths as much"),
        (0.5, "about half as much"), (2.54, "about 2.5 times as much"), (400.0, "over 20 times as much"),
        (None, "to a different degree"),
    ],
)  # fmt: skip
def test_a_finding_gives_its_size_in_words(ratio, size):
    assert f"rely on 'capital_gain' {size}." in text_of(finding("weakened", "capital_gain", ratio=ratio))


def test_the_next_step_follows_the_cause():
    assert "Add the column" in text_of(finding("lost", "age", cause="absent", ratio=0))
    assert "keep this column’s link" in text_of(finding("lost", "age", cause="link", ratio=0))
    assert "not the generator’s fault" in text_of(finding("mismatch", "age", cause="scale"))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_kind_of_finding_has_its_own_words_even_without_its_figures(lang):
    findings = records.every_finding(records.NAMES)
    assert len({text_of(each, lang) for each in findings}) == len(findings)
    for each in findings:
        assert "None" not in text_of(finding(each.code), lang)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_reason_for_a_verdict_has_its_own_words(lang):
    candidates = [candidate(reason=reason) for reasons in records.VERDICTS.values() for reason in reasons]
    candidates += [records.unusable(why=why) for why in get_args(Unusable)]
    assert len({summary_text(record(each), lang).splitlines()[1] for each in candidates}) == len(candidates)


def test_a_target_shift_has_its_direction_and_size_and_comes_first():
    lower = text_of(finding("target-shift", cause="lower", ratio=0.8))
    assert "'income' is lower in the synthetic data, by 0.80 times" in lower
    assert "corrected first" in lower
    assert "20% of its rows" in text_of(finding("target-shift", cause="shares", share=0.2))


def test_the_generator_is_not_blamed_for_chance():
    text = text_of(finding("missing-class", cause="chance", share=0.001, severity="note"))
    assert "chance can explain" in text
    assert "generator" not in text


def test_the_summary_says_when_there_was_no_holdout():
    assert summary(holdout=None).splitlines()[-1].startswith("No separate real test data")
    assert "No separate" not in summary()


def test_the_summary_has_the_verdict_the_agreement_and_the_top_findings():
    text = summary(candidate(findings=[finding("lost", name, ratio=0.1) for name in records.NAMES[:6]]))
    assert text.startswith("Partly consistent: ")
    assert "75% of what two samples of real data reach with each other (likely range 70% to 79%)" in text
    assert text.count("\n- ") == 4
    assert text.endswith("2 more findings.")


@pytest.mark.parametrize(
    ("reason", "relative", "explanation"),
    [
        ("agrees", 1.02, "can land a little above 100%"),
        ("low-agreement", -0.2, "opposite directions"),
        ("feature-findings", 0.95, "can hide a single fault"),
        ("copied", 1.1, "settles nothing"),
    ],
)
def test_a_figure_that_could_puzzle_is_explained(reason, relative, explanation):
    assert explanation in summary(candidate(reason=reason, relative=relative))


def test_a_null_agreement_is_given_its_reason_and_no_figure():
    nothing = Metric(value=None, reason="no-ceiling")
    text = summary(changed(candidate(reason="too-few-rows", findings=[]), relative_agreement=nothing))
    assert "not computed: even two samples" in text
    assert "%" not in text


def test_a_ranking_says_what_to_choose_what_is_tied_and_what_is_a_copy():
    lines = summary_text(records.five(), "en").splitlines()
    assert lines[0].startswith("'best' is the one to choose")
    assert [line.split(":")[0] for line in lines[1:6]] == [
        "1. best",
        "2. memoriser",
        "3. gan",
        "4. copula",
        "5. broken",
    ]
    assert "not computed" in lines[5]
    assert "cannot tell 'best' and 'memoriser' apart" in lines[-2]
    assert "'memoriser' copies real rows, so it is not recommended" in lines[-1]


def test_a_chain_of_ties_is_not_said_to_be_one_group():
    candidates = [candidate(name) for name in "abc"]
    chain = summary(*candidates, ranking=[place("a", "b"), place("b", "ac"), place("c", "b")])
    group = summary(*candidates, ranking=[place("a", "bc"), place("b", "ac"), place("c", "ab")])
    assert "'a' and 'b' apart" in chain
    assert "'b' and 'c' apart" in chain
    assert "'a', 'b' and 'c' apart" in group
    assert group.count("apart") == 1


def test_control_characters_cannot_reach_a_terminal():
    text = summary(candidate(features=["\x1b[2J{x}\n\x9b\u202e\ufdd1", "b"]))
    assert r"'\x1b[2J{x} \x9b\u202e\ufdd1'" in text
    assert all(line.isprintable() for line in text.split("\n"))
