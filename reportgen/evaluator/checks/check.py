"""What a check is: a plain function from the study and one synthetic table to figures and findings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from reportgen.evaluator.study.study import Study
from reportgen.record.findings import Finding
from reportgen.tables.table import Table


@dataclass(frozen=True)
class Result:
    findings: list[Finding] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    """By the field of the record's `Candidate` that each fills."""
    rows_to_remove: list[int] = field(default_factory=list)
    """Numbers of synthetic rows that give real people away. For the steward, never for the record."""


Check = Callable[[Study, Table], Result]
