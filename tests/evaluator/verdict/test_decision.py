from types import SimpleNamespace

import pytest

from reportgen.evaluator.verdict.decision import decision_for
from reportgen.record.findings import Finding

LEAK = Finding(code="membership", severity="warning")
ACCEPTED = LEAK.model_copy(update={"accepted": True})


@pytest.mark.parametrize(
    ("verdict", "clean", "leaking", "accepted"),
    [
        ("consistent", "release", "withhold", "release-with-limits"),
        ("partial", "release-with-limits", "withhold", "release-with-limits"),
        ("inconclusive", "undecided", "withhold", "undecided"),
        ("inconsistent", "withhold", "withhold", "withhold"),
    ],
)
def test_the_decision_follows_the_table(verdict, clean, leaking, accepted):
    decided = [
        decision_for(SimpleNamespace(verdict=verdict, findings=findings))
        for findings in ([], [LEAK], [ACCEPTED], [ACCEPTED, Finding(code="copied", severity="warning")])
    ]
    assert decided == [clean, leaking, accepted, "withhold"]
