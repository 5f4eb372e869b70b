"""Membership: whether the synthetic table shows who was in the real one.

A person scores high if some synthetic row is near them, for how near other real people are. If the generator
gives no one away, the real table's people score like the holdout's.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.evaluator.disclosure.chance import Z_95, share_metric, variance_of_mean
from reportgen.evaluator.disclosure.space import Points, Space
from reportgen.evaluator.study.keys import Keys, row_keys
from reportgen.evaluator.study.people import (
    count_people,
    first_rows,
    has_subjects,
    in_first_half,
    people_of,
)
from reportgen.evaluator.study.seeds import sample_rows
from reportgen.evaluator.study.study import Study
from reportgen.record.base import Metric
from reportgen.record.disclosure import DisclosureCause, Membership
from reportgen.record.findings import Finding
from reportgen.rules import disclosure as rules
from reportgen.tables.sampling import Floats, Rows
from reportgen.tables.table import Table

MAX_PEOPLE = 1500
MAX_REFERENCE_ROWS = 5000
MAX_SEARCHED_ROWS = 50_000
MAX_SEARCHED_CELLS = 5_000_000
# Keeps the ratio of two distances defined where rows are equal.
LEAST_DISTANCE = 0.01


@dataclass(frozen=True)
class Guess:
    """How well scores tell members from others, with the variance of each figure."""

    auc: float
    auc_variance: float
    caught: float
    """The share of members who score higher than all but 1% of the others."""
    caught_variance: float
    caught_p_value: float


def _share_below(scores: Floats, others: Floats) -> Floats:
    """For each score, the share of the others that it beats. A tie counts half."""
    ordered = np.sort(others)
    return (ordered.searchsorted(scores) + ordered.searchsorted(scores, "right")) / (2 * len(others))


def guess(members: Floats, others: Floats, member_units: Rows, other_units: Rows) -> Guess:
    beaten = _share_below(members, others)
    # DeLong's variance, by unit.
    variance = variance_of_mean(beaten, member_units) + variance_of_mean(
        _share_below(others, members), other_units
    )
    accused = int(rules.FALSE_POSITIVE_RATE * len(others))
    caught = members > np.sort(others)[-1 - accused]
    rate = float(caught.mean())
    independent_variance = rate * (1 - rate) / len(members)
    caught_variance = max(variance_of_mean(caught.astype(float), member_units), independent_variance)
    # The chance that so many members come before that many others, had all been put in random order.
    together = caught_variance / independent_variance if independent_variance else 1
    p_value = special.betainc(
        max(caught.sum() / together, 1e-9),
        (accused + 1) / together,
        len(members) / (len(members) + len(others)),
    )
    return Guess(float(beaten.mean()), variance, rate, caught_variance, float(p_value))


def _scores(to_synthetic: Floats, to_real: Floats) -> Floats:
    return (to_real + LEAST_DISTANCE) / (to_synthetic + LEAST_DISTANCE)


class MembershipCheck:
    """The real side of the check, shared by the candidates that have the same columns."""

    def __init__(self, study: Study, holdout: Table, space: Space) -> None:
        self.study, self.space = study, space
        real, rng = study.real, study.generator("membership")
        members, others = (rng.permutation(first_rows(study, each))[:MAX_PEOPLE] for each in (real, holdout))
        self.units = real.sampling.units_of(members), holdout.sampling.units_of(others)
        self.people: Points = np.vstack([space.place(real, members), space.place(holdout, others)])
        self.members = len(members)

        # No one is compared with their own rows, nor with a second entry of the same row.
        owners: Keys = row_keys(study, real, space.variables)
        own = np.concatenate([owners[members], row_keys(study, holdout, space.variables)[others]])
        if has_subjects(study, real):
            owners = people_of(study, real).astype(np.uint64)
            own[: len(members)] = owners[members]
        first_half = in_first_half(study)
        halves = [
            rng.permutation(np.flatnonzero(half))[:MAX_REFERENCE_ROWS] for half in (first_half, ~first_half)
        ]
        to_first, to_second = (
            space.neighbours(real, half, owners[half]).nearest(self.people, own)[1] for half in halves
        )

        # What other real people would give away: the half that a person is not in plays the synthetic table.
        in_first = np.concatenate([first_half[members], rng.random(len(others)) < 0.5])
        to_own, to_other = np.where(in_first, [to_first, to_second], [to_second, to_first])
        self.control = self._guess(_scores(to_other, to_own))

        self.to_real = np.minimum(to_first, to_second)
        self.searched = min(MAX_SEARCHED_ROWS, MAX_SEARCHED_CELLS // max(space.dimensions, 1))
        farther = self._guess(self.to_real)
        self.drifted = abs(farther.auc - 0.5) > rules.DRIFT_ERRORS * np.sqrt(farther.auc_variance)
        if self.drifted:
            # A holdout of other people than the real table's scores apart from them whatever the generator
            # does. So the synthetic table is tested just as the half was, at its size, and must beat it.
            self.to_real, self.searched = to_own, len(halves[0])

    def _guess(self, scores: Floats) -> Guess:
        return guess(scores[: self.members], scores[self.members :], *self.units)

    def assess(self, synthetic: Table, copied: float) -> tuple[Membership, list[Finding]]:
        """`copied` is the share of real people who are known to be copied, and need no second finding."""
        rows = sample_rows(len(synthetic), self.searched, self.study.generator("membership", "synthetic"))
        to_synthetic = self.space.neighbours(synthetic, rows).nearest(self.people)[1]
        found, control = self._guess(_scores(to_synthetic, self.to_real)), self.control
        margin = Z_95 * np.sqrt(found.auc_variance)
        figures = Membership(
            auc=Metric(
                value=found.auc,
                low=max(found.auc - margin, 0),
                high=min(found.auc + margin, 1),
                ceiling=control.auc,
                chance=0.5,
            ),
            caught=share_metric(
                found.caught, self._independent(found), control.caught, rules.FALSE_POSITIVE_RATE
            ),
        )
        return figures, self._findings(found, copied)

    def _independent(self, found: Guess) -> float:
        spread = found.caught * (1 - found.caught)
        return spread / found.caught_variance if spread else self.members

    def _findings(self, found: Guess, copied: float) -> list[Finding]:
        control = self.control
        auc, variance = (max(control.auc, 0.5), control.auc_variance) if self.drifted else (0.5, 0.0)
        caught = max(rules.FALSE_POSITIVE_RATE, control.caught if self.drifted else 0)
        if found.caught_p_value < rules.MAX_P_VALUE and found.caught - copied >= rules.TIMES_CAUGHT * caught:
            return [self._finding("picked", caught, found.caught, found.caught - caught)]
        error = np.sqrt(found.auc_variance + variance)
        if found.auc - auc >= max(rules.SIGNIFICANT * error, rules.MIN_AUC_GAIN + copied / 2):
            # This share of members, told apart surely, would give the same AUC.
            return [self._finding("guessed", auc, found.auc, (found.auc - auc) / (1 - auc))]
        return []

    def _finding(self, cause: DisclosureCause, by_chance: float, measured: float, share: float) -> Finding:
        return Finding(
            code="membership",
            severity="warning",
            cause=cause,
            real=by_chance,
            synthetic=measured,
            unit="share",
            share=share,
            count=round(share * count_people(self.study, self.study.real)),
        )
