"""What the real table decides: the rows and columns in use, and the encoding of each column."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.record.inputs import Column
from reportgen.settings.tables import TableOptions
from reportgen.tables.encode.encoders import Encoder, plan_feature
from reportgen.tables.encode.metadata import Declared, declarations
from reportgen.tables.encode.targets import TargetPlan, plan_target
from reportgen.tables.names import find_name, match_names
from reportgen.tables.parse.cells import Cells
from reportgen.tables.read.raw import RawTable


@dataclass(frozen=True)
class Plan:
    columns: list[Column]
    features: list[Encoder]
    target: TargetPlan | None
    has_header: bool

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def counterparts(self, other: RawTable) -> dict[str, str]:
        """The other table's name for each real column that it has."""
        names = self.names
        if not (self.has_header and other.has_header) and len(names) == len(other.names):
            return dict(zip(names, other.names, strict=True))
        return match_names(names, other.names, other.label)


def make_plan(real: RawTable, metadata: dict[str, Declared], options: TableOptions) -> tuple[Plan, RawTable]:
    """The plan, and the real rows that have a target, on which it is based."""
    declared = declarations(real, metadata, options)
    columns, features, target = {}, [], None
    if options.target is not None:
        name = find_name(options.target, real.names, real.label, "the target")
        target = plan_target(Cells.of(real, name), declared[name], options.task)
        encoder = target.encoder
        real = real.keep(~np.isnan(encoder.real.values))
        encoder = replace(encoder, real=replace(encoder.real, values=encoder.real.present))
        target = replace(target, encoder=encoder)
        columns[name] = Column(name=name, kind=encoder.variable.kind, used=True)
    for name in real.names:
        if name not in columns:
            columns[name], feature = plan_feature(Cells.of(real, name), declared[name])
            if feature:
                features.append(feature)
    return Plan([columns[name] for name in real.names], features, target, real.has_header), real
