"""Finding values in cells, whatever their case and spacing, also inside longer text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.tables.parse.cells import Cells
from reportgen.tables.read.hints import Hints
from reportgen.tables.read.raw import RawTable
from reportgen.tables.sampling import Rows
from reportgen.tables.table import Table

ANY_PUNCTUATION = r"[^\pL\pN\pM]+"
# Within an email address or a decimal number, a point or a hyphen is part of the value.
OUTER_PUNCTUATION = r"[._+-]*(?:[^\pL\pN\pM@._+-]+|$)"
# Inside a longer text, a value is known by this many of its first words.
MAX_WORDS = 8
MIN_INSIDE_BYTES = 6
MAX_SEARCHED_WORDS = 1_000_000


def cells_of(table: Table, name: str) -> Cells:
    """A column that is left out, or the labels of one that is in use."""
    if name in table.left_out:
        column = table.left_out[name]
    else:
        labels = next(variable.labels for variable in table.variables if variable.name == name)
        codes = table.column(name)
        known = codes < len(labels)
        column = pa.chunked_array(
            [pa.array(labels).take(pa.array(np.where(known, codes, 0).astype(int), mask=~known))]
        )
    return Cells.of(RawTable("", {name: column}, table.row_numbers, Hints(), None, True), name)


@dataclass(frozen=True, eq=False)
class Texts:
    """The different texts of one column, as words in lower case."""

    words: pa.ListArray
    of_row: Rows
    """Each row's text. An empty cell has `len(words)`."""

    @classmethod
    def of(cls, texts: pa.Array, of_row: Rows, punctuation: str) -> Self:
        plain = pc.replace_substring_regex(pc.utf8_lower(texts), r"^(\d+)\.0+$", r"\1")
        # Chinese has no spaces, so each character counts as a word.
        spaced = pc.replace_substring_regex(plain, r"\p{Han}", r" \0 ")
        words = pc.utf8_trim_whitespace(pc.replace_substring_regex(spaced, punctuation, " "))
        return cls(pc.split_pattern(words, " "), of_row)

    @cached_property
    def whole(self) -> pa.Array:
        return _joined(self.words)

    @cached_property
    def openings(self) -> pa.Array:
        """Null where a text is too short to be sought inside others."""
        joined = _joined(pc.list_slice(self.words, 0, MAX_WORDS))
        return pc.if_else(pc.less(pc.binary_length(joined), MIN_INSIDE_BYTES), None, joined)

    def equal_to(self, values: pa.Array) -> tuple[Rows, Rows]:
        """The texts that are one of these values, and which."""
        return _places(self.whole, values)

    def holding(self, openings: pa.Array, most_words: int) -> tuple[Rows, Rows]:
        """Each text with each of these openings that it holds as a run of whole words."""
        words = pc.list_flatten(self.words)[:MAX_SEARCHED_WORDS]
        text = pc.list_parent_indices(self.words).to_numpy()[:MAX_SEARCHED_WORDS]
        starts, runs, found = np.arange(len(words)), words, []
        for length in range(1, most_words + 1):
            run, opening = _places(pc.utf8_ltrim(runs, "0"), openings)
            found.append((text[starts[run]], opening))
            goes_on = np.append(text, -1)[np.minimum(starts + length, len(text))] == text[starts]
            starts = starts[goes_on]
            if not len(starts):
                break
            runs = pc.binary_join_element_wise(runs.filter(goes_on), words.take(starts + length), "")
        texts, which = map(np.concatenate, zip(*found, strict=True))
        return texts, which

    def rows_with(self, texts: Rows, values: Rows) -> tuple[Rows, Rows]:
        """From pairs of a text and a value to pairs of a row and a value."""
        order = np.argsort(self.of_row, kind="stable")
        counts = np.bincount(self.of_row, minlength=len(self.words) + 1)
        starts, sizes = (np.cumsum(counts) - counts)[texts], counts[texts]
        within = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return order[np.repeat(starts, sizes) + within], np.repeat(values, sizes)


def _joined(words: pa.ListArray) -> pa.Array:
    # A spreadsheet drops the zeros in front of a number.
    return pc.utf8_ltrim(pc.binary_join(words, ""), "0")


def _places(texts: pa.Array, values: pa.Array) -> tuple[Rows, Rows]:
    places = pc.index_in(texts, value_set=values, skip_nulls=True).fill_null(-1).to_numpy()
    found = np.flatnonzero(places >= 0)
    return found, places[found].astype(np.intp)
