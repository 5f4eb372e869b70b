"""Which parts of a record are shown, and in what order. The rest is left to the JSON."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.record.audit import Candidate, Place, Record
from reportgen.record.columns import ColumnDistance
from reportgen.record.findings import FEATURE_CODES, Finding
from reportgen.record.importances import Comparison, Curve, Distribution, Importance, Reliance, Score


class Entry(NamedTuple):
    """One line of the ranking."""

    number: int
    place: Place
    candidate: Candidate


class FeatureRow(NamedTuple):
    importance: Importance
    reliance: Reliance | None
    finding: Finding | None


def ranked(record: Record) -> list[Entry]:
    by_name = {candidate.name: candidate for candidate in record.candidates}
    places = record.ranking or [
        Place(name=name, tied_with=[], copied=False, recommended=False) for name in by_name
    ]
    return [Entry(i, place, by_name[place.name]) for i, place in enumerate(places, 1)]


def leader(record: Record) -> Candidate:
    """The candidate that stands for the audit: the only one, the recommended one, or the best."""
    entries = ranked(record)
    recommended = [entry for entry in entries if entry.place.recommended]
    return (recommended or entries)[0].candidate


def flagged(candidate: Candidate) -> dict[str, Finding]:
    """The most serious finding on how each feature is used, most serious first."""
    found: dict[str, Finding] = {}
    for finding in candidate.findings:
        if finding.feature is not None and finding.code in FEATURE_CODES:
            found.setdefault(finding.feature, finding)
    return found


def reliance_on(candidate: Candidate, feature: str | None) -> Reliance | None:
    return next((reliance for reliance in candidate.reliance if reliance.feature == feature), None)


def main_comparison(candidate: Candidate) -> Comparison | None:
    return next((each for each in candidate.comparisons if each.importances), None)


def main_score(candidate: Candidate) -> Score | None:
    return next(iter(candidate.models[0].scores), None) if candidate.models else None


def foremost(by_weight: Sequence[str], wanted: Sequence[str], most: int) -> list[str]:
    """The first `most` features, with up to two thirds of the room given to wanted ones from further down."""
    kept = set(wanted[: most * 2 // 3]) & set(by_weight)
    kept.update([feature for feature in by_weight if feature not in kept][: most - len(kept)])
    return [feature for feature in by_weight if feature in kept]


def leading_reliance(candidate: Candidate, most: int) -> list[Reliance]:
    by_feature = {each.feature: each for each in sorted(candidate.reliance, key=lambda each: -each.real)}
    return [by_feature[feature] for feature in foremost(list(by_feature), list(flagged(candidate)), most)]


def feature_rows(candidate: Candidate, comparison: Comparison, most: int) -> list[FeatureRow]:
    by_feature = {each.feature: each for each in sorted(comparison.importances, key=lambda i: i.real_rank)}
    findings = flagged(candidate)
    return [
        FeatureRow(by_feature[feature], reliance_on(candidate, feature), findings.get(feature))
        for feature in foremost(list(by_feature), list(findings), most)
    ]


def effect_panels(candidate: Candidate, most: int) -> list[Curve | Distribution]:
    """Each flagged feature's curve beside its distribution, then curves that have none."""
    distributions = {each.feature: each for each in candidate.distributions if each.bins}
    paired: list[Curve | Distribution] = []
    alone: list[Curve | Distribution] = []
    for curve in candidate.curves:
        if curve.bins and curve.feature in distributions:
            paired += [curve, distributions.pop(curve.feature)]
        elif curve.bins:
            alone.append(curve)
    return [*paired[: max(2, most - 2)], *alone[:4], *distributions.values()][:most]


def furthest_columns(candidate: Candidate, most: int) -> list[ColumnDistance]:
    return sorted(candidate.column_distances, key=lambda c: (not c.off, -(c.distance.value or 0)))[:most]


def usable(record: Record) -> list[Candidate]:
    """The candidates that could be audited, best first."""
    return [entry.candidate for entry in ranked(record) if not entry.candidate.unusable]
