"""Each rule of the verdict, and each of its boundaries, alone."""

import pytest

from reportgen.evaluator.verdict.verdict import Grounds, decide
from reportgen.record.base import Metric
from reportgen.record.findings import Finding


def grounds(value=1.0, low=0.95, high=1.05, findings=(), obstacle=None, doubt=False, score_falls_short=False):
    """By default, those of a clear pass. A finding is a code, or a code and a severity."""
    pairs = [(each, "warning") if isinstance(each, str) else each for each in findings]
    return Grounds(
        Metric(value=value, low=low, high=high),
        [Finding(code=code, severity=severity) for code, severity in pairs],
        obstacle,
        doubt,
        score_falls_short,
    )


PASS, UNSURE = ("consistent", "agrees"), ("inconclusive", "too-noisy")
REVERSED, COPIED = ("reversed", "critical"), ("copied", "critical")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (grounds(), PASS),
        (grounds(0.9, 0.6, 1.2), PASS),
        (grounds(0.899, 0.6, 1.2), UNSURE),
        (grounds(0.9, 0.599, 1.2), UNSURE),
        (grounds(None, None, None), UNSURE),
        (grounds(1.0, None, None), UNSURE),
        (grounds(doubt=True), UNSURE),
        (grounds(findings=[("missing-class", "critical")]), ("inconsistent", "missing-class")),
        (
            grounds(findings=[("missing-class", "critical")], obstacle="too-few-rows"),
            ("inconsistent", "missing-class"),
        ),
        (grounds(obstacle="no-signal"), ("inconclusive", "no-signal")),
        (grounds(findings=[REVERSED], obstacle="mismatch"), ("inconclusive", "mismatch")),
        (grounds(findings=[REVERSED]), ("inconsistent", "reversed")),
        (grounds(0.599, 0.3, 0.999), ("inconsistent", "low-agreement")),
        (grounds(0.599, 0.2, 1.0), UNSURE),
        (grounds(0.599, 0.2, 1.0, ["lost"]), ("inconsistent", "low-agreement")),
        (grounds(0.6, 0.3, 0.9), ("partial", "reduced-agreement")),
        (grounds(0.899, 0.8, 0.999), ("partial", "reduced-agreement")),
        (grounds(0.899, 0.8, 1.0), UNSURE),
        (grounds(0.9, 0.85, 0.95), PASS),
        (grounds(findings=[COPIED]), ("inconclusive", "copied")),
        (grounds(findings=[COPIED, "lost"]), ("inconclusive", "copied")),
        (grounds(findings=[COPIED, REVERSED]), ("inconsistent", "reversed")),
        (grounds(findings=["copied"]), PASS),
        (grounds(findings=["target-shift"]), ("partial", "target-shift")),
        (grounds(findings=["target-shift", "lost"]), ("partial", "feature-findings")),
        *(
            (grounds(findings=[code]), ("partial", "feature-findings"))
            for code in ("lost", "weakened", "inflated", "spurious", "distorted", "moved")
        ),
        (grounds(findings=["missing-class"]), ("partial", "class-findings")),
        (grounds(findings=["unknown-class"]), ("partial", "class-findings")),
        (grounds(findings=[("missing-class", "note"), ("unknown-class", "note")]), PASS),
        (grounds(findings=["target-leak"]), PASS),
        (grounds(score_falls_short=True, doubt=True), ("partial", "reduced-score")),
    ],
)
def test_the_first_rule_that_applies_decides(given, expected):
    assert decide(given) == expected
