"""The charts as the templates ask for them: drawn, and turned into SVG."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from markupsafe import Markup

from reportgen.record.audit import Candidate, Record
from reportgen.record.importances import Curve, Distribution
from reportgen.renderer import selection
from reportgen.renderer.charts import canvas, curves, export, heatmaps, ranks, scatter
from reportgen.renderer.parts import Picture
from reportgen.renderer.text.names import unmark
from reportgen.renderer.text.wording import Wording


class Gallery:
    """The charts of one page. A method returns None where the record has nothing to draw."""

    def __init__(self, say: Wording, record: Record) -> None:
        self._say, self._record = say, record
        self._serial = count(1)

    def scatter(self, candidate: Candidate, compact: bool = False) -> Picture | None:
        comparison = selection.main_comparison(candidate)
        height = canvas.COMPACT if compact else canvas.TALL
        return self.draw(scatter.scatter, candidate, comparison, height) if comparison else None

    def ranks(self, candidate: Candidate) -> Picture | None:
        comparison = selection.main_comparison(candidate)
        if comparison is None or comparison.spearman.reason == "all-tied":
            return None
        return self.draw(ranks.ranks, candidate, comparison)

    def overlap(self, candidate: Candidate) -> Picture | None:
        comparison = selection.main_comparison(candidate)
        if not (comparison and comparison.overlap_curve and comparison.overlap_curve.overlap):
            return None
        return self.draw(ranks.overlap, comparison, comparison.overlap_curve)

    def reliance(self, candidate: Candidate, compact: bool = False) -> Picture | None:
        return self.draw(curves.reliance, candidate, 8 if compact else 10) if candidate.reliance else None

    def effects(self, panels: Sequence[Curve | Distribution]) -> list[Picture]:
        return [
            self.draw(curves.curve, self._record.target, panel)
            if isinstance(panel, Curve)
            else self.draw(curves.distribution, panel)
            for panel in panels
        ]

    def pairs(self, candidate: Candidate) -> Picture | None:
        if candidate.pairs is None or len(candidate.pairs.columns) < 2:
            return None
        return self.draw(heatmaps.pair_differences, self._record.target, candidate.pairs)

    def reliance_shifts(self) -> Picture | None:
        if not any(entry.candidate.reliance for entry in selection.ranked(self._record)):
            return None
        return self.draw(heatmaps.reliance_shifts, self._record)

    def draw(self, build: Callable[..., canvas.Chart], *parts: Any) -> Picture:
        with canvas.house_style():
            chart = build(self._say, *parts)
            description = unmark(self._say("join.described", title=chart.title, reading=chart.reading))
            svg = export.svg(
                chart.figure, f"chart{next(self._serial)}", description, self._say("language.sans")
            )
        return Picture(chart.title, chart.reading, chart.legend, Markup(svg))
