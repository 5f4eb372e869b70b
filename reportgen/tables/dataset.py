"""All the tables of one audit, and the questions to ask of them."""

from dataclasses import dataclass

from reportgen.record.grouping import Grouping
from reportgen.record.inputs import Column
from reportgen.tables.question import Question
from reportgen.tables.table import Table, UnusableTable


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: list[Column]
    questions: tuple[Question, ...]
    """Those of the named targets; none when every column is to be one."""
    real: Table
    holdout: Table | None
    candidates: dict[str, Table | UnusableTable]
    grouping: Grouping

    @property
    def usable(self) -> dict[str, Table]:
        return {name: table for name, table in self.candidates.items() if isinstance(table, Table)}
