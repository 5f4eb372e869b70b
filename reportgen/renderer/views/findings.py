"""The findings that follow those of page one."""

from dataclasses import dataclass
from typing import NamedTuple

from reportgen.record.audit import Candidate, Record
from reportgen.record.findings import Finding
from reportgen.renderer.parts import Draw
from reportgen.renderer.summary.overview import on_page_one
from reportgen.renderer.text.sentences import FindingLine, finding_line
from reportgen.renderer.text.wording import Wording

_ALONE, _AMONG_SEVERAL = 5, 3


class Listed(NamedTuple):
    section: list[Finding]
    appendix: list[Finding]


@dataclass(frozen=True)
class View:
    lines: list[FindingLine]
    further: int


def listed(record: Record, candidate: Candidate) -> Listed:
    """Where each finding stands, so that none is left out. One of several candidates has its own list."""
    if len(record.candidates) > 1:
        accepted_first = sorted(candidate.findings, key=lambda each: not each.accepted)
        room = _AMONG_SEVERAL + sum(each.accepted for each in candidate.findings)
        return Listed(accepted_first[:room], accepted_first[room:])
    first = on_page_one(record, candidate)
    rest = [each for each in candidate.findings if not each.accepted and each not in first]
    return Listed(rest[:_ALONE], rest[_ALONE:])


def of_candidate(say: Wording, record: Record, candidate: Candidate) -> View:
    shown, further = listed(record, candidate)
    return View([finding_line(say, record, candidate, each) for each in shown], len(further))


def view(say: Wording, record: Record, draw: Draw) -> View | None:
    found = of_candidate(say, record, record.candidates[0])
    return found if found.lines and len(record.candidates) == 1 else None
