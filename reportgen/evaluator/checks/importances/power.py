"""Whether the data is enough to tell anything."""

from dataclasses import dataclass

from reportgen.evaluator.checks.importances.scores import has_signal
from reportgen.evaluator.fitting.jobs import Workload
from reportgen.evaluator.fitting.measure import Measurement
from reportgen.evaluator.fitting.trials import Roles, Trial
from reportgen.evaluator.study.reference import Reference
from reportgen.evaluator.study.sampling import TRAIN_SHARE, case_share
from reportgen.evaluator.verdict.rules import THRESHOLDS
from reportgen.record.audit import VerdictReason

MIN_FEATURES = 2
# A hundred rows with five cases are five rows of evidence.
MIN_CASES = 25
# A numeric target with a long tail has few cases too, but its other rows say more than a common class does.
MIN_NUMERIC_CASES = 8
LONG_TAIL_NOISE_UNITS = 5.0


@dataclass(frozen=True)
class Power:
    signal: bool
    """Whether the real model learns anything at the size that is compared."""
    obstacle: VerdictReason | None
    noise_units: float
    """How far beyond the noise a finding must lie."""


def assess_power(
    reference: Reference, workload: Workload, trial: Trial, runs: list[Roles[Measurement]], rows: int
) -> Power:
    """`rows` is the size of the smaller table."""
    test_rows, share = reference.distinct_test_rows, case_share(reference.dataset)
    any_signal = has_signal(workload, [run.all_real.predictions for run in runs], test_rows)
    signal = any_signal and (
        runs[0].real is runs[0].all_real
        or has_signal(workload, [run.real.predictions for run in runs], test_rows)
    )
    nothing_to_learn = not any_signal and test_rows >= THRESHOLDS.min_rows and test_rows * share >= MIN_CASES
    cases = min(rows, trial.rows / TRAIN_SHARE) * share
    enough = rows >= THRESHOLDS.min_rows and cases >= (
        MIN_CASES if reference.question.classes else MIN_NUMERIC_CASES
    )

    obstacle: VerdictReason | None = None
    if nothing_to_learn:
        obstacle = "no-signal"
    elif not (enough and signal):
        obstacle = "too-few-rows"
    elif len(reference.question.features) < MIN_FEATURES:
        obstacle = "too-few-features"
    noise_units = THRESHOLDS.noise_units if cases >= MIN_CASES else LONG_TAIL_NOISE_UNITS
    return Power(signal, obstacle, noise_units)
