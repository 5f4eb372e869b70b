"""What each factor of a formula means for these columns: a number, or a set of categories."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import eq, ge, gt, le, lt, ne

import numpy as np
import pandas as pd

from reportgen.evaluator.checks.analyses.formula import TRANSFORMS, Factor, Formula, refuse
from reportgen.evaluator.checks.analyses.people import scarce_cells
from reportgen.evaluator.publish import binning, category_bin
from reportgen.evaluator.study.people import real_people
from reportgen.evaluator.study.study import Study
from reportgen.rules import analyses as rules
from reportgen.tables.parse.cells import number_text
from reportgen.tables.sampling import Floats, far_limits
from reportgen.tables.table import Table, Variable

MAX_LEVELS = 100
_OPERATORS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_TRUE = ("1", "true", "t", "yes", "y")


@dataclass(frozen=True, eq=False)
class Reader:
    """Reads one factor from any table: numbers, or the places of categories in `labels`."""

    name: str
    read: Callable[[Table], Floats]
    labels: tuple[str | None, ...] = ()
    """In the order that R and statsmodels would give them. None for one that may not be shown."""
    capped: bool = False

    def level(self, place: int) -> str | None:
        label = self.labels[place]
        return None if label is None else f"{self.name}[{label}]"


def variable_for(study: Study, formula: Formula, factor: Factor) -> Variable:
    found = next((each for each in study.variables if each.name == factor.column), None)
    if found is None:
        refuse(
            formula.text,
            f"names {factor.column!r}, which is left out of the audit; `reportgen inspect` shows why",
        )
    return found


def predictor(study: Study, formula: Formula, factor: Factor) -> Reader:
    variable = variable_for(study, formula, factor)
    if factor.function == "C" and not variable.coded:
        return _numbers_as_categories(study, formula, variable)
    if factor.function == "C" or (factor == Factor(factor.column) and _is_category(study, variable)):
        return _categories(study, variable)
    return number(study, formula, factor)


def _is_category(study: Study, variable: Variable) -> bool:
    """A formula means the numbers of a column of 0 and 1, and of a target that is read as classes."""
    named = any(question.target.name == variable.name for question in study.dataset.questions)
    return variable.coded and not ((named or variable.kind == "boolean") and _label_numbers(variable))


def _label_numbers(variable: Variable) -> list[float]:
    try:
        numbers = [float(label) for label in variable.labels]
    except ValueError:
        return []
    return numbers if np.isfinite(numbers).all() else []


def _by_code(variable: Variable, values: list[float]) -> Callable[[Table], Floats]:
    """A value for each label. A category that the real table lacks has none."""
    lookup = np.array([*values, np.nan])
    return lambda table: lookup[np.nan_to_num(table.column(variable.name), nan=-1).astype(np.intp)]


def _categories(study: Study, variable: Variable) -> Reader:
    """The rarest beyond MAX_LEVELS share the last place."""
    count, numbers = min(len(variable.labels), MAX_LEVELS), _label_numbers(variable)
    bins = [category_bin(study, variable, code) for code in range(count)]
    labels = [shown.label if shown else None for shown in bins]
    as_written = all(label in (None, own) for label, own in zip(labels, variable.labels, strict=False))
    # The alphabetical order of withheld labels would say something about them.
    order = sorted(range(count), key=(numbers or variable.labels).__getitem__) if as_written else range(count)
    places = [*np.argsort(order), *[count] * (len(variable.labels) - count)]
    pooled = [None] if len(variable.labels) > count else []
    return Reader(variable.name, _by_code(variable, places), (*(labels[code] for code in order), *pooled))


def _numbers_as_categories(study: Study, formula: Formula, variable: Variable) -> Reader:
    real = study.real.column(variable.name)
    rows = np.flatnonzero(~np.isnan(real))
    levels = np.unique(real[rows])
    if len(levels) > MAX_LEVELS or variable.kind == "date":
        refuse(formula.text, f"can take as categories only numbers with at most {MAX_LEVELS} values")

    def read(table: Table) -> Floats:
        values = table.column(variable.name)
        return np.where(np.isin(values, levels), levels.searchsorted(values), np.nan)

    scarce = scarce_cells(study, [real[rows]], rows)
    labels = (None if (level,) in scarce else number_text(level) for level in levels.tolist())
    return Reader(variable.name, read, tuple(labels))


def number(study: Study, formula: Formula, factor: Factor) -> Reader:
    variable = variable_for(study, formula, factor)
    if factor.comparison:
        return Reader(factor.name, _compared(formula, variable, *factor.comparison))
    plain = _as_numbers(formula, variable)

    def read(table: Table) -> Floats:
        with np.errstate(all="ignore"):
            values = (
                getattr(np, factor.function)(plain(table)) if factor.function in TRANSFORMS else plain(table)
            )
            values = values**factor.power
        return np.where(np.isfinite(values), values, np.nan)

    real = read(study.real)
    if (np.isnan(real) > np.isnan(plain(study.real))).any():
        refuse(formula.text, f"cannot compute {factor.name!r} for some real values; log1p allows zeros")
    if limits := _needed_caps(study, real):
        return Reader(factor.name, lambda table: np.clip(read(table), *limits), capped=True)
    return Reader(factor.name, read)


def _needed_caps(study: Study, real: Floats) -> tuple[float, float] | None:
    """One person's value that dominates a column could be worked out from a standard error."""
    rows = np.flatnonzero(~np.isnan(real))
    values, whose = real[rows], real_people(study, rows)
    squares = np.bincount(whose, (values - values.mean()) ** 2)
    if squares.max() <= rules.DOMINANT_SHARE * squares.sum():
        return None
    by_person = pd.Series(values).groupby(whose)
    low, high = far_limits(by_person.min().to_numpy(), by_person.max().to_numpy(), study.options.min_count)
    return None if low <= values.min() and values.max() <= high else (low, high)


def _as_numbers(formula: Formula, variable: Variable) -> Callable[[Table], Floats]:
    if not variable.coded:
        return lambda table: table.column(variable.name)
    if variable.kind == "boolean":
        return _by_code(variable, [label.casefold() in _TRUE for label in variable.labels])
    if not _label_numbers(variable):
        refuse(
            formula.text,
            f"needs numbers in {variable.name!r}, which has categories; "
            f'to pick one, write {variable.name} == "label"',
        )
    return _by_code(variable, _label_numbers(variable))


def _compared(formula: Formula, variable: Variable, sign: str, value: str) -> Callable[[Table], Floats]:
    compare = _OPERATORS[sign]
    if variable.coded and not _label_numbers(variable):
        chosen = [label == value for label in variable.labels]
        chosen = (
            chosen if any(chosen) else [label.casefold() == value.casefold() for label in variable.labels]
        )
        if sign not in ("==", "!=") or not any(chosen):
            refuse(formula.text, f"can compare {variable.name!r} only by == or != with one of its categories")
        return _by_code(variable, [compare(each, True) for each in chosen])
    try:
        dated = variable.kind == "date"
        bound = (
            (np.datetime64(value) - np.datetime64(0, "D")) / np.timedelta64(1, "D") if dated else float(value)
        )
    except ValueError:
        refuse(
            formula.text, f"compares {variable.name!r} with {value[:60]!r}, which is another kind of value"
        )
    plain = _as_numbers(formula, variable)
    return lambda table: np.where(np.isnan(plain(table)), np.nan, compare(plain(table), bound))


def has_two_values(study: Study, formula: Formula, factor: Factor) -> bool:
    values = study.real.column(variable_for(study, formula, factor).name)
    return bool(factor.comparison) or len(np.unique(values[~np.isnan(values)])) == 2


def event(study: Study, formula: Formula) -> Reader:
    """1 for yes, true, the larger of two numbers or, as in R, the later of two labels; else 0."""
    factor = formula.outcome
    variable = variable_for(study, formula, factor)
    if factor.comparison:
        return number(study, formula, factor)
    words = variable.kind == "categorical" and not _label_numbers(variable)
    if not has_two_values(study, formula, factor) or (words and formula.time):
        refuse(formula.text, f'must say which value is the event, as in {factor.column} == "label"')
    if words:
        later = int(variable.labels[1] > variable.labels[0])
        shown = category_bin(study, variable, later)
        name = f"{variable.name}[{shown.label}]" if shown else variable.name
        return Reader(name, _by_code(variable, [1 - later, later]))
    if variable.kind == "boolean":
        return Reader(variable.name, _as_numbers(formula, variable))
    plain = _as_numbers(formula, variable)
    both = np.nanmin(plain(study.real)), np.nanmax(plain(study.real))
    return Reader(
        variable.name, lambda table: np.select([plain(table) == each for each in both], [0, 1], np.nan)
    )


def public_times(study: Study, variable: Variable) -> list[float]:
    return [shown.high for shown in binning(study, variable).bins if isinstance(shown.high, float)]
