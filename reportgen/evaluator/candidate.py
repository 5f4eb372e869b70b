"""Assemble one candidate's part of the record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.checks.columns import pair_differences
from reportgen.evaluator.checks.importances.chapter import Chapter
from reportgen.evaluator.combining import generator_chapter, per_run_relative, table_grounds
from reportgen.evaluator.study.intervals import mean_of_defined, undefined
from reportgen.evaluator.study.study import Study
from reportgen.evaluator.verdict.causes import find_causes
from reportgen.evaluator.verdict.decision import decision_for, with_acceptance
from reportgen.evaluator.verdict.findings import across_draws, by_harm, merged, once_for_each_link
from reportgen.evaluator.verdict.verdict import (
    Grounds,
    decide,
    implied_findings,
    is_fault,
    verdict_if_accepted,
)
from reportgen.record.audit import Candidate, TargetResult
from reportgen.record.findings import FEATURE_CODES, Finding
from reportgen.record.importances import ModelResult
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Table, UnusableTable

MAX_CHAPTERS = 3


@dataclass(frozen=True)
class Draw:
    """All that was measured on one synthetic table."""

    table: Table
    chapters: list[Chapter]
    """By target."""
    results: list[Result]
    """By check."""

    @classmethod
    def of(cls, table: Table, chapters: list[Chapter], results: list[Result]) -> "Draw":
        """Each chapter also learns what the direct test is sure of."""
        tested = (result.figures["effects"] for result in results if "effects" in result.figures)
        kept = {each.target: each.least_kept for effects in tested for each in effects.firmness}
        return cls(table, [chapter.supported_by(kept.get(chapter.target)) for chapter in chapters], results)

    @property
    def checked(self) -> list[Finding]:
        return [finding for result in self.results for finding in result.findings]


def unusable_candidate(name: str, table: UnusableTable) -> Candidate:
    candidate = Candidate(
        name=name,
        input=table.input,
        verdict="inconclusive",
        reason="unusable",
        unusable=table.code,
        agreement=undefined("unusable"),
        relative_agreement=undefined("unusable"),
    )
    return candidate.model_copy(update={"decision": decision_for(candidate)})


def assemble_candidate(
    study: Study, name: str, draws: Mapping[str, Draw], disclosure: Result, lead: int
) -> tuple[Candidate, Floats]:
    """The candidate, and its relative agreement in each run. `lead` is the first target's place."""
    typical = _typical(list(draws.values()))
    chapters = [
        generator_chapter([draw.chapters[at] for draw in draws.values()], chapter, study.whole_table)
        for at, chapter in enumerate(typical.chapters)
    ]
    findings = across_draws({label: _findings(study, draw) for label, draw in draws.items()})
    findings = _with_implied(study, chapters, [*disclosure.findings, *findings])
    causes = find_causes(study, typical.table, findings) if len(chapters) > 1 else []
    culprits = [cause.column for cause in causes]
    findings = [
        with_acceptance(study, each) for each in by_harm(once_for_each_link(findings, culprits), culprits)
    ]

    grounds = _with_findings(table_grounds(chapters, study.whole_table), findings)
    verdict, reason = decide(grounds)
    first, shown = chapters[lead], _shown_targets(chapters, findings, lead)
    candidate = Candidate(
        name=name,
        input=first.input if len(chapters) == 1 else typical.table.input,
        draws=[draw.table.input for draw in draws.values()] if len(draws) > 1 else [],
        verdict=verdict,
        reason=reason,
        verdict_if_accepted=verdict_if_accepted(grounds) if any(each.accepted for each in findings) else None,
        agreement=first.agreement,
        relative_agreement=grounds.relative,
        train_rows=first.train_rows,
        agreement_rows=first.agreement_rows,
        targets=[_target_result(study, chapter, findings, chapter.target in shown) for chapter in chapters],
        findings=findings,
        causes=causes,
        models=[each for chapter in chapters for each in _model_results(study, chapter, findings)],
        reliance=[row for chapter in chapters for row in chapter.reliance],
        comparisons=[row for chapter in chapters for row in chapter.comparisons],
        curves=[row for chapter in chapters if chapter.target in shown for row in chapter.curves],
        distributions=[
            row for chapter in chapters if chapter.target in shown for row in chapter.distributions
        ],
        pairs=pair_differences(study, typical.table, first.featured) if first.featured else None,
        **{
            field: value
            for result in [*typical.results, disclosure]
            for field, value in result.figures.items()
        },
    )
    return candidate.model_copy(update={"decision": decision_for(candidate)}), per_run_relative(chapters)


def _typical(draws: list[Draw]) -> Draw:
    agreements = [mean_of_defined(per_run_relative(draw.chapters)) or 0 for draw in draws]
    return draws[np.argsort(agreements, kind="stable")[(len(draws) - 1) // 2]]


def _findings(study: Study, draw: Draw) -> list[Finding]:
    learned = [finding for chapter in draw.chapters for finding in chapter.findings]
    return _with_implied(study, draw.chapters, merged(draw.checked, learned))


def _with_implied(study: Study, chapters: Sequence[Chapter], findings: list[Finding]) -> list[Finding]:
    findings = [
        *findings,
        *(
            each
            for one in chapters
            for each in implied_findings(_target_grounds(study, one, findings), one.target)
        ),
    ]
    if len(chapters) > 1:
        findings += implied_findings(
            _with_findings(table_grounds(chapters, study.whole_table), findings), None
        )
    return findings


def _with_findings(grounds: Grounds, findings: list[Finding]) -> Grounds:
    """A mismatch that turned out to be the generator's doing is no obstacle any more."""
    grounds = replace(grounds, findings=findings)
    return (
        replace(grounds, obstacle=None)
        if grounds.obstacle == "mismatch" and not grounds.found("mismatch")
        else grounds
    )


def _target_grounds(
    study: Study, chapter: Chapter, findings: list[Finding], model: Grounds | None = None
) -> Grounds:
    own = [finding for finding in findings if _concerns(study, finding, chapter.target)]
    grounds = _with_findings(model or chapter.lead, own)
    if len(study.questions) > 1 and grounds.obstacle and any(map(is_fault, own)):
        # The checks of all rows can be sure of a fault where these models learn nothing.
        return replace(grounds, obstacle=None, doubt=grounds.obstacle)
    return grounds


def _concerns(study: Study, finding: Finding, target: str) -> bool:
    """In the whole table, a column's own values concern that column, and a link both its ends."""
    if finding.target:
        other_end = study.whole_table and finding.feature == target and finding.code in FEATURE_CODES
        return finding.target == target or other_end
    if finding.code.startswith("low-"):
        return False
    return not study.whole_table or finding.feature is None or target in (finding.feature, *finding.names)


def _target_result(study: Study, chapter: Chapter, findings: list[Finding], shown: bool) -> TargetResult:
    verdict, reason = decide(_target_grounds(study, chapter, findings))
    return TargetResult(
        name=chapter.target,
        verdict=verdict,
        reason=reason,
        agreement=chapter.agreement,
        relative_agreement=chapter.lead.relative,
        train_rows=chapter.train_rows,
        agreement_rows=chapter.agreement_rows,
        unusable=chapter.unusable,
        chapter=shown,
    )


def _model_results(study: Study, chapter: Chapter, findings: list[Finding]) -> list[ModelResult]:
    """Each model's verdict rests on its own findings and on those that need no model."""
    learned = {(each.code, each.feature) for each in chapter.findings}
    checked = [
        each
        for each in findings
        if (each.code, each.feature) not in learned and not each.code.startswith("low-")
    ]
    return [
        ModelResult(
            verdict=decide(_target_grounds(study, chapter, [*checked, *view.grounds.findings], view.grounds))[
                0
            ],
            relative_agreement=view.grounds.relative,
            **view.figures,
        )
        for view in chapter.models
    ]


def _shown_targets(chapters: Sequence[Chapter], findings: list[Finding], lead: int) -> set[str]:
    """The first target, and those with the most harmful findings."""
    drawable = {chapter.target for chapter in chapters if chapter.comparisons and not chapter.lead.obstacle}
    harmed = [finding.target for finding in findings if is_fault(finding) and finding.target in drawable]
    return set(list(dict.fromkeys([chapters[lead].target, *filter(None, harmed)]))[:MAX_CHAPTERS])
