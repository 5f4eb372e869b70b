"""Whether each target's own values are like the real ones."""

import numpy as np
from scipy import stats

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.publish import nameable_classes
from reportgen.evaluator.study.examples import Examples, examples
from reportgen.evaluator.study.study import Study
from reportgen.record.findings import Cause, Finding, Severity
from reportgen.rules import target as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table


def check_targets(study: Study, table: Table) -> Result:
    return Result(
        [
            finding.model_copy(update={"target": question.target.name})
            for question in study.questions_for(table)
            for finding in _findings(examples(study, question, study.real), examples(study, question, table))
        ]
    )


def _findings(real: Examples, synthetic: Examples) -> list[Finding]:
    classes = real.question.classes
    if not classes:
        return _level_shift(real.known_y, synthetic.known_y)
    counts, theirs = (
        np.bincount(side.known_y.astype(np.intp), minlength=classes) for side in (real, synthetic)
    )
    missing = _missing_classes(counts, theirs, nameable_classes(real.study, real.question))
    # A missing class shifts the shares too, and is the better name for it.
    shift = [] if missing and missing[0].severity == "critical" else _share_shift(counts, theirs)
    return [*missing, *shift, *_unknown_classes(counts, synthetic)]


def _missing_classes(counts: Rows, theirs: Rows, public: dict[int, str]) -> list[Finding]:
    missing = np.flatnonzero(theirs == 0)
    if not len(missing):
        return []
    # For each class, the chance that all its rows fell to the real table, if both came from one source.
    chances = (counts.sum() / (counts.sum() + theirs.sum())) ** counts
    by_luck = chances[chances > rules.UNLIKELY].sum()
    # The more classes could go missing by luck, the more it takes to blame any one.
    lost = missing[chances[missing] * max((chances > rules.UNLIKELY).sum(), 1) < rules.UNLIKELY]
    if len(missing) > 1 and by_luck and stats.poisson.sf(len(missing) - 1, by_luck) < rules.VERY_UNLIKELY:
        lost = missing
    fatal = len(missing) == len(counts) - 1 or (counts[lost] / counts.sum() >= rules.COMMON_CLASS_SHARE).any()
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


def _unknown_classes(counts: Rows, synthetic: Examples) -> list[Finding]:
    unknown = synthetic.unknown_class_rows
    if not unknown:
        return []
    share = unknown / (unknown + len(synthetic.known_y))
    # A fresh sample has unseen classes about as often as the real table has classes seen once.
    natural = (2 * (counts == 1).sum() + 3) / counts.sum()
    severity: Severity = "warning" if share >= rules.COMMON_CLASS_SHARE + natural else "note"
    return [Finding(code="unknown-class", severity=severity, share=share)]


def _share_shift(counts: Rows, theirs: Rows) -> list[Finding]:
    shares = np.array([counts / counts.sum(), theirs / theirs.sum()])
    moved, cases = np.abs(shares[0] - shares[1]).sum() / 2, 1 - shares[:, 0]
    large = moved > rules.SHIFT_SHARE or cases.max() > rules.SHIFT_CASE_FACTOR * cases.min()
    if not large or stats.chi2_contingency([counts, theirs]).pvalue > rules.VERY_UNLIKELY:
        return []
    return [Finding(code="target-shift", severity="warning", cause="shares", share=round(moved, 3))]


def _level_shift(real: Floats, synthetic: Floats) -> list[Finding]:
    shift = (synthetic.mean() - real.mean()) / real.std()
    error = np.sqrt(1 / len(real) + 1 / len(synthetic))
    if abs(shift) < max(rules.SHIFT_DEVIATIONS, stats.norm.isf(rules.VERY_UNLIKELY / 2) * error):
        return []
    cause: Cause = "higher" if shift > 0 else "lower"
    return [Finding(code="target-shift", severity="warning", cause=cause, ratio=round(abs(shift), 2))]
