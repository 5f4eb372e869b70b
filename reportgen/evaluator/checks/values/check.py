"""Look for values and rows that the real table rules out."""

import numpy as np

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.checks.values.combinations import combination_breaches, order_breaches
from reportgen.evaluator.checks.values.ranges import range_findings
from reportgen.evaluator.checks.values.repairs import level_findings, missing_findings, repeat_findings
from reportgen.evaluator.checks.values.sample import sample_of
from reportgen.evaluator.checks.values.ties import tie_breaches
from reportgen.evaluator.checks.values.unaudited import left_out_predictors, partly_audited
from reportgen.evaluator.study.study import Study
from reportgen.record.findings import Finding
from reportgen.rules import values as rules
from reportgen.tables.table import Table


def check_values(study: Study, table: Table) -> Result:
    in_columns = [
        *level_findings(study, table),
        *range_findings(study, table),
        *missing_findings(study, table),
    ]
    return Result(
        [
            *repeat_findings(study, table),
            *in_columns,
            *_between_columns(study, table),
            *left_out_predictors(study),
            *partly_audited(study),
        ]
    )


def _between_columns(study: Study, table: Table) -> list[Finding]:
    """One broken column breaks many rules, so a rule is named only for rows that no earlier one covers.

    Those are the rules that share a column with it. Ties come first, as they say the most.
    """
    synthetic = sample_of(study, table)
    covered = {variable.name: np.zeros(len(synthetic), bool) for variable in study.variables}
    named: list[set[str]] = []
    findings = []
    for breaches in (tie_breaches, order_breaches, combination_breaches):
        for breach in sorted(breaches(study, table), key=lambda each: -synthetic.share(each.rows)):
            names = [variable.name for variable in breach.columns]
            share = synthetic.share(breach.rows)
            new = synthetic.share(breach.rows & ~np.any([covered[name] for name in names], axis=0))
            if new < max(rules.MIN_SHARE, share / 2) or any(each >= set(names) for each in named):
                continue
            named.append(set(names))
            for name in names:
                covered[name] |= breach.rows
            findings.append(
                Finding(
                    code="impossible-combination",
                    feature=names[0],
                    names=names[1:],
                    severity="warning",
                    cause=breach.cause,
                    where=breach.where,
                    versus=breach.versus,
                    share=share,
                )
            )
    return findings
