"""Findings on the tables themselves, which need no model."""

import numpy as np
from scipy import stats

from reportgen.evaluator.copies import CopyEstimate
from reportgen.evaluator.verdict import THRESHOLDS
from reportgen.record import Cause, Finding, Severity
from reportgen.tables.dataset import Floats, Schema, Table

# A faithful generator omits a class by chance with probability exp(-expected rows).
SURELY_EXPECTED_ROWS = 7
COMMON_CLASS_SHARE = 0.01
# Sequential generators reuse real cell values, which alone brings rows somewhat nearer their training rows.
REPORTED_COPY_SHARE = {"exact": 0.01, "near": 0.4}
LEAK_EXPLAINED = 0.95


def class_findings(real: Table, synthetic: Table, schema: Schema, public: dict[int, str]) -> list[Finding]:
    if not schema.classes:
        return []
    findings = []
    shares = np.bincount(real.y.astype(np.intp), minlength=schema.classes) / len(real.y)
    missing = np.setdiff1d(np.arange(schema.classes), synthetic.y).astype(np.intp)
    if len(missing):
        # The real count is noisy too, so the smaller table bounds what can be expected.
        unlikely = shares[missing] * min(len(synthetic.y), len(real.y)) >= SURELY_EXPECTED_ROWS
        fatal = len(missing) == schema.classes - 1 or shares[missing][unlikely].sum() >= COMMON_CLASS_SHARE
        severity: Severity = "note" if not unlikely.any() else "critical" if fatal else "warning"
        findings.append(
            Finding(
                code="missing-class",
                severity=severity,
                count=len(missing),
                share=round(shares[missing].sum(), 3),
                names=[public[code] for code in missing if code in public],
            )
        )
    if unknown := synthetic.input.rows_with_unknown_class:
        share = unknown / (unknown + len(synthetic.y))
        # A fresh sample has unseen classes about as often as the real table has classes seen once.
        natural = (np.isclose(shares * len(real.y), 1).sum() + 3) / len(real.y)
        severity = "warning" if share >= COMMON_CLASS_SHARE + natural else "note"
        findings.append(Finding(code="unknown-class", severity=severity, share=share))
    return findings


def copy_findings(exact: CopyEstimate, near: CopyEstimate) -> list[Finding]:
    """Exact copies are near ones too, so the near estimate speaks only when it adds to them."""
    adds = near.share >= REPORTED_COPY_SHARE["near"] and exact.share < THRESHOLDS.copied
    cause: Cause = "near" if adds else "exact"
    share = near.share if adds else exact.share
    if share < REPORTED_COPY_SHARE[cause]:
        return []
    severity: Severity = "critical" if share >= THRESHOLDS.copied else "warning"
    return [Finding(code="copied", severity=severity, cause=cause, share=min(share, 1))]


def leak_findings(x: Floats, y: Floats, schema: Schema) -> list[Finding]:
    """Columns that alone give the target away. The rows must be in random order."""
    ranks = stats.rankdata(y)
    chance = (
        1 - ((np.unique(y, return_counts=True)[1] / len(y)) ** 2).sum() if schema.classes else 2 * ranks.var()
    )

    def gives_away(values: Floats) -> bool:
        # Sorted by a telling column, each row's target is like its neighbour's (Chatterjee's idea).
        steps = np.diff(ranks[np.argsort(values, kind="stable")])
        error = (steps != 0).mean() if schema.classes else (steps**2).mean()
        # Even a perfect column must step from one class to the next.
        unavoidable = (len(np.unique(y)) - 1) / len(y) if schema.classes else 0
        return chance > 5 * unavoidable and error - unavoidable <= (1 - LEAK_EXPLAINED) * chance

    return [
        Finding(
            code="target-leak",
            feature=name,
            severity="warning",
            cause="missingness" if gives_away(np.isnan(values).astype(float)) else "values",
        )
        for name, values in zip(schema.names, x.T, strict=True)
        if gives_away(values)
    ]
