"""Whether the synthetic table gives real people away."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, get_args

from reportgen.record.base import Count, Metric, Part

if TYPE_CHECKING:
    from reportgen.record.findings import Finding

DisclosureCode = Literal["copied"]
DisclosureCause = Literal["exact", "near"]
Decision = Literal["release", "release-with-limits", "withhold", "undecided"]
DisclosureResult = Literal["none-found", "elevated", "found"]
DECISIONS_BEST_TO_WORST: tuple[Decision, ...] = ("release", "release-with-limits", "undecided", "withhold")


def exposures(findings: "Iterable[Finding]") -> "list[Finding]":
    """The findings of disclosure that have not been accepted. Any one of them withholds a table."""
    return [
        finding
        for finding in findings
        if finding.code in get_args(DisclosureCode) and finding.severity != "note" and not finding.accepted
    ]


class Disclosure(Part):
    result: DisclosureResult
    """`found`: real identifiers or people are in the table. `elevated`: guessing about real people works
    clearly and materially better than chance. Accepting a finding does not change it."""
    people: Count | None = None
    """About how many real people the gravest findings concern. Null if there is no finding."""


class Copies(Part):
    exact: Metric
    """Share of synthetic rows equal to a real row. `ceiling`: share of real rows equal to another one."""
    close: Metric
    """Share of synthetic rows that equal a real row in all columns or all but one, or are three times closer
    to one than to any other. `ceiling`: the same share of real rows. It needs no holdout."""
    near: Metric
    """Share of synthetic rows closer to a training row than to a holdout row, rescaled to equal sizes.
    `ceiling` is 0.5, or the real rows' own share if the holdout has drifted from the real table."""
