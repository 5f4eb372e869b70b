"""What the checks found."""

from typing import Literal

from reportgen.record.base import Count, Part, Share

Severity = Literal["critical", "warning", "note"]
FindingCode = Literal[
    "lost", "weakened", "inflated", "spurious", "reversed", "distorted", "moved",  # on one feature
    "copied", "missing-class", "unknown-class", "target-leak", "no-signal", "mismatch", "missing-column",
    "small-table", "target-shift", "holdout-drift",
]  # fmt: skip
Cause = Literal[
    "absent", "empty", "constant", "column", "link",  # a feature finding, or missing-column
    "scale", "labels", "kind",  # mismatch
    "values", "missingness",  # target-leak
    "exact", "near",  # copied
    "chance",  # missing-class
    "higher", "lower", "shares",  # target-shift
]  # fmt: skip
FEATURE_CODES = ("lost", "weakened", "inflated", "spurious", "reversed", "distorted", "moved")


class Finding(Part):
    code: FindingCode
    target: str | None = None
    """Null for a finding on the table as a whole."""
    feature: str | None = None
    """The column at fault, or the one that defines the group."""
    severity: Severity
    cause: Cause | None = None
    """For a feature: `column` if its own distribution is off, `link` if only its tie to the target is."""
    ratio: float | None = None
    """Feature findings: synthetic over real reliance. `small-table`: synthetic over real rows.
    `target-shift` of a number: the shift of its mean, in real standard deviations."""
    share: Share | None = None
    """`copied`: estimated share of copied rows. `missing-class`: those classes' share of the real rows.
    `unknown-class`: those classes' share of the synthetic rows. `target-shift` of classes: the share of
    rows that would have to change class."""
    count: Count | None = None
    """`missing-class`: how many classes are missing. `small-table`: the synthetic rows."""
    names: list[str] = []
    """`moved`: the other columns of the group. `missing-class`: the classes common enough to be named.
    `holdout-drift`: the features whose holdout values hardly overlap the real table's."""
