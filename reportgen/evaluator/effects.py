"""Reliance and agreement, from the effects that each feature has on each model's predictions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reportgen.evaluator.intervals import SHARED_ROWS, estimate, mean_of_defined, ratio, undefined
from reportgen.evaluator.measure import Measurement
from reportgen.evaluator.plan import Roles
from reportgen.record import Metric
from reportgen.tables.dataset import Floats


@dataclass(frozen=True)
class Pair:
    """Two models' effects, reduced to runs by features."""

    first_reliance: Floats
    second_reliance: Floats
    first_square: Floats
    second_square: Floats
    product: Floats

    @classmethod
    def of(cls, pairs: list[tuple[Measurement, Measurement]]) -> Self:
        def moments(first: Floats, second: Floats) -> list[Floats]:
            terms = (np.abs(first), np.abs(second), first**2, second**2, first * second)
            return [term.mean(axis=(0, 2)) for term in terms]

        per_run = [moments(a.effects.astype(float), b.effects.astype(float)) for a, b in pairs]
        return cls(*np.array(per_run).swapaxes(0, 1))

    def agreement(self) -> Floats:
        """Per run: 1 for the same effects, 0 for unrelated ones, negative for opposite ones."""
        return ratio(2 * self.product.sum(axis=1), (self.first_square + self.second_square).sum(axis=1))

    def correlation(self) -> Floats:
        """Per feature. Effects average to 0 over rows, so they need no centring."""
        return ratio(
            self.product.sum(axis=0), np.sqrt(self.first_square.sum(axis=0) * self.second_square.sum(axis=0))
        )


@dataclass(frozen=True)
class Evidence:
    full: Pair
    """Real, then synthetic."""
    halves: Pair
    a_and_synthetic: Pair
    b_and_synthetic: Pair

    @classmethod
    def of(cls, runs: list[Roles[Measurement]]) -> Self:
        return cls(
            Pair.of([(run.real, run.synthetic) for run in runs]),
            Pair.of([(run.half_a, run.half_b) for run in runs]),
            Pair.of([(run.half_a, run.half_synthetic) for run in runs]),
            Pair.of([(run.half_b, run.half_synthetic) for run in runs]),
        )

    @property
    def real(self) -> Floats:
        return self.full.first_reliance.mean(axis=0)

    @property
    def synthetic(self) -> Floats:
        return self.full.second_reliance.mean(axis=0)

    @property
    def noise(self) -> Floats:
        """How far reliance differs between real samples. Five runs say little, so features pool theirs."""
        variance = ((self.halves.first_reliance - self.halves.second_reliance) ** 2).mean(axis=0) / 2
        return np.sqrt((variance + variance.mean()) / 2)

    def per_run_agreement(self) -> Floats:
        return (self.a_and_synthetic.agreement() + self.b_and_synthetic.agreement()) / 2

    def per_run_relative(self) -> Floats:
        """Values with the mean and the spread of agreement over ceiling, by the delta method."""
        agreement, ceiling = self.per_run_agreement(), self.halves.agreement()
        mean_ceiling = mean_of_defined(ceiling + 0 * agreement)
        if mean_ceiling is None or mean_ceiling <= 0:
            return np.full(len(agreement), np.nan)
        relative = np.nanmean(agreement + 0 * ceiling) / mean_ceiling
        return relative + (agreement - relative * ceiling) / mean_ceiling


def agreement_metrics(
    evidence: Evidence, has_signal: bool, shared: float = SHARED_ROWS
) -> tuple[Metric, Metric]:
    """Agreement, and agreement over its ceiling. Without signal the latter would be noise over noise."""
    ceiling = mean_of_defined(evidence.halves.agreement())
    agreement = estimate(
        evidence.per_run_agreement(), "no-effects", bounds=(-1, 1), shared=shared, ceiling=ceiling, chance=0
    )
    if not has_signal:
        return agreement, undefined("no-signal")
    return agreement, estimate(evidence.per_run_relative(), "no-effects", shared=shared, ceiling=1, chance=0)
