"""Disclosure control: the only place where a real label or a range of real values is made public.

A label or bin needs `min_count` real rows. Edges are round numbers strictly between the real minimum and
maximum, and the outer bins are open.
"""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.evaluator.study.study import Study, once, sampled_column
from reportgen.record.base import Bin
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Variable

MAX_RANGES = 8
MAX_NAMED_CATEGORIES = 10
# An edge may move by this share of a bin's rows to land on a rounder number.
EDGE_SLACK = 0.3
MILLISECONDS_PER_DAY = 86_400_000


@dataclass(frozen=True)
class Binning:
    """A column's public bins. The other fields stay inside the evaluator."""

    bins: list[Bin]
    spans: list[tuple[float, float]]
    """Each bin's encoded values, low <= x < high; NaN for the missing cells."""
    typical: list[float | None]
    """A value that stands for each bin in an effect curve; None for pooled categories."""

    def shares(self, values: Floats) -> list[float]:
        return [round(float(_within(values, span).mean()), 3) for span in self.spans]

    @property
    def grid(self) -> Floats:
        return np.array([value for value in self.typical if value is not None])

    @property
    def grid_bins(self) -> list[Bin]:
        return [shown for shown, value in zip(self.bins, self.typical, strict=True) if value is not None]


@once
def binning(study: Study, variable: Variable) -> Binning:
    """The bins in which this column may be shown."""
    return public_bins(sampled_column(study, study.real, variable), variable, study.options.min_count)


def nameable_classes(study: Study, question: Question) -> dict[int, str]:
    y = question.y(study.real)
    return public_classes(question.target, y[~np.isnan(y)], study.options.min_count)


def _nameable(variable: Variable) -> tuple[str, ...]:
    """One person can have many rows, so a key or a sentence is withheld however often it comes."""
    return () if variable.keys_or_prose else variable.labels


def public_classes(target: Variable, real_y: Floats, min_count: int) -> dict[int, str]:
    """The classes that may be named, by code."""
    if not _nameable(target):
        return {}
    counts = np.bincount(real_y.astype(np.intp))
    return {code: target.labels[code] for code, count in enumerate(counts) if count >= min_count}


def public_scorer(scoring: str) -> bool:
    """The largest error is one real row's distance from a prediction, so it would give an extreme away."""
    return "max_error" not in scoring


def public_bins(values: Floats, variable: Variable, min_count: int) -> Binning:
    """`values` are real rows: all of them, or a sample, whose counts can only be lower."""
    present = np.sort(values[~np.isnan(values)])
    bins, spans = (_categories if variable.coded else _ranges)(present, variable, min_count)
    bins.append(Bin(kind="missing"))
    spans.append((np.nan, np.nan))
    public = Binning([], [], [])
    for shown, span in zip(bins, spans, strict=True):
        members = np.sort(values[_within(values, span)])
        if len(members) >= min_count:
            public.bins.append(shown)
            public.spans.append(span)
            public.typical.append(None if shown.kind == "other" else members[len(members) // 2])
    return public


def _within(values: Floats, span: tuple[float, float]) -> np.ndarray:
    return np.isnan(values) if math.isnan(span[0]) else (values >= span[0]) & (values < span[1])


def _categories(
    codes: Floats, variable: Variable, min_count: int
) -> tuple[list[Bin], list[tuple[float, float]]]:
    counts = np.bincount(codes.astype(np.intp), minlength=len(variable.labels))
    named = 0
    while named < min(len(_nameable(variable)), MAX_NAMED_CATEGORIES) and counts[named] >= min_count:
        named += 1
    bins = [Bin(kind="category", label=label) for label in variable.labels[:named]]
    return [*bins, Bin(kind="other")], [*((code, code + 1) for code in range(named)), (named, np.inf)]


def _ranges(
    ordered: Floats, variable: Variable, min_count: int
) -> tuple[list[Bin], list[tuple[float, float]]]:
    edges: list[float] = []
    labels: list[float | str | None] = []
    rest = ordered
    while window := _next_cut(rest, MAX_RANGES - len(edges), min_count):
        rounded = (_round_date if variable.kind == "date" else _round_number)(*window)
        if rounded is None:
            break
        edges.append(rounded[0])
        labels.append(rounded[1])
        rest = rest[rest.searchsorted(rounded[0]) :]
    bins = [
        Bin(kind="range", low=low, high=high)
        for low, high in zip([None, *labels], [*labels, None], strict=True)
    ]
    return bins, list(zip([-np.inf, *edges], [*edges, np.inf], strict=True))


def _next_cut(ordered: Floats, bins_left: int, min_count: int) -> tuple[float, float] | None:
    """The window, low < edge <= high, in which an edge leaves enough rows on both sides."""
    cuts = np.flatnonzero(np.diff(ordered) > 0) + 1
    cuts = cuts[(cuts >= min_count) & (cuts <= len(ordered) - min_count)]
    if bins_left < 2 or not len(cuts):
        return None
    wanted = max(len(ordered) / bins_left, min_count)
    misses = np.abs(cuts - wanted)
    near = cuts[misses <= max(EDGE_SLACK * wanted, misses.min())]
    low, high = ordered[near[0] - 1], ordered[near[-1]]
    if high == ordered[-1]:
        # An edge on the maximum would publish it.
        high -= (high - ordered[near[-1] - 1]) / 4
    return low, high


def _round_number(low: float, high: float) -> tuple[float, float] | None:
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for exponent in range(top + 1, top - 12, -1):
        for step in (5, 1):
            multiple = round((low + high) / 2 / (step * 10.0**exponent))
            for nearby in (multiple, multiple + 1):
                edge = float(f"{nearby * step}e{exponent}")
                if low < edge <= high:
                    return edge, edge
    return None


def _round_date(low: float, high: float) -> tuple[float, str] | None:
    latest = np.datetime64(int(high * MILLISECONDS_PER_DAY), "ms")
    for unit, shown in (("Y", "D"), ("M", "D"), ("D", "D"), ("h", "m"), ("m", "m")):
        start = latest.astype(f"datetime64[{unit}]")
        edge = float((start - np.datetime64(0, "D")) / np.timedelta64(1, "D"))
        if low < edge <= high:
            return edge, str(start.astype(f"datetime64[{shown}]")).replace("T", " ")
    return None
