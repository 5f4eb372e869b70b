"""Options for what is written, and for what the author adds to it."""

from pathlib import Path
from typing import Literal

from reportgen.settings.base import Options, Repeated, option

Language = Literal["en", "zh"]

DEFAULT_OUTPUT = Path("report.html")


class CoverOptions(Options):
    title: str | None = option(None, "the report's title", "TEXT", max_length=300)
    author: str | None = option(None, "who prepared the report", "TEXT", max_length=200)
    organisation: str | None = option(None, "who publishes it", "TEXT", max_length=200)
    note: str | None = option(None, "a note to the reader", "TEXT", max_length=2000)
    logo: Path | None = option(None, "a PNG or JPEG logo", "FILE")


class LanguageOptions(Options):
    lang: Language = option("en", "the report's language")


class OutputOptions(Options):
    output: Repeated[Path] = option(
        [DEFAULT_OUTPUT], "a file to write, named .html, .pdf, .json, .md or .eml", "FILE", min_length=1
    )


class StewardOptions(Options):
    rows_to_remove: Path | None = option(
        None,
        "write the numbers of the synthetic rows that give real people away; do not share it",
        "FILE.csv",
    )


class GateOptions(Options):
    require: Literal["consistent", "partial"] | None = option(
        None, "exit with status 1 if a table gives real people away, or its verdict is worse than this"
    )
