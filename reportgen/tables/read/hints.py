"""The reading options, resolved for one file. Each is a VALUE for all files, or FILE=VALUE for one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from reportgen.errors import InputError
from reportgen.settings.base import flag
from reportgen.settings.tables import TableOptions

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass(frozen=True)
class Hints:
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    addressed: frozenset[str] = frozenset()
    """The options that named this file. The others only settle what the file leaves open."""
    real_names: tuple[str, ...] = ()
    """They tell the header of any other table."""
    targets: tuple[str, ...] = ()
    """A row that holds one of them is a header."""


def _is_encoding(name: str) -> bool:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return True


def _is_separator(text: str) -> bool:
    return text in SEPARATOR_NAMES or (len(text) == 1 and text.isascii() and text not in '"\r\n\0')


_ALLOWED: dict[str, tuple[Callable[[str], bool], str]] = {
    "sheet": (bool, "a sheet's name"),
    "encoding": (_is_encoding, "an encoding such as cp1252, gb18030 or utf-16"),
    "separator": (_is_separator, "one character, tab or space"),
    "header_row": (str.isdecimal, "a row number, or 0"),
    "decimal": ({"point", "comma"}.__contains__, "point or comma"),
    "date_order": ({"dmy", "mdy", "ymd"}.__contains__, "dmy, mdy or ymd"),
}


def _names(path: Path, written: str) -> bool:
    return written == path.name or (bool(written) and Path(written).expanduser().resolve() == path.resolve())


def hints_for(path: Path | None, options: TableOptions, inputs: Sequence[Path]) -> Hints:
    """The hints for one of `inputs`, or for a frame if `path` is None."""
    general: dict[str, str] = {}
    addressed: dict[str, str] = {}
    for name, (is_allowed, allowed) in _ALLOWED.items():
        for item in getattr(options, name):
            file, _, value = item.rpartition("=")
            if not any(_names(other, file) for other in inputs):
                _set_once(general, name, value := item, "all files")
            elif path and _names(path, file):
                _set_once(addressed, name, value, path.name)
            if not is_allowed(value):
                raise InputError(
                    f"{flag(name)} cannot be {item!r}: it should be {allowed}, "
                    "alone or after an input file's name and '='."
                )
    return Hints(
        **(general | addressed), addressed=frozenset(addressed), real_names=(), targets=tuple(options.target)
    )


def _set_once(values: dict[str, str], name: str, value: str, files: str) -> None:
    if values.setdefault(name, value) != value:
        raise InputError(
            f"{flag(name)} is both {values[name]!r} and {value!r} for {files}; "
            f"give each file one value, as in {flag(name)} FILE={value}."
        )
