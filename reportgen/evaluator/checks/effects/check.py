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
from reportgen.record.findings import Finding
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
        leaking = {finding.feature for finding in leaks(study, question)}
        # Beside a column that gives the target away, no other has an effect; so each is tested alone.
        for name in sorted(leaking & design.columns.keys()):
            findings += _one_each(_column_findings(_outcomes(design, question, [name])))
        outcomes = _outcomes(design, question, [name for name in question.names if name not in leaking])
        if outcomes:
            found = _findings(outcomes)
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
    findings, smoothed = [], []
    for outcome in outcomes:
        damaged, in_real_only, rest = groups.effects_within(outcome)
        findings += [*damaged, *_in_all_rows(rest)]
        smoothed += in_real_only
    if any(finding.code in ("lost", "effects-shrunk") for finding in findings) and (
        gone := overall.gone_finding(outcomes)
    ):
        return _one_each([gone, *(finding for finding in findings if finding.code == "lost")])
    noise = overall.noise_finding(outcomes[0])
    if noise and noise.code == "too-predictable":
        findings.insert(0, noise)
    for outcome in outcomes:
        findings += further.many_level_findings(outcome)
        named = [group for group in groups.judged_groups(outcome) if group.column in outcome.design.subgroups]
        findings += groups.outcome_findings(outcome, named)
    for outcome in outcomes:
        if all(finding.code == "distorted" for finding in findings):
            findings += further.interaction_findings(outcome)
    findings = findings or smoothed
    for outcome in outcomes:
        findings = findings or groups.outcome_findings(outcome, groups.judged_groups(outcome))
    return _one_each(findings or ([noise] if noise else []))


def _in_all_rows(outcome: Outcome) -> list[Finding]:
    """The columns at fault, and all effects together unless the first of those columns accounts for that."""
    suspects = columns.suspects(outcome)
    outcome = columns.holding(outcome, suspects)
    strength = overall.strength_finding(outcome) if overall.strength_differs(outcome) else None
    in_columns = columns.column_findings(outcome, suspects)
    if any(finding.code == "reversed" for finding in in_columns):
        # The blind prediction has next to nothing of a reversed effect, so its slopes mislead.
        return in_columns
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
        of_group = finding.code.startswith("group") and finding.where
        kept.setdefault(
            (finding.feature, finding.code, of_group) if of_group else finding.feature or finding.code,
            finding,
        )
    return list(kept.values())
