"""The names by which an audit knows its synthetic tables."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from reportgen.tables.read.fingerprint import public_name


def as_source(given: Any) -> Any:
    return Path(given).expanduser() if isinstance(given, str | PathLike) else given


def named(synthetic: Any) -> dict[str, Any]:
    """A file is named by its name up to the first dot, and a repeated name gets a number."""
    if isinstance(synthetic, Mapping):
        pairs = [(str(name), as_source(table)) for name, table in synthetic.items()]
    else:
        sources = map(as_source, synthetic if isinstance(synthetic, list | tuple) else [synthetic])
        pairs = [
            (public_name(table).split(".")[0] if isinstance(table, Path) else "", table) for table in sources
        ]
    tables: dict[str, Any] = {}
    for stem, table in pairs:
        name, number = (stem := stem or "synthetic"), 1
        while name in tables:
            name = f"{stem}-{(number := number + 1)}"
        tables[name] = table
    return tables
