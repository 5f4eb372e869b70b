"""The disclosure check by itself, with no model fitted."""

from types import SimpleNamespace

from reportgen.evaluator.disclosure.check import check_disclosure
from tests.studies import study_of


def checked(real, synthetic, holdout=None, **options):
    result = check_disclosure(*study_of(real, synthetic, holdout, **options))
    return SimpleNamespace(
        **dict(result.figures["disclosure"]),
        copies=result.figures["copies"],
        findings=result.findings,
        codes=[finding.code for finding in result.findings],
        rows=result.rows_to_remove,
    )
