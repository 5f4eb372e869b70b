"""What the real table decides: the columns in use, and the encoding of each."""

from dataclasses import dataclass

from reportgen.record.inputs import Column
from reportgen.settings.tables import TableOptions
from reportgen.tables.encode.encoders import Encoder, plan_column
from reportgen.tables.encode.metadata import Declared, declarations
from reportgen.tables.encode.targets import plan_target
from reportgen.tables.names import find_name, match_names
from reportgen.tables.parse.cells import Cells
from reportgen.tables.read.raw import RawTable


@dataclass(frozen=True)
class Plan:
    columns: list[Column]
    encoders: list[Encoder]
    """Of the columns in use: in the real table's order, but with named targets last."""
    has_header: bool

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def targets(self) -> list[Encoder]:
        return [encoder for encoder in self.encoders if encoder.task]

    def counterparts(self, other: RawTable) -> dict[str, str]:
        """The other table's name for each real column that it has."""
        names = self.names
        if not (self.has_header and other.has_header) and len(names) == len(other.names):
            return dict(zip(names, other.names, strict=True))
        return match_names(names, other.names, other.label)


def make_plan(real: RawTable, metadata: dict[str, Declared], options: TableOptions) -> Plan:
    declared = declarations(real, metadata, options)
    columns, features, targets = {}, [], []
    for name in dict.fromkeys(
        find_name(each, real.names, real.label, "the target") for each in options.target
    ):
        targets.append(plan_target(Cells.of(real, name), declared[name], options.task))
        columns[name] = Column(name=name, kind=targets[-1].variable.kind, used=True)
    for name in real.names:
        if name not in columns:
            columns[name], feature = plan_column(Cells.of(real, name), declared[name])
            if feature:
                features.append(feature)
    return Plan([columns[name] for name in real.names], features + targets, real.has_header)
