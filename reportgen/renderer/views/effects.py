"""Effects and groups, as the direct test found them."""

from reportgen.record.audit import Candidate, Record
from reportgen.renderer import selection
from reportgen.renderer.parts import Draw
from reportgen.renderer.text.wording import Wording


def summary(say: Wording, record: Record, candidate: Candidate) -> str:
    """For page one: how firm the result is."""
    return say("effects.not_assessed") if candidate.effects is None else ""


def view(say: Wording, record: Record, draw: Draw) -> str | None:
    unassessed = any(candidate.effects is None for candidate in selection.usable(record))
    return say("effects.not_assessed") if unassessed else None
