"""The hash and the name that tie a report to its files."""

import hashlib
from os import PathLike
from pathlib import Path

from reportgen.errors import InputError


def file_sha256(path: str | PathLike[str]) -> str:
    """The SHA-256 of a file's bytes, as `sha256sum` prints it."""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def public_name(path: Path) -> str:
    """Without the folder. A name that the locale cannot decode holds surrogates, which JSON refuses."""
    return path.name.encode(errors="surrogateescape").decode(errors="replace")
