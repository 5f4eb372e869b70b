"""Assemble one candidate's part of the record."""

from collections.abc import Sequence

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.checks.importances.chapter import Chapter
from reportgen.evaluator.study.intervals import undefined
from reportgen.evaluator.verdict.verdict import decide
from reportgen.record.audit import Candidate, TargetResult
from reportgen.record.base import BEST_TO_WORST
from reportgen.record.findings import Finding
from reportgen.record.importances import ModelResult
from reportgen.rules import target as rules
from reportgen.tables.table import UnusableTable

SEVERITIES = ("critical", "warning", "note")


def unusable_candidate(name: str, table: UnusableTable) -> Candidate:
    return Candidate(
        name=name,
        input=table.input,
        verdict="inconclusive",
        reason="unusable",
        unusable=table.code,
        agreement=undefined("unusable"),
        relative_agreement=undefined("unusable"),
    )


def assemble_candidate(name: str, chapters: Sequence[Chapter], results: Sequence[Result]) -> Candidate:
    """`chapters` are by target, and `results` by check."""
    checked = [finding for result in results for finding in result.findings]
    targets, models = [], []
    for chapter in chapters:
        own = [finding for finding in checked if finding.target in (None, chapter.target)]
        targets.append(_target_result(chapter, own))
        models += [
            ModelResult(verdict=decide(view.grounds.beside(own))[0], **view.figures)
            for view in chapter.models
        ]
    first, worst = chapters[0], max(targets, key=lambda target: BEST_TO_WORST.index(target.verdict))
    findings = [*checked, *(finding for chapter in chapters for finding in chapter.lead.findings)]
    return Candidate(
        name=name,
        input=first.input,
        verdict=worst.verdict,
        reason=worst.reason,
        agreement=first.agreement,
        relative_agreement=first.lead.relative,
        train_rows=first.train_rows,
        agreement_rows=first.agreement_rows,
        targets=targets,
        findings=sorted(findings, key=_precedence),
        models=models,
        reliance=[row for chapter in chapters for row in chapter.reliance],
        comparisons=[row for chapter in chapters for row in chapter.comparisons],
        curves=[row for chapter in chapters for row in chapter.curves],
        distributions=[row for chapter in chapters for row in chapter.distributions],
        pairs=first.pairs,
        **{field: figure for result in results for field, figure in result.figures.items()},
    )


def _target_result(chapter: Chapter, checked: list[Finding]) -> TargetResult:
    verdict, reason = decide(chapter.lead.beside(checked))
    return TargetResult(
        name=chapter.target,
        verdict=verdict,
        reason=reason,
        agreement=chapter.agreement,
        relative_agreement=chapter.lead.relative,
        train_rows=chapter.train_rows,
        agreement_rows=chapter.agreement_rows,
    )


def _precedence(finding: Finding) -> tuple[int, bool]:
    """A large shift of the target is the likely cause of feature findings, and a small one their result."""
    small = (finding.share or 0) < rules.LEADING_SHIFT_SHARE and (
        finding.ratio or 0
    ) < rules.LEADING_SHIFT_DEVIATIONS
    return SEVERITIES.index(finding.severity), finding.code == "target-shift" and small
