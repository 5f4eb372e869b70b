"""Every finding that no other section has room for."""

from reportgen.record.audit import Record
from reportgen.renderer import selection
from reportgen.renderer.parts import Draw, heading_for
from reportgen.renderer.text.sentences import FindingLine, finding_line
from reportgen.renderer.text.wording import Wording
from reportgen.renderer.views.findings import listed


def view(say: Wording, record: Record, draw: Draw) -> list[tuple[str, list[FindingLine]]]:
    folds = []
    for _, _, candidate in selection.ranked(record):
        if rest := listed(record, candidate).appendix:
            label = say.noted(say("appendix.count", count=len(rest)), heading_for(say, record, candidate))
            folds.append((label, [finding_line(say, record, candidate, each) for each in rest]))
    return folds
