"""The regressions that the user declared."""

from reportgen.record.analyses import Analysis
from reportgen.record.audit import Candidate, Record
from reportgen.renderer import selection
from reportgen.renderer.parts import Draw, Table, estimate, heading_for
from reportgen.renderer.text import numbers
from reportgen.renderer.text.wording import Wording


def summary(say: Wording, record: Record, candidate: Candidate) -> str:
    """For page one and the card: what a recipient who fits these analyses must know."""
    return say("join.semicolon").join(_outcome(say, analysis) for analysis in candidate.analyses)


def view(say: Wording, record: Record, draw: Draw) -> list[tuple[str, list[Table]]]:
    return [
        (heading_for(say, record, candidate), [_terms(say, analysis) for analysis in candidate.analyses])
        for candidate in selection.usable(record)
        if candidate.analyses
    ]


def _outcome(say: Wording, analysis: Analysis) -> str:
    verdict = say(f"verdict.{analysis.verdict}.label")
    return say("join.labelled", label=say.name(analysis.formula, 80), text=verdict)


def _terms(say: Wording, analysis: Analysis) -> Table:
    rows = []
    for term in analysis.terms:
        show = numbers.alike([term.real.value, term.synthetic.value])
        rows.append(
            (say.name(term.name), estimate(say, term.real, show), estimate(say, term.synthetic, show))
        )
    return Table(
        [say("analyses.term"), say("side.real"), say("side.synthetic")], rows, _outcome(say, analysis)
    )
