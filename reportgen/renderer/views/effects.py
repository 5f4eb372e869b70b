"""Effects and groups, as the direct test found them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median_high, mode

from reportgen.record.audit import Candidate, Record
from reportgen.record.base import Metric
from reportgen.record.effects import GROUP_CODES, Effects, EffectSize, Firmness, Subgroup
from reportgen.record.findings import FEATURE_CODES
from reportgen.renderer import selection
from reportgen.renderer.parts import (
    DASH,
    Cell,
    Draw,
    Format,
    Picture,
    Table,
    estimate,
    heading_for,
    interval,
    not_computed,
)
from reportgen.renderer.text import numbers, sentences
from reportgen.renderer.text.wording import Wording

MAX_CHARTS = 2
# A whole table has a table of groups for each target. The rest fold.
OPEN_TABLES = 3


@dataclass(frozen=True)
class Tested:
    heading: str
    intro: str
    charts: list[Picture]
    groups: list[Table]
    folded: list[Table]


def summary(say: Wording, record: Record, candidate: Candidate) -> str:
    """For page one: how firm the result is. Beside a failure, that is of no use."""
    if candidate.effects is None:
        return say("effects.not_assessed")
    return "" if candidate.verdict == "inconsistent" else _firmness(say, candidate.effects)


def view(say: Wording, record: Record, draw: Draw) -> list[Tested]:
    candidates = selection.usable(record)
    if all(candidate.effects is None for candidate in candidates):
        return [Tested("", say("effects.not_assessed"), [], [], [])] if candidates else []
    return [_tested(say, record, each, draw if at == 0 else None) for at, each in enumerate(candidates)]


def _tested(say: Wording, record: Record, candidate: Candidate, draw: Draw | None) -> Tested:
    from reportgen.renderer.charts.effects import forest

    heading, effects = heading_for(say, record, candidate), candidate.effects
    if effects is None:
        return Tested(heading, say("effects.not_assessed"), [], [], [])
    intro = say("effects.intro", real=effects.real_rows, synthetic=effects.synthetic_rows)
    by_target = [list(sizes) for _, sizes in groupby(effects.sizes, lambda size: size.target)]
    charts = [draw(forest, sizes, _flagged(candidate, sizes)) for sizes in by_target[:MAX_CHARTS] if draw]
    groups = [
        _groups(say, candidate, list(groups))
        for _, groups in groupby(effects.subgroups, lambda group: (group.target, group.column))
    ]
    folded = [*groups[OPEN_TABLES:], *(_sizes(say, sizes) for sizes in by_target if draw)]
    if len(effects.firmness) > 1 and draw:
        folded.append(_by_target(say, effects.firmness))
    return Tested(
        heading, say.sentences(intro, _firmness(say, effects)), charts, groups[:OPEN_TABLES], folded
    )


def _firmness(say: Wording, effects: Effects) -> str:
    """Of the median target."""
    if not effects.firmness:
        return say("effects.untested")
    unit = mode(each.unit for each in effects.firmness)
    effect = median_high(each.effect for each in effects.firmness if each.unit == unit)
    group = median_high(each.group or 1 for each in effects.firmness)
    caught = [say(f"effects.caught.{unit}", size=_rough(effect))]
    if effects.missing_group:
        caught.append(say("effects.caught.missing", share=numbers.percent(effects.missing_group)))
    if group < 1:
        caught.append(say("effects.caught.erased", share=numbers.percent(group)))
    scope = "one" if len(effects.firmness) == 1 else "several"
    return say.sentences(
        say(f"effects.caught.{scope}", faults=say.listing(caught)),
        say("effects.caught.smaller" if group < 1 else "effects.caught.no_group"),
    )


def _rough(size: float) -> str:
    return numbers.brief(float(f"{size:.2g}"))


def _flagged(candidate: Candidate, sizes: Sequence[EffectSize]) -> list[str]:
    faults = [
        each for each in candidate.findings if each.code in FEATURE_CODES and each.target == sizes[0].target
    ]
    return [size.feature for size in sizes if any(each.feature == size.feature for each in faults)]


def _sizes(say: Wording, sizes: Sequence[EffectSize]) -> Table:
    rows = []
    for size in sizes:
        where, versus = (sentences.bin_text(say, each) for each in (size.where, size.versus))
        of_class = say("effects.of_class", outcome=say.name(size.outcome)) if size.outcome else ""
        name = Cell(say.name(size.feature), say("effects.contrast", where=where, versus=versus) + of_class)
        rows.append(
            (name, estimate(say, size.real, numbers.fixed), estimate(say, size.synthetic, numbers.fixed))
        )
    title = say(f"effects.sizes.{sizes[0].unit}", target=say.name(sizes[0].target))
    return Table([say("effects.column"), say("side.real"), say("side.synthetic")], rows, title)


def _by_target(say: Wording, firmness: Sequence[Firmness]) -> Table:
    rows = [
        (
            say.name(each.target),
            say(f"effects.firmness.{each.unit}", size=_rough(each.effect)),
            numbers.percent(each.group) if each.group else say("effects.firmness.none"),
        )
        for each in firmness
    ]
    head = [say("effects.column"), say("effects.firmness.effect"), say("effects.firmness.group")]
    return Table(head, rows, say("effects.firmness.title"))


def _groups(say: Wording, candidate: Candidate, groups: Sequence[Subgroup]) -> Table:
    first = groups[0]
    of_class = first.score_name == "auc"
    show = numbers.percent if of_class else numbers.alike(group.synthetic_outcome for group in groups)
    rows = []
    for group in groups:
        labels = [
            say(f"finding.{each.code}.label")
            for each in candidate.findings
            if each.code in GROUP_CODES
            and (each.feature, each.where) == (group.column, group.where)
            and each.target in (None, group.target)
        ]
        unjudged = "" if group.score else say("effects.groups.too_small")
        rows.append(
            (
                Cell(sentences.bin_text(say, group.where), unjudged, say("join.comma").join(labels)),
                _beside_range(say, group.synthetic_share, group.real_share, numbers.percent),
                _beside_range(say, group.synthetic_outcome, group.real_outcome, show),
                _beside_reference(say, group.score, numbers.coefficient),
                _beside_reference(say, group.agreement, numbers.percent),
            )
        )
    outcome = say("finding.one_class") if first.outcome is None else say.name(first.outcome)
    head = [
        say("effects.groups.group"),
        say("effects.groups.share"),
        say("effects.groups.rate", outcome=outcome) if of_class else say("effects.groups.mean"),
        say(f"effects.groups.{first.score_name}"),
        say("effects.groups.agreement"),
    ]
    title = say("effects.groups.title", target=say.name(first.target), column=say.name(first.column))
    return Table(head, rows, title, say("effects.groups.note"))


def _beside_range(say: Wording, value: float | None, real: Metric | None, show: Format) -> Cell:
    if value is None or real is None or real.value is None:
        return Cell(DASH)
    return Cell(show(value), say("effects.groups.real", value=interval(say, real, show) or show(real.value)))


def _beside_reference(say: Wording, metric: Metric | None, show: Format) -> Cell:
    if metric is None:
        return Cell(DASH)
    if metric.value is None or metric.ceiling is None:
        return Cell("", not_computed(say, metric))
    return Cell(show(metric.value), say("effects.groups.real", value=show(metric.ceiling)))
