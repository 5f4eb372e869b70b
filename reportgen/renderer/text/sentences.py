"""The verdict, the findings and the ranking in plain words, for every format.

`finding_text` and `summary_text` return plain text. The rest return text with marked names.
"""

from reportgen.record.audit import Candidate, Record
from reportgen.record.base import Bin, Metric
from reportgen.record.findings import Finding
from reportgen.record.inputs import Input
from reportgen.renderer import selection
from reportgen.renderer.text import numbers
from reportgen.renderer.text.names import literal, unmark
from reportgen.renderer.text.shortening import shorten
from reportgen.renderer.text.wording import Wording, wording
from reportgen.renderer.views import setups

TOP_FINDINGS = 4
_MOST_TIES = 4
_FRACTIONS = ((1, 10), (1, 8), (1, 6), (1, 5), (1, 4), (1, 3), (2, 5), (1, 2), (2, 3), (3, 4), (1, 1))


def finding_text(record: Record, candidate: Candidate, finding: Finding, lang: str) -> str:
    """What was found, how large it is, and what to do about it."""
    say = wording(lang).about(record)
    return say.plain(say.sentences(observation(say, record, candidate, finding), remedy(say, finding)))


def summary_text(record: Record, lang: str) -> str:
    """The result in a few lines, for a terminal."""
    say = wording(lang).about(record)
    caveat = [] if record.holdout else [say("summary.no_holdout_brief")]
    return say.plain("\n".join([*result_lines(say, record), *caveat]))


def result_lines(say: Wording, record: Record) -> list[str]:
    return _ranking_lines(say, record) if len(record.candidates) > 1 else _verdict_lines(say, record)


def title(say: Wording, record: Record) -> str:
    if record.cover.title:
        return shorten(literal(record.cover.title), 240)
    if len(record.candidates) > 1:
        return say("title.several", count=len(record.candidates))
    file = record.candidates[0].input.file
    return say("title.frame") if file is None else say("title.one", name=unmark(say.name(file)))


def file_name(say: Wording, table: Input, length: int | None = 48) -> str:
    return say("input.frame") if table.file is None else say.name(table.file, length)


def table_size(say: Wording, table: Input) -> str:
    if table.rows is None or table.columns is None:
        return say("input.unread")
    rows, columns = say("input.rows", count=table.rows), say("input.columns", count=table.columns)
    return say("input.size", rows=rows, columns=columns)


def not_computed(say: Wording, metric: Metric) -> str:
    if metric.reason is None:
        return say("figure.none")
    return say("figure.none_because", reason=say(f"undefined.{metric.reason}"))


def verdict(say: Wording, record: Record, candidate: Candidate) -> str:
    return say(f"verdict.{candidate.verdict}.sentence", target=say.name(record.target.name))


def grounds(say: Wording, record: Record, candidate: Candidate) -> str:
    """Why the verdict is what it is."""
    if candidate.unusable:
        return say(f"unusable.{candidate.unusable}", target=say.name(record.target.name))
    limits = record.procedure.thresholds
    findings = selection.flagged(candidate).items()
    features = [key for key, each in findings if candidate.reason != "reversed" or each.code == "reversed"]
    reason = say(
        f"reason.{candidate.reason}.grounds",
        target=say.name(record.target.name),
        upper=numbers.percent(limits.consistent),
        lower=numbers.percent(limits.inconsistent),
        copied=numbers.percent(limits.copied),
        rows=limits.min_rows,
        count=len(features),
        names=say.names(features, 3) or say("finding.unnamed"),
    )
    return say.sentences(reason, setups.dissent(say, candidate))


def agreement_figure(say: Wording, record: Record, metric: Metric) -> str:
    """Relative agreement and its interval, for a table."""
    if metric.value is None:
        return not_computed(say, metric)
    value, span = numbers.relative(metric.value, record.procedure.thresholds), interval(say, record, metric)
    return say("figure.with_note", value=value, note=span) if span else value


def interval(say: Wording, record: Record, metric: Metric) -> str:
    if metric.low is None or metric.high is None:
        return ""
    low, high = (numbers.relative(end, record.procedure.thresholds) for end in (metric.low, metric.high))
    return say("figure.range", low=low, high=high)


def agreement(say: Wording, record: Record, candidate: Candidate) -> str:
    """Relative agreement, with whatever keeps it from being misread."""
    metric = candidate.relative_agreement
    if metric.value is None:
        return say("agreement.none", why=not_computed(say, metric))
    value, span = numbers.relative(metric.value, record.procedure.thresholds), interval(say, record, metric)
    held_back = metric.value >= record.procedure.thresholds.consistent and candidate.verdict != "consistent"
    return say.sentences(
        say("agreement.with_range" if span else "agreement.alone", value=value, range=span),
        say("agreement.above") if metric.value > 1 and candidate.verdict != "inconclusive" else "",
        say("agreement.below") if metric.value < 0 else "",
        say("agreement.unsound") if candidate.verdict == "inconclusive" else "",
        say("agreement.held_back") if held_back and candidate.verdict != "inconclusive" else "",
    )


def observation(say: Wording, record: Record, candidate: Candidate, finding: Finding) -> str:
    """What a finding is and how large."""
    code, cause = finding.code, finding.cause
    reliance = selection.reliance_on(candidate, finding.feature)
    values = {
        "where": bin_text(say, finding.where),
        "versus": bin_text(say, finding.versus),
        "outcome": say("finding.one_class") if finding.outcome is None else say.name(finding.outcome),
        "real": _size(finding.real, finding.unit),
        "synthetic": _size(finding.synthetic, finding.unit),
        "feature": say("finding.unnamed") if finding.feature is None else say.name(finding.feature),
        "target": say.name(finding.target or record.target.name),
        "size": _how_much(say, finding.ratio),
        "shift": numbers.fixed(finding.ratio or 0, 2),
        "names": say.names(finding.names, 3) or say("finding.others"),
        "share": say("finding.some") if finding.share is None else numbers.percent(finding.share),
        "count": finding.count or len(finding.names) or 1,
    }
    if code == "copied" and finding.share is not None:
        values["share"] = numbers.percent(finding.share, [record.procedure.thresholds.copied])
    keys = (f"finding.{code}.{form}" for form in (f"{cause}_{finding.unit}", cause, finding.unit, "text"))
    parts = [say(next(key for key in keys if key in say.entries), **values)]
    if code == "missing-class" and finding.names:
        parts.append(say("finding.missing-class.named", **values))
    if reliance and code in ("lost", "weakened", "reversed", "distorted"):
        parts.append(say("finding.real_weight", share=numbers.percent(reliance.real)))
    if f"cause.{cause}" in say.entries:
        parts.append(say(f"cause.{cause}", **values))
    return say.sentences(*parts)


def bin_text(say: Wording, shown: Bin | None) -> str:
    if shown and shown.kind == "value":
        return shown.low if isinstance(shown.low, str) else numbers.brief(shown.low or 0)
    if shown is None or shown.kind != "range":
        return (
            say.name(shown.label) if shown and shown.label else say(f"bin.{shown.kind if shown else 'other'}")
        )
    low, high = (numbers.brief(edge) if isinstance(edge, float) else edge for edge in (shown.low, shown.high))
    return say("bin.between" if low and high else "bin.from" if low else "bin.under", low=low, high=high)


def _size(value: float | None, unit: str | None) -> str:
    if value is None:
        return "–"
    return numbers.percent(value) if unit == "share" else numbers.alike([value])(value)


def remedy(say: Wording, finding: Finding) -> str:
    by_cause = f"remedy.{finding.cause}"
    if by_cause in say.entries and finding.code not in ("moved", "missing-column"):
        return say(by_cause)
    return say(f"finding.{finding.code}.step")


def next_steps(say: Wording, record: Record, candidate: Candidate) -> list[str]:
    copies = {each.severity for each in candidate.findings if each.code == "copied"}
    # No advice to release may stand beside a finding that real rows were copied.
    steps = [say("reason.copied.step" if "critical" in copies else f"reason.{candidate.reason}.step")]
    if copies and "critical" not in copies:
        steps.insert(0, say("finding.copied.step"))
    elif candidate.verdict == "consistent" and any(each.severity != "note" for each in candidate.findings):
        steps.insert(0, say("next.settle"))
    elif setups.dissenters(candidate):
        steps.insert(0, say("next.dissent"))
    if record.holdout is None and not candidate.unusable:
        steps.append(say("next.holdout"))
    return steps


def overall_steps(say: Wording, record: Record) -> list[str]:
    """The next steps for the audit as a whole, however many candidates it has."""
    leader = selection.leader(record)
    if len(record.candidates) == 1:
        return next_steps(say, record, leader)
    if not any(place.recommended for place in record.ranking):
        alike = len({each.reason for each in record.candidates}) == 1
        return next_steps(say, record, leader) if alike else [say("ranking.no_choice")]
    first, *rest = next_steps(say, record, leader)
    return [say("ranking.step", name=say.name(leader.name), step=first), *rest]


def nothing_found(say: Wording, candidate: Candidate) -> str:
    return say("summary.no_findings" if candidate.verdict == "consistent" else "summary.no_findings_unsure")


def caveats(say: Wording, record: Record) -> str:
    return say.sentences("" if record.holdout else say("summary.no_holdout"), say("summary.not_privacy"))


def recommendation(say: Wording, record: Record) -> str:
    """Which of several candidates to choose, in one sentence."""
    chosen = [entry.candidate for entry in selection.ranked(record) if entry.place.recommended]
    if not chosen:
        return say("ranking.none", count=len(record.candidates))
    return say("ranking.choose", names=say.names([each.name for each in chosen]), count=len(chosen))


def ranking_notes(say: Wording, record: Record) -> list[str]:
    """Disputed verdicts, ties and copies."""
    disputed = [each.name for _, _, each in selection.ranked(record) if setups.dissenters(each)]
    copies = [place.name for place in record.ranking if place.copied]
    return [
        *([say("ranking.disputed", names=say.names(disputed))] if disputed else []),
        *_ties(say, record)[:_MOST_TIES],
        *([say("ranking.copied", names=say.names(copies), count=len(copies))] if copies else []),
    ]


def _ties(say: Wording, record: Record) -> list[str]:
    """Being tied is not transitive, so each candidate is set against those below it."""
    order = [place.name for place in record.ranking]
    notes = []
    said: set[str] = set()
    for i, place in enumerate(record.ranking):
        below = [other for other in order[i + 1 :] if other in place.tied_with]
        group = {place.name, *below}
        if not below or group <= said:
            continue
        if all(
            group - {other.name} <= set(other.tied_with) for other in record.ranking if other.name in group
        ):
            said = group
            notes.append(say("ranking.tied_group", names=say.names([place.name, *below], 6)))
        else:
            notes.append(say("ranking.tied", name=say.name(place.name), names=say.names(below)))
    return notes


def _how_much(say: Wording, ratio: float | None) -> str:
    if ratio is None:
        return say("size.unknown")
    if ratio < 0.09:
        return say("size.little")
    if ratio > 20:
        return say("size.vast")
    if ratio >= 1.15:
        return say("size.times", times=numbers.brief(round(ratio, 1 if ratio < 5 else 0)))
    parts, whole = min(_FRACTIONS, key=lambda fraction: abs(fraction[0] / fraction[1] - ratio))
    return say(f"size.{parts}_in_{whole}")


def _verdict_lines(say: Wording, record: Record) -> list[str]:
    candidate = record.candidates[0]
    label = say(f"verdict.{candidate.verdict}.label")
    lines = [
        say("join.labelled", label=label, text=verdict(say, record, candidate)),
        grounds(say, record, candidate),
        agreement(say, record, candidate),
        *(f"- {observation(say, record, candidate, each)}" for each in candidate.findings[:TOP_FINDINGS]),
    ]
    if len(candidate.findings) > TOP_FINDINGS:
        lines.append(say("summary.more", count=len(candidate.findings) - TOP_FINDINGS))
    return lines


def _ranking_lines(say: Wording, record: Record) -> list[str]:
    lines = [
        say(
            "ranking.line",
            number=number,
            name=unmark(say.name(candidate.name)),
            verdict=say(f"verdict.{candidate.verdict}.label"),
            agreement=agreement_figure(say, record, candidate.relative_agreement),
        )
        for number, _, candidate in selection.ranked(record)
    ]
    return [recommendation(say, record), *lines, say("agreement.key"), *ranking_notes(say, record)]
