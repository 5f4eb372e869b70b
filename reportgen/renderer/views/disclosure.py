"""Whether the synthetic table gives real people away."""

from dataclasses import dataclass

from reportgen.record.audit import Candidate, Record
from reportgen.record.disclosure import Copies
from reportgen.renderer import selection
from reportgen.renderer.parts import Draw, Table, estimate, figure, heading_for
from reportgen.renderer.text import numbers
from reportgen.renderer.text.wording import Wording


@dataclass(frozen=True)
class Checked:
    heading: str
    answer: str
    copying: Table


@dataclass(frozen=True)
class View:
    candidates: list[Checked]
    note: str


def summary(say: Wording, record: Record, candidate: Candidate) -> str:
    """For page one: the answer to "Does it give real people away?"."""
    return say(f"disclosure.{candidate.disclosure.result if candidate.disclosure else 'not_assessed'}")


def view(say: Wording, record: Record, draw: Draw) -> View | None:
    candidates = [
        Checked(heading_for(say, record, each), summary(say, record, each), _copying(say, each.copies))
        for each in selection.usable(record)
        if each.copies
    ]
    share = numbers.percent((1 + record.procedure.thresholds.near_copied) / 2)
    near = say("copying.near_note" if record.holdout else "copying.near_unassessed", share=share)
    return View(candidates, say.sentences(near, say("copying.copies_note"))) if candidates else None


def _copying(say: Wording, copies: Copies) -> Table:
    rows = [
        (
            say(f"copying.{key}"),
            estimate(say, metric, numbers.percent),
            figure(metric.ceiling, numbers.percent),
        )
        for key, metric in (("exact", copies.exact), ("close", copies.close), ("near", copies.near))
    ]
    return Table([say("copying.check"), say("importances.value"), say("copying.expected")], rows)
