"""JSON Lines, or one JSON array of objects."""

import json
import re
from typing import Any

import pyarrow as pa
import pyarrow.json

from reportgen.errors import InputError
from reportgen.tables.limits import check_shape
from reportgen.tables.read.frames import from_arrow, from_values
from reportgen.tables.read.raw import Grid


def read_json(data: bytes, label: str) -> Grid:
    """`data` is valid UTF-8."""
    if re.match(rb"\s*\[", data):
        records = _parse(data, label, line=1)
    else:
        try:
            return from_arrow(pyarrow.json.read_json(pa.BufferReader(data)))
        except pa.ArrowException:
            # Arrow refuses a key whose type changes, as with "n/a" among numbers, and names no line.
            lines = enumerate(data.splitlines(), start=1)
            records = [_parse(text, label, line) for line, text in lines if text.strip()]
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise InputError(f"{label}, record {number}: expected an object with one key per column.")
    names = list(dict.fromkeys(name for record in records for name in record))
    check_shape(label, len(records), len(names))
    return Grid(names, [from_values([record.get(name) for record in records]) for name in names])


def _parse(text: bytes, label: str, line: int) -> Any:
    try:
        return json.loads(text.decode())
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise InputError(f"{label}, line {line}: this is not valid JSON.") from None
