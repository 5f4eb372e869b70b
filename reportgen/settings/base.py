"""What all groups of options share."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from reportgen.errors import InputError, suggestion

T = TypeVar("T")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple | set) else [value]


def as_mapping(value: Any) -> Any:
    if isinstance(value, Mapping):
        return value
    pairs = [str(item).rpartition("=") for item in _as_list(value)]
    if not all(name and sign for name, sign, _ in pairs):
        raise ValueError("it should be written NAME=VALUE")
    return {name: text for name, _, text in pairs}


Repeated = Annotated[list[T], BeforeValidator(_as_list)]
"""A flag that repeats. TOML and Python take one value or a list."""

Assignments = Annotated[dict[str, T], BeforeValidator(as_mapping)]
"""A flag that repeats as NAME=VALUE. TOML takes a table and Python a dict."""


def option(default: Any, description: str, metavar: str | None = None, **limits: Any) -> Any:
    return Field(default, description=description, json_schema_extra={"metavar": metavar}, **limits)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, where None means not given, and explain the first fault."""
        refuse_unknown(values, [cls])
        try:
            return cls(**{name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            why = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            raise InputError(f"{flag(str(fault['loc'][0]))} cannot be {fault['input']!r}: {why}.") from None

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """Parse this group's options out of those of several groups."""
        return cls.parse({name: value for name, value in values.items() if name in cls.model_fields})


def refuse_unknown(names: Iterable[str], groups: Iterable[type[Options]], where: str = "") -> None:
    known = [name for group in groups for name in group.model_fields]
    for name in names:
        if name not in known:
            raise InputError(f"There is no option {name!r}{where}{suggestion(name, known)}")
