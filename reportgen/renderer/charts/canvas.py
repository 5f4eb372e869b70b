"""What all charts share: size, colours, type and fixed layouts.

Every chart is half a printed page wide, which is also the width of a phone, so its text is never shrunk.
All lengths are in points.
"""

import threading
import unicodedata
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from reportgen.renderer.text.names import literal
from reportgen.renderer.text.wording import Wording

WIDTH, TALL, COMPACT = 240, 232, 166
FONT_SIZE = 7.8
REAL, SYNTHETIC, FLAG = "#1f4e79", "#d9771e", "#a32035"
SYNTHETIC_TEXT, INK, MUTED, RULE, GRID = "#a8520a", "#1d2530", "#59636f", "#9aa3ad", "#e4e7eb"
SYNTHETIC_FILL = "#f3c08d"
# Shape and fill differ as well as colour, for greyscale and colour-blind readers.
REAL_MARK: dict[str, Any] = {"color": REAL, "marker": "o", "markersize": 3.4}
SYNTHETIC_MARK: dict[str, Any] = {
    "color": SYNTHETIC,
    "marker": "s",
    "markersize": 3.4,
    "markerfacecolor": "white",
}
_BUNDLED_FONT = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))

Ticks = Sequence[tuple[float, str]]
Swatch = str
"""A class of `.swatch` in the stylesheet."""

_STYLE: dict[str, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "svg.fonttype": "none",
    "svg.hashsalt": "reportgen",
}
_LOCK = threading.RLock()


@dataclass(frozen=True)
class Chart:
    figure: Figure
    title: str
    """The conclusion, computed from the record."""
    reading: str
    """How to read it."""
    legend: Sequence[tuple[Swatch, str]] = ()
    """Set in HTML, where it can wrap."""


@contextmanager
def house_style() -> Iterator[None]:
    """Shut out the user's matplotlibrc, and put their settings back afterwards."""
    with _LOCK, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # An SVG's text is set by the reader's browser, which has more fonts than matplotlib.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


class Plot:
    """One pair of axes at a fixed place. Ticks are plain text and lines, at a fraction of an Axis's cost."""

    def __init__(
        self,
        say: Wording,
        height: float,
        *,
        left: float,
        bottom: float,
        right: float = 6,
        top: float = 18,
        width: float = WIDTH,
    ) -> None:
        self.say = say
        self.figure = Figure(figsize=(width / 72, height / 72), dpi=72)
        self.left, self.right, self.bottom, self.top = left, width - right, bottom, height - top
        self.width, self.height = self.right - left, self.top - bottom
        self.axes: Axes = self.figure.add_axes(
            (left / width, bottom / height, self.width / width, self.height / height)
        )
        self.axes.set_axis_off()
        self.axes.set_autoscale_on(False)

    def limits(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        self.axes.set_xlim(x)
        self.axes.set_ylim(y)

    def at(self, x: float, y: float) -> tuple[float, float]:
        """Data coordinates as points on the figure."""
        across, up = self.axes.transData.transform((x, y))
        return float(across), float(up)

    def write(self, x: float, y: float, text: str, align: str = "left", **style: Any) -> Text:
        """Text centred on `y`. The baseline is set here so that it does not depend on the glyphs."""
        width, height = self.figure.get_size_inches() * 72
        baseline = y - 0.35 * style.get("fontsize", FONT_SIZE)
        return self.figure.text(x / width, baseline / height, text, ha=align, va="baseline", **style)

    def write_name(
        self, x: float, y: float, name: str, room: float, align: str, flagged: bool = False
    ) -> Text:
        """A user's name, cut to fit, and whole in its tooltip."""
        style = {"color": FLAG, "fontweight": "bold"} if flagged else {}
        return self.write(x, y, fit(self.say, name, room, flagged), align, label=literal(name), **style)

    def lines(self, segments: Sequence[Any], colour: Any, width: Any = 0.6, **style: Any) -> None:
        self.axes.add_collection(
            LineCollection(segments, colors=colour, linewidths=width, clip_on=False, **style), autolim=False
        )

    def points(self, x: Sequence[float], y: Sequence[float], label: str, **style: Any) -> None:
        self.axes.plot(x, y, label=label, clip_on=False, scalex=False, scaley=False, **style)

    def x_axis(self, ticks: Ticks, title: str = "", colour: str = MUTED, grid: bool = True) -> None:
        (left, right), (bottom, top) = self.axes.get_xlim(), self.axes.get_ylim()
        reach = top if grid else bottom - (top - bottom) * 2.5 / self.height
        self.lines([[(x, bottom), (x, reach)] for x, _ in ticks], GRID if grid else RULE, zorder=0)
        self.lines([[(left, bottom), (right, bottom)]], RULE, zorder=0.5)
        taken: list[tuple[float, float]] = []
        for x, label in ticks:
            half = text_width(label) / 2
            centre = min(max(self.at(x, bottom)[0], half), WIDTH - half)
            if all(abs(centre - other) >= half + other_half + 1 for other, other_half in taken):
                taken.append((centre, half))
                self.write(centre, self.bottom - 8, label, "center", color=MUTED)
        if title:
            self.write(self.right, self.bottom - 20, fit(self.say, title, self.right), "right", color=colour)

    def y_axis(self, ticks: Ticks, title: str, colour: str = MUTED) -> None:
        left, right = self.axes.get_xlim()
        self.lines([[(left, y), (right, y)] for y, _ in ticks], GRID, zorder=0)
        for y, label in ticks:
            self.write(self.left - 4, self.at(left, y)[1], label, "right", color=MUTED)
        self.write(0, self.top + 12, fit(self.say, title, WIDTH), color=colour)

    def row_names(self, names: Sequence[str], flagged: Sequence[str] = (), offset: float = 0) -> None:
        """Name the rows at y = offset, offset + 1, ..."""
        for row, name in enumerate(names):
            y = self.at(0, row + offset)[1]
            self.write_name(self.left - 5, y, name, self.left - 5, "right", name in flagged)


def rows_plot(
    say: Wording, names: Sequence[str], pitch: float, flagged: Sequence[str] = (), least: float = 0
) -> Plot:
    """A plot with one named row each, the first on top."""
    left = name_room(names, flagged, 96) + 5
    plot = Plot(say, max(len(names) * pitch + 30, least), left=left, bottom=26, right=10, top=4)
    plot.axes.set_ylim(len(names) - 0.5, -0.5)
    plot.row_names(names, flagged)
    return plot


def name_room(names: Sequence[str], flagged: Sequence[str], most: float) -> float:
    return min(most, max(text_width(literal(name), name in flagged) for name in names) + 0.1)


def round_values(low: float, high: float, most: int = 5) -> list[float]:
    slack = (high - low) * 1e-9
    values = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [0.0 if abs(v) < slack else float(v) for v in values if low - slack <= v <= high + slack]


def padded(low: float, high: float, margin: float = 0.06) -> tuple[float, float]:
    room = (high - low) * margin if high - low > 1e-9 * abs(high) else abs(high) * margin or 1
    return low - room, high + room


def tick_room(ticks: Ticks) -> float:
    return max((text_width(label) for _, label in ticks), default=0) + 5


def text_width(text: str, bold: bool = False) -> float:
    """Measured in DejaVu Sans, which is wider than any font that a reader is likely to see instead."""
    return sum(map(_advance, text)) * FONT_SIZE * (1.18 if bold else 1)


def fit(say: Wording, text: str, room: float, bold: bool = False) -> str:
    whole = literal(text)
    if text_width(whole, bold) <= room:
        return whole
    fitting = bisect_right(range(3, 81), room, key=lambda length: text_width(say.short(text, length), bold))
    return say.short(text, 2 + fitting)


def can_letter(text: str) -> bool:
    return all(_measuring_font().get_char_index(ord(char)) for char in text)


@cache
def _advance(char: str) -> float:
    """In ems."""
    font = _measuring_font()
    if unicodedata.east_asian_width(char) in "WF" or not font.get_char_index(ord(char)):
        return 1.0
    return font.load_char(ord(char)).linearHoriAdvance / 65536 / 100


@cache
def _measuring_font() -> FT2Font:
    font = FT2Font(_BUNDLED_FONT)
    font.set_size(100, 72)
    return font
