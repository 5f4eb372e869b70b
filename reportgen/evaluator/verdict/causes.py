"""The few columns that explain most of the faults of a whole table."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from reportgen.evaluator.study.association import table_associations
from reportgen.evaluator.study.study import Study
from reportgen.evaluator.verdict.verdict import is_fault
from reportgen.record.audit import Culprit
from reportgen.record.findings import Finding
from reportgen.rules import whole_table as rules
from reportgen.tables.table import Table

WEIGHTS = {"critical": 2, "warning": 1}
# Even a column that kept its links can be at fault, by its own values.
BASE_SUSPICION = 0.1


def find_causes(study: Study, table: Table, findings: Sequence[Finding]) -> list[Culprit]:
    """Take the column that is in most faults, set those faults aside, and go on."""
    faults = [finding for finding in findings if is_fault(finding) and _columns(finding)]
    total = sum(WEIGHTS[fault.severity] for fault in faults)
    damage = _damage(study, table) if faults else {}
    causes: list[Culprit] = []
    while faults and len(causes) < rules.MAX_CAUSES:
        suspicion: dict[str, float] = defaultdict(float)
        for fault in faults:
            for column in _columns(fault):
                suspicion[column] += WEIGHTS[fault.severity] * (BASE_SUSPICION + damage.get(column, 1))
        column = max(suspicion, key=suspicion.__getitem__)
        own = [fault for fault in faults if column in _columns(fault)]
        share = sum(WEIGHTS[fault.severity] for fault in own) / total
        if causes and share < rules.MIN_CAUSE_SHARE:
            break
        spoiled = dict.fromkeys(end for fault in own for end in _columns(fault))
        causes.append(Culprit(column=column, targets=list(spoiled), share=share))
        faults = [fault for fault in faults if column not in _columns(fault)]
    return sorted(causes, key=lambda cause: -cause.share)


def _columns(finding: Finding) -> list[str]:
    """A target's low agreement is also laid at the feature that the models disagree on most."""
    blamed = finding.feature or (
        finding.names[0] if finding.code.startswith("low-") and finding.names else None
    )
    return [column for column in (blamed, finding.target) if column]


def _damage(study: Study, table: Table) -> dict[str, float]:
    """How much of all its links each column has changed, from 0 to 1.

    A broken link is the same fault from both ends, but only the broken column has lost its other links too.
    """
    real, synthetic = (np.nan_to_num(table_associations(study, each)) for each in (study.real, table))
    for matrix in (real, synthetic):
        np.fill_diagonal(matrix, 0)
    change, size = ((real - synthetic) ** 2).sum(axis=1), (real**2 + synthetic**2).sum(axis=1)
    shares = np.minimum(change / np.maximum(size, np.finfo(float).tiny), 1)
    return dict(zip((variable.name for variable in study.variables), shares.tolist(), strict=True))
