"""Greedy placement of point labels, so that none covers another label or a point."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from reportgen.renderer.charts.canvas import FONT_SIZE

Point = tuple[float, float]
Offsets = Sequence[tuple[int, ...]]
_HALF_HEIGHT = FONT_SIZE * 0.6
_MARKER = 2.6
# A label without a line must be this far from every other point, so that it is not read as theirs.
_HALO = 9
_BESIDE = ((5, 0), (4, 6))
_LINES = sorted(product((10, 20, 34, 50, 70), range(0, 100, 10)), key=lambda offset: math.hypot(*offset))
_SHORT_LINES = _LINES[:9]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.bottom < other.top and other.bottom < self.top

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.bottom <= other.bottom and other.top <= self.top


class Spot(NamedTuple):
    x: float
    y: float
    align: str
    leader: bool
    """Whether it is far enough from its point to need a line."""


class Placer:
    """Hands out free spots inside a frame. Ask for the most important label first."""

    def __init__(self, frame: Box, points: Sequence[Point], lines: Sequence[Sequence[Point]]) -> None:
        self._frame = frame
        self._points = points
        self._lines = [_spanning(*line) for line in lines]
        self._labels: list[Box] = []
        self._trails: list[Box] = []

    def place(self, point: Point, width: float, needed: bool) -> Spot | None:
        """Beside the point if that is unmistakable, else at the end of a line that passes no other point.

        A label that is `needed` may have a long line and, where nothing else is left, one that passes some.
        """
        others = [each for each in self._points if each != point]
        halos, margins = ([_around(each, radius) for each in others] for radius in (_HALO, 2 * _MARKER))
        apart = [_around(each, _MARKER) for each in others if math.dist(each, point) > 2 * _MARKER]
        tries = [
            (_BESIDE, [*halos, *self._lines], []),
            (_SHORT_LINES, [*margins, *self._lines], apart),
            (_BESIDE, halos, []),
            (_LINES if needed else _SHORT_LINES, margins, apart),
            (_LINES if needed else [], margins, []),
        ]
        spots = (self._first_free(point, width, *each) for each in tries)
        return next(filter(None, spots), None)

    def _first_free(
        self, point: Point, width: float, offsets: Offsets, obstacles: list[Box], off_the_line: list[Box]
    ) -> Spot | None:
        for spot in _spots(point, offsets):
            left = spot.x if spot.align == "left" else spot.x - width
            box = Box(left - 1, spot.y - _HALF_HEIGHT, left + width + 1, spot.y + _HALF_HEIGHT)
            if not self._frame.holds(box) or any(map(box.meets, [*self._labels, *self._trails, *obstacles])):
                continue
            trail = _trail(point, spot) if spot.leader else []
            if not any(step.meets(other) for step in trail for other in (*self._labels, *off_the_line)):
                self._labels.append(box)
                self._trails += trail
                return spot
        return None


def _spots(point: Point, offsets: Offsets) -> Iterator[Spot]:
    """Nearest first, and pointing away from the diagonal before towards it."""
    for across, up in offsets:
        for side, rise in ((1, -up), (-1, up), (1, up), (-1, -up)):
            yield Spot(point[0] + side * across, point[1] + rise, "left" if side > 0 else "right", across > 5)


def _spanning(start: Point, end: Point) -> Box:
    (left, right), (bottom, top) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return Box(left, bottom, right, top)


def _trail(point: Point, spot: Spot) -> list[Box]:
    """A leader line as a row of small boxes."""
    x, y = point
    return [_around((x + (spot.x - x) * i / 16, y + (spot.y - y) * i / 16), 0.5) for i in range(1, 16)]


def _around(point: Point, radius: float) -> Box:
    return Box(point[0] - radius, point[1] - radius, point[0] + radius, point[1] + radius)
