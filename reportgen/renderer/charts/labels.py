"""Greedy placement of point labels, so that none covers another label or a point."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reportgen.renderer.charts.canvas import FONT_SIZE

Point = tuple[float, float]
_HALF_HEIGHT = FONT_SIZE * 0.6
_MARKER = 2.6
_OFFSETS = ((5, 0), (4, 6), (4, 8), (16, 6), (14, 14), (28, 8), (22, 24), (44, 14), (12, 36), (30, 46))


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
        self._taken: list[Box] = []

    def place(self, point: Point, width: float) -> Spot | None:
        """If possible, a spot off the lines and too far from other points to be read as theirs."""
        markers = [_around(each, _MARKER) for each in self._points]
        halos = [_around(each, 2 * _MARKER) for each in self._points if each != point]
        roomy = self._first_free(point, width, [*halos, *self._lines])
        return roomy or self._first_free(point, width, markers)

    def _first_free(self, point: Point, width: float, obstacles: list[Box]) -> Spot | None:
        for spot in _spots(point):
            left = spot.x if spot.align == "left" else spot.x - width
            box = Box(left - 1, spot.y - _HALF_HEIGHT, left + width + 1, spot.y + _HALF_HEIGHT)
            if not self._frame.holds(box) or any(map(box.meets, [*self._taken, *obstacles])):
                continue
            trail = _trail(point, spot) if spot.leader else []
            if not any(step.meets(other) for step in trail for other in self._taken):
                self._taken += [box, *trail]
                return spot
        return None


def _spots(point: Point) -> Iterator[Spot]:
    """Nearest first, and pointing away from the diagonal before towards it."""
    for across, up in _OFFSETS:
        for side, rise in ((1, -up), (-1, up), (1, up), (-1, -up)):
            yield Spot(point[0] + side * across, point[1] + rise, "left" if side > 0 else "right", across > 5)


def _spanning(start: Point, end: Point) -> Box:
    (left, right), (bottom, top) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return Box(left, bottom, right, top)


def _trail(point: Point, spot: Spot) -> list[Box]:
    """A leader line as a row of small boxes."""
    x, y = point
    return [_around((x + (spot.x - x) * i / 10, y + (spot.y - y) * i / 10), 1) for i in range(3, 10)]


def _around(point: Point, radius: float) -> Box:
    return Box(point[0] - radius, point[1] - radius, point[0] + radius, point[1] + radius)
