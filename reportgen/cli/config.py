"""Combine flags, the environment and the TOML file, which win in that order."""

import glob
import os
import tomllib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from reportgen.errors import InputError
from reportgen.settings.base import Options, as_mapping, refuse_unknown
from reportgen.settings.mail import PASSWORD_VARIABLE, ServerOptions


def combine(flags: dict[str, Any], groups: Collection[type[Options]]) -> dict[str, Any]:
    from_file = _read(flags["config"], groups) if "config" in flags else {}
    if "record" in flags and isinstance(from_file.get("output"), list):
        # The audit's own config lists the record among its outputs.
        outputs = from_file["output"]
        from_file["output"] = [
            path for path in outputs if Path(str(path)).resolve() != flags["record"].resolve()
        ]
    variables = {name: os.environ.get(f"REPORTGEN_{name.upper()}") for name in ServerOptions.model_fields}
    values = from_file | {name: value for name, value in variables.items() if value} | flags
    for name in from_file.keys() & flags.keys():
        if isinstance(from_file[name], dict):
            with suppress(ValueError):  # the option's own validation words the fault
                values[name] = from_file[name] | as_mapping(flags[name])
    return values


def _read(path: Path, groups: Collection[type[Options]]) -> dict[str, Any]:
    """One file serves every command, each of which takes the options that it knows."""
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}.") from None
    values = {key.replace("-", "_"): value for key, value in content.items()}
    if len(values) < len(content):
        raise InputError(f"{path} sets an option twice, once with hyphens and once with underscores.")
    if any("password" in key for key in values):
        raise InputError(f"{path} must not hold a password; set {PASSWORD_VARIABLE} instead.")
    refuse_unknown(values, groups, f" (in {path})")
    files = {
        name
        for group in groups
        for name, field in group.model_fields.items()
        if Path in get_args(field.annotation)
    }
    if "draws" in values:
        values["draws"] = _draws_beside(path, values["draws"])
    return {name: _beside(path, value) if name in files else value for name, value in values.items()}


def _draws_beside(config: Path, draws: Any) -> list[str]:
    """As NAME=GLOB, from that form or from a table of names."""
    if isinstance(draws, dict):
        draws = [f"{name}={pattern}" for name, patterns in draws.items() for pattern in _listed(patterns)]
    folder = Path(glob.escape(str(config.parent)))
    parts = (str(item).partition("=") for item in _listed(draws))
    return [
        f"{name}={folder / Path(pattern).expanduser()}" if pattern else name for name, _, pattern in parts
    ]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _beside(config: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_beside(config, item) for item in value]
    return config.parent / Path(value).expanduser() if isinstance(value, str) else value
