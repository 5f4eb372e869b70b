"""Finding the row of column names, below any title. Names are published, so data is never taken for them."""

import re
from dataclasses import dataclass

import numpy as np

from reportgen.errors import InputError
from reportgen.tables.names import loose_name
from reportgen.tables.parse.cells import MARKER
from reportgen.tables.read.hints import Hints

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

    def first_filled(self, share: float) -> int | None:
        """The first row that fills this share of the columns in use."""
        counts = (
            (number, sum(bool(self.rows[number][place]) for place in self.used)) for number in self.filled
        )
        return next((number for number, count in counts if count >= share * len(self.used)), None)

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
                elif 0 < 5 * len(set(column)) <= len(column):
                    names += 1
        recur = all(any(other[place] == cell for other in below) for place, cell in figures.items())
        return names, data + (0 if _is_series(figures) and not recur else len(figures))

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
        if (number := _row_of_real_names(sample, hints.real_names)) is not None:
            return _above_units(sample, number)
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


def _row_of_real_names(sample: _Sample, real_names: tuple[str, ...]) -> int | None:
    known = set(map(loose_name, real_names))
    for number in sample.filled if known else []:
        found = known & {loose_name(cell) for cell in sample.rows[number]}
        if 4 * len(found) > 3 * max(len(sample.used), 2):
            return number
    return None


def _above_units(sample: _Sample, number: int) -> Header:
    return Header(number, number + (2 if number + 1 == _second_heading(sample, number) else 1))


def _second_heading(sample: _Sample, number: int) -> int | None:
    following = sample.after(number)
    return following if sample.is_second_heading(following) else None


def _is_units(sample: _Sample, number: int) -> bool:
    return number > 0 and sample.names_in(number - 1) > sample.names_in(number)


def _detect(sample: _Sample, label: str) -> Header:
    number = sample.first_filled(1)
    # A full row is data if a column has no name, as a saved index has not.
    if number is None or (signs := sample.signs(number))[1] or not signs[0] or _is_units(sample, number):
        number = sample.first_filled(0.51) or sample.filled[0]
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
