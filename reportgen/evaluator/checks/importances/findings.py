"""Name what happened to each feature on which the two models clearly differ."""

from collections.abc import Collection

import numpy as np

from reportgen.evaluator.checks.importances.agreement import Evidence
from reportgen.evaluator.study.association import strong_partners
from reportgen.evaluator.study.intervals import ratio, standard_error
from reportgen.evaluator.verdict.rules import THRESHOLDS
from reportgen.record.findings import Finding, FindingCode
from reportgen.record.importances import Reliance
from reportgen.tables.table import Floats

# Effects that correlate this well are the same effect. Between real halves, they show that it is no fluke.
RELATED = 0.45
# A model that ignores a feature still wobbles along it. Anything under this share of the other's is wobble.
WOBBLE = 0.12
# Hundreds of noise columns must not swell the total until no feature's share of it matters.
MAX_TOTAL_OVER_TOP = 5
DOUBT_NOISE_UNITS = 2.0
# Where the real effect has faded, reliance under this share of the real one is less, not merely different.
LESS = 0.7


def _codes(evidence: Evidence, blank: Collection[int], noise_units: float) -> dict[int, FindingCode]:
    real, synthetic = evidence.real, evidence.synthetic
    change, larger, smaller = synthetic - real, np.maximum(real, synthetic), np.minimum(real, synthetic)
    total = min(real.sum(), MAX_TOTAL_OVER_TOP * real.max())
    matters = np.maximum(noise_units * evidence.noise, THRESHOLDS.reliance_share * total)
    differs = (np.abs(change) > matters) & (larger > THRESHOLDS.reliance_factor * smaller)

    correlation = np.nan_to_num(evidence.full.correlation())
    genuine = np.nan_to_num(evidence.halves.correlation()) >= RELATED
    faded = genuine & _faded(evidence, matters, noise_units)
    opposed = (correlation < THRESHOLDS.reversal) & (-correlation * smaller > WOBBLE * larger)

    codes: dict[int, FindingCode] = {}
    for at in np.argsort(-larger, kind="stable").tolist():
        related = correlation[at] >= RELATED
        if at in blank:
            # Nothing is left of it, so it need only be shown to have mattered.
            if genuine[at] and real[at] > matters[at] / 2:
                codes[at] = "lost"
        elif (
            opposed[at]
            and genuine[at]
            and smaller[at] > (THRESHOLDS.reliance_share * total if faded[at] else matters[at])
        ):
            codes[at] = "reversed"
        elif differs[at] and change[at] > 0:
            codes[at] = "inflated" if related or genuine[at] else "spurious"
        elif differs[at] or (faded[at] and synthetic[at] < LESS * real[at]):
            codes[at] = "weakened" if related else "lost"
        elif faded[at] and not related:
            codes[at] = "distorted"
    return codes


def _faded(evidence: Evidence, matters: Floats, noise_units: float) -> np.ndarray:
    """Whether most of the real effect is gone, even if overfitting keeps the reliance up."""
    between_real = evidence.halves.product
    with_synthetic = (evidence.a_and_synthetic.product + evidence.b_and_synthetic.product) / 2
    kept = ratio(with_synthetic.mean(axis=0), between_real.mean(axis=0))
    shortfall = between_real - with_synthetic
    return (
        (kept < 1 / THRESHOLDS.reliance_factor)
        & (evidence.real * (1 - kept) > matters)
        & (shortfall.mean(axis=0) > noise_units * standard_error(shortfall, evidence.shared))
    )


def feature_findings(
    evidence: Evidence, names: list[str], association: Floats, blank: Collection[int], noise_units: float
) -> list[Finding]:
    """Largest first. `blank` are the features that the synthetic table has no usable values of."""
    change, ratios = evidence.synthetic - evidence.real, ratio(evidence.synthetic, evidence.real)
    findings = []
    for at, code in _codes(evidence, blank, noise_units).items():
        partners = strong_partners(association, at)
        # What the feature lost or gained, its partners mostly gained or lost.
        offset = abs(change[at] + change[partners].sum()) < abs(change[at]) / 2
        moved = offset and at not in blank and code not in ("reversed", "distorted")
        findings.append(
            Finding(
                code="moved" if moved else code,
                feature=names[at],
                severity="critical" if code == "reversed" else "warning",
                ratio=ratios[at] if np.isfinite(ratios[at]) else None,
                names=[names[partner] for partner in partners] if moved else [],
            )
        )
    return findings


def in_doubt(evidence: Evidence, blank: Collection[int]) -> bool:
    """Whether a large difference falls only just short of a finding, which is too close to call a pass."""
    return bool(_codes(evidence, blank, DOUBT_NOISE_UNITS))


def reliance_table(evidence: Evidence, names: list[str]) -> list[Reliance]:
    """Empty when the real model ignores every feature, since shares of nothing are undefined."""
    total = evidence.real.sum()
    if total == 0:
        return []
    columns = (names, evidence.real, evidence.synthetic, evidence.noise, evidence.full.correlation())
    return [
        Reliance(
            feature=name,
            real=real / total,
            synthetic=synthetic / total,
            noise=noise / total,
            correlation=None if np.isnan(correlation) else correlation,
        )
        for name, real, synthetic, noise, correlation in zip(*columns, strict=True)
    ]
