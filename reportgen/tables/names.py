"""Column names, and how they are matched between tables, options and metadata."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from reportgen.errors import InputError, suggestion


def clean_name(name: object) -> str:
    return unicodedata.normalize("NFC", str(name)).strip().strip("\ufeff\u200b")


def loose_name(name: str) -> str:
    # Points too, since R writes them in place of spaces and hyphens.
    return re.sub(r"[\s_.\-‐–]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def match_names(wanted: Iterable[str], available: Sequence[str], label: str) -> dict[str, str]:
    """Each wanted name's counterpart: the same name, or else one that differs by case, spacing or hyphens."""
    present = set(available)
    cleaned = {name: clean_name(name) for name in wanted}
    matches = {name: clean for name, clean in cleaned.items() if clean in present}
    taken = set(matches.values())
    spare: dict[str, list[str]] = {}
    for name in available:
        if name not in taken:
            spare.setdefault(loose_name(name), []).append(name)
    for name in cleaned:
        found = [] if name in matches else spare.pop(loose_name(name), [])
        if len(found) > 1:
            raise InputError(f"{label} has both {found[0]!r} and {found[1]!r}, and either could be {name!r}.")
        if found:
            matches[name] = found[0]
    return matches


def find_name(wanted: str, available: Sequence[str], label: str, option: str) -> str:
    """The column that an option refers to."""
    matches = match_names([wanted], available, label)
    if not matches:
        raise InputError(f"{label} has no column {wanted!r} for {option}{suggestion(wanted, available)}")
    return matches[wanted]
