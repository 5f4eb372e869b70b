"""Whether a column's labels are plainly categories. In doubt they could be people's, and are withheld.

A count cannot settle this: one person can have any number of rows, and one doctor any number of patients.
"""

import calendar
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.rules import labels as rules
from reportgen.tables.grouping.pairs import Likeness, clusters_of
from reportgen.tables.parse.numbers import is_whole
from reportgen.tables.sampling import Floats
from reportgen.tables.table import Table, Variable

SAMPLE_ROWS = 1000
MAX_ATTRIBUTES = 30

_ROUND_AMOUNT = re.compile(
    r"(?<![\d.,])\d{1,3}(?:[,. ]?\d)??(?:[,. ]?(?:000|999|001|500|499))+(?!\d)"
    r"|\b(?:19|20)\d\d\b(?![-/.]\d\d?\b)"
)
_ADDRESS = re.compile(r"@|://|www\.")
_CHINESE_NAME = re.compile(
    "[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡][\u4e00-\u9fff]{1,2}"
)
_CALENDAR = {
    word.lower()
    for words in (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
    for word in words
}
_PARTICLES = {"van", "von", "der", "den", "de", "la", "del", "da", "di", "bin", "al"}
# A phrase with one of these words is nobody's name, however it is capitalised.
_ORDINARY = {
    "not", "no", "non", "never", "very", "somewhat", "strongly", "slightly", "other", "or", "and", "of", "in",
    "high", "higher", "low", "lower", "middle", "upper", "some", "full", "part", "time", "year", "years",
    "school", "college", "degree", "card", "transfer", "class", "type", "level", "group", "grade", "stage",
    "north", "south", "east", "west", "new", "united", "american", "service", "services", "travel", "self",
    "too", "about", "much", "little", "more", "less", "good", "poor", "fair", "agree", "disagree", "only",
    "the", "to", "at", "on", "with", "care", "plan", "home", "office", "business", "private", "public",
}  # fmt: skip
_COMMON_NAMES = {
    "james", "john", "robert", "michael", "william", "david", "richard", "joseph", "thomas", "daniel", "paul",
    "peter", "mark", "bob", "tom", "dave", "frank", "carlos", "jose", "juan", "ahmed", "mohammed", "ali",
    "mary", "patricia", "jennifer", "linda", "elizabeth", "susan", "sarah", "karen", "emma", "olivia", "anna",
    "maria", "alice", "carol", "jane", "laura", "eve", "smith", "johnson", "williams", "jones", "miller",
    "davis", "wilson", "taylor", "garcia", "martinez", "rodriguez", "lopez", "lee", "kim", "wang", "zhang",
    "chen", "li", "liu", "nguyen", "patel", "singh", "kumar", "khan", "müller", "schmidt", "silva", "dr",
}  # fmt: skip


def columns_in_doubt(real: Table) -> dict[str, int]:
    """Each with how many of its first labels are plain all the same."""
    sample = real.cells[
        np.random.default_rng(0).choice(len(real), min(len(real), SAMPLE_ROWS), replace=False)
    ]
    personal = np.array(
        [
            each.coded and (each.keys_or_prose or _read_as_people(each.labels[: each.common]))
            for each in real.variables
        ]
    )
    levels = np.array([
        _attribute_levels(column, variable, doubted)
        for column, variable, doubted in zip(sample.T, real.variables, personal, strict=True)
    ])  # fmt: skip
    plain = {}
    for variable, codes, doubted in zip(real.variables, sample.T, personal, strict=True):
        if not variable.coded:
            continue
        labels, column = variable.labels, real.column(variable.name)
        counts = np.bincount(column[~np.isnan(column)].astype(np.intp))
        if doubted:
            plain[variable.name] = 0
        elif _are_many(labels[: variable.common]) or _are_roster(labels, counts, codes, sample, levels):
            # What most rows say is not one name among many.
            plain[variable.name] = int(counts[0] > 0.75 * counts.sum())
    return plain


def _read_as_people(labels: Sequence[str]) -> bool:
    labels = labels[: 10 * rules.MAX_PLAIN_LABELS]
    if any(_ADDRESS.search(label) or _digits(label) >= rules.MIN_KEY_DIGITS for label in labels):
        return True
    return sum(map(_is_like_a_name, labels)) > rules.NAME_SHARE * len(labels)


def _digits(label: str) -> int:
    return sum(map(str.isdigit, _ROUND_AMOUNT.sub("", label)))


def _is_like_a_name(label: str) -> bool:
    words = re.findall(r"[^\W\d_]+", label)
    lowered = {word.lower() for word in words}
    if lowered & _COMMON_NAMES or _CHINESE_NAME.fullmatch(label):
        return True
    parts = [part for part in re.split(r"[\s,]+", label) if part and part not in _PARTICLES]
    capitalised = all(part[0].isalpha() and not part[0].islower() for part in parts)
    return 2 <= len(parts) <= 4 and capitalised and not lowered & _ORDINARY


def _are_many(labels: Sequence[str]) -> bool:
    if len(labels) > rules.MAX_PLAIN_LABELS:
        return True
    words = [
        label for label in labels if label.isalpha() and len(label) > 2 and label.lower() not in _CALENDAR
    ]
    return len(words) > rules.MAX_PLAIN_WORDS


def _attribute_levels(values: Floats, variable: Variable, personal: bool) -> int:
    """How many values a column has, if it could describe people and is not just a code for categories."""
    distinct = pd.unique(values[~np.isnan(values)])
    if variable.coded:
        return len(distinct) if personal else 0
    is_code = len(distinct) and is_whole(distinct) and np.abs(distinct).max() <= len(distinct) + 1
    return 0 if is_code else len(distinct)


def _are_roster(
    labels: Sequence[str], counts: np.ndarray, codes: Floats, sample: Floats, levels: np.ndarray
) -> bool:
    """Whether the labels behave like a list of people, whatever they look like."""
    size = len(labels)
    if size < 3 or all(label.lower() in _CALENDAR or not re.search(r"[^\W\d]", label) for label in labels):
        return False
    could_describe = np.flatnonzero((levels <= size) & (levels > max(size / 2, 2)))[:MAX_ATTRIBUTES]
    attributes = Likeness.within(sample[:, could_describe], clusters_of(codes)).fixed.sum()
    if size < rules.MIN_ROSTER:
        return bool(attributes >= 2)
    stems = {re.sub(r"\d+", "", label) for label in labels}
    numbered = len(stems) == 1 and size > rules.MIN_ROSTER + 2
    return bool(attributes or numbered or np.ptp(counts) == 0)
