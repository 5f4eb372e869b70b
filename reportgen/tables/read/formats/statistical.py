"""Stata, SPSS and SAS files."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from reportgen.errors import InputError, first_line
from reportgen.tables.limits import check_shape
from reportgen.tables.read.codebook import Codebook
from reportgen.tables.read.frames import from_series
from reportgen.tables.read.hints import Hints
from reportgen.tables.read.raw import Grid

_READERS = {
    ".dta": pyreadstat.read_dta,
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".por": pyreadstat.read_por,
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
}
# pyreadstat knows only the commonest display formats of dates, and leaves the others as numbers.
_DATE_FORMAT = re.compile(r"%-?t?d.*|(DATE|DDMMYY|MMDDYY|YYMMDD|MONYY|YYMM|YYQ|WORDDAT)[A-Z]?\d*\.?")
_DATETIME_FORMAT = re.compile(r"%-?t[cC].*|(DATETIME|DATEAMPM)[\d.]*")
_TRANSPORT_RECORD = 80
_MONTHS_IN_PERIOD = {"%tm": 1, "%tq": 3, "%th": 6}


def read_statistical(path: Path, label: str, hints: Hints) -> Grid:
    read = _READERS[path.suffix.lower()]
    # A transport file does not count its rows, but it is made of whole records.
    if read is pyreadstat.read_xport and path.stat().st_size % _TRANSPORT_RECORD:
        raise InputError(f"{label} is cut short, or is not a .xpt file.")
    # These files name their own encoding, so only an option that names the file overrides it.
    options: dict[str, Any] = {}
    if "encoding" in hints.addressed and read is not pyreadstat.read_por:
        options["encoding"] = hints.encoding
    if read is pyreadstat.read_sav:
        options["user_missing"] = True
    try:
        outline = read(path, metadataonly=True, **options)[1]
        check_shape(label, outline.number_rows or 0, outline.number_columns)
        formats = set(filter(None, outline.original_variable_types.values()))
        frame, about = read(
            path,
            extra_date_formats=list(filter(_DATE_FORMAT.fullmatch, formats)),
            extra_datetime_formats=list(filter(_DATETIME_FORMAT.fullmatch, formats)),
            **options,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(
            f"{label} cannot be read as a {path.suffix} file ({first_line(error)}); if it is not damaged, "
            f"name its encoding, as in --encoding {path.name}=cp1252."
        ) from None
    codebooks = {place: _codebook(about, name) for place, name in enumerate(frame.columns)}
    return Grid(
        list(frame.columns),
        [_column(frame[name], about) for name in frame.columns],
        codebooks={place: codebook for place, codebook in codebooks.items() if codebook},
    )


def _column(series: Any, about: Any) -> pa.ChunkedArray:
    if series.dtype.kind in "if":
        display = (about.original_variable_types[series.name] or "").replace("-", "")
        if months := _MONTHS_IN_PERIOD.get(display[:3]):
            periods = np.datetime64("1960-01") + (series.to_numpy() * months).astype("timedelta64[M]")
            return pa.chunked_array([pa.array(periods.astype("datetime64[s]"), from_pandas=True)])
        if about.readstat_variable_types[series.name] == "float":
            series = series.astype("float32")
    return from_series(series)


def _codebook(about: Any, name: str) -> Codebook | None:
    labels = dict(about.variable_value_labels.get(name, {}))
    bounds = [(each["lo"], each["hi"]) for each in about.missing_ranges.get(name, [])]
    missing = [low for low, high in bounds if low == high]
    if about.readstat_variable_types[name] != "string":
        # Stata's missing values .a to .z are read as empty cells, and their labels are kept by letter.
        missing += [labels.pop(code) for code in list(labels) if isinstance(code, str)]
    ranges = [(low, high) for low, high in bounds if low != high]
    return Codebook(labels, missing, ranges) if labels or missing or ranges else None
