"""How rows were grouped, and whether a synthetic table keeps what a panel must."""

from reportgen.record.audit import Candidate, Record
from reportgen.renderer.parts import Draw
from reportgen.renderer.text.wording import Wording


def summary(say: Wording, record: Record, candidate: Candidate) -> str:
    """For page one: how rows were grouped."""
    return say(f"grouping.{record.grouping.kind if record.grouping else 'not_assessed'}")


def view(say: Wording, record: Record, draw: Draw) -> str | None:
    grouped = record.grouping and record.grouping.kind != "independent"
    return summary(say, record, record.candidates[0]) if grouped else None
