"""Real identifiers: values of the columns that the audit leaves out, found in the synthetic table."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import InputError
from reportgen.evaluator.disclosure.chance import Matches, density_around, share_metric
from reportgen.evaluator.disclosure.known import name_has
from reportgen.evaluator.disclosure.texts import (
    ANY_PUNCTUATION,
    MAX_WORDS,
    OUTER_PUNCTUATION,
    Texts,
    cells_of,
)
from reportgen.evaluator.study.people import count_people, people_of
from reportgen.evaluator.study.study import Study, once
from reportgen.record.disclosure import IdentifierMatches
from reportgen.record.findings import Finding
from reportgen.record.inputs import Column
from reportgen.rules import disclosure as rules
from reportgen.tables.names import loose_name
from reportgen.tables.parse.dates import read_dates
from reportgen.tables.parse.numbers import read_numbers
from reportgen.tables.read.raw import matches
from reportgen.tables.sampling import Floats, Rows, holders, sorted_unique
from reportgen.tables.table import Table

EMAIL = r"[\pL\pN._+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+"
RANDOM_KEY = r"[0-9a-f]{24,}"
NUMBERED = r"\pL*\d+(?:\pL{1,3}\d+)?\pL*"
MAX_PLAIN_LABELS = 20
_CONTACT = re.compile(r"(tele)?phone|tel|mobile|ssn|passport|address|姓名|电话|手机|身份证|地址")
_PERSON_NAME = re.compile(
    r"(patient|customer|client|person|contact|employee|student|member)?"
    r"(first|last|full|sur|given|family|user)?name"
)


@dataclass(frozen=True)
class Leak:
    matches: IdentifierMatches
    finding: Finding | None
    rows: Rows
    people: Rows


def _is_personal(column: Column) -> bool:
    named = name_has(column.name, _CONTACT) or _PERSON_NAME.fullmatch(loose_name(column.name))
    return bool(named) or column.reason == "pii"


@once
def _columns(study: Study) -> list[Column]:
    """Those that are left out, and names that repeat enough to have been read as categories."""
    varied = {variable.name for variable in study.variables if len(variable.labels) > MAX_PLAIN_LABELS}
    return [
        column
        for column in study.dataset.columns
        if (column.name in study.real.left_out and column.reason not in (None, "empty", "constant", "weight"))
        or (column.name in varied and _is_personal(column))
    ]


@once
def _texts(study: Study, table: Table, name: str, punctuation: str) -> Texts:
    distinct = cells_of(table, name).distinct
    return Texts.of(distinct.narrow, distinct.index, punctuation)


class Sought:
    """One real column's values, and for each the person whom it identifies."""

    def __init__(self, study: Study, column: Column, texts: pa.Array, of_row: Rows) -> None:
        self.study, self.column = study, column
        self.emails = bool(matches(texts[:1000], rf"\s*{EMAIL}\s*").mean() > 0.5)
        self.measured = column.kind in ("numeric", "date")
        self.punctuation = OUTER_PUNCTUATION if self.emails or column.kind == "numeric" else ANY_PUNCTUATION
        own = Texts.of(texts, of_row, self.punctuation)
        self.values, self.openings = own.whole, own.openings
        self.most_words = min(pc.max(pc.list_value_length(own.words)).as_py() + 3, MAX_WORDS)
        self.chance = self._chance()
        dense = np.zeros(len(texts), bool) if self.chance is None else self.chance >= rules.DENSE_SHARE
        if dense.mean() > 0.5 and _is_personal(column):
            # A generator counts rows, but not its way to a real telephone number.
            self.chance, dense = None, np.zeros(len(texts), bool)
        self.serial = bool(dense.mean() > 0.9)
        if not self.serial:
            self._find_owners(own, telling=~dense & ~matches(self.values, ""))

    def _chance(self) -> Floats | None:
        """Of each value's being in another table of this size, where its form tells."""
        unguessable = matches(self.values, EMAIL if self.emails else RANDOM_KEY)
        if unguessable.mean() > 0.5:
            return np.where(unguessable, 0.0, 1.0)
        numbers = self._numbers()
        known = ~np.isnan(numbers)
        if known.mean() < 0.9:
            return None
        chance = np.ones(len(numbers))
        chance[known] = density_around(numbers[known])
        return chance

    def _numbers(self) -> Floats:
        """Each value as a whole number, or NaN."""
        numbers = np.full(len(self.values) + 1, np.nan)
        if self.measured:
            cells = cells_of(self.study.real, self.column.name)
            with suppress(InputError):
                dated = self.column.kind == "date"
                read = read_dates(cells).values * 86_400 if dated else read_numbers(cells).values * 10_000
                numbers[cells.distinct.index] = np.where(np.abs(read) < 2**53, read.round(), np.nan)
        else:
            numbered = matches(self.values, NUMBERED)
            digits = pc.replace_substring_regex(self.values.filter(numbered), r"\D", "")
            numbers[:-1][numbered] = pc.utf8_slice_codeunits(digits, -15).cast(pa.float64()).to_numpy()
        return numbers[:-1]

    def _find_owners(self, own: Texts, telling: np.ndarray) -> None:
        people, count = people_of(self.study, self.study.real), len(self.values)
        rows, values = own.rows_with(*own.equal_to(self.values))
        self.owner = np.full(count, -1)
        self.owner[values] = people[rows]
        owners = holders(values, people[rows], count)
        proper = self.emails or (_is_personal(self.column) and not self.measured and self.chance is not None)
        if proper and (owners[values] > 1).mean() > 0.5:
            # Even where the rows were not grouped, an address with many rows is one person's.
            held_by = np.minimum(owners, 1)
        else:
            seen_rows, seen, _ = self._search(self.study.real)
            held_by = holders(np.append(values, seen), people[np.append(rows, seen_rows)], count)
        self.identifying = telling & (held_by == 1) & (owners > 0)
        self.natural = int(owners[telling & (held_by == 2)].sum())

    def _search(self, table: Table) -> tuple[Rows, Rows, int]:
        """Rows with the values that they hold, and in how many columns."""
        names = dict.fromkeys([*table.left_out, *(each.name for each in _columns(self.study) if each.used)])
        measured = {each.name for each in _columns(self.study) if each.kind in ("numeric", "date")}
        found = [(np.empty(0, np.intp), np.empty(0, np.intp))]
        for name in names:
            if name == self.column.name:
                texts = _texts(self.study, table, name, self.punctuation)
                found.append(texts.rows_with(*texts.equal_to(self.values)))
            if not (self.measured or name in measured):
                texts = _texts(self.study, table, name, self.punctuation)
                found.append(texts.rows_with(*texts.holding(self.openings, self.most_words)))
        rows, values = map(np.concatenate, zip(*found, strict=True))
        return rows, values, max(sum(len(each) > 0 for each, _ in found) - 1, 1)

    def _repeated(self, table: Table) -> int:
        if not (self.column.used or self.column.name in table.left_out):
            return 0
        texts = _texts(self.study, table, self.column.name, self.punctuation)
        counts = np.bincount(texts.of_row)[: len(texts.words)]
        return int(counts[counts > 1].sum())

    def leak(self, table: Table) -> Leak:
        name, nothing = self.column.name, np.empty(0, np.intp)
        if self.serial:
            return Leak(IdentifierMatches(column=name, found=None), None, nothing, nothing)
        rows, values, places = self._search(table)
        telling = self.identifying[values]
        people, everyone = (
            sorted_unique(self.owner[values[telling]]),
            count_people(self.study, self.study.real),
        )
        modelled = 0.0 if self.chance is None else places * float(self.chance[self.identifying].sum())
        scale = len(table) / len(self.study.real)
        found = Matches(len(people), self.natural, scale, self._repeated(table), modelled)
        by_form = self.chance is not None and not self.measured
        sure = found.exceed_model() if by_form else True
        if self.natural or not by_form:
            sure = sure and found.exceed_real_pairs(rules.IDENTIFIER_TIMES_CHANCE)
        share = share_metric(len(people) / everyone, everyone, min(found.expected / everyone, 1))
        figures = IdentifierMatches(column=name, found=share)
        if not sure:
            return Leak(figures, None, nothing, nothing)
        finding = Finding(
            code="real-identifiers", feature=name, severity="critical", count=len(people), share=share.value
        )
        return Leak(figures, finding, rows[telling], people)


@once
def _sought(study: Study, name: str) -> list[Sought]:
    """A column's values and, for free text, also the email addresses in it."""
    column = next(each for each in _columns(study) if each.name == name)
    distinct = cells_of(study.real, name).distinct
    if not len(distinct.texts):
        return []
    sought = [Sought(study, column, distinct.narrow, distinct.index)]
    if not (sought[0].emails or sought[0].measured or sought[0].serial):
        inside = pc.struct_field(pc.extract_regex(distinct.narrow, f"(?P<email>{EMAIL})"), "email")
        emails = inside.dictionary_encode()
        if count := len(emails.dictionary):
            of_text = np.append(emails.indices.fill_null(count).to_numpy(), count)
            sought.append(Sought(study, column, emails.dictionary, of_text[distinct.index]))
    return sought


def leaked_identifiers(study: Study, table: Table) -> list[Leak]:
    """One for each column."""
    by_column = ([each.leak(table) for each in _sought(study, column.name)] for column in _columns(study))
    return [max(leaks, key=lambda leak: len(leak.people)) for leaks in by_column if leaks]
