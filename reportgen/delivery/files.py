"""Check output files before the long work, and write them whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

from reportgen.errors import InputError, ReportgenError
from reportgen.renderer import SUFFIXES


def _draft_of(path: Path) -> Path:
    """Beside the file itself, so that renaming is atomic and a link to it stays a link."""
    return path.resolve().with_name(f".reportgen-{uuid.uuid4().hex}")


def check_outputs(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(
                f"Cannot tell the format of {path}: its name should end in {', '.join(SUFFIXES)}."
            )
        try:
            if path.exists():
                if any(source.exists() and path.samefile(source) for source in inputs):
                    raise InputError(f"Cannot write {path}: it is one of the inputs.")
                if not (path.is_file() and os.access(path, os.W_OK)):
                    raise InputError(
                        f"Cannot write {path}: it is {'a folder' if path.is_dir() else 'read-only'}."
                    )
            draft = _draft_of(path)
            draft.touch()
            draft.unlink()
        except FileNotFoundError:
            raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.") from None
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def write_outputs(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are written."""
    drafts = {path: _draft_of(path) for path in contents}
    try:
        for path, draft in drafts.items():
            draft.write_bytes(contents[path])
            if path.exists():
                shutil.copymode(path, draft)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise ReportgenError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
