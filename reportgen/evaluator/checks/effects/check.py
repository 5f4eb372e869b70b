"""Compare each effect and group between the tables."""

from collections.abc import Iterable

from reportgen.errors import InputError
from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.checks.effects import columns, further, groups, overall
from reportgen.evaluator.checks.effects.design import Design, design_of
from reportgen.evaluator.checks.effects.figures import effects_of, figures_of
from reportgen.evaluator.checks.effects.outcome import Outcome, outcomes_of
from reportgen.evaluator.checks.leaks import leaks
from reportgen.evaluator.study.study import Study
from reportgen.record.effects import GROUP_CODES
from reportgen.record.findings import FEATURE_CODES, Finding
from reportgen.tables.question import Question
from reportgen.tables.table import Table


def refuse_bad_subgroups(study: Study) -> None:
    features = {name for question in study.questions for name in question.names}
    for written in study.options.subgroup:
        name = study.column_for(written, "--subgroup")
        if name not in features:
            used = any(variable.name == name for variable in study.variables)
            why = "it is the target, or determines it" if used else "the audit leaves it out"
            raise InputError(f"--subgroup cannot use the column {name!r}: {why}.")


def check_effects(study: Study, table: Table) -> Result:
    if not study.questions_for(table) or not table.shared_variables():
        return Result()
    design = design_of(study, table)
    names = {name for question in study.questions for name in question.names}
    features = [column for name, column in design.grouped.items() if name in names]
    findings, figures = groups.missing_groups(design, features), []
    for question in study.questions_for(table):
        leaking = {finding.feature for finding in leaks(study, question) if finding.feature}
        # Beside a column that gives the target away, no other has an effect; so each is tested alone.
        for name in sorted(leaking & design.columns.keys()):
            findings += _one_each(_column_findings(_outcomes(design, question, [name])))
        outcomes = _outcomes(design, question, [name for name in question.names if name not in leaking])
        if outcomes:
            found = _one_each(_findings(outcomes))
            findings += found
            figures.append(figures_of(outcomes, found))
    return Result(findings, {"effects": effects_of(design, features, figures)})


def _outcomes(design: Design, question: Question, names: Iterable[str]) -> list[Outcome]:
    return outcomes_of(design, question, [design.columns[name] for name in names if name in design.columns])


def _column_findings(outcomes: list[Outcome]) -> list[Finding]:
    return [
        each for outcome in outcomes for each in columns.column_findings(outcome, columns.suspects(outcome))
    ]


def _findings(outcomes: list[Outcome]) -> list[Finding]:
    """One fault disturbs many statistics, so the vaguer ones count only if nothing else is found."""
    findings: list[Finding] = []
    smoothed: list[Finding] = []
    for outcome in outcomes:
        damaged, in_real_only, rest = groups.effects_within(outcome)
        findings += [*damaged, *_in_all_rows(rest), *further.many_level_findings(rest)]
        smoothed += in_real_only
    if _having(findings, "lost", "effects-shrunk") and (gone := overall.gone_finding(outcomes)):
        return [gone, *_having(findings, "lost")]
    if _having(findings, "reversed"):
        # The blind prediction has next to nothing of a reversed effect, so its slopes mislead.
        findings = [finding for finding in findings if finding.feature]
    noise = overall.noise_findings(outcomes[0])
    findings = [*_having(noise, "too-predictable"), *findings]
    if not _having(findings, "too-predictable", "effects-sharpened", "group-effects"):
        blamed = {finding.feature for finding in findings if finding.code != "distorted"}
        findings += [each for outcome in outcomes for each in further.interaction_findings(outcome, blamed)]
    named = outcomes[0].design.subgroups
    findings = [*(findings or smoothed), *_group_outcomes(outcomes, named)]
    return findings or _group_outcomes(outcomes, outcomes[0].question.names) or noise


def _having(findings: list[Finding], *codes: str) -> list[Finding]:
    return [finding for finding in findings if finding.code in codes]


def _group_outcomes(outcomes: list[Outcome], names: list[str]) -> list[Finding]:
    return [finding for outcome in outcomes for finding in groups.outcome_findings(outcome, names)]


def _in_all_rows(outcome: Outcome) -> list[Finding]:
    """The columns at fault, and all effects together unless the first of those columns accounts for that."""
    suspects = columns.suspects(outcome)
    outcome = columns.holding(outcome, suspects)
    strength = overall.strength_finding(outcome) if overall.strength_differs(outcome) else None
    in_columns = columns.column_findings(outcome, suspects)
    if strength and in_columns:
        kept = strength.synthetic or 0.0
        if not overall.shared_by_others(outcome, outcome.design.columns[in_columns[0].feature or ""], kept):
            return in_columns
        in_columns = columns.column_findings(outcome, suspects, kept)
    return [strength, *in_columns] if strength else in_columns


def _one_each(findings: list[Finding]) -> list[Finding]:
    """The classes of a target share their faults. A column or group keeps its most serious finding."""
    kept: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.severity != "critical"):
        if finding.code in FEATURE_CODES:
            kept.setdefault(finding.feature, finding)
        else:
            group = (finding.feature, finding.where) if finding.code in GROUP_CODES else None
            kept.setdefault((finding.code, group), finding)
    return list(kept.values())
