"""One list of findings from all checks, models and draws, in which each fault stands once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from reportgen.record.disclosure import exposures
from reportgen.record.findings import FEATURE_CODES, Finding
from reportgen.rules import target as rules
from reportgen.rules.verdict import LEADING_GROUP_SHARE

SEVERITIES = ("critical", "warning", "note")


def merged(checked: Sequence[Finding], learned: Sequence[Finding]) -> list[Finding]:
    """`checked` come from the checks of all rows, and `learned` from the models, the first model's first."""
    overwritten = {finding.feature for finding in checked if finding.code == "placeholders"}
    learned = [each for each in learned if not (each.code == "mismatch" and each.feature in overwritten)]
    by_fault: dict[Hashable, Finding] = {}
    for finding in [*checked, *learned]:
        key = _fault(finding)
        by_fault[key] = _joined(by_fault[key], finding) if key in by_fault else finding
    return list(by_fault.values())


def _fault(finding: Finding) -> Hashable:
    """The same for two findings on the same fault."""
    if finding.code in FEATURE_CODES:
        return finding.target, finding.feature
    if finding.code in ("mismatch", "missing-column"):
        return finding.code, finding.feature
    return finding.code, finding.cause, finding.target, finding.feature, finding.where, tuple(finding.names)


def _joined(first: Finding, second: Finding) -> Finding:
    """The more serious one, or else the first, which says where; with the other's reliance and cause."""
    kept, other = sorted((first, second), key=lambda finding: SEVERITIES.index(finding.severity))
    if other.model or kept.code not in FEATURE_CODES:
        return kept
    return kept.model_copy(update={"ratio": kept.ratio or other.ratio, "cause": kept.cause or other.cause})


def once_for_each_link(findings: Sequence[Finding], causes: Sequence[str]) -> list[Finding]:
    """A link shows from both of its ends. Keep the more serious, or else the one whose feature is a cause."""

    def preference(finding: Finding) -> tuple[int, int]:
        cause = causes.index(finding.feature) if finding.feature in causes else len(causes)
        return SEVERITIES.index(finding.severity), cause

    by_link: dict[Hashable, Finding] = {}
    for finding in sorted((each for each in findings if each.code in FEATURE_CODES), key=preference):
        by_link.setdefault((frozenset((finding.target, finding.feature)), finding.draw), finding)
    kept = set(map(id, by_link.values()))
    return [each for each in findings if each.code not in FEATURE_CODES or id(each) in kept]


def across_draws(by_draw: Mapping[str, Sequence[Finding]]) -> list[Finding]:
    """A fault of most draws is the generator's. Any other names its draw."""
    seen: dict[Hashable, dict[str, Finding]] = defaultdict(dict)
    for draw, findings in by_draw.items():
        for finding in findings:
            fault = (finding.code, finding.target) if finding.code.startswith("low-") else _fault(finding)
            seen[fault][draw] = finding
    combined = []
    for instances in seen.values():
        if 2 * len(instances) > len(by_draw):
            combined.append(min(instances.values(), key=lambda finding: SEVERITIES.index(finding.severity)))
        else:
            combined += [finding.model_copy(update={"draw": draw}) for draw, finding in instances.items()]
    return combined


def by_harm(findings: Iterable[Finding], causes: Sequence[str]) -> list[Finding]:
    """Real people first; then by severity, with the likely causes before their symptoms."""

    def order(finding: Finding) -> tuple[bool, int, int, int]:
        cause = min(
            (causes.index(end) for end in (finding.feature, finding.target) if end in causes),
            default=len(causes),
        )
        return not exposures([finding]), SEVERITIES.index(finding.severity), cause, _stage(finding)

    return sorted(findings, key=order)


def _stage(finding: Finding) -> int:
    """What misleads a recipient most comes first, and what may only be a symptom last."""
    if finding.code == "target-shift":
        # A large shift likely causes the findings on features, and a small one results from them.
        moved, deviations = finding.share or 0, finding.ratio or 0
        return 0 if moved >= rules.LEADING_SHIFT_SHARE or deviations >= rules.LEADING_SHIFT_DEVIATIONS else 3
    if finding.code == "group-missing":
        return 1 if not finding.synthetic and (finding.real or 0) >= LEADING_GROUP_SHARE else 3
    if finding.code in ("moved", "low-agreement", "low-score"):
        return 4
    return 1 if finding.code in (*FEATURE_CODES, "group-effects", "group-outcome") else 2
