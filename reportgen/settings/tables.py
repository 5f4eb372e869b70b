"""Options for reading tables and typing their columns."""

from typing import Literal

from reportgen.record import Kind
from reportgen.settings.base import Assignments, Options, Repeated, option


class TableOptions(Options):
    target: str | None = option(None, "the column that the models predict", "COLUMN")
    task: Literal["classification", "binary", "multiclass", "regression"] | None = option(
        None, "the kind of prediction (default: inferred from the real target)"
    )
    exclude: Repeated[str] = option([], "leave this column out", "COLUMN")
    kind: Assignments[Kind] = option({}, "override a column's kind", "COLUMN=KIND")
    table: str | None = option(None, "the table to use from multi-table SDV metadata", "NAME")
    sheet: str | None = option(None, "the sheet to read from Excel workbooks", "NAME")
    encoding: str = option("utf-8", "the encoding of text files", "NAME")
