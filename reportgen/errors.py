"""The errors that reportgen raises on purpose. Each message is one sentence for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class ReportgenError(Exception):
    """Something failed that was not the input's fault."""

    exit_status = 3


class InputError(ReportgenError, ValueError):
    """A file, table or option cannot be used as given."""

    exit_status = 2


def suggestion(wanted: str, available: Iterable[str]) -> str:
    """The end of a "no such name" sentence: the nearest name if there is one, else a full stop."""
    by_folded = {name.casefold(): name for name in available}
    nearest = get_close_matches(wanted.casefold(), by_folded, n=1, cutoff=0.5)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else "."


def first_line(error: BaseException) -> str:
    """Another library's error, cut to fit inside one of our sentences."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
