"""What the checks found."""

from typing import Literal, get_args

from reportgen.record.analyses import AnalysisCause, AnalysisCode
from reportgen.record.base import Bin, Count, Part, Share
from reportgen.record.disclosure import DisclosureCause, DisclosureCode
from reportgen.record.effects import EffectCause, EffectCode
from reportgen.record.grouping import GroupingCause, GroupingCode
from reportgen.record.values import ValueCause, ValueCode

Severity = Literal["critical", "warning", "note"]
FindingCode = Literal[
    "lost", "weakened", "inflated", "spurious", "reversed", "distorted", "moved",  # on one feature
    "missing-class", "unknown-class", "target-leak", "no-signal", "mismatch", "missing-column",
    "small-table", "target-shift", "holdout-drift", "low-agreement", "low-score",
    AnalysisCode, DisclosureCode, EffectCode, GroupingCode, ValueCode,
]  # fmt: skip
Cause = Literal[
    "absent", "empty", "constant", "column", "link", "tie",  # a feature finding, or missing-column
    "scale", "labels", "kind",  # mismatch
    "values", "missingness",  # target-leak
    "chance",  # missing-class
    "higher", "lower", "shares",  # target-shift
    AnalysisCause, DisclosureCause, EffectCause, GroupingCause, ValueCause,
]  # fmt: skip
Unit = Literal["share", "odds", "deviations", "times", "number"]
# These are about the real table, the audit or disclosure. Any other code is a fault in what a table teaches.
_NOT_FAULTS = ("no-signal", "target-leak", "holdout-drift", "dependent-rows", *get_args(DisclosureCode))
FAULT_CODES = tuple(code for code in get_args(FindingCode) if code not in _NOT_FAULTS)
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
    where: Bin | None = None
    """The level or range of `feature` in which the difference lies."""
    versus: Bin | None = None
    """For an effect, the level or range that `where` is compared with."""
    outcome: str | None = None
    """The class of the target that the sizes are about, if it may be named."""
    real: float | None = None
    synthetic: float | None = None
    unit: Unit | None = None
    """Of `real` and `synthetic`, the size in each table: a share of rows, a factor in the odds, standard
    deviations of the target, a multiple, or the target's or column's own unit."""
    model: str | None = None
    """The model that found it, if the first one did not."""
    draw: str | None = None
    """The draw in which it was found, if most of a generator's draws are free of it."""
    accepted: bool = False
    """Whether the author has accepted it with --accept."""

    @property
    def column(self) -> str | None:
        """The one that names it in --accept: its feature or, if it has none, its target."""
        return self.feature or self.target
