"""The audit record: all that passes from the evaluator to the renderer, and what `-o audit.json` saves.

It holds aggregates and codes only. What is unsafe to publish never enters it.
"""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from reportgen.checksum import checksum

FORMAT_VERSION = 1

Task = Literal["binary", "multiclass", "regression"]
Kind = Literal["numeric", "categorical", "boolean", "date", "identifier", "text"]
LeftOut = Literal["identifier", "text", "pii", "primary-key", "excluded", "empty", "constant", "all-rare"]
Method = Literal["permutation", "impurity", "coefficient", "shap"]
Tuning = Literal["default", "real", "synthetic"]
Verdict = Literal["consistent", "partial", "inconsistent", "inconclusive"]
Severity = Literal["critical", "warning", "note"]
Mismatch = Literal["scale", "labels", "kind"]
Unusable = Literal["unreadable", "no-target", "target-mismatch", "no-shared-columns", "too-few-rows"]
Undefined = Literal[
    "unusable", "no-holdout", "no-signal", "no-effects", "all-tied", "too-few-features",
    "no-ceiling", "no-values", "score-undefined",
]  # fmt: skip
VerdictReason = Literal[
    "agrees",  # consistent
    "feature-findings", "reduced-agreement", "reduced-score", "target-shift", "class-findings",  # partial
    "low-agreement", "reversed", "missing-class",  # inconsistent
    "no-signal", "too-few-rows", "too-few-features", "too-noisy",  # inconclusive
    "copied", "mismatch", "unusable",  # inconclusive
]  # fmt: skip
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
Scalar = bool | int | float | str | None
Count = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]

FEATURE_CODES = ("lost", "weakened", "inflated", "spurious", "reversed", "distorted", "moved")
BEST_TO_WORST: tuple[Verdict, ...] = ("consistent", "partial", "inconclusive", "inconsistent")


class Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )


class Metric(Part):
    """A figure with what is needed to judge it. A null `value` comes with a `reason`."""

    value: float | None
    low: float | None = None
    high: float | None = None
    """With `low`, the 95% interval."""
    ceiling: float | None = None
    """The same figure for real data against real data. It is an estimate, so `value` can pass it."""
    chance: float | None = None
    p_value: float | None = None
    reason: Undefined | None = None
    """Why `value`, or else its interval or ceiling, is null."""


class Input(Part):
    """One table as it was given."""

    file: str | None
    """The file's name without its folder; null for a data frame."""
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    """Of the file's bytes, or of a data frame's content."""
    rows: Count | None
    columns: Count | None
    """With `rows`, null when the file could not be read."""
    rows_without_target: Count = 0
    rows_with_unknown_class: Count = 0
    """Rows dropped because the real table does not have their class."""
    duplicate_rows: Count = 0
    """Repeats of a record that were not used, so that no model is tested on a row that it was fitted on."""
    capped_targets: Count = 0
    """Far outlying target values that were moved in, so that no figure gives one of them away."""
    extra_columns: Count = 0
    """Columns ignored because the real table does not have them."""
    missing: dict[str, Count] = {}
    """Missing cells per feature, where there are any."""
    non_values: dict[str, Count] = {}
    """Of those, cells such as `?`, `#DIV/0!` or `inf` that were read as missing."""


class Column(Part):
    """One column of the real table. The target is listed too, as used."""

    name: str
    kind: Kind
    used: bool
    reason: LeftOut | None = None


class Target(Part):
    name: str
    task: Task
    classes: Count | None
    """How many classes the real table has; null for regression."""


class Bin(Part):
    """A range or category that holds enough real rows to be shown."""

    kind: Literal["range", "category", "other", "missing"]
    """`other` pools the categories that are not shown by name."""
    label: str | None = None
    low: float | str | None = None
    high: float | str | None = None
    """A range is low <= x < high, with rounded edges (ISO text for dates). The outer ends are null."""


class Finding(Part):
    code: FindingCode
    feature: str | None = None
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


class Reliance(Part):
    """How far predictions move when a feature is shuffled, in units of the real model's total."""

    feature: str
    real: float
    synthetic: float
    noise: float
    """How far two real samples typically differ."""
    correlation: float | None
    """Of the two models' effects; null when either model ignores the feature."""


class Importance(Part):
    feature: str
    real: float
    synthetic: float
    real_sd: float
    synthetic_sd: float
    """With `real_sd`, the standard deviation over runs."""
    real_rank: float
    synthetic_rank: float
    """1 is the most important; ties share their mean rank."""


class OverlapCurve(Part):
    """Top-K overlap for K = 1, 2, ... up to the number of features. Ties count by their expected share."""

    overlap: list[float]
    jaccard: list[float]
    ceiling: list[float]
    ceiling_low: list[float]
    ceiling_high: list[float]
    """With `ceiling_low`, the range of the real-against-real overlap over runs."""
    chance: list[float]


class Comparison(Part):
    """Real against synthetic importances, for one model and one method."""

    model: str
    method: Method
    tuning: Tuning = "default"
    spearman: Metric
    kendall: Metric
    weighted_tau: Metric
    """Kendall's tau with hyperbolic weights, so that the top ranks count most."""
    top_k: Count
    overlap: Metric
    jaccard: Metric
    overlap_curve: OverlapCurve | None
    """Null when `overlap.value` is."""
    importances: list[Importance]


class Score(Part):
    """A score on real test rows; higher is better. The first of a model is the one to show in a ranking."""

    metric: str
    """A scikit-learn scorer's name."""
    real: Metric
    synthetic: Metric
    constant: Metric


class ModelResult(Part):
    """The audit as one model, under one set of hyperparameters, sees it."""

    model: str
    tuning: Tuning = "default"
    """Which table the hyperparameters were tuned on."""
    hyperparameters: list[dict[str, Scalar]]
    """The distinct sets used, most frequent first. Tuning is done inside each run."""
    verdict: Verdict
    relative_agreement: Metric
    flagged: list[str]
    """Features with a finding."""
    scores: list[Score]


class Curve(Part):
    """The mean prediction over real test rows when one feature is set to each bin in turn."""

    feature: str
    outcome: str | None
    """The class whose probability is shown; null for regression, or when no class can be named."""
    bins: list[Bin]
    real: list[float]
    synthetic: list[float]
    real_sd: list[float]
    synthetic_sd: list[float]


class Distribution(Part):
    """The share of each table's rows in each bin of a flagged feature."""

    feature: str
    bins: list[Bin]
    real: list[Share]
    synthetic: list[Share]


class ColumnDistance(Part):
    column: str
    measure: Literal["ks", "tvd"]
    """Kolmogorov-Smirnov statistic, or total variation distance."""
    distance: Metric
    """0 is identical. `ceiling` is the distance between two real samples of these sizes."""
    missing_gap: float
    """The synthetic share of missing cells less the real share."""
    off: bool
    """Whether the column differs clearly more than two real samples do."""


class PairDifferences(Part):
    """Absolute differences in association among the target and top features; over 1 if a sign flipped."""

    columns: list[str]
    difference: list[list[float | None]]
    reference: list[list[float | None]]
    """Between two real samples. A cell is null on the diagonal and where a column has no values."""
    mean: Metric


class Copies(Part):
    exact: Metric
    """Share of synthetic rows equal to a real row. `ceiling`: share of real rows equal to another one."""
    close: Metric
    """Share of synthetic rows that equal a real row in all columns or all but one, or are three times closer
    to one than to any other. `ceiling`: the same share of real rows. It needs no holdout."""
    near: Metric
    """Share of synthetic rows closer to a training row than to a holdout row, rescaled to equal sizes.
    `ceiling` is 0.5, or the real rows' own share if the holdout has drifted from the real table."""


class Candidate(Part):
    """One synthetic table. Its verdict, findings, reliance and curves come from the first model."""

    name: str
    input: Input
    verdict: Verdict
    reason: VerdictReason
    unusable: Unusable | None = None
    """When set, nothing was fitted, and the lists below are empty."""
    agreement: Metric
    relative_agreement: Metric
    """Agreement over its ceiling: 0 is chance, 1 is real against real. The thresholds apply to this."""
    train_rows: Count = 0
    """Rows that each model was fitted on, real and synthetic alike."""
    agreement_rows: Count = 0
    """The same for agreement and the ceilings, which need two disjoint real samples."""
    findings: list[Finding] = []
    """Most serious first."""
    reliance: list[Reliance] = []
    models: list[ModelResult] = []
    comparisons: list[Comparison] = []
    curves: list[Curve] = []
    """Flagged features first, then the most relied-on."""
    distributions: list[Distribution] = []
    column_distances: list[ColumnDistance] = []
    pairs: PairDifferences | None = None
    copies: Copies | None = None


class Place(Part):
    """One line of the ranking."""

    name: str
    tied_with: list[str]
    """Candidates that this audit cannot tell apart from this one."""
    copied: bool
    """Whether it has a `copied` finding, which rules out recommending it."""
    recommended: bool


class Thresholds(Part):
    consistent: float
    """Relative agreement at or above this can be consistent."""
    inconsistent: float
    """Relative agreement under this is inconsistent."""
    noise_units: float
    reliance_factor: float
    reliance_share: float
    """A feature is flagged when reliance differs by all three of these."""
    reversal: float
    """Effects that correlate below this are reversed."""
    score: float
    """The share of the real model's lead over a constant, in the first score, that must be kept."""
    copied: float
    """From this share of exact copies on, a table is never consistent."""
    near_copied: float
    """The same for close or near copies."""
    min_rows: Count
    """With fewer rows in either table the verdict is inconclusive."""


class Procedure(Part):
    """The settings that the figures depend on."""

    runs: Count
    repeats: Count
    seed: Count
    scoring: str
    """The scorer whose drop is the permutation importance."""
    min_count: Count
    max_train_rows: Count
    max_test_rows: Count
    max_shap_rows: Count
    test_rows: Count
    """Real test rows in each run."""
    thresholds: Thresholds


class Cover(Part):
    """What the author adds to the report."""

    title: str | None = None
    author: str | None = None
    organisation: str | None = None
    note: str | None = None
    logo: Annotated[str, Field(pattern="^[A-Za-z0-9+/]+={0,2}$")] | None = None
    """A PNG, in base64."""


class Provenance(Part):
    created: date
    versions: dict[str, str]
    """Of reportgen, Python and the libraries that compute the figures."""
    command: str | None
    """Repeats the audit in a folder that holds the files; null if a frame or an estimator was given."""


class Record(Part):
    """A whole audit."""

    format_version: Literal[1] = 1
    cover: Cover
    provenance: Provenance
    procedure: Procedure
    target: Target
    real: Input
    holdout: Input | None
    columns: list[Column]
    correlated_groups: list[list[str]]
    """Features that are strongly associated in the real table, so that models can swap them."""
    candidates: Annotated[list[Candidate], Field(min_length=1)]
    """In the order given."""
    ranking: list[Place]
    """Best first."""
    checksum: str | None = None
    """Set in a saved record, to show whether it has been edited since."""

    def to_json(self) -> str:
        sealed = self.model_copy(update={"checksum": checksum(self.model_dump_json())})
        return sealed.model_dump_json(indent=1) + "\n"
