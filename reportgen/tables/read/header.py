"""Finding the row of column names, below any title. Names are published, so data is never taken for them."""

import re
from dataclasses import dataclass, replace

import numpy as np

from reportgen.errors import InputError
from reportgen.tables.names import loose_name
from reportgen.tables.parse.cells import MARKER
from reportgen.tables.read.hints import Hints
from reportgen.tables.read.raw import no_header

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
    doubtful: bool = False
    """Whether it could yet be a row of rare values, which only the rest of the file can show."""


@dataclass
class _Signs:
    """What the cells of one row look like, beside the cells below them."""

    above_figures: int = 0
    """Words above numbers or dates."""
    above_categories: int = 0
    """Words that a column of a few categories does not have."""
    data: int = 0

    @property
    def names(self) -> int:
        return self.above_figures + self.above_categories

    @property
    def read_like_data(self) -> bool:
        """A real row can have a few rare values, while a name is seldom found in its own column."""
        return self.data > 0 and 2 * self.above_figures + self.above_categories <= 3 * self.data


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

    def signs(self, number: int) -> _Signs:
        row = self.rows[number]
        below = [other for other in self.rows[number + 1 :] if other != row]
        signs, figures = _Signs(), {}
        for place in self.used:
            cell, column = row[place], [other[place] for other in below if other[place]]
            if not cell or (place in self.figures and _MARKER.fullmatch(cell)):
                continue
            if _FIGURE.fullmatch(cell):
                figures[place] = cell
            elif _is_like(cell, column):
                signs.data += 1
            elif place in self.figures:
                signs.above_figures += 1
            elif 0 < 5 * len(set(column)) <= len(column):
                signs.above_categories += 1
        recur = all(any(other[place] == cell for other in below) for place, cell in figures.items())
        if recur or not _is_series(figures):
            signs.data += len(figures)
        return signs

    def holds(self, number: int, names: tuple[str, ...]) -> bool:
        words = {loose_name(name) for name in names if not _FIGURE.fullmatch(name)}
        return any(loose_name(cell) in words for cell in self.rows[number])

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
        # A dash in every such cell, beside nothing else, says that there is no unit.
        dashes = set(self.rows[number]) - {""} == {"-"}
        return (
            (dashes or bool(words)) and not any(map(_FIGURE.fullmatch, cells)) and not self.signs(number).data
        )


def _is_like(cell: str, column: list[str]) -> bool:
    """Whether a cell is in the column, or is built like most of it, as `Town 12` and `AB-1234` can be."""
    if cell in column or ("@" in cell and any("@" in other for other in column)):
        return True
    if not any(map(str.isdigit, cell)):
        return False
    return 2 * [_shape(other) for other in column].count(_shape(cell)) > len(column)


def _shape(cell: str) -> str:
    # With a digit or two, as in `x1`, other letters make it a name.
    letters_alike = re.sub(r"[^\W\d]+", "a", cell) if sum(map(str.isdigit, cell)) > 2 else cell
    return re.sub(r"\d+", "0", letters_alike)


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
            header = _detect(sample, label, hints.targets)
        except InputError:
            if hints.header_row is None:
                raise
        else:
            if hints.header_row is None:
                return header
            if _outweighs_option(header, sample, hints):
                return replace(header, doubtful=False)
    number = int(str(hints.header_row)) - 1
    if number < 0:
        return Header(None, sample.filled[0])
    if number not in sample.filled:
        raise InputError(f"{label} has no column names in row {number + 1}, which --header-row points to.")
    return _above_units(sample, number)


def _outweighs_option(header: Header, sample: _Sample, hints: Hints) -> bool:
    """A plain --header-row may be meant for another file. But the real table's names are published."""
    if hints.real_names or int(str(hints.header_row)) > 0:
        return True
    return header.row is not None and sample.holds(header.row, hints.targets)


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


def _detect(sample: _Sample, label: str, targets: tuple[str, ...]) -> Header:
    number = sample.first_filled(1)
    # A full row is data if a column has no name, as a saved index has not.
    if number is None or (signs := sample.signs(number)).data or not signs.names or _is_units(sample, number):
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
    header, signs = _above_units(sample, number), sample.signs(number)
    if signs.names > signs.data and sample.holds(number, targets):
        return header
    if signs.read_like_data:
        raise no_header(label, number + 1)
    return replace(header, doubtful=not (signs.above_figures or signs.data))
