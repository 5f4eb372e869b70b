"""Excel and OpenDocument workbooks."""

import zipfile
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from reportgen.errors import InputError, first_line
from reportgen.tables.limits import MIN_ROWS, check_bytes, check_shape
from reportgen.tables.read.formats.sheets import Cell, Outline, address, outlines
from reportgen.tables.read.frames import from_values
from reportgen.tables.read.header import HEADER_SAMPLE, find_header
from reportgen.tables.read.hints import Hints
from reportgen.tables.read.raw import Grid


def read_workbook(path: Path, label: str, hints: Hints) -> Grid:
    known = _outlines(path, label)
    try:
        with path.open("rb") as file:
            sheet = _choose_sheet(CalamineWorkbook.from_filelike(file), known, label, hints)
    except CalamineError as error:
        raise InputError(
            f"{label} is damaged, protected by a password, or not a workbook ({first_line(error)})."
        ) from None
    check_shape(label, sheet.height, sheet.width)
    rows = sheet.to_python(skip_empty_area=False) if sheet.height else []
    outline = known.get(sheet.name, Outline())
    for first, last in sheet.merged_cell_ranges if outline.merged is None else outline.merged:
        _fill(rows, first, last)
    head = [[_shown(cell) for cell in row] for row in rows[:HEADER_SAMPLE]]
    header = find_header(head, label, hints)
    cells = zip(*rows[header.body :], strict=True)
    columns = [from_values([None if cell == "" else cell for cell in column]) for column in cells]
    # A formula in the last row is a total, which is dropped anyway.
    faults = {
        column: f"has formulas with no saved value, as in cell {address((row, column))}; "
        "open the workbook in a spreadsheet program and save it again"
        for row, column in reversed(outline.unsaved)
        if header.body <= row < len(rows) - 1
    }
    if faults and max(faults) >= len(columns):
        raise InputError(f"{label} {faults[max(faults)]}.")
    names = None if header.row is None else head[header.row]
    return Grid(names, columns, header.body + 1, doubtful_names=header.doubtful, faults=faults)


def _outlines(path: Path, label: str) -> dict[str, Outline]:
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        check_bytes(label, sum(member.file_size for member in archive.infolist()))
        try:
            known = outlines(archive)
        except (KeyError, ValueError, ParseError):
            raise InputError(f"{label} is damaged, or is not a workbook.") from None
        # Calamine loads all sheets of an OpenDocument file at once.
        for name in known if "content.xml" in archive.namelist() else []:
            _refuse_far_cell(known[name], name, label)
    return known


def _refuse_far_cell(outline: Outline, name: str, label: str) -> None:
    if outline.far_cell:
        raise InputError(
            f"{label}, sheet {name!r}: cell {address(outline.far_cell)} lies far from all the rest; "
            "delete it, or copy the table to a new workbook."
        )


def _fill(rows: list[list[Any]], first: Cell, last: Cell) -> None:
    """Give every cell of a merged range the value that it shows."""
    (top, left), (bottom, right) = first, last
    if top >= len(rows) or left >= len(rows[top]):
        return
    value, beside = rows[top][left], rows[top][:left] + rows[top][right + 1 :]
    if right > left and all(cell == "" for cell in beside):
        return  # a title or a note
    # Text above several columns is a heading for them all, and no column's name.
    if top < HEADER_SAMPLE and top == bottom and not any(isinstance(cell, int | float) for cell in beside):
        return
    for row in rows[top : bottom + 1]:
        row[left : right + 1] = [value] * len(row[left : right + 1])


def _shown(cell: Any) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _choose_sheet(workbook: CalamineWorkbook, known: dict[str, Outline], label: str, hints: Hints) -> Any:
    """The sheet asked for, or else the only one that holds a table."""
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    def load(name: str) -> Any:
        _refuse_far_cell(outline := known.get(name, Outline()), name, label)
        return workbook.get_sheet_by_name(name, load_merged_cells=outline.merged is None)

    def has_table(name: str) -> bool:
        if name in known and known[name].far_cell:
            return known[name].has_table
        sheet = load(name)
        rows = (row for row in sheet.iter_rows() if len(row) - row.count("") > 1) if sheet.height else ()
        return len(list(islice(rows, MIN_ROWS))) == MIN_ROWS

    for name in names:
        if hints.sheet and name.strip().casefold() == hints.sheet.strip().casefold():
            return load(name)
    listed = ", ".join(map(repr, names))
    if hints.sheet and (len(names) > 1 or "sheet" in hints.addressed):
        raise InputError(f"{label} has no sheet {hints.sheet!r}; --sheet can be one of {listed}.")
    if len(names) > 1:
        names = list(filter(has_table, names)) or [name for name in names if load(name).height]
    if not names:
        raise InputError(f"{label} is empty.")
    if len(names) > 1:
        raise InputError(f"{label} has several sheets; choose one of {listed} with --sheet.")
    return load(names[0])
