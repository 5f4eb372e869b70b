"""Whether the rows of one subject hang together as real ones do. Every error is by subject."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.study import Study, once
from reportgen.record.findings import Finding
from reportgen.record.grouping import ColumnPair, Panel, PanelCode
from reportgen.rules import grouping as rules
from reportgen.tables.grouping.group import has_key
from reportgen.tables.grouping.pairs import scores, successive_rows
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table, Variable

MAX_ROWS = 30_000
MAX_COLUMNS = 200


@dataclass(frozen=True)
class _Estimate:
    value: float
    error: float
    subjects: int


def check_panel(study: Study, table: Table) -> Result:
    grouping = study.dataset.grouping
    if grouping.ungroupable:
        return Result([Finding(code="dependent-rows", severity="warning")])
    if grouping.kind != "subject" or study.real.sampling.clusters is None or table.sampling.clusters is None:
        return Result()
    shared = [variable for variable in table.shared_variables() if variable.name != grouping.order]
    fixed = [variable for variable in shared if variable.name in grouping.fixed][:MAX_COLUMNS]
    varying = [variable for variable in shared if variable.name not in grouping.fixed][:MAX_COLUMNS]
    keyed = has_key(grouping, table)
    least = rules.CHANGING_SHARE if keyed else rules.CHANGING_SHARE_WITHOUT_KEY

    changing = _compare(study, table, fixed, _changing, least)
    persistence = _compare(study, table, varying, _persistence, rules.PERSISTENCE_CHANGE)
    real_sizes, sizes = (np.bincount(_clusters(each)) for each in (study.real, table))
    findings = [
        _finding("changing-attribute", pair)
        for pair, differs in changing
        if differs and pair.synthetic > pair.real
    ]
    # Subjects that had to be guessed in one table alone are parted and joined more often than the other's.
    if keyed or not grouping.column:
        findings += _rows_per_subject(real_sizes, sizes)
        findings += [_finding("persistence", pair) for pair, differs in persistence if differs]
    panel = Panel(
        subjects=len(sizes),
        real_rows_per_subject=round(real_sizes.mean(), 1),
        rows_per_subject=round(sizes.mean(), 1),
        changing=[pair for pair, _ in changing],
        persistence=[pair for pair, _ in persistence],
    )
    return Result(findings, {"panel": panel})


def _clusters(table: Table) -> Rows:
    return table.sampling.units_of(np.arange(len(table)))


@once
def _successive(study: Study, table: Table) -> tuple[Rows, Rows]:
    """Pairs of rows of one subject, the earlier and the next. A large table gives those of some subjects."""
    clusters, order = _clusters(table), study.dataset.grouping.order
    chosen = study.generator("panel").random(clusters.max() + 1) < MAX_ROWS / len(table)
    rows = np.flatnonzero(chosen[clusters])
    if order:
        rows = rows[np.argsort(table.times_in(order)[rows], kind="stable")]
    return successive_rows(clusters, rows)


def _pairs(study: Study, table: Table, variable: Variable) -> tuple[Floats, Floats, Rows]:
    """The successive values that are both known, and their subjects, numbered afresh."""
    (earlier, later), column = _successive(study, table), table.column(variable.name)
    known = ~np.isnan(column[earlier] + column[later])
    subjects = np.unique(table.sampling.units_of(earlier[known]), return_inverse=True)[1]
    return column[earlier[known]], column[later[known]], subjects


def _too_few(study: Study, subjects: Rows) -> bool:
    return subjects.max(initial=-1) + 1 < max(study.options.min_count, rules.MIN_SUBJECTS)


@once
def _changing(study: Study, table: Table, variable: Variable) -> _Estimate | None:
    """Of the subjects with several rows, the share in whom the value changes."""
    before, after, subjects = _pairs(study, table, variable)
    if _too_few(study, subjects):
        return None
    changes = np.bincount(subjects, before != after) > 0
    smoothed = (changes.sum() + 2) / (len(changes) + 4)
    return _Estimate(changes.mean(), np.sqrt(smoothed * (1 - smoothed) / len(changes)), len(changes))


@once
def _persistence(study: Study, table: Table, variable: Variable) -> _Estimate | None:
    """Spearman's rho of a value with the previous one, or Cohen's kappa for categories."""
    before, after, subjects = _pairs(study, table, variable)
    if _too_few(study, subjects):
        return None
    both = np.append(before, after)
    if variable.coded:
        _, code, counts = np.unique(both, return_inverse=True, return_counts=True)
        apart, spread = (
            (before != after).astype(float),
            1 - (counts[code] / len(both)).reshape(2, -1).mean(axis=0),
        )
        spread = 2 * spread - spread.mean()  # each row also moves the shares that chance is worked out from
    else:
        first, second = scores(both[:, None], np.array([False])).reshape(2, -1)
        apart, spread = (first - second) ** 2, first**2 + second**2
    apart, spread = np.bincount(subjects, apart), np.bincount(subjects, spread)
    # A rare value's figure rests on the few subjects who have it.
    if spread.sum() <= 0 or spread.sum() ** 2 / (spread**2).sum() < rules.MIN_SUBJECTS:
        return None
    without_each = (apart.sum() - apart) / (spread.sum() - spread)
    return _Estimate(1 - apart.sum() / spread.sum(), without_each.std() * np.sqrt(len(apart) - 1), len(apart))


def _compare(
    study: Study,
    table: Table,
    variables: list[Variable],
    measure: Callable[[Study, Table, Variable], _Estimate | None],
    least: float,
) -> list[tuple[ColumnPair, bool]]:
    """Each column's figures, the largest gap first, and whether the gap is both sure and large."""
    compared = []
    for variable in variables:
        ours, theirs = measure(study, study.real, variable), measure(study, table, variable)
        if ours and theirs:
            level = rules.PANEL_FALSE_ALARMS / (2 * len(variables))
            margin = -special.stdtrit(min(ours.subjects, theirs.subjects) / 4, level) * np.hypot(
                ours.error, theirs.error
            )
            pair = ColumnPair(
                column=variable.name, real=round(ours.value, 2), synthetic=round(theirs.value, 2)
            )
            compared.append((pair, bool(abs(theirs.value - ours.value) >= max(least, margin))))
    return sorted(compared, key=lambda each: -abs(each[0].synthetic - each[0].real))


def _finding(code: PanelCode, pair: ColumnPair) -> Finding:
    return Finding(
        code=code,
        feature=pair.column,
        severity="warning",
        cause="higher" if pair.synthetic > pair.real else "lower",
        real=pair.real,
        synthetic=pair.synthetic,
        unit="share" if code == "changing-attribute" else "number",
    )


def _rows_per_subject(real: Rows, synthetic: Rows) -> list[Finding]:
    # One very busy subject must not decide.
    most = np.quantile(np.append(real, synthetic), 0.99)
    ours, theirs = np.minimum(real, most), np.minimum(synthetic, most)
    if stats.wasserstein_distance(ours, theirs) < rules.ROWS_PER_SUBJECT_CHANGE * ours.mean():
        return []
    if stats.ks_2samp(ours, theirs, method="asymp").pvalue > rules.PANEL_FALSE_ALARMS:
        return []
    shift = theirs.mean() / ours.mean() - 1
    cause = "spread" if abs(shift) < rules.ROWS_PER_SUBJECT_CHANGE / 2 else "higher" if shift > 0 else "lower"
    means = {"real": round(real.mean(), 1), "synthetic": round(synthetic.mean(), 1)}
    return [
        Finding.model_validate(
            {"code": "rows-per-subject", "severity": "warning", "cause": cause, "unit": "number", **means}
        )
    ]
