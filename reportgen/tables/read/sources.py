"""A path or a frame, opened as a raw table with its fingerprint."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from reportgen.errors import InputError
from reportgen.record.inputs import Input
from reportgen.settings.tables import TableOptions
from reportgen.tables.read.files import read_file
from reportgen.tables.read.fingerprint import file_sha256, public_name
from reportgen.tables.read.frames import content_sha256, read_frame
from reportgen.tables.read.hints import Hints, hints_for
from reportgen.tables.read.raw import RawTable, tidy


def existing_path(source: Any) -> Path | None:
    """None if `source` is not a path."""
    if not isinstance(source, str | PathLike):
        return None
    try:
        path = Path(source).expanduser()
        if path.is_file() or path.is_dir():
            return path
        problem = "is not a file" if path.exists() else "does not exist"
    except (OSError, RuntimeError):
        problem = "cannot be opened"
    raise InputError(f"{source} {problem}.")


@dataclass
class Source:
    label: str
    path: Path | None
    frame: Any
    hints: Hints
    sha256: str = hashlib.sha256().hexdigest()
    """That of no bytes, until the source has been opened."""

    @classmethod
    def of(cls, given: Any, role: str, options: TableOptions, inputs: Sequence[Path]) -> "Source":
        path = existing_path(given)
        return cls(str(path or role), path, given, hints_for(path, options, inputs))

    def read(self, real_names: Sequence[str] = ()) -> RawTable:
        if self.path:
            try:
                grid = read_file(self.path, replace(self.hints, real_names=tuple(real_names)))
            except InputError:
                # A folder that is no table could be a whole disk, and is not worth hashing.
                self.sha256 = self.sha256 if self.path.is_dir() else file_sha256(self.path)
                raise
            self.sha256 = file_sha256(self.path)
        else:
            grid = read_frame(self.frame, self.label)
            self.sha256 = content_sha256(grid)
        return tidy(grid, self.label, self.hints)

    def describe(self, table: RawTable | None) -> Input:
        name = public_name(self.path) if self.path else None
        return Input(
            file=name, sha256=self.sha256, rows=table and table.rows, columns=table and len(table.columns)
        )
