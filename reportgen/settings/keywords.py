"""The options as keywords of a Python function, for `help()` and for editors."""

import textwrap
from collections.abc import Iterable
from inspect import Parameter, Signature
from pathlib import Path
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from reportgen.settings.base import Options


def _fields(groups: Iterable[type[Options]]) -> dict[str, FieldInfo]:
    return {name: field for group in groups for name, field in group.model_fields.items()}


def with_keywords(signature: Signature, groups: Iterable[type[Options]]) -> Signature:
    """The signature with each option in place of its `**options`."""
    named = [each for each in signature.parameters.values() if each.kind != Parameter.VAR_KEYWORD]
    keywords = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=field.default, annotation=_Written(field.annotation))
        for name, field in _fields(groups).items()
        if name not in signature.parameters
    ]
    return signature.replace(parameters=[*named, *keywords])


def described(groups: Iterable[type[Options]]) -> str:
    """A docstring's list of the options."""
    lines = (f"{name}: {field.description}." for name, field in _fields(groups).items())
    return "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)


class _Written:
    """An option's type as a caller may give it, which is looser than what it is parsed to."""

    def __init__(self, annotation: Any) -> None:
        self.annotation = annotation

    def __repr__(self) -> str:
        origin, arguments = get_origin(self.annotation), get_args(self.annotation)
        if origin is Literal:
            return f"Literal{list(arguments)}"
        parts = [repr(_Written(each)) for each in arguments]
        if origin is list:
            return f"{parts[0]} | Sequence[{parts[0]}]"
        if origin is dict:
            return f"Mapping[str, {parts[1]}] | str | Sequence[str]"
        if origin:
            return " | ".join(parts)
        return {Path: "str | PathLike[str]", NoneType: "None"}.get(
            self.annotation
        ) or self.annotation.__name__
