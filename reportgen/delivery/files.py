"""Check output files before the long work, and write them whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from reportgen.errors import InputError, ReportgenError
from reportgen.renderer import SUFFIXES


def _draft_of(path: Path) -> Path:
    """Beside the file itself, so that renaming is atomic and a link to it stays a link."""
    return path.resolve().with_name(f".reportgen-{uuid.uuid4().hex}")


def check_outputs(paths: Iterable[Path], inputs: Collection[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(
                f"Cannot tell the format of {path}: its name should end in {', '.join(SUFFIXES)}."
            )
        check_writable(path, inputs)


def check_writable(path: Path, inputs: Iterable[Path]) -> None:
    try:
        for source in filter(Path.exists, inputs):
            if path.exists() and path.samefile(source):
                raise InputError(f"Cannot write {path}: it is one of the inputs.")
            if source.is_dir() and path.resolve().is_relative_to(source.resolve()):
                raise InputError(f"Cannot write {path}: its folder is one of the inputs.")
        if path.exists():
            if not (path.is_file() and os.access(path, os.W_OK)):
                raise InputError(
                    f"Cannot write {path}: it is {'a folder' if path.is_dir() else 'read-only'}."
                )
            path.open("r+b").close()  # Windows refuses this while a viewer has the file open
        draft = _draft_of(path)
        draft.touch()
        draft.unlink()
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.") from None
    except OSError as error:
        raise InputError(_cannot_write(path, error)) from None


def _cannot_write(path: Path, error: OSError) -> str:
    may_be_open = isinstance(error, PermissionError) and os.access(path, os.F_OK)
    return f"Cannot write {path}: {error.strerror}{'; close it if it is open' if may_be_open else ''}."


def write_outputs(contents: Mapping[Path, bytes]) -> None:
    """All files are replaced, or none is."""
    drafts = {path: _draft_of(path) for path in contents}
    backups: dict[Path, Path] = {}
    replaced = []
    try:
        for path, draft in drafts.items():
            draft.write_bytes(contents[path])
            if path.exists():
                shutil.copymode(path, draft)
                backups[path] = _draft_of(path)
                shutil.copy2(path, backups[path])
        for path, draft in drafts.items():
            draft.replace(path.resolve())
            replaced.append(path)
    except OSError as error:
        _restore(replaced, backups)
        raise ReportgenError(_cannot_write(path, error)) from None
    finally:
        for leftover in [*drafts.values(), *backups.values()]:
            leftover.unlink(missing_ok=True)


def _restore(replaced: list[Path], backups: Mapping[Path, Path]) -> None:
    for path in replaced:
        if path in backups:
            backups[path].replace(path.resolve())
        else:
            path.resolve().unlink(missing_ok=True)
