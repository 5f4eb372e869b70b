"""Deciding how the real rows are grouped, and grouping every table in that way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reportgen.errors import InputError
from reportgen.record.grouping import Basis, Grouping
from reportgen.tables.encode.plan import Plan
from reportgen.tables.grouping.keys import Keys, Suspect, find_keys
from reportgen.tables.grouping.pairs import Likeness
from reportgen.tables.sampling import Rows
from reportgen.tables.table import Table


@dataclass(frozen=True)
class Grouped:
    grouping: Grouping
    clusters: Rows | None = None
    """Of the real rows."""
    keys: tuple[str, ...] = ()
    """The columns that stand for subjects, and so are not features."""


def group_real(plan: Plan, real: Table, suspects: Sequence[Suspect], others: Sequence[Table]) -> Grouped:
    roles = plan.roles
    if roles.independent:
        return Grouped(Grouping(kind="independent", basis="option"))
    if roles.subject:
        keys = Keys.of(real.left_out[roles.subject])
        if not len(keys.texts):
            raise InputError(f"The real table's column {roles.subject!r} is empty, so it names no subject.")
        basis: Basis = "metadata" if roles.subject_in_metadata else "option"
        return _by_subject(real, keys.clusters, basis, roles.time, (roles.subject,))
    if found := find_keys(real, suspects, others):
        return _by_subject(real, found[0].clusters, "key", roles.time, (found[0].name,))
    return Grouped(Grouping(kind="independent"))


def _by_subject(
    real: Table, clusters: Rows, basis: Basis, time: str | None, keys: tuple[str, ...]
) -> Grouped:
    is_fixed = Likeness.within(real.cells, clusters).fixed
    fixed = [
        each.name for each, yes in zip(real.variables, is_fixed, strict=True) if yes and each.name not in keys
    ]
    grouping = Grouping(
        kind="subject",
        basis=basis,
        column=keys[0] if keys else None,
        units=int(clusters.max()) + 1,
        fixed=fixed,
        order=time,
    )
    return Grouped(grouping, clusters if grouping.units != len(real) else None, keys)


def with_clusters(table: Table, clusters: Rows | None) -> Table:
    return replace(table, sampling=replace(table.sampling, clusters=clusters))


def group_other(grouped: Grouped, table: Table) -> Table:
    column = grouped.grouping.column
    if grouped.clusters is None or column not in table.left_out:
        return table
    return with_clusters(table, Keys.of(table.left_out[column]).clusters)
