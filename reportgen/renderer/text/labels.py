"""What the report calls itself, its inputs and its models."""

from reportgen.record.audit import Candidate, Record
from reportgen.record.inputs import Input
from reportgen.renderer.text.wording import NAME_LENGTH, Wording


def title(say: Wording, record: Record) -> str:
    if record.cover.title:
        return say.short(record.cover.title, 240)
    if len(record.candidates) > 1:
        return say("title.several", count=len(record.candidates))
    only = record.candidates[0]
    name = only.name if only.draws else only.input.file
    return say("title.frame") if name is None else say("title.one", name=say.short(name))


def byline(say: Wording, record: Record) -> str:
    people = [say.short(each, 100) for each in (record.cover.author, record.cover.organisation) if each]
    return " · ".join([*people, record.provenance.created.isoformat()])


def table(say: Wording, given: Input, length: int | None = NAME_LENGTH) -> str:
    """A table's file and size."""
    file = say("input.frame") if given.file is None else say.name(given.file, length)
    size = say("input.unread")
    if given.rows is not None and given.columns is not None:
        rows, columns = say("input.rows", count=given.rows), say("input.columns", count=given.columns)
        size = say("input.size", rows=rows, columns=columns)
    return say.noted(file, size)


def inputs(say: Wording, record: Record) -> list[tuple[str, Input]]:
    """Every table with its role."""
    several = len(record.candidates) > 1
    return [
        *(
            (say.name(candidate.name) if several else say("input.synthetic"), given)
            for candidate in record.candidates
            for given in candidate.draws or [candidate.input]
        ),
        (say("input.real"), record.real),
        *([(say("input.holdout"), record.holdout)] if record.holdout else []),
    ]


def setup(say: Wording, model: str, tuning: str) -> str:
    """A model's name, with how it was tuned."""
    return say.noted(say.term("model", model), "" if tuning == "default" else say(f"tuning.{tuning}"))


def setups(say: Wording, candidate: Candidate) -> list[str]:
    return list(dict.fromkeys(setup(say, each.model, each.tuning) for each in candidate.models))
