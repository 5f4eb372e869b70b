"""Noticing that a column is written in another form. A merely bad generator must not set this off."""

import numpy as np

from reportgen.tables.encode.kinds import MAX_STRAY_SHARE, has_few_values
from reportgen.tables.parse.categories import Categories, Coded
from reportgen.tables.parse.cells import Reading
from reportgen.tables.sampling import Floats

_SAMPLE = 5_000


def is_other_kind(other: Reading) -> bool:
    return other.stray_share > MAX_STRAY_SHARE or (other.words > 0 and not len(other.present))


def has_other_labels(real: Categories, other: Coded) -> bool:
    """Many of its cells are new to the real table, and many of the real table's are absent from it."""
    if len(other.distinct.texts) < 2 or not len(other.reading.present):
        return False
    return other.known_share < 0.75 * real.repeat_share and other.covered_share < 0.75


def is_other_scale(real: Reading, other: Reading, dates: bool) -> bool:
    ours, theirs = real.present, other.present
    if not len(ours) or not len(theirs) or np.ptp(ours) == 0 or np.ptp(theirs) == 0:
        return False
    if dates:
        # Seconds taken for a finer unit all land in January 1970. Another period is not another form.
        return _in_early_1970(ours) != _in_early_1970(theirs)
    if real.unit and other.unit and _is_other_unit(real.unit, other.unit):
        return True
    return _lie_apart(ours, theirs) or _is_recoded(ours, theirs) or _is_multiple(ours, theirs)


def _in_early_1970(days: Floats) -> bool:
    return bool(days.min() >= 0 and days.max() < 31)


def _is_other_unit(ours: str, theirs: str) -> bool:
    # A sign and a word, such as $ and USD, may well mean the same.
    return ours.isalpha() == theirs.isalpha() and ours.lower() != theirs.lower()


def _lie_apart(ours: Floats, theirs: Floats) -> bool:
    """A clear gap between the ranges, as with inches against centimetres."""
    (low, low_end), (high, high_end) = sorted((values.min(), values.max()) for values in (ours, theirs))
    narrower = min(low_end - low, high_end - high)
    return bool(high - low_end > max(0.5 * narrower, 0.2 * max(abs(high), abs(low_end))))


def _is_recoded(ours: Floats, theirs: Floats) -> bool:
    """The same few codes counted from another start, as with 1 and 2 against 0 and 1."""
    if not (has_few_values(ours) and has_few_values(theirs)):
        return False
    first, second = np.unique(ours), np.unique(theirs)
    # Counts with a rare value at each end can line up like this by chance, but codes are all in use.
    ends_in_use = min(
        (values == end).mean() for values in (ours, theirs) for end in (values.min(), values.max())
    )
    return len(first) == len(second) and ends_in_use > 0.05 and set(second - first) in ({1}, {-1})


def _is_multiple(ours: Floats, theirs: Floats) -> bool:
    """The same shape at many times the size, as with percent against fraction, whose ranges meet at zero."""
    samples = [np.abs(values[:: len(values) // _SAMPLE + 1]) for values in (ours, theirs)]
    sizes = [np.sort(sample[sample > 0]) for sample in samples]
    if min(map(len, sizes)) < 10:
        return False
    zeros = [1 - len(size) / len(sample) for size, sample in zip(sizes, samples, strict=True)]
    quartiles = [size[(np.array([0.25, 0.5, 0.75, 0.95]) * len(size)).astype(int)] for size in sizes]
    small, large = (0, 1) if quartiles[0][1] < quartiles[1][1] else (1, 0)
    orders = np.log10(quartiles[large]) - np.log10(quartiles[small])
    if orders[1] < 0.9 or np.ptp(orders) > 0.4 or abs(zeros[0] - zeros[1]) > 0.1:
        return False
    power = np.round(orders[1])
    if power >= 2 and np.abs(orders - power).max() < 0.15:
        return True
    # A generator that misses the rare large values of a mostly-zero column leaves small noise there.
    if zeros[0] > 0.5 and small == 1:
        return False
    # Noise drawn over the real range of a skewed column is large too, but stays inside that range.
    beyond_range = (sizes[large] > np.abs((ours, theirs)[small]).max()).mean()
    return bool(beyond_range > 0.5 and (sizes[large] > quartiles[small][-1]).mean() > 0.9)
