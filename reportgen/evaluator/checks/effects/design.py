"""The pooled rows, with a few terms and a few groups for each column. All targets share them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from reportgen.evaluator.checks.effects.pool import Mask, Matrix, Pool
from reportgen.evaluator.publish import Group as PublicGroup
from reportgen.evaluator.publish import binning, category_bin
from reportgen.evaluator.study.keys import keys_of
from reportgen.evaluator.study.repeats import distinct_rows
from reportgen.evaluator.study.seeds import generator
from reportgen.evaluator.study.study import Study, once
from reportgen.record.base import Bin
from reportgen.rules import effects as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable

MIN_ROWS = 10_000
MAX_ROWS = 60_000
# Rows times columns times targets, from which on only a sample of each table is used.
MAX_WORK = 2_400_000
MAX_CELLS = 2_500_000
# So many levels have a term of their own, if each has this share of the real rows.
MAX_LEVELS = 40
MIN_LEVEL_SHARE = 0.002
MAX_SCORE = 3.0
# A number has a slope and one bend, and a second bend from this many rows on.
ROWS_FOR_SECOND_BEND = 1000


@dataclass(frozen=True, eq=False)
class Group:
    column: str
    where: Bin
    rows: Mask
    ranged: bool = False
    inner: bool = False
    """Whether it is a range between the lowest and the highest."""


@dataclass(frozen=True, eq=False)
class Column:
    variable: Variable
    terms: Matrix
    """Rows by terms. The first term of a number is its slope."""
    groups: list[Group]
    """Its levels or ranges, and its missing cells."""
    units: tuple[int, ...] = ()
    """Of each group, in the table that has fewer."""

    @property
    def name(self) -> str:
        return self.variable.name

    @cached_property
    def squares(self) -> Floats:
        return np.einsum("ij,ij->j", self.terms, self.terms)

    @cached_property
    def members(self) -> Matrix:
        """Rows by groups."""
        return np.array([group.rows for group in self.groups], np.float32).reshape(-1, len(self.terms)).T


@dataclass(frozen=True, eq=False)
class Design:
    study: Study
    table: Table
    rows: tuple[Rows, Rows]
    """Of the real table and of the synthetic one."""
    pool: Pool

    def values(self, variable: Variable) -> Floats:
        tables = zip((self.study.real, self.table), self.rows, strict=True)
        return np.concatenate([table.values([variable], rows)[:, 0] for table, rows in tables])

    @property
    def enough(self) -> int:
        """The fewest units for which a group is judged, and its outcome shown."""
        return max(rules.MIN_GROUP_UNITS, self.study.options.min_count)

    @cached_property
    def subgroups(self) -> list[str]:
        """The columns that the user asked to see by group."""
        named = [self.study.column_for(written, "--subgroup") for written in self.study.options.subgroup]
        return list(dict.fromkeys(named))

    @cached_property
    def grouped(self) -> dict[str, Column]:
        """Those that both tables have values of. One that is constant there has lost all groups but one."""
        unusable = {name for name, gap in self.table.gaps.items() if gap != "constant"} | set(
            self.table.mismatches
        )
        return {each.name: _column(self, each) for each in self.table.variables if each.name not in unusable}

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Those that can have an effect in both tables."""
        return {
            name: each
            for name, each in self.grouped.items()
            if each.terms.size and name not in self.table.gaps
        }


def design_of(study: Study, table: Table) -> Design:
    """Its terms are large, so only its rows are kept for the next caller."""
    return Design(study, table, *_pooled(study, table))


@once
def _pooled(study: Study, table: Table) -> tuple[tuple[Rows, Rows], Pool]:
    (real_rows, real_units), (rows, units) = _real_sample(study), _sample(study, table)
    if table.sampling.clusters is None:
        rows, units = _with_repeats_as_units(study, table, rows, units)
    weights = [study.real.sampling.weights_of(real_rows), table.sampling.weights_of(rows)]
    pool = Pool(len(real_rows), np.concatenate(weights), np.append(real_units, units + real_units[-1] + 1))
    return (real_rows, rows), pool


@once
def _real_sample(study: Study) -> tuple[Rows, Rows]:
    return _sample(study, study.real)


def _sample(study: Study, table: Table) -> tuple[Rows, Rows]:
    """Rows in random order, by unit, and their units. The seed is fixed, so --seed changes no finding."""
    columns = len(study.variables)
    wanted = max(MAX_WORK // (columns * len(study.questions)), MIN_ROWS, len(study.real) // 40)
    most = min(wanted, MAX_ROWS, MAX_CELLS // columns)
    rows = table.sampling.shuffled(distinct_rows(study, table), generator(0, "effects"))
    units = _numbered(table.sampling.units_of(rows))
    if len(rows) > most and units[most] < most // 10:
        # Large clusters are thinned rather than left out, since it is their number that counts.
        kept = np.linspace(0, len(rows) - 1, most).astype(np.intp)
        return rows[kept], _numbered(units[kept])
    return rows[:most], units[:most]


def _numbered(keys: np.ndarray) -> Rows:
    return np.append(0, np.cumsum(keys[1:] != keys[:-1]))


def _with_repeats_as_units(study: Study, table: Table, rows: Rows, units: Rows) -> tuple[Rows, Rows]:
    """Equal rows are one piece of evidence, unless real rows are equal about as often."""
    variables = table.shared_variables()
    keys = keys_of(table.values(variables, rows))
    real_keys = keys_of(study.real.values(variables, _real_sample(study)[0]))
    if _equal_pairs(keys) <= 2 * _equal_pairs(real_keys):
        return rows, units
    order = np.argsort(keys, kind="stable")
    return rows[order], _numbered(keys[order])


def _equal_pairs(keys: np.ndarray) -> float:
    """The chance that two rows are equal."""
    counts = np.unique(keys, return_counts=True)[1]
    return float((counts * (counts - 1)).sum() / len(keys) ** 2)


def normal_scores(values: Floats, real: Floats) -> Floats:
    """Where each value would lie if the real ones were normal. No far value can sway these."""
    distinct, counts = np.unique(real[~np.isnan(real)], return_counts=True)
    scores = special.ndtri((counts.cumsum() - counts / 2) / counts.sum())
    scored = np.interp(values, distinct, scores.clip(-MAX_SCORE, MAX_SCORE))
    return np.where(np.isnan(values), np.nan, scored)


def _nearest(values: Floats, real: Floats) -> Floats:
    distinct = np.unique(real[~np.isnan(real)])
    nearest = distinct[np.searchsorted(distinct[:-1] / 2 + distinct[1:] / 2, values)]
    return np.where(np.isnan(values), np.nan, nearest)


def _column(design: Design, variable: Variable) -> Column:
    values, pool = design.values(variable), design.pool
    real, missing = values[: pool.real_rows], np.isnan(values)
    if np.isnan(real).all():
        return Column(variable, np.empty((len(values), 0)), [])
    # A value that a generator leaves unrounded belongs with the real value next to it.
    placed = values if variable.coded else _nearest(values, real)
    groups = [
        Group(variable.name, public.bin, public.holds(placed), *_place(variable, public))
        for public in _public_groups(design.study, variable)
    ]
    if variable.coded:
        indicators = [group.rows for group in groups if rules.MIN_UNITS <= group.rows.sum() < len(values)]
        if len(indicators) == 2 and (indicators[0] | indicators[1]).all():
            indicators.pop(0)
        terms = np.array(indicators, np.float32).reshape(-1, len(values))
    else:
        terms = _curve_terms(normal_scores(placed, real), min(len(rows) for rows in design.rows))
        if missing.sum() >= rules.MIN_UNITS:
            terms = np.vstack([terms, missing.astype(np.float32)])
    units = tuple(min(pool.counts(group.rows)) for group in groups)
    return Column(variable, (terms - terms.mean(axis=1, keepdims=True)).T, groups, units)


@once
def _public_groups(study: Study, variable: Variable) -> list[PublicGroup]:
    """A number's ranges, or each common level and the others together; then the missing cells."""
    public = binning(study, variable)
    groups = [PublicGroup(*each) for each in zip(public.bins, public.spans, strict=True)]
    if not variable.coded:
        return groups
    codes = study.real.column(variable.name)
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(variable.labels))
    levels: list[PublicGroup] = []
    for code in range(min(len(variable.labels), MAX_LEVELS)):
        shown = category_bin(study, variable, code)
        if shown is None or counts[code] < MIN_LEVEL_SHARE * len(codes):
            break
        levels.append(PublicGroup(shown, (code, code + 1)))
    others = PublicGroup(Bin(kind="other"), (len(levels), np.inf))
    if study.real.sampling.count(np.flatnonzero(others.holds(codes))) >= study.options.min_count:
        levels.append(others)
    return [*levels, *(group for group in groups if group.bin.kind == "missing")]


def _place(variable: Variable, group: PublicGroup) -> tuple[bool, bool]:
    """Whether the group is a range, and whether it is an inner one."""
    ranged = not variable.coded and group.bin.kind != "missing"
    return ranged, ranged and group.bin.kind == "range" and bool(np.isfinite(group.span).all())


def _curve_terms(scores: Floats, rows: int) -> Matrix:
    """Terms by rows: a slope and bends that are uncorrelated, and 0 where the cell is missing."""
    present = ~np.isnan(scores)
    ranks = 2 * special.ndtr(scores[present]) - 1
    bends = [ranks**2, ranks**2 * ranks][: 1 + (rows >= ROWS_FOR_SECOND_BEND)]
    basis, triangle = np.linalg.qr(np.array([np.ones(len(ranks)), scores[present], *bends]).T)
    # A column of two values has no bend, and its bend would only repeat the slope.
    new = np.abs(np.diag(triangle))[1:] > 1e-3 * np.sqrt(len(ranks))
    terms = np.zeros((int(np.cumprod(new).sum()), len(scores)), np.float32)
    terms[:, present] = basis.T[1 : 1 + len(terms)] * np.sqrt(len(ranks))
    return terms
