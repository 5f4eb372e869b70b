"""What an outsider may know of a person, and what must not be learned."""

import re
from dataclasses import dataclass

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluator.study.study import Study, once, sampled_column
from reportgen.tables.table import Variable

MIN_KNOWN = 4
MAX_KNOWN = 6
MAX_SENSITIVE = 3
MAX_KNOWN_VALUES = 100

_KNOWN = re.compile(
    r"age|sex|gender|male|female|birth\w*|dob|zip\w*|postcode|postal|region|state|county|city|town|district"
    r"|country|nationality|citizen|race|ethnic\w*|marital|married|education|occupation|job"
    r"|年龄|性别|出生|邮编|地区|城市|民族|婚姻|学历|职业"
)
_SENSITIVE = re.compile(
    r"income|salary|wage|earnings|debt|default\w*|diagnos\w+|disease|condition|hiv|religion|vote|orientation"
    r"|收入|工资|诊断|疾病|宗教"
)


@dataclass(frozen=True)
class Scenario:
    known: tuple[str, ...]
    sensitive: tuple[str, ...]


def name_has(name: str, pattern: re.Pattern[str]) -> bool:
    """Whether one of the name's words matches. Chinese has no spaces, so any two or three characters may."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    words += re.findall(r"(?=([\u4e00-\u9fff]{2}))", name) + re.findall(r"(?=([\u4e00-\u9fff]{3}))", name)
    return any(pattern.fullmatch(word.lower()) for word in words)


@once
def scenario(study: Study) -> Scenario:
    known = [study.column_for(each, "--known") for each in study.options.known]
    sensitive = [study.column_for(each, "--sensitive") for each in study.options.sensitive]
    if both := [name for name in known if name in sensitive]:
        raise InputError(f"The column {both[0]!r} cannot be both --known and --sensitive; give it to one.")
    sensitive = sensitive or _choose_sensitive(study, known)
    known = known or _choose_known(study, sensitive)
    return Scenario(tuple(dict.fromkeys(known)), tuple(dict.fromkeys(sensitive)))


def _choose_sensitive(study: Study, known: list[str]) -> list[str]:
    """The named targets, and columns named like income or a diagnosis. Failing those, the last column."""
    names = [variable.name for variable in study.variables if variable.name not in known]
    targets = [each.target.name for each in study.dataset.questions if each.target.name in names]
    hinted = [name for name in names if name_has(name, _SENSITIVE)]
    return list(dict.fromkeys(targets + hinted))[:MAX_SENSITIVE] or names[-1:]


def _choose_known(study: Study, sensitive: list[str]) -> list[str]:
    """Columns named like age, sex or place, and then the first with few values."""
    variables = [variable for variable in study.variables if variable.name not in sensitive]
    known = [variable.name for variable in variables if name_has(variable.name, _KNOWN)][:MAX_KNOWN]
    for variable in variables:
        if len(known) < MIN_KNOWN and variable.name not in known and _has_few_values(study, variable):
            known.append(variable.name)
    return known or [variable.name for variable in variables[:MIN_KNOWN]]


def _has_few_values(study: Study, variable: Variable) -> bool:
    return len(np.unique(sampled_column(study, study.real, variable))) <= MAX_KNOWN_VALUES
