"""Whether the synthetic table gives real people away."""

from typing import Literal

from reportgen.record.base import Metric, Part

DisclosureCode = Literal["copied"]
DisclosureCause = Literal["exact", "near"]
Decision = Literal["release", "release-with-limits", "withhold", "undecided"]


class Disclosure(Part):
    result: Literal["none-found", "elevated", "found"]


class Copies(Part):
    exact: Metric
    """Share of synthetic rows equal to a real row. `ceiling`: share of real rows equal to another one."""
    close: Metric
    """Share of synthetic rows that equal a real row in all columns or all but one, or are three times closer
    to one than to any other. `ceiling`: the same share of real rows. It needs no holdout."""
    near: Metric
    """Share of synthetic rows closer to a training row than to a holdout row, rescaled to equal sizes.
    `ceiling` is 0.5, or the real rows' own share if the holdout has drifted from the real table."""
