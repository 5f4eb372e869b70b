import pytest

from reportgen.renderer.text.wording import wording
from reportgen.renderer.views.robustness import across_models
from tests.renderer.records import seen_by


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
    assert expected in across_models(wording("en"), seen_by(*verdicts))
