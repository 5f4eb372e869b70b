"""What the audit would quietly mend: empty cells, rare categories, stand-ins and repeated rows."""

import numpy as np

from reportgen.evaluator.checks.values.sample import Mask, Sample, has_excess, sample_of
from reportgen.evaluator.study.keys import Keys, row_keys
from reportgen.evaluator.study.study import Study, once
from reportgen.record.findings import Finding
from reportgen.rules import values as rules
from reportgen.tables.sampling import sorted_unique
from reportgen.tables.table import Table, Variable


def missing_findings(study: Study, table: Table) -> list[Finding]:
    real, synthetic = sample_of(study, study.real), sample_of(study, table)
    variables, findings = table.shared_variables(), []
    for variable in variables:
        usual, seen = np.isnan(real.column(variable)), np.isnan(synthetic.column(variable))
        if has_excess(real, usual, synthetic, seen, len(variables), rules.GAP_ODDS):
            findings.append(
                Finding(
                    code="missing-values",
                    feature=variable.name,
                    severity="warning",
                    cause="dropped" if variable.name in _named_targets(study) else None,
                    share=synthetic.share(seen),
                )
            )
    return findings


def level_findings(study: Study, table: Table) -> list[Finding]:
    real, synthetic = sample_of(study, study.real), sample_of(study, table)
    findings = [
        Finding(code="placeholders", feature=name, severity="warning", share=share)
        for name, share in table.placeholders.items()
        if share >= rules.MIN_SHARE
    ]
    # A named target's unknown classes have a finding of their own.
    settled = _named_targets(study) | {finding.feature for finding in findings}
    variables = [each for each in table.shared_variables() if each.coded and each.name not in settled]
    for variable in variables:
        usual, rare_codes = _rare(study, variable)
        codes = synthetic.column(variable)
        seen, new = np.isin(codes, rare_codes), codes == len(variable.labels)
        if has_excess(real, usual, synthetic, seen, len(variables), rules.GAP_ODDS):
            mostly_new = 2 * new.sum() > seen.sum()
            findings.append(
                Finding(
                    code="rare-levels",
                    feature=variable.name,
                    severity="warning",
                    cause="new" if mostly_new else "pooled",
                    share=synthetic.share(new if mostly_new else seen),
                )
            )
    return findings


def _named_targets(study: Study) -> set[str | None]:
    return {question.target.name for question in study.dataset.questions}


@once
def _rare(study: Study, variable: Variable) -> tuple[Mask, np.ndarray]:
    """The sampled real rows whose category would be rare without them, and the rare and new codes."""
    real, missing = sample_of(study, study.real), len(variable.labels) + 1
    codes = np.nan_to_num(real.column(variable), nan=missing).astype(np.intp)
    usual = (real.others_alike(codes) < rules.RARE_ROWS) & (codes != missing)
    return usual, np.flatnonzero(np.bincount(codes, minlength=missing)[:missing] < rules.RARE_ROWS)


def repeat_findings(study: Study, table: Table) -> list[Finding]:
    """More rows repeat more often, so the tables are compared at one size."""
    variables = table.shared_variables()
    if not variables:
        return []
    real, synthetic = sample_of(study, study.real), sample_of(study, table)
    real, synthetic = real.part(slice(len(synthetic))), synthetic.part(slice(len(real)))

    def repeats(sample: Sample) -> Mask:
        return _repeats(row_keys(study, sample.table, variables)[sample.rows])

    if not has_excess(real, repeats(real), synthetic, repeats(synthetic), 1, rules.REPEAT_ODDS):
        return []
    distinct = len(sorted_unique(row_keys(study, table, variables)))
    return [
        Finding(code="repeated-rows", severity="warning", count=distinct, share=1 - distinct / len(table))
    ]


def _repeats(keys: Keys) -> Mask:
    again = np.ones(len(keys), bool)
    again[np.unique(keys, return_index=True)[1]] = False
    return again
