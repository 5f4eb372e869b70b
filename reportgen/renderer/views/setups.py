"""What the model set-ups that were tried say about one another's verdicts."""

from reportgen.record.audit import Candidate
from reportgen.record.importances import ModelResult
from reportgen.renderer.text.wording import Wording


def label(say: Wording, model: str, tuning: str) -> str:
    """A model's name, with how it was tuned."""
    known = say.term("model", model)
    return (
        known if tuning == "default" else say("figure.with_note", value=known, note=say(f"tuning.{tuning}"))
    )


def dissenters(candidate: Candidate) -> list[ModelResult]:
    """The set-ups that find a fault in a table whose verdict is consistent."""
    faulting = [each for each in candidate.models if each.verdict in ("partial", "inconsistent")]
    return faulting if candidate.verdict == "consistent" else []


def dissent(say: Wording, candidate: Candidate) -> str:
    labels = [label(say, each.model, each.tuning) for each in dissenters(candidate)]
    return say("robustness.dissent", count=len(labels), models=say.listing(labels, 3)) if labels else ""


def robustness(say: Wording, candidate: Candidate) -> str:
    """Whether the verdict holds for every model that was tried. An inconclusive one contradicts none."""
    verdicts = [each.verdict for each in candidate.models]
    if len(verdicts) == 1:
        return say("robustness.one_model", model=say.term("model", candidate.models[0].model))
    decided = [verdict for verdict in verdicts if verdict != "inconclusive"]
    if len(set(verdicts)) == 1:
        key, verdict = "robustness.holds", verdicts[0]
    elif len(set(decided)) == 1:
        key, verdict = "robustness.undisputed", decided[0]
    else:
        key, verdict = "robustness.varies", verdicts[0]
    return say(
        key, count=verdicts.count(verdict), total=len(verdicts), verdict=say(f"verdict.{verdict}.label")
    )
