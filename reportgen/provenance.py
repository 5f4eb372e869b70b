"""Who made an audit, when, with what, and how to repeat it."""

import base64
import glob
import io
import platform
import re
import shlex
from collections.abc import Iterator, Mapping
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import reportgen
from reportgen.errors import InputError
from reportgen.record.audit import Cover, Provenance
from reportgen.settings.base import Options, flag
from reportgen.settings.output import CoverOptions
from reportgen.settings.tables import PER_FILE
from reportgen.tables.read.fingerprint import public_name

LIBRARIES = ("scikit-learn", "numpy", "scipy", "pandas", "pyarrow", "numba")
LOGO_PIXELS = (480, 160)


def cover_of(options: CoverOptions) -> Cover:
    return Cover(**options.model_dump(exclude={"logo"}), logo=_logo(options.logo) if options.logo else None)


def _logo(path: Path) -> str:
    """Redrawn small, which also drops the picture's metadata."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=("PNG", "JPEG")) as original:
            picture = ImageOps.exif_transpose(original).convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        why = getattr(error, "strerror", None) or "it is not a usable PNG or JPEG picture"
        raise InputError(f"Cannot read the logo {path}: {why}.") from None
    picture.thumbnail(LOGO_PIXELS)
    picture.info.clear()
    picture.save(png := io.BytesIO(), "PNG")
    return base64.b64encode(png.getvalue()).decode("ascii")


def provenance_of(
    tables: list[Any],
    files: dict[str, Any],
    groups: list[Options],
    draws: Mapping[str, list[Any]] | None = None,
) -> Provenance:
    """`tables` are the command's arguments, and `files` and `draws` its options that name files."""
    versions = {"reportgen": reportgen.__version__, "Python": platform.python_version()}
    versions |= {library: version(library) for library in LIBRARIES}
    command = _command(tables, files, groups, draws or {})
    return Provenance(created=date.today(), versions=versions, command=command)


def _command(
    tables: list[Any], files: dict[str, Any], groups: list[Options], draws: Mapping[str, list[Any]]
) -> str | None:
    files = {name: source for name, source in files.items() if source is not None}
    options = [pair for group in groups for pair in _given(group)]
    drawn = [(name, source) for name, sources in draws.items() for source in sources]
    sources = [*tables, *files.values(), *(source for _, source in drawn)]
    if not all(isinstance(source, Path) for source in sources):
        return None
    if any(value is None for _, value in options):
        return None
    names = _distinct_names(sources)
    words = ["reportgen", "audit", *(names[table.resolve()] for table in tables)]
    options = [
        (name, _without_folder(value, names) if name in PER_FILE else value) for name, value in options
    ]
    options[:0] = [("draws", f"{name}={glob.escape(names[path.resolve()])}") for name, path in drawn]
    for name, value in [*((name, names[path.resolve()]) for name, path in files.items()), *options]:
        if value is True:
            words.append(flag(name))
        else:
            words += [f"{flag(name)}={value}"] if str(value).startswith("-") else [flag(name), str(value)]
    return " ".join(map(_quoted_for_windows if platform.system() == "Windows" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """cmd.exe takes single quotes as text, and it and PowerShell both understand double ones."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    # Backslashes count as escapes only before a quote.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


def _distinct_names(paths: list[Path]) -> dict[Path, str]:
    """Files of one name get numbered folders in place of their own."""
    names = {path.resolve(): public_name(path) for path in paths}
    every = list(names.values())
    return {
        path: f"{number}/{name}" if every.count(name) > 1 else name
        for number, (path, name) in enumerate(names.items(), 1)
    }


def _without_folder(value: Any, names: dict[Path, str]) -> Any:
    file, _, rest = str(value).rpartition("=")
    return f"{names.get(Path(file).expanduser().resolve(), Path(file).name)}={rest}" if file else value


def _given(group: Options) -> Iterator[tuple[str, str | bool | None]]:
    """The options that were set, and the seed. None marks a value that a command line cannot spell."""

    def spelled(value: Any) -> str | None:
        return str(value) if isinstance(value, str | int | float | None) else None

    for name, value in group:
        if value is False or (name not in group.model_fields_set and name != "seed"):
            continue
        if isinstance(value, dict):
            yield from ((name, spelled(item) and f"{key}={item}") for key, item in value.items())
        elif isinstance(value, list):
            yield from ((name, spelled(item)) for item in value)
        else:
            yield name, True if value is True else spelled(value)
