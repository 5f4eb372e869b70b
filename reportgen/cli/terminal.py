"""What the command line shows."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def printable(text: str) -> str:
    """One line, in which a file's or a server's text cannot act as terminal codes."""
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Fitting models", total=None)
        yield lambda done, planned: bar.update(task, completed=done, total=planned)
