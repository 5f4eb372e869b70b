"""What the templates show around the verdict: the cover, the scale, figures, inputs and thresholds."""

from collections.abc import Callable, Sized
from typing import NamedTuple

from reportgen.record.audit import Candidate, Record
from reportgen.record.base import Metric, Verdict
from reportgen.record.importances import ModelResult
from reportgen.record.inputs import Input
from reportgen.renderer import selection
from reportgen.renderer.text import numbers, sentences
from reportgen.renderer.text.names import literal
from reportgen.renderer.text.shortening import shorten
from reportgen.renderer.text.wording import Wording

_SCALE = (-0.1, 1.16)
_SHORT_NOTE = 280
_GROUPS = 6


class Names(NamedTuple):
    """Columns under one heading."""

    heading: str
    names: list[str]


class Figure(NamedTuple):
    """A figure as text, with the same figure for real data if there is one."""

    value: str
    real: str = ""

    def inline(self, say: Wording) -> str:
        return say("figure.with_note", value=self.value, note=self.real) if self.real else self.value


def on_scale(relative: float) -> float:
    """Where a relative agreement lies on the drawn scale, in percent of its width."""
    start, end = _SCALE
    return round(100 * (min(max(relative, start), end) - start) / (end - start), 1)


def note_fits_cover(record: Record) -> bool:
    note = record.cover.note or ""
    return len(note) <= _SHORT_NOTE and len(note.splitlines()) == 1


def byline(record: Record) -> str:
    people = [
        shorten(literal(each), 100) for each in (record.cover.author, record.cover.organisation) if each
    ]
    return " · ".join([*people, record.provenance.created.isoformat()])


def tone(record: Record) -> Verdict:
    """The verdict whose colour the whole audit takes."""
    if len(record.candidates) > 1 and not any(place.recommended for place in record.ranking):
        return "inconclusive"
    return selection.leader(record).verdict


def facts(say: Wording, record: Record) -> list[tuple[str, str, str]]:
    """What was audited: a heading, a name and a size for each table and for the target."""

    def described(table: Input) -> tuple[str, str]:
        return sentences.file_name(say, table, 40), sentences.table_size(say, table)

    count, target = len(record.candidates), record.target
    first = record.candidates[0]
    synthetic = say.name(first.input.file or first.name, 40), sentences.table_size(say, first.input)
    if count > 1:
        synthetic = say("input.tables", count=count), ""
    test = described(record.holdout) if record.holdout else (say("input.no_holdout"), say("input.set_aside"))
    return [
        (say("input.synthetic"), *synthetic),
        (say("input.real"), *described(record.real)),
        (say("input.holdout"), *test),
        (say("input.target"), say.name(target.name, 40), say(f"task.{target.task}", count=target.classes)),
    ]


def inputs(say: Wording, record: Record) -> list[tuple[str, Input, int]]:
    """Every table with its role, and for a synthetic one the rows that models were fitted on."""
    several = len(record.candidates) > 1
    return [
        *(
            (say.name(c.name) if several else say("input.synthetic"), c.input, c.train_rows)
            for c in record.candidates
        ),
        (say("input.real"), record.real, 0),
        *([(say("input.holdout"), record.holdout, 0)] if record.holdout else []),
    ]


def model_score(say: Wording, candidate: Candidate) -> Figure:
    score = selection.main_score(candidate)
    if score is None:
        return Figure("–")
    beside_real = score.synthetic.model_copy(update={"ceiling": score.real.value})
    return _figure(say, beside_real, numbers.alike([score.real.value, score.synthetic.value]))


def copy_rate(say: Wording, candidate: Candidate) -> Figure:
    return _figure(say, candidate.copies.exact, numbers.percent) if candidate.copies else Figure("–")


def headline_figures(say: Wording, record: Record, candidate: Candidate) -> dict[str, Figure]:
    agreement = sentences.agreement_figure(say, record, candidate.relative_agreement)
    rows = {say("agreement.label"): Figure(agreement)}
    if comparison := selection.main_comparison(candidate):
        rows[say("metric.spearman")] = _figure(say, comparison.spearman, numbers.coefficient)
        rows[say("metric.overlap", k=comparison.top_k)] = _figure(say, comparison.overlap, numbers.percent)
    if score := selection.main_score(candidate):
        label = say("figure.with_note", value=say("ranking.score"), note=say.term("scorer", score.metric))
        rows[label] = model_score(say, candidate)
    if candidate.copies:
        rows[say("ranking.copies")] = copy_rate(say, candidate)
    return rows


def ranking_key(say: Wording, record: Record) -> str:
    """What the ranking's columns mean."""
    score = next(filter(None, map(selection.main_score, record.candidates)), None)
    return say.sentences(
        say("agreement.key"),
        say("ranking.score_key", metric=say.term("scorer", score.metric)) if score else "",
        say("ranking.copies_key"),
    )


def shown(say: Wording, some: Sized, every: Sized) -> str:
    return say("importances.shown", shown=len(some), count=len(every)) if len(some) < len(every) else ""


def correlated_groups(say: Wording, record: Record) -> str:
    groups = [say.names(group, 6) for group in record.correlated_groups]
    rest = say("finding.rest", count=len(groups) - _GROUPS) if len(groups) > _GROUPS else ""
    return say.sentences(say("importances.groups", groups=say("join.semicolon").join(groups[:_GROUPS])), rest)


def standing(say: Wording, entry: selection.Entry) -> str:
    """What is written under a candidate's name in the ranking."""
    shares = [each.share for each in entry.candidate.findings if each.code == "copied" and each.share]
    if entry.place.copied:
        return say(
            "ranking.share_copied", share=numbers.percent(shares[0]) if shares else say("finding.some")
        )
    return say("ranking.recommended") if entry.place.recommended else ""


def undefined_reasons(say: Wording, metrics: list[Metric]) -> str:
    """What the dashes in a table stand for."""
    reasons = dict.fromkeys(say(f"undefined.{metric.reason}") for metric in metrics if metric.reason)
    return say("figure.dash", reasons=say.listing(list(reasons), 9)) if reasons else ""


def hyperparameters(say: Wording, model: ModelResult) -> str:
    sets = model.hyperparameters
    if not sets or not sets[0]:
        return say("provenance.defaults")
    first = literal(", ".join(f"{key}={value}" for key, value in sets[0].items()))
    if len(sets) == 1:
        return first
    return say("figure.with_note", value=first, note=say("provenance.other_sets", count=len(sets) - 1))


def input_notes(say: Wording, table: Input) -> str:
    counts = {
        "without_target": table.rows_without_target,
        "unknown_class": table.rows_with_unknown_class,
        "duplicates": table.duplicate_rows,
        "capped": table.capped_targets,
        "extra_columns": table.extra_columns,
        "missing": sum(table.missing.values()),
        "non_values": sum(table.non_values.values()),
    }
    return say.sentences(*(say(f"provenance.{key}", count=count) for key, count in counts.items() if count))


def column_groups(say: Wording, record: Record) -> list[Names]:
    """The features by kind, then the columns left out by reason."""
    groups: dict[str, list[str]] = {}
    for column in sorted(record.columns, key=lambda column: not column.used):
        if column.name == record.target.name:
            continue
        heading = say(f"kind.{column.kind}")
        if not column.used:
            heading = say(
                "provenance.left_out", reason=say(f"left_out.{column.reason}") if column.reason else heading
            )
        groups.setdefault(heading, []).append(column.name)
    return [Names(heading, names) for heading, names in groups.items()]


def rules(say: Wording, record: Record) -> list[tuple[str, str]]:
    """Each verdict's rule, and that of a feature finding, with this audit's thresholds."""
    limits = record.procedure.thresholds
    values = {
        "upper": numbers.percent(limits.consistent),
        "lower": numbers.percent(limits.inconsistent),
        "score": numbers.percent(limits.score),
        "near_copied": numbers.percent(limits.near_copied),
        "copied": numbers.percent(limits.copied),
        "share": numbers.percent(limits.reliance_share),
        "noise": numbers.brief(limits.noise_units),
        "factor": numbers.brief(limits.reliance_factor),
        "reversal": numbers.brief(limits.reversal),
        "rows": limits.min_rows,
    }
    verdicts = ("consistent", "partial", "inconsistent", "inconclusive")
    headings = {verdict: say(f"verdict.{verdict}.label") for verdict in verdicts}
    headings["finding"] = say("provenance.finding")
    return [(heading, say(f"provenance.rule_{key}", **values)) for key, heading in headings.items()]


def _figure(say: Wording, metric: Metric, show: Callable[[float], str]) -> Figure:
    if metric.value is None:
        return Figure(sentences.not_computed(say, metric))
    real = "" if metric.ceiling is None else say("figure.real", value=show(metric.ceiling))
    return Figure(show(metric.value), real)
