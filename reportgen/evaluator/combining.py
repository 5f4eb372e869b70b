"""Several draws make one generator, and several targets one table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.evaluator.checks.importances.chapter import Chapter
from reportgen.evaluator.checks.importances.judgement import NAMED_FEATURES, surely_reduced
from reportgen.evaluator.study.intervals import across_draws, estimate, undefined
from reportgen.evaluator.verdict.verdict import Grounds, decide
from reportgen.record.audit import VerdictReason
from reportgen.tables.sampling import Floats


def generator_chapter(draws: Sequence[Chapter], typical: Chapter, one_of_many: bool) -> Chapter:
    """The typical draw's figures, with the agreement of all draws and the doubts of most."""
    if len(draws) == 1 or any(draw.lead.relative.value is None for draw in draws):
        return next((draw for draw in draws if draw.lead.obstacle), typical)
    per_run = np.array([draw.per_run_relative for draw in draws])
    relative = across_draws(per_run, "no-ceiling").model_copy(update={"ceiling": 1.0})
    grounds = replace(
        typical.lead,
        relative=relative,
        obstacle=next(filter(None, (draw.lead.obstacle for draw in draws)), None),
        doubt=_doubt_of_most([draw.lead.doubt for draw in draws]),
        surely_reduced=surely_reduced(relative, typical.agreement.ceiling, one_of_many),
        score_falls_short=2 * sum(draw.lead.score_falls_short for draw in draws) > len(draws),
    )
    return replace(typical, lead=grounds, per_run_relative=per_run.mean(axis=0))


def _doubt_of_most(doubts: list[VerdictReason | None]) -> VerdictReason | None:
    if "model-failed" in doubts:
        return "model-failed"
    return "too-noisy" if 2 * doubts.count("too-noisy") > len(doubts) else None


def per_run_relative(chapters: Sequence[Chapter]) -> Floats:
    """The mean over targets, in which one counts more the better two real samples agree on it."""
    judged = _judged(chapters)
    if not judged:
        return np.empty(0)
    weights = [(chapter.agreement.ceiling or 0) ** 2 for chapter in judged]
    return np.average([chapter.per_run_relative for chapter in judged], axis=0, weights=weights)


def table_grounds(chapters: Sequence[Chapter], whole_table: bool) -> Grounds:
    """Without findings. One target's grounds are the table's."""
    if len(chapters) == 1:
        return chapters[0].lead
    judged, obstacles = (
        _judged(chapters),
        [chapter.lead.obstacle for chapter in chapters if chapter.lead.obstacle],
    )
    if not judged:
        commonest = Counter(obstacles).most_common(1)[0][0] if obstacles else None
        return Grounds(
            undefined("no-signal" if commonest == "no-signal" else "no-ceiling"), obstacle=commonest
        )
    relative = estimate(per_run_relative(chapters), "no-ceiling", ceiling=1, chance=0)
    worst_first = sorted(judged, key=lambda chapter: chapter.lead.relative.value or 0)
    return Grounds(
        relative,
        doubt=next(filter(None, (_doubt(chapter, whole_table) for chapter in chapters)), None),
        surely_reduced=surely_reduced(relative),
        furthest=[chapter.target for chapter in worst_first[:NAMED_FEATURES]],
    )


def _judged(chapters: Sequence[Chapter]) -> list[Chapter]:
    return [each for each in chapters if each.lead.relative.value is not None and not each.lead.obstacle]


def _doubt(chapter: Chapter, whole_table: bool) -> VerdictReason | None:
    """A target that the user named must pass by itself. Among all columns, some are always too noisy to."""
    grounds = chapter.lead
    if "model-failed" in (grounds.obstacle, grounds.doubt):
        return "model-failed"
    if whole_table or grounds.obstacle == "no-signal":
        return None
    verdict, reason = decide(replace(grounds, findings=[]))
    return reason if verdict == "inconclusive" else None
