"""Which rows belong together, and whether a synthetic table keeps what a panel must."""

from typing import Literal

from reportgen.record.base import Count, Part

GroupingCode = Literal["dependent-rows"]
GroupingCause = Literal["link"]


class Grouping(Part):
    """How the real rows were grouped."""

    kind: Literal["independent", "subject", "time"]
    column: str | None = None
    units: Count | None = None
    """How many subjects or stretches of time there are."""


class Panel(Part):
    """How the rows of one subject hang together."""
