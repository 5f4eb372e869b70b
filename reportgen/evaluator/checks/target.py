"""Whether each target's own values are like the real ones."""

import numpy as np
from scipy import special

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.checks.effects.design import Design, design_of
from reportgen.evaluator.checks.effects.pool import Pool
from reportgen.evaluator.publish import nameable_classes
from reportgen.evaluator.study.caps import caps
from reportgen.evaluator.study.examples import Examples, examples
from reportgen.evaluator.study.repeats import distinct_rows
from reportgen.evaluator.study.study import Study
from reportgen.record.findings import Cause, Finding, Severity
from reportgen.rules import target as rules
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats, Rows, holders
from reportgen.tables.table import Table


def check_targets(study: Study, table: Table) -> Result:
    return Result(
        [
            finding.model_copy(update={"target": question.target.name})
            for question in study.questions_for(table)
            for finding in _findings(design_of(study, table), question)
        ]
    )


def _findings(design: Design, question: Question) -> list[Finding]:
    study, values = design.study, design.values(question.target)
    known = values < question.classes if question.classes else ~np.isnan(values)
    pool, y = design.pool.only(known), np.where(known, values, 0).clip(*caps(study, question.target))
    # Each target is tested twice, and on both sides.
    bar = float(-special.ndtri(rules.ERROR_RATE / len(study.questions) / 4))
    comparable = min(pool.counts()) > 0
    if not question.classes:
        return [*_level_shift(pool, y, bar), *_spread_change(pool, y, bar)] if comparable else []
    every_counts, every_theirs = (
        _units_by_label(study, each, question) for each in (study.real, design.table)
    )
    counts, theirs = every_counts[: question.classes], every_theirs[: question.classes]
    missing = _missing_classes(counts, theirs, nameable_classes(study, question), len(study.questions))
    # A missing class shifts the shares too, and is the better name for it.
    shifted = comparable and not (missing and missing[0].severity == "critical")
    shift = _share_shift(design, question, pool, y, bar) if shifted else []
    return [
        *missing,
        *shift,
        *_unknown_classes(examples(study, question, design.table), every_counts, every_theirs),
    ]


def _units_by_label(study: Study, table: Table, question: Question) -> Rows:
    """For each label of the real column, also those too rare to be classes, and last for any other."""
    name, rows = question.target.name, distinct_rows(study, table)
    size = 1 + next(len(each.labels) for each in study.variables if each.name == name)
    rows = rows[~np.isnan(table.column(name)[rows])]
    return holders(table.column(name)[rows], table.sampling.units_of(rows), size)


def _missing_classes(counts: Rows, theirs: Rows, public: dict[int, str], targets: int) -> list[Finding]:
    missing = np.flatnonzero(theirs == 0)
    if not len(missing):
        return []
    # For each class, the chance that all its rows fell to the real table, if both came from one source.
    chances = (counts.sum() / (counts.sum() + theirs.sum())) ** counts
    by_luck = chances[chances > rules.UNLIKELY].sum()
    # The more classes could go missing by luck, the more it takes to blame any one.
    lost = missing[chances[missing] * max((chances > rules.UNLIKELY).sum(), 1) < rules.UNLIKELY / targets]
    if (
        len(missing) > 1
        and by_luck
        and special.pdtrc(len(missing) - 1, by_luck) < rules.VERY_UNLIKELY / targets
    ):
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


def _unknown_classes(synthetic: Examples, counts: Rows, theirs: Rows) -> list[Finding]:
    unknown = synthetic.unknown_class_rows
    if not unknown:
        return []
    share = unknown / (unknown + len(synthetic.known_y))
    # A fresh sample has unseen classes about as often as the real table has classes seen once.
    natural = (2 * (counts == 1).sum() + 3) / counts.sum()
    chance = special.bdtrc(theirs[-1] - 1, theirs.sum(), min(natural, 1))
    sure = chance < rules.UNLIKELY / len(synthetic.study.questions)
    severity: Severity = "warning" if sure and share >= rules.COMMON_CLASS_SHARE + natural else "note"
    return [Finding(code="unknown-class", severity=severity, share=share)]


def _share_shift(design: Design, question: Question, pool: Pool, y: Floats, bar: float) -> list[Finding]:
    members = (y == np.arange(question.classes)[:, None]).astype(np.float32).T
    real, synthetic = pool.means(members).tolist()
    gaps = np.abs(np.subtract(synthetic, real))
    odds = np.exp(np.ptp(special.logit(np.clip([real[0], synthetic[0]], 1e-6, 1 - 1e-6))))
    large = (
        gaps.sum() / 2 > rules.SHIFT_SHARE or gaps.max() > rules.SHIFT_CLASS_SHARE or odds > rules.SHIFT_ODDS
    )
    if not large or pool.joint_difference(members) < bar:
        return []
    code = 1 if question.classes == 2 else int(gaps.argmax())
    label = nameable_classes(design.study, question).get(code)
    sizes = {"real": round(real[code], 4), "synthetic": round(synthetic[code], 4), "unit": "share"}
    shift = Finding(code="target-shift", severity="warning", cause="shares", share=round(gaps.sum() / 2, 3))
    return [shift.model_copy(update={"outcome": label, **sizes}) if label else shift]


def _level_shift(pool: Pool, y: Floats, bar: float) -> list[Finding]:
    (real, synthetic), spread = pool.means(y), pool.spread(y)
    if not spread:
        return []
    shift, sureness = (synthetic - real) / spread, pool.difference((y[:, None] - real) / spread)[0]
    if abs(shift) < rules.SHIFT_DEVIATIONS or abs(sureness) < bar:
        return []
    cause: Cause = "higher" if shift > 0 else "lower"
    return [Finding(code="target-shift", severity="warning", cause=cause, ratio=round(abs(shift), 2))]


def _spread_change(pool: Pool, y: Floats, bar: float) -> list[Finding]:
    """By the mean distance from the table's own mean, which a long tail sways less than a variance."""
    side = pool.synthetic.astype(int)
    deviations = y - pool.means(y)[side]
    real, synthetic = pool.means(np.abs(deviations))
    if not real or rules.SPREAD_KEPT <= synthetic / real <= 1 / rules.SPREAD_KEPT:
        return []
    # The mean is itself estimated, and in a skewed column its error moves the distances with it.
    scores = np.abs(deviations) - pool.means(np.sign(deviations))[side] * deviations
    if abs(pool.difference(scores[:, None] / real)[0]) < bar:
        return []
    kept = round(synthetic / real, 2)
    severity: Severity = "warning" if kept else "critical"
    return [Finding(code="target-spread", severity=severity, real=1, synthetic=kept, unit="times")]
