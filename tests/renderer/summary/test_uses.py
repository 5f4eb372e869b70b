import pytest

from reportgen.record.disclosure import Disclosure
from reportgen.renderer.summary.uses import column_table, uses
from reportgen.renderer.text.names import unmark
from reportgen.renderer.text.wording import wording
from tests.renderer import records
from tests.renderer.records import candidate, changed, finding, record

SAY = wording("en")


def listed(audited):
    found = uses(SAY, audited, audited.candidates[0])
    return [unmark(line) for line in found.fit], [unmark(line) for line in found.unfit]


def test_a_column_at_either_end_of_a_faulty_link_is_not_plainly_fit():
    fit, unfit = listed(records.whole())
    assert fit == [
        "Models and studies of region",
        "Work on income, capital_gain and age that avoids the faults listed here",
    ]
    assert unfit[:2] == [
        "Conclusions on how income depends on capital_gain and age",
        "Conclusions about the rows where capital_gain is north",
    ]


@pytest.mark.parametrize(
    ("found", "limit"),
    [
        (finding("impossible-combination", "age", target=None, names=["plan"]), "values of age and plan"),
        (finding("term-reversed", "age", target="hours"), "declared analysis of hours"),
        (finding("target-shift"), "values of income"),
        (finding("effects-shrunk"), "how well income can be predicted"),
        (finding("interaction", "age", names=["plan"]), "how income depends on age and plan"),
        (finding("lost", "age", accepted=True), "how income depends on age"),
    ],
)
def test_each_kind_of_fault_limits_the_uses_that_it_spoils(found, limit):
    assert limit in listed(record(candidate(findings=[found])))[1][0]


@pytest.mark.parametrize(
    "audited",
    [
        candidate(reason="agrees", findings=[finding("copied")]),
        candidate(reason="low-agreement"),
        candidate(reason="too-noisy"),
        records.unusable(),
    ],
    ids=["copied", "inconsistent", "inconclusive", "unusable"],
)
def test_a_table_that_is_not_released_is_fit_for_nothing(audited):
    (line,), _ = listed(record(audited))
    assert line.startswith(("Nothing", "No use"))


def test_every_column_has_a_line_with_its_verdict_or_why_it_has_none():
    audited = records.whole()
    rest = changed(
        audited.candidates[0],
        targets=[each for each in audited.candidates[0].targets if each.name != "region"],
    )
    table = column_table(SAY, changed(audited, skipped_targets={"region": "too-few-values"}), rest)
    lines = {
        unmark(name): (verdict.text, verdict.note, unmark(faults)) for name, verdict, _, faults in table.rows
    }
    assert lines["income"][2].startswith("Invented: age. Lost: capital_gain.")
    assert lines["age"] == ("Consistent", "except as listed", "Invented: income.")
    assert lines["region"] == ("Not tested", "(too few values)", "")
    assert lines["hours"] == ("Nothing to learn", "", "")
    assert lines["customer_id"] == ("Not tested", "(identifier)", "")


def test_accepting_a_disclosure_still_limits_who_may_have_the_table():
    accepted = changed(
        candidate(reason="agrees"), decision="release-with-limits", disclosure=Disclosure(result="found")
    )
    assert listed(record(accepted))[1][0].startswith("Sharing with anyone")
