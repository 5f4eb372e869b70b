"""A column's value labels and declared missing values, as Stata, SPSS and R keep them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

from reportgen.rules import forms as rules

Value = str | float


def _key(value: Value) -> Value:
    """The same for 1, 1.0 and "1", and for a label in any case."""
    try:
        return float(value)
    except ValueError:
        return str(value).strip().casefold()


def _text(value: Value) -> str:
    return value if isinstance(value, str) else repr(value).removesuffix(".0")


def _rewritten(column: pa.ChunkedArray, rewrite: Callable[[Value], Value | None]) -> pa.ChunkedArray:
    """Each distinct value is rewritten once. Numbers stay numbers unless one of them becomes text."""
    encoded = column.dictionary_encode().combine_chunks()
    values = [None if value != value else rewrite(value) for value in encoded.dictionary.to_pylist()]
    if pa.types.is_string(column.type) or any(isinstance(value, str) for value in values):
        distinct = pa.array([None if value is None else _text(value) for value in values], pa.string())
    else:
        distinct = pa.array(values, pa.float64())
    return pa.chunked_array([distinct.take(encoded.indices)])


@dataclass(frozen=True)
class Codebook:
    labels: Mapping[Any, str]
    """By code."""
    missing: Iterable[Value] = ()
    missing_ranges: Iterable[tuple[float, float]] = ()

    @cached_property
    def _label_of(self) -> dict[Value, str]:
        return {_key(code): label for code, label in self.labels.items() if label.strip()}

    @cached_property
    def _code_of(self) -> dict[Value, Value]:
        return {_key(label): code for code, label in self.labels.items()}

    def as_labels(self, column: pa.ChunkedArray) -> pa.ChunkedArray:
        return _rewritten(column, lambda value: self._label_of.get(_key(value), value))

    def as_codes(self, column: pa.ChunkedArray) -> pa.ChunkedArray:
        return _rewritten(column, lambda value: self._code_of.get(_key(value), value))

    def without_missing(self, column: pa.ChunkedArray) -> pa.ChunkedArray:
        """With the declared missing values emptied, whether they are written as codes or as labels."""
        if not (self.missing or self.missing_ranges):
            return column
        declared = set(map(_key, self.missing))

        def is_missing(key: Value) -> bool:
            in_range = isinstance(key, float) and any(low <= key <= high for low, high in self.missing_ranges)
            return in_range or key in declared

        declared |= {_key(label) for code, label in self._label_of.items() if is_missing(code)}
        return _rewritten(column, lambda value: None if is_missing(_key(value)) else value)

    def shown(self, stored: pa.ChunkedArray) -> pa.ChunkedArray:
        """Labels where they name categories, and codes where they only remark on a few numbers."""
        codes = self.without_missing(stored)
        used = [_key(code) for code in codes.drop_null().unique().to_pylist() if code == code]
        labels = {code: _key(self._label_of[code]) for code in used if code in self._label_of}
        numbers = {code: label for code, label in labels.items() if isinstance(label, float)}
        # As with ages that are labelled "under 1", "1", "2" and so on.
        label_themselves = all(code == label for code, label in numbers.items())
        if label_themselves and len(numbers) > rules.FEW_VALUES:
            return codes
        return self.as_labels(codes) if 2 * len(labels) > len(used) else codes
