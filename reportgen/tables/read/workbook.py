"""Excel and OpenDocument workbooks."""

import warnings
import zipfile
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from reportgen.errors import InputError
from reportgen.tables.limits import MIN_ROWS, check_bytes, check_shape
from reportgen.tables.read.frames import from_values
from reportgen.tables.read.header import HEADER_SAMPLE, find_header
from reportgen.tables.read.hints import Hints
from reportgen.tables.read.raw import Grid


def read_workbook(path: Path, label: str, hints: Hints) -> Grid:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_bytes(label, sum(member.file_size for member in archive.infolist()))
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            # Merged ranges are not used, and older versions lack the argument that says so.
            warnings.filterwarnings("ignore", "The default load_merged_cells", DeprecationWarning)
            sheet = _choose_sheet(CalamineWorkbook.from_filelike(file), label, hints)
        check_shape(label, sheet.height, sheet.width)
        rows = sheet.to_python(skip_empty_area=False) if sheet.height else []
    except CalamineError:
        raise InputError(f"{label} is damaged, protected by a password, or not a workbook.") from None
    head = [[_shown(cell) for cell in row] for row in rows[:HEADER_SAMPLE]]
    header = find_header(head, label, hints)
    cells = zip(*rows[header.body :], strict=True)
    columns = [from_values([None if cell == "" else cell for cell in column]) for column in cells]
    return Grid(None if header.row is None else head[header.row], columns, header.body + 1)


def _shown(cell: Any) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _choose_sheet(workbook: CalamineWorkbook, label: str, hints: Hints) -> Any:
    """The sheet asked for, or else the only one that holds a table."""
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for name in names:
        if hints.sheet and name.strip().casefold() == hints.sheet.strip().casefold():
            return workbook.get_sheet_by_name(name)
    listed = ", ".join(map(repr, names))
    if hints.sheet and (len(names) > 1 or "sheet" in hints.addressed):
        raise InputError(f"{label} has no sheet {hints.sheet!r}; --sheet can be one of {listed}.")
    sheets = [workbook.get_sheet_by_name(name) for name in names]
    tables = [sheet for sheet in sheets if sheet.height >= MIN_ROWS and sheet.width > 1]
    tables = tables or [sheet for sheet in sheets if sheet.height]
    if not tables:
        raise InputError(f"{label} is empty.")
    if len(tables) > 1:
        raise InputError(f"{label} has several sheets; choose one of {listed} with --sheet.")
    return tables[0]
