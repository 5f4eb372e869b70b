"""Greedy placement of point labels, so that none covers another label or a point."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from reportgen.renderer.charts.canvas import FONT_SIZE

Point = tuple[float, float]
_HALF_HEIGHT = FONT_SIZE * 0.6
_MARKER = 2.6
# A label without a line must be this far from every other point, so that it is not read as theirs.
_HALO = 9
_BESIDE = ((5, 0), (4, 6))
_WITH_A_LINE = sorted(
    product((10, 20, 34, 50, 70), range(0, 100, 10)), key=lambda offset: math.hypot(*offset)
)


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

    def place(self, point: Point, width: float) -> Spot | None:
        """Beside the point if that is unmistakable, else at the end of a line; off the lines if possible."""
        others = [each for each in self._points if each != point]
        markers = [_around(each, _MARKER) for each in self._points]
        halos, margins = ([_around(each, radius) for each in others] for radius in (_HALO, 2 * _MARKER))
        near = _WITH_A_LINE[:12]
        return (
            self._first_free(point, width, _spots(point, _BESIDE, False), [*halos, *self._lines])
            or self._first_free(point, width, _spots(point, near, True), [*margins, *self._lines])
            or self._first_free(point, width, _spots(point, _BESIDE, False), halos)
            or self._first_free(point, width, _spots(point, _WITH_A_LINE, True), [*margins, *markers])
        )

    def _first_free(
        self, point: Point, width: float, spots: Iterable[Spot], obstacles: list[Box]
    ) -> Spot | None:
        for spot in spots:
            left = spot.x if spot.align == "left" else spot.x - width
            box = Box(left - 1, spot.y - _HALF_HEIGHT, left + width + 1, spot.y + _HALF_HEIGHT)
            if not self._frame.holds(box) or any(map(box.meets, [*self._labels, *self._trails, *obstacles])):
                continue
            trail = _trail(point, spot) if spot.leader else []
            if not any(step.meets(label) for step in trail for label in self._labels):
                self._labels.append(box)
                self._trails += trail
                return spot
        return None


def _spots(point: Point, offsets: Sequence[tuple[int, ...]], leader: bool) -> Iterator[Spot]:
    """Nearest first, and pointing away from the diagonal before towards it."""
    for across, up in offsets:
        for side, rise in ((1, -up), (-1, up), (1, up), (-1, -up)):
            yield Spot(point[0] + side * across, point[1] + rise, "left" if side > 0 else "right", leader)


def _spanning(start: Point, end: Point) -> Box:
    (left, right), (bottom, top) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return Box(left, bottom, right, top)


def _trail(point: Point, spot: Spot) -> list[Box]:
    """A leader line as a row of small boxes."""
    x, y = point
    return [_around((x + (spot.x - x) * i / 16, y + (spot.y - y) * i / 16), 0.5) for i in range(4, 16)]


def _around(point: Point, radius: float) -> Box:
    return Box(point[0] - radius, point[1] - radius, point[0] + radius, point[1] + radius)
