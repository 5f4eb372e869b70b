"""Assemble one candidate's part of the record."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.checks.importances.chapter import Chapter
from reportgen.evaluator.study.intervals import undefined
from reportgen.evaluator.study.study import Study
from reportgen.evaluator.verdict.decision import decision_for, with_acceptance
from reportgen.evaluator.verdict.verdict import decide
from reportgen.record.audit import Candidate, TargetResult
from reportgen.record.base import BEST_TO_WORST
from reportgen.record.findings import Finding
from reportgen.record.importances import ModelResult
from reportgen.rules import target as rules
from reportgen.tables.table import UnusableTable

SEVERITIES = ("critical", "warning", "note")


def unusable_candidate(name: str, table: UnusableTable) -> Candidate:
    return _decided(
        Candidate(
            name=name,
            input=table.input,
            verdict="inconclusive",
            reason="unusable",
            unusable=table.code,
            agreement=undefined("unusable"),
            relative_agreement=undefined("unusable"),
        )
    )


def assemble_candidate(
    study: Study, name: str, chapters: Sequence[Chapter], results: Sequence[Result]
) -> Candidate:
    """`chapters` are by target, and `results` by check."""
    checked = [finding for result in results for finding in result.findings]
    learned = [finding for chapter in chapters for finding in chapter.lead.findings]
    findings = sorted((with_acceptance(study, each) for each in [*checked, *learned]), key=_precedence)
    unaccepted = [finding for finding in findings if not finding.accepted]
    targets, first = [_target_result(chapter, findings) for chapter in chapters], chapters[0]
    worst = _worst(targets)
    candidate = Candidate(
        name=name,
        input=first.input,
        verdict=worst.verdict,
        reason=worst.reason,
        verdict_if_accepted=_worst([_target_result(each, unaccepted) for each in chapters]).verdict
        if unaccepted != findings
        else None,
        agreement=first.agreement,
        relative_agreement=first.lead.relative,
        train_rows=first.train_rows,
        agreement_rows=first.agreement_rows,
        targets=targets,
        findings=findings,
        models=[
            ModelResult(verdict=decide(view.grounds.beside(_on(chapter, checked)))[0], **view.figures)
            for chapter in chapters
            for view in chapter.models
        ],
        reliance=[row for chapter in chapters for row in chapter.reliance],
        comparisons=[row for chapter in chapters for row in chapter.comparisons],
        curves=[row for chapter in chapters for row in chapter.curves],
        distributions=[row for chapter in chapters for row in chapter.distributions],
        pairs=first.pairs,
        **{field: figure for result in results for field, figure in result.figures.items()},
    )
    return _decided(candidate)


def _decided(candidate: Candidate) -> Candidate:
    return candidate.model_copy(update={"decision": decision_for(candidate)})


def _worst(targets: list[TargetResult]) -> TargetResult:
    return max(targets, key=lambda target: BEST_TO_WORST.index(target.verdict))


def _on(chapter: Chapter, findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.target in (None, chapter.target)]


def _target_result(chapter: Chapter, findings: list[Finding]) -> TargetResult:
    verdict, reason = decide(replace(chapter.lead, findings=_on(chapter, findings)))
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
