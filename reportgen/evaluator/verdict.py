"""The thresholds, and the rules that turn agreement and findings into a verdict."""

from reportgen.record import Finding, Metric, Thresholds, Verdict, VerdictReason

THRESHOLDS = Thresholds(
    consistent=0.9,
    inconsistent=0.6,
    noise_units=3.0,
    reliance_factor=2.0,
    reliance_share=0.05,
    reversal=-0.2,
    copied=0.3,
    min_rows=100,
)
MIN_FEATURES = 2
# Rows outside the commonest class. A hundred rows with five cases are five rows of evidence.
MIN_CASES = 25
FEATURE_CODES = ("reversed", "lost", "spurious", "weakened", "inflated", "distorted", "moved")


def decide(
    relative: Metric, findings: list[Finding], obstacle: VerdictReason | None, doubt: bool
) -> tuple[Verdict, VerdictReason]:
    """`obstacle` is why the data cannot tell, if it cannot. `doubt`: a feature nearly has a finding."""

    def found(*codes: str, severities: tuple[str, ...] = ("critical", "warning")) -> bool:
        return any(finding.code in codes and finding.severity in severities for finding in findings)

    # A lost class is a fact about the table, and needs no model to see.
    if found("missing-class", severities=("critical",)):
        return "inconsistent", "missing-class"
    if obstacle:
        return "inconclusive", obstacle
    if found("reversed"):
        return "inconsistent", "reversed"
    if relative.value is None or relative.low is None or relative.high is None:
        return "inconclusive", "too-noisy"
    short = relative.high < 1
    if relative.value < THRESHOLDS.inconsistent and (short or found(*FEATURE_CODES)):
        return "inconsistent", "low-agreement"
    if found(*FEATURE_CODES):
        return "partial", "feature-findings"
    if relative.value < THRESHOLDS.consistent and short:
        return "partial", "reduced-agreement"
    if found("missing-class", "unknown-class"):
        return "partial", "class-findings"
    if found("copied", severities=("critical",)):
        return "inconclusive", "copied"
    if doubt or relative.value < THRESHOLDS.consistent or relative.low < THRESHOLDS.inconsistent:
        return "inconclusive", "too-noisy"
    return "consistent", "agrees"
