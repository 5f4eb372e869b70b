"""Numbers and dates that lie where real ones do not."""

from collections.abc import Callable

import numpy as np

from reportgen.evaluator.checks.values.sample import Mask, has_excess, sample_of
from reportgen.evaluator.study.caps import caps
from reportgen.evaluator.study.study import Study, once
from reportgen.record.findings import Cause, Finding
from reportgen.rules import values as rules
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Table, Variable


def range_findings(study: Study, table: Table) -> list[Finding]:
    # Another period is a fair sample of a table in time order.
    time = study.dataset.grouping.column
    numbers = [each for each in table.shared_variables() if not each.coded and each.name != time]
    return [
        finding
        for variable in numbers
        for finding in _impossible(study, table, variable, len(numbers))
        or _wild(study, table, variable, len(numbers))
    ]


def _impossible(study: Study, table: Table, variable: Variable, columns: int) -> list[Finding]:
    real, synthetic = sample_of(study, study.real), sample_of(study, table)
    ours, theirs = real.column(variable), synthetic.column(variable)
    low, high = _limits(study, variable)
    ends: list[dict[Cause, Callable[[Floats], Mask]]] = [
        {"negative": lambda values: values < 0, "below": lambda values: values < low},
        {"positive": lambda values: values > 0, "above": lambda values: values > high},
    ]
    findings = []
    for end in ends:
        for cause, outside in end.items():
            if cause in ("negative", "positive") and not _is_wrong_sign(variable, ours, outside):
                continue
            if has_excess(real, outside(ours), synthetic, outside(theirs), 3 * columns, rules.NEVER_ODDS):
                share = synthetic.share(outside(theirs))
                findings.append(
                    Finding(
                        code="impossible-values",
                        feature=variable.name,
                        severity="warning",
                        cause=cause,
                        share=share,
                    )
                )
                break
    return findings


def _is_wrong_sign(variable: Variable, ours: Floats, has_sign: Callable[[Floats], Mask]) -> bool:
    """Whether the real values, zeros and a few errors aside, all have the other sign."""
    return variable.kind == "numeric" and has_sign(ours).sum() < rules.MIN_SHARE * has_sign(-ours).sum()


@once
def _limits(study: Study, variable: Variable) -> tuple[float, float]:
    """Beyond these, a value is far outside. An end at which real values pile up is a firm one."""
    values = _present(study.real, variable)
    shares = [rules.RANGE_TRIM, rules.TAIL_SHARE, 1 - rules.TAIL_SHARE, 1 - rules.RANGE_TRIM]
    low, inner_low, inner_high, high = np.quantile(values, shares, method="closest_observation")
    if low == high:
        low, high = values.min(), values.max()
    tails = rules.TAIL_LENGTHS * np.array([inner_low - low, high - inner_high])
    below, above = np.clip(tails, rules.MIN_MARGIN * (high - low), rules.MAX_MARGIN * (high - low))
    return low - below, high + above


def _wild(study: Study, table: Table, variable: Variable, columns: int) -> list[Finding]:
    """A few values so far out that they would wreck a model, which the audit's caps would hide."""
    low, high = caps(study, variable)
    centre, reach, variance, tail = _spread(study, variable)
    values = table.column(variable.name)
    rows = np.flatnonzero((values < low) | (values > high))
    rows = rows[np.abs(values[rows] - centre) > reach]
    distances = np.abs(values[rows] - centre)
    if not reach or not len(rows) or (distances**2).sum() < rules.WILD_VARIANCE * variance * len(table):
        return []
    farthest_first = np.argsort(-distances)
    first_of_unit = np.unique(table.sampling.units_of(rows[farthest_first]), return_index=True)[1]
    times = distances[farthest_first[np.sort(first_of_unit)]] / reach
    # Under a tail this heavy, the chance that a fresh sample has k values this many times the real
    # table's farthest, for each k. Lighter tails make it smaller still.
    odds, counts = len(table) / len(study.real) / times**tail, np.arange(1, len(times) + 1)
    chance = ((odds / (1 + odds)) ** counts).min()
    finding = Finding(
        code="wild-values",
        feature=variable.name,
        severity="warning" if chance * columns < rules.LEVEL else "note",
        count=len(rows),
    )
    return [finding]


@once
def _spread(study: Study, variable: Variable) -> tuple[float, float, float, float]:
    """The real mean, the distance to the farthest real value, the variance, and the heaviest likely tail."""
    values = _present(study.real, variable)
    known = (values != np.median(values)).sum() >= rules.TAIL_VALUES
    tail = rules.TAIL_POWER if known else rules.UNKNOWN_TAIL_POWER
    return values.mean(), np.abs(values - values.mean()).max(), values.var(), tail


def _present(table: Table, variable: Variable) -> Floats:
    values = table.column(variable.name)
    return values[~np.isnan(values)]
