"""Whether a column that determines another in the real table does so alike in the synthetic one."""

import numpy as np

from reportgen.evaluator.checks.check import Result
from reportgen.evaluator.study.study import Study
from reportgen.evaluator.study.twins import separate_rows
from reportgen.record.findings import Finding
from reportgen.rules import whole_table as rules
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Table


def check_ties(study: Study, table: Table) -> Result:
    shared = {variable.name for variable in table.shared_variables()}
    pairs = [(each, twin) for each in study.questions_for(table) for twin in each.twins if twin in shared]
    return Result([finding for pair in pairs if (finding := _broken_tie(study, table, *pair))])


def _broken_tie(study: Study, table: Table, question: Question, twin: str) -> Finding | None:
    """Half the real rows look the target up from its twin, for the other half and for the synthetic rows."""

    def sample(source: Table) -> Floats:
        rows = separate_rows(source, question.rows(source))
        return np.column_stack(
            [np.nan_to_num(source.column(twin)[rows], nan=np.inf), question.y(source)[rows]]
        )

    real, synthetic = sample(study.real), sample(table)
    known, fresh = real[::2][np.argsort(real[::2, 0], kind="stable")], real[1::2]
    ordered_y = np.sort(known[:, 1])

    def errors(x: Floats, y: Floats) -> Floats:
        looked_up = known[np.minimum(known[:, 0].searchsorted(x), len(known) - 1), 1]
        if question.classes:
            return (looked_up != y).astype(float)
        return (_position(looked_up, ordered_y) - _position(y, ordered_y)) ** 2

    ours, theirs, by_chance = (
        errors(*fresh.T),
        errors(*synthetic.T),
        errors(fresh[::-1, 0], fresh[:, 1]).mean(),
    )
    excess, tie = theirs.mean() - ours.mean(), by_chance - ours.mean()
    error = np.concatenate([ours, theirs]).std() * np.sqrt(1 / len(ours) + 1 / len(theirs))
    if tie <= 0 or excess <= max((1 - rules.WEAKENED_TIE) * tie, rules.TIE_STANDARD_ERRORS * error):
        return None
    kept = max(1 - excess / tie, 0)
    return Finding(
        code="lost" if kept < rules.LOST_TIE else "weakened",
        target=question.target.name,
        feature=twin,
        severity="warning",
        cause="tie",
        ratio=kept,
        share=round(kept, 2),
    )


def _position(values: Floats, ordered: Floats) -> Floats:
    """Among the ordered values, from 0 to 1. A value near a common one lands near the middle of its run."""
    distinct, counts = np.unique(ordered, return_counts=True)
    return np.interp(values, distinct, (np.cumsum(counts) - counts / 2) / len(ordered))
