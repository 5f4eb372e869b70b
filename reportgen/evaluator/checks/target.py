"""Findings on the tables themselves, which need no model."""

import numpy as np
from scipy import stats

from reportgen.evaluator.disclosure.copies import CopyEstimate
from reportgen.evaluator.study.sampling import Rows
from reportgen.evaluator.verdict.rules import THRESHOLDS
from reportgen.record.findings import Cause, Finding, Severity
from reportgen.tables.table import Floats, Question, Table

# How unlikely a difference must be, for a faithful generator, to count against one.
UNLIKELY = 0.002
VERY_UNLIKELY = 0.0001
COMMON_CLASS_SHARE = 0.01
SHIFT_SHARE = 0.1
SHIFT_CASE_FACTOR = 2
SHIFT_DEVIATIONS = 0.25
MIN_EXACT_SHARE = 0.01
MIN_CLOSE_SHARE = 0.1
LEAK_EXPLAINED = 0.95


def target_findings(
    real: Table, synthetic: Table, question: Question, public: dict[int, str]
) -> list[Finding]:
    if not question.classes:
        return _level_shift(real.y, synthetic.y)
    counts, theirs = (
        np.bincount(table.y.astype(np.intp), minlength=question.classes) for table in (real, synthetic)
    )
    missing = _missing_classes(counts, theirs, public)
    # A missing class shifts the shares too, and is the better name for it.
    shift = [] if missing and missing[0].severity == "critical" else _share_shift(counts, theirs)
    return [*missing, *shift, *_unknown_classes(counts, synthetic)]


def _missing_classes(counts: Rows, theirs: Rows, public: dict[int, str]) -> list[Finding]:
    missing = np.flatnonzero(theirs == 0)
    if not len(missing):
        return []
    # For each class, the chance that all its rows fell to the real table, if both came from one source.
    chances = (counts.sum() / (counts.sum() + theirs.sum())) ** counts
    by_luck = chances[chances > UNLIKELY].sum()
    # The more classes could go missing by luck, the more it takes to blame any one.
    lost = missing[chances[missing] * max((chances > UNLIKELY).sum(), 1) < UNLIKELY]
    if len(missing) > 1 and by_luck and stats.poisson.sf(len(missing) - 1, by_luck) < VERY_UNLIKELY:
        lost = missing
    fatal = len(missing) == len(counts) - 1 or (counts[lost] / counts.sum() >= COMMON_CLASS_SHARE).any()
    severity: Severity = "note" if not len(lost) else "critical" if fatal else "warning"
    finding = Finding(
        code="missing-class",
        severity=severity,
        cause=None if len(lost) else "chance",
        count=len(missing),
        share=round(counts[missing].sum() / counts.sum(), 3),
        names=[public[code] for code in missing.tolist() if code in public],
    )
    return [finding]


def _unknown_classes(counts: Rows, synthetic: Table) -> list[Finding]:
    unknown = synthetic.input.rows_with_unknown_class
    if not unknown:
        return []
    share = unknown / (unknown + len(synthetic.y))
    # A fresh sample has unseen classes about as often as the real table has classes seen once.
    natural = (2 * (counts == 1).sum() + 3) / counts.sum()
    severity: Severity = "warning" if share >= COMMON_CLASS_SHARE + natural else "note"
    return [Finding(code="unknown-class", severity=severity, share=share)]


def _share_shift(counts: Rows, theirs: Rows) -> list[Finding]:
    shares = np.array([counts / counts.sum(), theirs / theirs.sum()])
    moved, cases = np.abs(shares[0] - shares[1]).sum() / 2, 1 - shares[:, 0]
    large = moved > SHIFT_SHARE or cases.max() > SHIFT_CASE_FACTOR * cases.min()
    if not large or stats.chi2_contingency([counts, theirs]).pvalue > VERY_UNLIKELY:
        return []
    return [Finding(code="target-shift", severity="warning", cause="shares", share=round(moved, 3))]


def _level_shift(real: Floats, synthetic: Floats) -> list[Finding]:
    shift = (synthetic.mean() - real.mean()) / real.std()
    error = np.sqrt(1 / len(real) + 1 / len(synthetic))
    if abs(shift) < max(SHIFT_DEVIATIONS, stats.norm.isf(VERY_UNLIKELY / 2) * error):
        return []
    cause: Cause = "higher" if shift > 0 else "lower"
    return [Finding(code="target-shift", severity="warning", cause=cause, ratio=round(abs(shift), 2))]


def copy_findings(exact: CopyEstimate, close: CopyEstimate, near: CopyEstimate) -> list[Finding]:
    """Exact copies are close and near ones too, so those speak only when they add much to them."""
    inexact = max(close.share, near.share if near.share >= THRESHOLDS.near_copied else 0)
    cause: Cause = "near" if inexact >= exact.share + MIN_CLOSE_SHARE else "exact"
    share = inexact if cause == "near" else exact.share
    if share < MIN_EXACT_SHARE:
        return []
    severity: Severity = (
        "critical" if exact.share >= THRESHOLDS.copied or inexact >= THRESHOLDS.near_copied else "warning"
    )
    return [Finding(code="copied", severity=severity, cause=cause, share=min(share, 1))]


def leak_findings(x: Floats, y: Floats, question: Question) -> list[Finding]:
    """Columns that alone give the target away. The rows must be in random order."""
    ranks = stats.rankdata(y)
    chance = (
        1 - ((np.unique(y, return_counts=True)[1] / len(y)) ** 2).sum()
        if question.classes
        else 2 * ranks.var()
    )

    def gives_away(values: Floats) -> bool:
        # Sorted by a telling column, each row's target is like its neighbour's (Chatterjee's idea).
        steps = np.diff(ranks[np.argsort(values, kind="stable")])
        error = (steps != 0).mean() if question.classes else (steps**2).mean()
        # Even a perfect column must step from one class to the next.
        unavoidable = (len(np.unique(y)) - 1) / len(y) if question.classes else 0
        return chance > 5 * unavoidable and error - unavoidable <= (1 - LEAK_EXPLAINED) * chance

    return [
        Finding(
            code="target-leak",
            feature=name,
            severity="warning",
            cause="missingness" if gives_away(np.isnan(values).astype(float)) else "values",
        )
        for name, values in zip(question.names, x.T, strict=True)
        if gives_away(values)
    ]
