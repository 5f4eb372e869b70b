"""Read a formula such as `wage ~ school + sex`. The text is only ever parsed, never run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NoReturn, cast, get_args

from reportgen.errors import InputError, suggestion
from reportgen.record.analyses import Family
from reportgen.tables.names import clean_name, find_name

MAX_LENGTH = 5000
MAX_DEPTH = 10
MAX_TERMS = 200
TRANSFORMS = ("log", "log2", "log10", "log1p", "sqrt")
_FUNCTIONS = (*TRANSFORMS, "C", "factor", "I", "offset")
# Chinese keyboards type the wide forms.
_NARROW = str.maketrans("～＋＊：（），＝＜＞“”‘’", "~+*:(),=<>\"\"''")
_FAMILY = re.compile(rf"\s*({'|'.join(get_args(Family))})\s*:(?=.*~)", re.IGNORECASE | re.DOTALL)
_CALL = re.compile(r"([A-Za-z][\w.]*)\s*\(")
_QUOTED = re.compile(r"`([^`]*)`|\"([^\"]*)\"|'([^']*)'")
_BARE = re.compile(r"[^~+*:(),^=<>!|/]+")
_AFTER_NAME = re.compile(r"\s*(?:$|[~+*:),^=<>!])")
_POWER = re.compile(r"(?:\^|\*\*)\s*(\d*)")
_COMPARISON = re.compile(r"[=!<>]=|[<>]")


@dataclass(frozen=True)
class Factor:
    """A column as it enters a term."""

    column: str
    function: str | None = None
    """One of TRANSFORMS, or C to take numbers as categories."""
    power: int = 1
    comparison: tuple[str, str] | None = None
    """An operator and a value, which make the column true or false."""

    @property
    def name(self) -> str:
        if self.comparison:
            return " ".join([self.column, *self.comparison])
        inner = f"{self.function}({self.column})" if self.function in TRANSFORMS else self.column
        return inner if self.power == 1 else f"{inner}^{self.power}"


Product = tuple[Factor, ...]


@dataclass(frozen=True)
class Formula:
    text: str
    family: Family | None
    """None leaves it to the outcome."""
    outcome: Factor
    """For Cox, the event."""
    time: Factor | None
    terms: tuple[Product, ...]
    """Main effects first."""
    offset: Factor | None

    @property
    def factors(self) -> list[Factor]:
        every = [self.outcome, self.time, self.offset, *(factor for term in self.terms for factor in term)]
        return list(dict.fromkeys(filter(None, every)))


def refuse(text: str, problem: str) -> NoReturn:
    shown = text if len(text) <= 80 else text[:79] + "…"
    raise InputError(f"--analysis {shown!r} {problem}{'' if problem.endswith(('.', '?')) else '.'}")


def parse_formula(text: str, columns: Sequence[str]) -> Formula:
    if len(text) > MAX_LENGTH:
        refuse(text, f"is over the limit of {MAX_LENGTH:,} characters")
    return _Parser(clean_name(text), columns).formula()


class _Parser:
    def __init__(self, text: str, columns: Sequence[str]) -> None:
        self.text, self.narrow, self.at = text, text.translate(_NARROW), 0
        self.columns = sorted(columns, key=len, reverse=True)
        self.offset: Factor | None = None

    def formula(self) -> Formula:
        if "~" not in self.narrow:
            refuse(self.text, "needs an outcome, a tilde and terms, as in 'wage ~ school + sex'")
        named = self._match(_FAMILY)
        family = cast(Family, named[1].lower()) if named else None
        time = None
        if self._match(re.compile(r"surv\s*\(", re.IGNORECASE)):
            time = self._factor(1)
            self._expect(",")
            outcome = self._factor(1)
            self._expect(")")
        else:
            outcome = self._factor(0)
        if family and (family == "cox") != bool(time):
            refuse(self.text, "must have both or neither of cox and Surv(time, event)")
        self._expect("~")
        terms = self._sum(0)
        if self._rest():
            self._unexpected("+, * or :")
        if not terms:
            refuse(self.text, "has no term")
        if {each.column for each in (outcome, time) if each} & {
            each.column for term in terms for each in term
        }:
            refuse(self.text, "has its outcome among its terms")
        ordered = tuple(sorted(terms, key=len))
        return Formula(self.text, "cox" if time else family, outcome, time, ordered, self.offset)

    def _sum(self, depth: int) -> list[Product]:
        terms = self._crossing(depth)
        while self._take("+"):
            terms = self._distinct([*terms, *self._crossing(depth)])
        return terms

    def _crossing(self, depth: int) -> list[Product]:
        terms = self._interaction(depth)
        while self._take("*"):
            others = self._interaction(depth)
            terms = self._distinct([*terms, *others, *self._products(terms, others)])
        return terms

    def _interaction(self, depth: int) -> list[Product]:
        terms = self._operand(depth)
        while self._take(":"):
            terms = self._products(terms, self._operand(depth))
        return terms

    def _operand(self, depth: int) -> list[Product]:
        if not self._known_column():
            if self._take("("):
                terms = self._sum(self._deeper(depth))
                self._expect(")")
                return terms
            if self._match(re.compile(r"offset\s*\(")):
                if self.offset:
                    refuse(self.text, "has more than one offset")
                self.offset = self._factor(self._deeper(depth))
                self._expect(")")
                return []
            if self._match(re.compile(r"1\s*(?=$|[+)])")):
                return []
        return [(self._factor(depth),)]

    def _factor(self, depth: int) -> Factor:
        call = None if self._known_column() else self._match(_CALL)
        factor = (
            self._called(call[1].removeprefix("np."), self._deeper(depth)) if call else Factor(self._name())
        )
        if power := self._match(_POWER):
            if (
                power[1] not in ("2", "3", "4")
                or factor.power > 1
                or factor.function == "C"
                or factor.comparison
            ):
                refuse(self.text, "can raise a number only to the power 2, 3 or 4")
            return replace(factor, power=int(power[1]))
        if operator := self._match(_COMPARISON):
            if factor != Factor(factor.column):
                refuse(self.text, "can compare only a column itself with a value")
            return replace(factor, comparison=(operator[0], self._word("a value")))
        return factor

    def _called(self, function: str, depth: int) -> Factor:
        if function not in _FUNCTIONS or function == "offset":
            refuse(self.text, f"cannot use {function!r} there; its functions are {', '.join(_FUNCTIONS)}")
        inner = self._factor(depth)
        self._expect(")")
        if function == "I":
            return inner
        if inner != Factor(inner.column):
            refuse(self.text, f"can apply {function} only to a column itself")
        return Factor(inner.column, "C" if function == "factor" else function)

    def _known_column(self) -> str | None:
        """The longest column name that stands here whole, whatever signs it holds."""
        self._rest()
        here = (name for name in self.columns if self.text.startswith(name, self.at))
        return next((name for name in here if _AFTER_NAME.match(self.narrow, self.at + len(name))), None)

    def _name(self) -> str:
        if name := self._known_column():
            self.at += len(name)
            return name
        written = self._word("a column")
        try:
            return find_name(written, self.columns, "The real table", "--analysis")
        except InputError:
            if re.search(r"(^|\s)-|^[0.]$", written):
                refuse(self.text, "cannot remove terms or the intercept, or use '.'; list the columns with +")
            refuse(
                self.text,
                f"names {written[:60]!r}, which the real table lacks{suggestion(written, self.columns)}",
            )

    def _word(self, wanted: str) -> str:
        if quoted := self._match(_QUOTED):
            return self.text[quoted.start() + 1 : quoted.end() - 1]
        bare = self._match(_BARE) or self._unexpected(wanted)
        return self.text[bare.start() : bare.end()].strip()

    def _products(self, first: list[Product], second: list[Product]) -> list[Product]:
        if not first or not second:
            refuse(self.text, "cannot multiply by an offset or the intercept")
        return self._distinct([tuple(dict.fromkeys(one + other)) for one in first for other in second])

    def _distinct(self, terms: list[Product]) -> list[Product]:
        by_factors: dict[frozenset[Factor], Product] = {}
        for term in terms:
            by_factors.setdefault(frozenset(term), term)
        if len(by_factors) > MAX_TERMS:
            refuse(self.text, f"is over the limit of {MAX_TERMS} terms")
        return list(by_factors.values())

    def _deeper(self, depth: int) -> int:
        if depth >= MAX_DEPTH:
            refuse(self.text, f"nests brackets more than {MAX_DEPTH} deep")
        return depth + 1

    def _rest(self) -> str:
        """What is left to read, after passing over any spaces."""
        rest = self.narrow[self.at :].lstrip()
        self.at = len(self.text) - len(rest)
        return rest

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self._rest()
        if found := pattern.match(self.narrow, self.at):
            self.at = found.end()
        return found

    def _take(self, sign: str) -> bool:
        return bool(self._match(re.compile(re.escape(sign))))

    def _expect(self, sign: str) -> None:
        if not self._take(sign):
            self._unexpected(repr(sign))

    def _unexpected(self, wanted: str) -> NoReturn:
        rest = self._rest()
        refuse(self.text, f"needs {wanted} {f'before {rest[:20]!r}' if rest else 'at its end'}")
