"""From a verdict, a disclosure result and what the author accepts, to one decision."""

from reportgen.evaluator.study.study import Study
from reportgen.record.audit import Candidate
from reportgen.record.disclosure import Decision
from reportgen.record.findings import Finding


def refuse_bad_acceptances(study: Study) -> None:
    return


def with_acceptance(study: Study, finding: Finding) -> Finding:
    return finding


def decision_for(candidate: Candidate) -> Decision | None:
    return None
