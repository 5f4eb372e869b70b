"""Finding the row of column names, below any title. Names are published, so data is never taken for them."""

import re
from dataclasses import dataclass

import numpy as np

from reportgen.errors import InputError
from reportgen.tables.cells import MARKER
from reportgen.tables.hints import Hints

HEADER_SAMPLE = 100
"""How many rows a reader passes to `find_header`."""

_FIGURE = re.compile(r"[-+($€£¥]*[.,]?\d[\d.,:/'’\sTZeE+-]*[%)€]?")
_MARKER = re.compile(MARKER)
Row = list[str]


@dataclass(frozen=True)
class Header:
    row: int | None
    """Counted from 0, like `body`; None when there are no names."""
    body: int


class _Sample:
    """The first rows of a file, and what its columns hold."""

    def __init__(self, rows: list[Row]) -> None:
        width = max(map(len, rows))
        self.rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
        self.filled = [number for number, row in enumerate(self.rows) if any(row)]
        lower = [self.rows[number] for number in self.filled[len(self.filled) // 2 :]]
        values = [
            [cell for cell in column if cell and not _MARKER.fullmatch(cell)]
            for column in zip(*lower, strict=True)
        ]
        self.used = [place for place, cells in enumerate(values) if cells]
        self.figures = {
            place
            for place in self.used
            if 2 * sum(bool(_FIGURE.fullmatch(cell)) for cell in values[place][:15]) > len(values[place][:15])
        }

    def after(self, number: int) -> int | None:
        return next((later for later in self.filled if later > number), None)

    def names_in(self, number: int) -> int:
        return len({self.rows[number][place] for place in self.used} - {""})

    def is_wide(self, number: int) -> bool:
        return 2 * sum(bool(self.rows[number][place]) for place in self.used) > len(self.used)

    def signs(self, number: int) -> tuple[int, int]:
        """How many cells of a row look like names, and how many like the data below them."""
        row = self.rows[number]
        below = [other for other in self.rows[number + 1 :] if other != row]
        names, data, figures = 0, 0, {}
        for place in self.used:
            cell = row[place]
            if not cell or (place in self.figures and _MARKER.fullmatch(cell)):
                continue
            if _FIGURE.fullmatch(cell):
                figures[place] = cell
            elif place in self.figures:
                names += 1
            else:
                column = [other[place] for other in below if other[place]]
                if cell in column or ("@" in cell and any("@" in other for other in column)):
                    data += 1
                elif 5 * len(set(column)) <= len(column):
                    names += 1
        return names, data + (0 if _is_series(figures) else len(figures))

    def is_second_heading(self, number: int | None) -> bool:
        """Whether a row, such as one of units, has words and no number above the numbers."""
        if number is None or number == self.filled[-1]:
            return False
        cells = [self.rows[number][place] for place in self.figures]
        later = self.rows[number + 1 :]
        words = [
            place
            for place, cell in zip(self.figures, cells, strict=True)
            if cell and not _MARKER.fullmatch(cell) and all(row[place] != cell for row in later)
        ]
        return bool(words) and not any(map(_FIGURE.fullmatch, cells)) and not self.signs(number)[1]


def _is_series(figures: dict[int, str]) -> bool:
    """Whether numbers used as names run evenly, like 0, 1, 2 or a row of years."""
    try:
        numbers = np.array([float(cell) for cell in figures.values()])
    except ValueError:
        return False
    steps = np.diff(numbers)
    if len(numbers) < 3:
        return len(numbers) == 2 and list(figures.values()) == ["0", "1"]
    return bool(steps[0] > 0 and np.allclose(steps, steps[0]))


def find_header(rows: list[Row], label: str, hints: Hints) -> Header:
    if not any(cell.strip() for row in rows for cell in row):
        raise InputError(f"{label} is empty.")
    sample = _Sample(rows)
    if "header_row" not in hints.addressed:
        try:
            return _detect(sample, label)
        except InputError:
            if hints.header_row is None:
                raise
    number = int(str(hints.header_row)) - 1
    if number < 0:
        return Header(None, sample.filled[0])
    if number not in sample.filled:
        raise InputError(f"{label} has no column names in row {number + 1}, which --header-row points to.")
    return _above_units(sample, number)


def _above_units(sample: _Sample, number: int) -> Header:
    return Header(number, number + (2 if number + 1 == _second_heading(sample, number) else 1))


def _second_heading(sample: _Sample, number: int) -> int | None:
    following = sample.after(number)
    return following if sample.is_second_heading(following) else None


def _detect(sample: _Sample, label: str) -> Header:
    number = next(filter(sample.is_wide, sample.filled), sample.filled[0])
    while (following := _second_heading(sample, number)) is not None:
        if sample.names_in(following) < sample.names_in(number):
            break
        if sample.names_in(following) == sample.names_in(number) and following == number + 1:
            raise InputError(
                f"{label} could have its column names in row {number + 1} or in row {following + 1}; "
                "choose with --header-row."
            )
        number = following
    names, data = sample.signs(number)
    if data and names <= data:
        raise InputError(
            f"{label} seems to have no header, since row {number + 1} looks like data; give --header-row 0 "
            f"if it has none, or --header-row {number + 1} if these are the column names."
        )
    return _above_units(sample, number)
