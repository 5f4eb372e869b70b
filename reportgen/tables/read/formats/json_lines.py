"""JSON Lines, or one JSON array of objects."""

import json
import re
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.json

from reportgen.errors import InputError
from reportgen.tables.limits import MAX_CELLS, MAX_COLUMNS, check_shape
from reportgen.tables.read.frames import from_arrow, from_values
from reportgen.tables.read.raw import Grid

_KEY = re.compile(rb'"([^"]*)"\s*:')
_BLOCK_BYTES = 1 << 20


def read_json(data: bytes, label: str) -> Grid:
    """`data` is valid UTF-8."""
    if re.match(rb"\s*\[", data):
        records = _parse(data, label, line=1)
    else:
        # Arrow refuses a key whose type changes, as with "n/a" among numbers, and names no line.
        with suppress(pa.ArrowException):
            if _has_few_keys(data):
                return from_arrow(pyarrow.json.read_json(pa.BufferReader(data)))
        lines = enumerate(data.splitlines(), start=1)
        records = [_parse(text, label, line) for line, text in lines if text.strip()]
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise InputError(f"{label}, record {number}: expected an object with one key per column.")
    names = list(dict.fromkeys(name for record in records for name in record))
    check_shape(label, len(records), len(names))
    return Grid(names, [from_values([record.get(name) for record in records]) for name in names])


def _has_few_keys(data: bytes) -> bool:
    """Arrow makes a whole column for each key, nested or not, before any limit could be checked."""
    most = min(MAX_COLUMNS, MAX_CELLS // (data.count(b"\n") + 1))
    keys: set[bytes] = set()
    for start in range(0, len(data), _BLOCK_BYTES):
        keys.update(_KEY.findall(data, start, start + _BLOCK_BYTES))
        if len(keys) > most:
            return False
    return True


def _parse(text: bytes, label: str, line: int) -> Any:
    try:
        return json.loads(text.decode())
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise InputError(f"{label}, line {line}: this is not valid JSON.") from None
