"""The names by which an audit knows its synthetic tables."""

import os
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from reportgen.tables.read.fingerprint import public_name
from reportgen.tables.read.suffixes import without_suffixes


def as_source(given: Any) -> Any:
    return Path(given).expanduser() if isinstance(given, str | PathLike) else given


def named(synthetic: Any) -> dict[str, Any]:
    """Each table under a name of its own. What nothing else tells apart gets a number."""
    if isinstance(synthetic, Mapping):
        pairs = [(str(name), as_source(table)) for name, table in synthetic.items()]
    else:
        sources = list(map(as_source, synthetic if isinstance(synthetic, list | tuple) else [synthetic]))
        paths = [source for source in sources if isinstance(source, Path)]
        pairs = [(_own_name(each, paths) if isinstance(each, Path) else "", each) for each in sources]
    tables: dict[str, Any] = {}
    for stem, table in pairs:
        name, number = (stem := stem or "synthetic"), 1
        while name in tables:
            name = f"{stem}-{(number := number + 1)}"
        tables[name] = table
    return tables


def _own_name(path: Path, paths: Sequence[Path]) -> str:
    """The shortest name that fits this file and none of the others."""
    path = _absolute(path)
    others = [other for other in map(_absolute, paths) if other != path]
    taken = {name for other in others for name in _possible_names(other)}
    return next(name for name in [*_possible_names(path), path.as_posix()] if name not in taken)


def _absolute(path: Path) -> Path:
    # A link is known by its own name, so it is not resolved.
    return Path(os.path.normpath(path.absolute()))


def _possible_names(path: Path) -> Iterator[str]:
    """`syn`, `syn.csv`, `run/syn`, `run/syn.csv` and so on."""
    name, folders = public_name(path), ""
    for parent in path.parents:
        yield folders + without_suffixes(name)
        yield folders + name
        folders = f"{public_name(parent)}/{folders}"
