from email import message_from_bytes, policy

import pytest

from reportgen.renderer.formats.suffixes import render
from reportgen.renderer.text.wording import wording
from reportgen.renderer.views import setups
from tests.renderer.records import candidate, record, seen_by


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["consistent", "consistent"], "All 2 model set-ups reach the same verdict"),
        (["consistent", "inconsistent"], "depends on the model: 1 of 2"),
        (["consistent", "inconclusive", "consistent"], "2 of 3 model set-ups find “Consistent”. Any other"),
        (["inconclusive", "partial"], "1 of 2 model set-ups finds “Partly consistent”. Any other"),
    ],
)
def test_only_a_contradiction_makes_the_verdict_depend_on_the_model(verdicts, expected):
    assert expected in setups.robustness(wording("en"), seen_by(*verdicts))


@pytest.mark.parametrize("rivals", [[], [candidate()]], ids=["alone", "ranked"])
@pytest.mark.parametrize(("other", "said"), [("partial", True), ("inconclusive", False)])
def test_a_fault_that_only_another_model_finds_is_in_every_summary(rivals, other, said):
    files = render(record(seen_by("consistent", other), *rivals), [".html", ".md", ".eml"], "en")
    message = message_from_bytes(files[".eml"], policy=policy.default)
    summaries = [
        files[".html"].decode().partition("<nav")[0],
        files[".md"].decode(),
        *(message.get_body((kind,)).get_content() for kind in ("plain", "html")),
    ]
    assert ["does find a fault" in text for text in summaries] == [said] * 4
