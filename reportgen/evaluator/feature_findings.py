"""Name what happened to each feature on which the two models clearly differ."""

from collections.abc import Collection

import numpy as np

from reportgen.evaluator.association import strong_partners
from reportgen.evaluator.effects import Evidence
from reportgen.evaluator.verdict import THRESHOLDS
from reportgen.record import Finding, FindingCode, Reliance
from reportgen.tables.dataset import Floats


def feature_findings(
    evidence: Evidence, names: list[str], association: Floats, gaps: Collection[str]
) -> list[Finding]:
    """Largest first. `gaps` are the features that are absent, empty or constant in the synthetic table."""
    real, synthetic = evidence.real, evidence.synthetic
    change = synthetic - real
    larger, smaller = np.maximum(real, synthetic), np.minimum(real, synthetic)
    matters = np.maximum(THRESHOLDS.noise_units * evidence.noise, THRESHOLDS.reliance_share * real.sum())
    differs = (np.abs(change) > matters) & (larger > THRESHOLDS.reliance_factor * smaller)
    correlation = np.nan_to_num(evidence.full.correlation())
    findings = []
    for feature in np.argsort(-larger, kind="stable"):
        code: FindingCode
        partners = strong_partners(association, feature)
        if correlation[feature] < THRESHOLDS.reversal and smaller[feature] > matters[feature]:
            code = "reversed"
        elif not differs[feature]:
            continue
        elif change[feature] < 0:
            code = "lost" if correlation[feature] < 0.4 else "weakened"
        else:
            code = "spurious" if correlation[feature] < 0.4 else "inflated"
        findings.append(
            Finding(
                code=code,
                feature=names[feature],
                severity="warning",
                ratio=synthetic[feature] / real[feature] if real[feature] else None,
            )
        )
    return findings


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
