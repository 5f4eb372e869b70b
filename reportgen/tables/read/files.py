"""Opening a file: its format and compression follow from its name."""

import bz2
import codecs
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa

from reportgen.errors import InputError
from reportgen.tables.limits import check_bytes, check_shape
from reportgen.tables.read.delimited import read_delimited
from reportgen.tables.read.frames import from_arrow
from reportgen.tables.read.hints import Hints
from reportgen.tables.read.json_lines import read_json
from reportgen.tables.read.raw import Grid

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_PARQUET = {".parquet", ".pq"}
_JSON = {".jsonl", ".ndjson", ".json"}
_UNPACKERS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


def read_file(path: Path, hints: Hints) -> Grid:
    label, suffix = str(path), path.suffix.lower()
    try:
        check_bytes(label, path.stat().st_size)
        if suffix in _PARQUET:
            return _read_parquet(path, label)
        if suffix in _WORKBOOKS:
            from reportgen.tables.read.workbook import read_workbook

            return read_workbook(path, label, hints)
        name, data = _unpack(path, label)
    except _DAMAGE:
        raise InputError(f"{label} is damaged, or is not a {suffix} file.") from None
    inner = PurePath(name).suffix.lower()
    if inner in _PARQUET | _WORKBOOKS:
        raise InputError(f"{label} holds a {inner} file; unpack it first.")
    data = _as_utf8(data, path, hints)
    return read_json(data, label) if inner in _JSON else read_delimited(data, label, hints)


def _read_parquet(path: Path, label: str) -> Grid:
    import pyarrow.parquet

    with path.open("rb") as file:
        parquet = pyarrow.parquet.ParquetFile(file)
        layout = parquet.metadata
        check_shape(label, layout.num_rows, layout.num_columns)
        check_bytes(label, sum(layout.row_group(n).total_byte_size for n in range(layout.num_row_groups)))
        return from_arrow(parquet.read())


def _unpack(path: Path, label: str) -> tuple[str, bytes]:
    """The name and the bytes of the file inside."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        return _unzip(path, label)
    if suffix not in _UNPACKERS:
        return path.name, path.read_bytes()
    with path.open("rb") as file, _UNPACKERS[suffix](file) as stream:
        return path.stem, _read_within_limit(stream, label)


def _unzip(path: Path, label: str) -> tuple[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX")]
        if len(members) != 1:
            raise InputError(f"{label} holds {len(members)} files; unpack the one to read.")
        check_bytes(label, members[0].file_size)
        try:
            return members[0].filename, archive.read(members[0])
        except RuntimeError:
            raise InputError(f"{label} has a password or an unusual compression; unpack it first.") from None


def _read_within_limit(stream: Any, label: str) -> bytes:
    blocks, size = [], 0
    while block := stream.read(16 << 20):
        size += len(block)
        check_bytes(label, size)
        blocks.append(block)
    return b"".join(blocks)


def _as_utf8(data: bytes, path: Path, hints: Hints) -> bytes:
    encoding = codecs.lookup(hints.encoding or "utf-8").name
    is_utf8 = encoding.startswith("utf-8")
    if is_utf8 and data.isascii() and b"\0" not in data[:4]:
        return data
    # One option for files from two programs would garble the other's accents without an error.
    if not is_utf8 and "encoding" not in hints.addressed and _has_utf8_accents(data):
        raise InputError(
            f"{path} is valid UTF-8, which --encoding {hints.encoding} would garble; "
            f"say which file is meant, as in --encoding FILE={hints.encoding}."
        )
    advice = f"name the file's encoding, as in --encoding {path.name}=cp1252, =gb18030 or =utf-16."
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{path}, line {line}: this is not {encoding} text; {advice}") from None
    if "\0" in text[:4]:
        raise InputError(f"{path} is not {encoding} text; {advice}")
    return (data if is_utf8 else text.encode(errors="replace")).removeprefix(codecs.BOM_UTF8)


def _has_utf8_accents(data: bytes) -> bool:
    return not data.isascii() and data.decode(errors="ignore").encode() == data
