"""Deciding a real column's kind, and with it how the column is read in every table."""

from dataclasses import dataclass

import numpy as np

from reportgen.errors import InputError
from reportgen.record.inputs import Kind
from reportgen.tables.encode.identifiers import is_numeric_identifier, uninformative_text
from reportgen.tables.encode.metadata import Declared
from reportgen.tables.parse.categories import as_numbers, is_boolean
from reportgen.tables.parse.cells import Cells, Reading
from reportgen.tables.parse.dates import read_dates, read_iso_dates
from reportgen.tables.parse.numbers import is_whole, is_zero_padded, read_numbers
from reportgen.tables.sampling import Floats

FEW_VALUES = 20
MAX_STRAY_SHARE = 0.1


@dataclass(frozen=True)
class Typed:
    kind: Kind
    reading: Reading | None = None
    """For numbers and dates, and for categories that are numbers."""


def has_few_values(values: Floats) -> bool:
    return all(len(np.unique(part)) <= FEW_VALUES for part in (values[:200], values))


def decide_kind(cells: Cells, declared: Declared) -> Typed:
    if declared.kind in ("identifier", "text"):
        return Typed(declared.kind)
    if declared.kind in ("categorical", "boolean"):
        return Typed(declared.kind, as_numbers(cells))
    if declared.kind:
        dated = declared.kind == "date"
        reading = read_dates(cells, declared.date_layout) if dated else read_numbers(cells)
        if reading.stray_share > 0.5 or not (reading.clean or len(reading.present)):
            raise InputError(
                f"{cells.place} is declared {declared.kind}, but most of its cells are not "
                f"{'dates' if dated else 'numbers'}; set its kind with --kind."
            )
        return Typed(declared.kind, reading)
    if dates := read_iso_dates(cells):
        return Typed("date", dates)
    return _as_numeric(cells) or _as_date(cells) or _as_text(cells)


def _as_numeric(cells: Cells) -> Typed | None:
    numbers = read_numbers(cells)
    values = numbers.present
    if not len(values):
        return Typed("numeric", numbers) if numbers.clean else None
    if is_zero_padded(cells, numbers):
        return None
    # A few numbers beside other text are categories, as in 0, 1, 2, 3+.
    if not numbers.clean and has_few_values(values):
        return None
    if is_numeric_identifier(cells.name, values) and numbers.stray_share < 0.5:
        return _as_compact_date(cells, values) or Typed("identifier")
    if numbers.stray_share > (MAX_STRAY_SHARE if is_whole(values) else 0.5):
        return None
    if numbers.strays:
        raise cells.fault(
            numbers.first_stray,
            f"is not a number, unlike most of the column; give --kind '{cells.name}=numeric' to read "
            f"such cells as missing, or --kind '{cells.name}=categorical'",
        )
    if values.min() == 0 and values.max() == 1 and is_whole(values):
        return Typed("boolean", numbers)
    return _as_compact_date(cells, values) or Typed("numeric", numbers)


def _as_compact_date(cells: Cells, values: Floats) -> Typed | None:
    """Numbers such as 20240131, if every one is a date and they span more than a month."""
    if values.min() < 19000101 or values.max() > 20991231 or np.ptp(values) < 70 or not is_whole(values):
        return None
    dates = read_dates(cells)
    return None if dates.strays else Typed("date", dates)


def _as_date(cells: Cells) -> Typed | None:
    dates = read_dates(cells)
    if not len(dates.present) or dates.stray_share > 0.5:
        return None
    if dates.words > len(dates.present) and has_few_values(dates.present):
        return None
    if dates.stray_share > MAX_STRAY_SHARE:
        raise cells.fault(
            dates.first_stray,
            f"is not a date in the form of the rest of the column; give --kind '{cells.name}=date' to read "
            f"such cells as missing, or --kind '{cells.name}=categorical'",
        )
    return Typed("date", dates)


def _as_text(cells: Cells) -> Typed:
    return Typed("boolean" if is_boolean(cells.distinct) else uninformative_text(cells) or "categorical")
