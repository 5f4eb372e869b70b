"""What calamine cannot say about a workbook's sheets, or could say only by filling the memory."""

import posixpath
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from xml.etree import ElementTree

from reportgen.tables.limits import MIN_ROWS

Cell = tuple[int, int]
"""Row and column, counted from 0."""

# Calamine holds 32 bytes for every cell between the corners of a sheet, filled or not.
_SMALL_AREA = 1_000_000
_AREA_PER_FILLED_CELL = 100

_CELL = rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"'
_FILLED_CELL = re.compile(_CELL + rb"[^>]*(?<!/)>(?!</)")
_FORMULA = rb"<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[^>]*>)"
_VALUE = rb"<(?:\w+:)?v\b[^>]*(?<!/)>([^<]*)"
_FORMULA_CELL = re.compile(rb"%b([^>]*)(?<!/)>\s*%b\s*(?:%b)?" % (_CELL, _FORMULA, _VALUE))
_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Outline:
    """Of one sheet."""

    far_cell: Cell | None = None
    """A cell so far from the rest that the sheet is too large to load."""
    has_table: bool = True
    """Known only where there is a far cell."""
    unsaved: list[Cell] = field(default_factory=list)
    """Formulas whose values were never worked out."""
    merged: list[tuple[Cell, Cell]] | None = None
    """None where calamine knows them."""


def address(cell: Cell) -> str:
    letters, number = "", cell[1] + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{cell[0] + 1}"


def _cell(letters: bytes, digits: bytes) -> Cell:
    column = 0
    for letter in letters:
        column = 26 * column + letter - ord("A") + 1
    return int(digits) - 1, column - 1


def outlines(archive: zipfile.ZipFile) -> dict[str, Outline]:
    """By sheet name; empty for a binary workbook."""
    if "content.xml" in archive.namelist():
        return _open_document(archive)
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): posixpath.join("xl", link.get("Target", "")).lstrip("/") for link in links}
    uncalculated = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    found = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        file = next((files.get(link) for key, link in sheet.items() if key.endswith("}id")), None)
        if file in archive.namelist():
            xml = archive.read(file)
            found[sheet.get("name", "")] = outline = _extent([] if _is_dense(xml) else _filled_cells(xml))
            outline.unsaved = _unsaved_formulas(xml, uncalculated)
    return found


def _is_dense(xml: bytes) -> bool:
    """A short cut, for a sheet whose stated size fits the number of its cells."""
    if not (stated := _DIMENSION.search(xml, 0, 5_000)):
        return False
    row, column = _cell(*stated.groups())
    filled = xml.count(b"c>")
    return filled <= (row + 1) * (column + 1) <= _AREA_PER_FILLED_CELL * filled


def _filled_cells(xml: bytes) -> list[Cell]:
    return [_cell(*match.groups()) for match in _FILLED_CELL.finditer(xml)]


def _extent(cells: list[Cell]) -> Outline:
    if not cells:
        return Outline()
    height, width = (max(axis) + 1 for axis in zip(*cells, strict=True))
    if height * width <= max(_SMALL_AREA, _AREA_PER_FILLED_CELL * len(cells)):
        return Outline()
    rows = Counter(row for row, _ in cells)
    farthest = max(cells, key=lambda cell: (rows[cell[0]] == 1, cell[0] / height + cell[1] / width))
    return Outline(farthest, has_table=sum(count > 1 for count in rows.values()) >= MIN_ROWS)


def _unsaved_formulas(xml: bytes, uncalculated: bool) -> list[Cell]:
    if not re.search(rb"[<:]f[ >]", xml):
        return []
    formulas = _FORMULA_CELL.findall(xml)
    # XlsxWriter saves 0 for every formula, and asks the next program to work them out.
    all_zero = uncalculated and all(value == b"0" for *_, value in formulas)
    return [
        _cell(letters, digits)
        for letters, digits, attributes, value in formulas
        if all_zero or not (value or b't="str"' in attributes)  # a formula may well give empty text
    ]


def _open_document(archive: zipfile.ZipFile) -> dict[str, Outline]:
    found: dict[str, Outline] = {}
    cells: list[Cell] = []
    merged: list[tuple[Cell, Cell]] = []
    row = 0
    with archive.open("content.xml") as xml:
        for _, element in ElementTree.iterparse(xml):
            if element.tag == _TABLE + "table-row":
                column = 0
                for cell in element:
                    if len(cell) or any(key.endswith("}value-type") for key in cell.attrib):
                        cells.append((row, column))
                    rows, columns = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
                    if rows * columns > 1:
                        merged.append(((row, column), (row + rows - 1, column + columns - 1)))
                    column += _number(cell, "columns-repeated")
                row += _number(element, "rows-repeated")
                element.clear()
            elif element.tag == _TABLE + "table":
                found[element.get(_TABLE + "name", "")] = outline = _extent(cells)
                outline.merged = merged
                cells, merged, row = [], [], 0
    return found


def _number(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
