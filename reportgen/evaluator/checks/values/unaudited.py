"""What the audit cannot see: columns that are left out although they matter, or used only in part."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse, special, stats

from reportgen.evaluator.checks.values.sample import Sample, sample_of
from reportgen.evaluator.study.repeats import distinct_rows
from reportgen.evaluator.study.study import Study, once
from reportgen.record.findings import Finding
from reportgen.record.inputs import Column
from reportgen.rules import models
from reportgen.rules import values as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Variable

# The other reasons are the user's choice, or leave nothing to predict from.
KEYS = ("identifier", "primary-key")
UNASKED = (*KEYS, "text", "pii", "all-rare")
MAX_ROWS = 10_000
MAX_CLASSES = 5
MAX_CHARACTERS = 500
RANGES = 10
WAYS = 3
# A group's mean is shrunk as if it also had this many average rows.
PRIOR_ROWS = 5
NUMBER = r"^[-+]?\d+(\.\d+)?([eE][-+]?\d+)?$"


@once
def partly_audited(study: Study) -> list[Finding]:
    real, findings = sample_of(study, study.real), []
    for variable in study.variables:
        values = real.column(variable)
        pooled = real.share(values >= _own_codes(variable))
        missing = real.share(np.isnan(values))
        if pooled + missing > rules.MOSTLY:
            finding = Finding(
                code="partly-audited",
                feature=variable.name,
                severity="note",
                cause="pooled" if pooled > missing else None,
            )
            findings.append(finding)
    return findings


def _own_codes(variable: Variable) -> float:
    return len(variable.pooled(models.MAX_CATEGORIES).labels) if variable.coded else np.inf


@once
def left_out_predictors(study: Study) -> list[Finding]:
    columns = [
        column
        for column in study.dataset.columns
        if column.reason in UNASKED
        and column.name in study.real.left_out
        and column.name != study.dataset.grouping.column
    ]
    if not columns or not study.questions:
        return []
    sample = sample_of(study, study.real)
    sample = sample.part(np.isin(sample.rows, distinct_rows(study, study.real))).part(slice(MAX_ROWS))
    outcomes, targets = _outcomes(study, sample)
    needed = -special.ndtri(rules.LEVEL / (WAYS * len(columns) * len(targets)))
    findings = []
    for column in columns:
        by_order_alone: dict[str, bool] = {}
        for groups, ordered in _groupings(study, sample, column):
            for target in targets[_predicted(sample, groups, outcomes, needed)].tolist():
                by_order_alone[target] = by_order_alone.get(target, True) and ordered
        for target, ordered in by_order_alone.items():
            # Keys are handed out in some order, which a generator need not keep.
            serial = ordered and column.reason in KEYS
            findings.append(
                Finding(
                    code="left-out-predictor",
                    target=target,
                    feature=column.name,
                    severity="note" if serial else "warning",
                    cause="serial" if serial else None,
                )
            )
    return findings


def _outcomes(study: Study, sample: Sample) -> tuple[Floats, np.ndarray]:
    """Every target as centred columns, 0 where it is unknown, with the target that each stands for."""
    columns, targets = [], []
    for question in study.questions:
        y = question.y(study.real)[sample.rows]
        known = ~np.isnan(y)
        if known.any():
            classes = 1 if question.classes == 2 else min(question.classes, MAX_CLASSES)
            for values in [y[known] == code for code in range(classes)] or [stats.rankdata(y[known])]:
                columns.append(np.zeros(len(y)))
                columns[-1][known] = values - values.mean()
                targets.append(question.target.name)
    return np.column_stack(columns), np.array(targets)


def _groupings(study: Study, sample: Sample, column: Column) -> Iterator[tuple[sparse.csr_array, bool]]:
    """Rows by groups, for equal cells, shared words and stretches of the column's order; which is True."""
    cells = study.real.left_out[column.name].take(sample.rows).cast(pa.string()).combine_chunks()
    texts = pc.utf8_slice_codeunits(pc.utf8_trim_whitespace(cells.fill_null("")), 0, MAX_CHARACTERS)
    rows = np.arange(len(sample))
    yield _members(rows, texts.dictionary_encode().indices.to_numpy(), len(sample)), False
    if column.reason not in KEYS:
        spaced = pc.replace_substring_regex(pc.utf8_lower(texts), r"(\p{Han})", r" \1 ")
        words = pc.split_pattern_regex(spaced, r"[^\pL]+")
        codes = words.flatten().dictionary_encode().indices.to_numpy()
        yield _members(pc.list_parent_indices(words).to_numpy(), codes, len(sample)), False
    if not _is_serial(texts, sample.rows):
        yield _members(rows, (_ranks(texts) * RANGES // (len(sample) + 1)).astype(np.intp), len(sample)), True


def _members(rows: Rows, groups: Rows, count: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, groups)), shape=(count, groups.max() + 1)).sign()


def _numbers(texts: pa.Array) -> Floats:
    numbers = pc.if_else(pc.match_substring_regex(texts, NUMBER), texts, None)
    return np.asarray(numbers.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _ranks(texts: pa.Array) -> Floats:
    """Numbers in their order. Other text is in the alphabet's, which puts like postcodes side by side."""
    numbers = _numbers(pc.replace_substring(texts, ",", "."))
    if np.isnan(numbers).mean() < rules.MOSTLY:
        return stats.rankdata(np.nan_to_num(numbers, nan=np.inf))
    return pc.rank(texts, tiebreaker="min").to_numpy()


def _is_serial(texts: pa.Array, rows: Rows) -> bool:
    """Whether the cells number the rows: each has its own whole number, and these are sorted or dense."""
    numbers = _numbers(pc.replace_substring_regex(texts, r"^\D*(\d+)\D*$", r"\1"))[np.argsort(rows)]
    if (numbers != np.floor(numbers)).any() or len(np.unique(numbers)) < rules.SERIAL_DISTINCT * len(rows):
        return False
    steps = np.diff(numbers)
    is_sorted = max((steps >= 0).mean(), (steps <= 0).mean()) >= rules.SERIAL_DISTINCT
    return bool(is_sorted or rows.max() >= rules.SERIAL_DENSITY * np.ptp(numbers))


def _predicted(sample: Sample, groups: sparse.csr_array, outcomes: Floats, needed: float) -> np.ndarray:
    """For each outcome, whether group means from half of the units predict it in the others."""
    first = sample.first_half
    learning, trying = groups[np.flatnonzero(first)], groups[np.flatnonzero(~first)]
    if not trying.shape[0]:
        return np.zeros(outcomes.shape[1], bool)
    sizes = learning.sum(axis=0)
    met = np.flatnonzero((sizes > 0) & (trying.sum(axis=0) > 0))
    means = (
        learning[:, met].T
        @ (outcomes[first] - outcomes[first].mean(axis=0))
        / (sizes[met, None] + PRIOR_ROWS)
    )
    predicted, actual = (each - each.mean(axis=0) for each in (trying[:, met] @ means, outcomes[~first]))
    units = sample.units[~first]
    by_unit = _members(np.arange(len(units)), units, len(units)).T @ (predicted * actual)
    total = by_unit.sum(axis=0)
    sure = total > needed * np.sqrt((by_unit**2).sum(axis=0))
    return sure & (total**2 > rules.PREDICTS * (predicted**2).sum(axis=0) * (actual**2).sum(axis=0))
