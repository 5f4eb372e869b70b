"""Noticing that a column is written in another form. A merely bad generator must not set this off."""

from dataclasses import dataclass

import numpy as np

from reportgen.rules import forms as rules
from reportgen.tables.encode.kinds import has_few_values
from reportgen.tables.parse.categories import Categories, Coded
from reportgen.tables.parse.cells import Reading
from reportgen.tables.read.raw import matches
from reportgen.tables.sampling import Floats

_SAMPLE = 5_000
_FRACTION = r"[-+]?(?:\d*[.,]\d*[1-9]\d*|[\d.,]+[eE]-\d+)"


def is_other_kind(other: Reading) -> bool:
    """Text where the real table has numbers or dates."""
    only_words = other.words > 0 and not len(other.present)
    return only_words or other.stray_share > rules.MAX_STRAY_SHARE


def has_other_labels(real: Categories, other: Coded) -> bool:
    if len(other.distinct.texts) < 2 or not len(other.reading.present):
        return False
    return _are_renamed(real, other) or _are_unrounded(real, other)


def _are_renamed(real: Categories, other: Coded) -> bool:
    """As with M and F against male and female: each table is full of labels that the other lacks."""
    many_new = other.known_share < rules.SHARED_LABELS * real.repeat_share
    many_absent = other.covered_share < rules.SHARED_LABELS
    return many_new and many_absent


def _are_unrounded(real: Categories, other: Coded) -> bool:
    """As with 0.98 and 0.03 against 1 and 0, even if some cells hit the codes exactly."""
    if not (real.numeric or real.boolean):
        return False
    fractions = other.distinct.counts[matches(other.distinct.texts, _FRACTION)].sum()
    new_share = real.repeat_share - other.known_share
    return min(fractions / len(other.reading.present), new_share) > rules.MAX_STRAY_SHARE


def is_other_scale(real: Reading, other: Reading, dates: bool) -> bool:
    ours, theirs = real.present, other.present
    if not (_varies(ours) and _varies(theirs)):
        return False
    if dates:
        # Seconds taken for a finer unit all land in January 1970. Another period is not another form.
        return _in_january_1970(ours) != _in_january_1970(theirs)
    return (
        _is_other_unit(real.unit, other.unit)
        or _lie_apart(ours, theirs)
        or _is_recoded(ours, theirs)
        or _is_multiple(_Sizes.of(ours), _Sizes.of(theirs))
    )


def _varies(values: Floats) -> bool:
    return bool(len(values) and np.ptp(values) > 0)


def _in_january_1970(days: Floats) -> bool:
    return bool(days.min() >= 0 and days.max() < 31)


def _is_other_unit(ours: str, theirs: str) -> bool:
    # A sign and a word, such as $ and USD, may well mean the same.
    comparable = bool(ours and theirs) and ours.isalpha() == theirs.isalpha()
    return comparable and ours.lower() != theirs.lower()


def _lie_apart(ours: Floats, theirs: Floats) -> bool:
    """A clear gap between the ranges, as with inches against centimetres."""
    lower, upper = sorted((ours, theirs), key=np.min)
    gap = upper.min() - lower.max()
    narrower_range = min(np.ptp(lower), np.ptp(upper))
    value_at_gap = max(abs(upper.min()), abs(lower.max()))
    return bool(gap > rules.GAP_TO_RANGE * narrower_range and gap > rules.GAP_TO_VALUES * value_at_gap)


def _is_recoded(ours: Floats, theirs: Floats) -> bool:
    """The same few codes counted from another start, as with 1 and 2 against 0 and 1."""
    if not (has_few_values(ours) and has_few_values(theirs)):
        return False
    our_codes, their_codes = np.unique(ours), np.unique(theirs)
    shifted = any(np.array_equal(our_codes + shift, their_codes) for shift in (1, -1))
    # Counts with a rare value at each end can line up like this by chance, but codes are all in use.
    return shifted and _uses_both_ends(ours) and _uses_both_ends(theirs)


def _uses_both_ends(values: Floats) -> bool:
    return all((values == end).mean() > rules.END_CODE_SHARE for end in (values.min(), values.max()))


@dataclass(frozen=True)
class _Sizes:
    """How large a column's values are, whatever their sign."""

    nonzero: Floats
    """A sorted sample."""
    zero_share: float
    largest: float

    @classmethod
    def of(cls, values: Floats) -> "_Sizes":
        sample = np.abs(values[:: len(values) // _SAMPLE + 1])
        return cls(np.sort(sample[sample > 0]), float((sample == 0).mean()), np.abs(values).max())

    def quantile(self, share: float) -> float:
        return self.nonzero[int(share * len(self.nonzero))]

    def share_above(self, size: float) -> float:
        return float((self.nonzero > size).mean())


def _is_multiple(ours: _Sizes, theirs: _Sizes) -> bool:
    """The same shape at many times the size, as with percent against fraction, whose ranges meet at zero."""
    if min(len(ours.nonzero), len(theirs.nonzero)) < rules.MULTIPLE_MIN_VALUES:
        return False
    small, large = sorted((ours, theirs), key=lambda sizes: sizes.quantile(0.5))
    # By how many powers of ten the larger column's quantiles exceed the smaller's.
    orders = np.log10([large.quantile(share) / small.quantile(share) for share in (0.25, 0.5, 0.75, 0.95)])
    at_median = orders[1]
    same_shape = (
        np.ptp(orders) <= rules.MULTIPLE_ORDERS_SPREAD
        and abs(ours.zero_share - theirs.zero_share) <= rules.MULTIPLE_ZEROS_GAP
    )
    if at_median < rules.MULTIPLE_MIN_ORDERS or not same_shape:
        return False
    if round(at_median) >= 2 and np.abs(orders - round(at_median)).max() < rules.ROUND_FACTOR_ORDERS:
        return True
    # A generator that misses the rare large values of a mostly-zero column leaves small noise there.
    if ours.zero_share > 0.5 and small is theirs:
        return False
    # Noise drawn over the real range of a skewed column is large too, but stays inside that range.
    return (
        large.share_above(small.largest) > rules.SHARE_ABOVE_ALL
        and large.share_above(small.quantile(0.95)) > rules.SHARE_ABOVE_MOST
    )
