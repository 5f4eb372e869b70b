"""Name what happened to each feature on which the two models clearly differ."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from reportgen.evaluator.checks.importances.agreement import Evidence
from reportgen.evaluator.study.association import strong_partners
from reportgen.evaluator.study.intervals import ratio, standard_error
from reportgen.record.findings import Finding, FindingCode
from reportgen.record.importances import Reliance
from reportgen.rules import importances as rules
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats


@dataclass(frozen=True)
class Usage:
    """How the two models use one feature."""

    real: float
    synthetic: float
    """With `real`, the reliance on it."""
    sizeable: float
    """The least reliance that is a noticeable share of the real model's total."""
    noise_bar: float
    """The least difference in reliance that real samples would not show."""
    correlation: float
    """Of the real and the synthetic model's effects."""
    real_correlation: float
    """Of the effects in two real halves."""
    kept: float
    """The share of the real effect that the synthetic model has, measured along the real effect."""
    surely_less: bool
    """Whether the part that is not kept is beyond chance."""

    @property
    def matters(self) -> float:
        return max(self.sizeable, self.noise_bar)

    @property
    def genuine(self) -> bool:
        return self.real_correlation >= rules.RELATED

    @property
    def faded(self) -> bool:
        """Whether most of the real effect is gone, even if overfitting keeps the reliance up."""
        mostly_gone = self.kept < 1 / rules.RELIANCE_FACTOR
        return (
            self.genuine and mostly_gone and self.surely_less and self.real * (1 - self.kept) > self.matters
        )

    @property
    def differs(self) -> bool:
        smaller, larger = sorted((self.real, self.synthetic))
        return larger - smaller > self.matters and larger > rules.RELIANCE_FACTOR * smaller

    @property
    def reversed(self) -> bool:
        smaller, larger = sorted((self.real, self.synthetic))
        opposed = self.correlation < rules.REVERSAL and -self.correlation * smaller > rules.WOBBLE * larger
        return self.genuine and opposed and smaller > (self.sizeable if self.faded else self.matters)


def usage_code(usage: Usage, blank: bool) -> FindingCode | None:
    """`blank` says that the synthetic table has no usable values of the feature."""
    related = usage.correlation >= rules.RELATED
    if blank:
        # Nothing is left of it, so it need only be shown to have mattered.
        return "lost" if usage.genuine and usage.real > usage.matters / 2 else None
    if usage.reversed:
        return "reversed"
    if usage.differs and usage.synthetic > usage.real:
        return "inflated" if related or usage.genuine else "spurious"
    if usage.differs or (usage.faded and usage.synthetic < rules.LESS * usage.real):
        return "weakened" if related else "lost"
    return "distorted" if usage.faded and not related else None


def _usages(evidence: Evidence, noise_units: float) -> list[Usage]:
    real = evidence.real
    total = min(real.sum(), rules.MAX_TOTAL_OVER_TOP * real.max())
    between_real = evidence.halves.product
    with_synthetic = (evidence.a_and_synthetic.product + evidence.b_and_synthetic.product) / 2
    shortfall = between_real - with_synthetic
    by_feature = {
        "real": real,
        "synthetic": evidence.synthetic,
        "sizeable": np.full(len(real), rules.RELIANCE_SHARE * total),
        "noise_bar": noise_units * evidence.noise,
        "correlation": np.nan_to_num(evidence.full.correlation()),
        "real_correlation": np.nan_to_num(evidence.halves.correlation()),
        "kept": ratio(with_synthetic.mean(axis=0), between_real.mean(axis=0)),
        "surely_less": shortfall.mean(axis=0) > noise_units * standard_error(shortfall, evidence.shared),
    }
    return [Usage(**{name: values[at] for name, values in by_feature.items()}) for at in range(len(real))]


def _codes(evidence: Evidence, blank: Collection[int], noise_units: float) -> dict[int, FindingCode]:
    """By feature, the most relied-on first."""
    usages = _usages(evidence, noise_units)
    order = np.argsort(-np.maximum(evidence.real, evidence.synthetic), kind="stable").tolist()
    return {at: code for at in order if (code := usage_code(usages[at], at in blank))}


def feature_findings(
    evidence: Evidence, names: list[str], association: Floats, blank: Collection[int], noise_units: float
) -> list[Finding]:
    """Largest first. `blank` are the features that the synthetic table has no usable values of."""
    change, ratios = evidence.synthetic - evidence.real, ratio(evidence.synthetic, evidence.real)
    findings = []
    for at, code in _codes(evidence, blank, noise_units).items():
        partners = strong_partners(association, at)
        # What the feature lost or gained, its partners mostly gained or lost.
        offset = abs(change[at] + change[partners].sum()) < abs(change[at]) * (1 - rules.OFFSET_SHARE)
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


def in_doubt(evidence: Evidence, blank: Collection[int], noise_units: float) -> bool:
    """Whether a large difference falls only just short of a finding, which is too close to call a pass."""
    return bool(_codes(evidence, blank, noise_units))


def reliance_table(evidence: Evidence, question: Question) -> list[Reliance]:
    """Empty when the real model ignores every feature, since shares of nothing are undefined."""
    total = evidence.real.sum()
    if total == 0:
        return []
    columns = (question.names, evidence.real, evidence.synthetic, evidence.noise, evidence.full.correlation())
    return [
        Reliance(
            target=question.target.name,
            feature=name,
            real=real / total,
            synthetic=synthetic / total,
            noise=noise / total,
            correlation=None if np.isnan(correlation) else correlation,
        )
        for name, real, synthetic, noise, correlation in zip(*columns, strict=True)
    ]
