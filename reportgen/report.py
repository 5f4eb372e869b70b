"""A finished audit, as Python users and the command line hold it."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.delivery.files import check_outputs, write_outputs
from reportgen.record.audit import Record
from reportgen.record.base import BEST_TO_WORST, Verdict
from reportgen.record.findings import FindingCode, Severity
from reportgen.record.storage import read_record
from reportgen.renderer import check_renderable, finding_text, render, summary_text
from reportgen.settings.output import DEFAULT_OUTPUT, GateOptions, Language, LanguageOptions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class WordedFinding:
    candidate: str
    code: FindingCode
    target: str | None
    feature: str | None
    severity: Severity
    text: str


class Report:
    """The result of `reportgen.audit` or `reportgen.load`. `record` holds every figure."""

    def __init__(
        self,
        record: Record,
        inputs: Iterable[Path] = (),
        rows_to_remove: Mapping[str, list[int]] | None = None,
    ) -> None:
        self.record = record
        self.rows_to_remove = rows_to_remove
        self._inputs = list(inputs)

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """By candidate, best first."""
        verdicts = {candidate.name: candidate.verdict for candidate in self.record.candidates}
        return {place.name: verdicts[place.name] for place in self.record.ranking}

    @property
    def verdict(self) -> Verdict:
        """The candidate's verdict, or the worst of several."""
        return max(self.verdicts.values(), key=BEST_TO_WORST.index)

    @property
    def findings(self) -> list[WordedFinding]:
        """Each candidate's findings, most serious first."""
        return [
            WordedFinding(
                candidate.name,
                finding.code,
                finding.target,
                finding.feature,
                finding.severity,
                finding_text(self.record, candidate, finding, "en"),
            )
            for candidate in self.record.candidates
            for finding in candidate.findings
        ]

    @property
    def importances(self) -> "pd.DataFrame":
        """One row for each candidate, model, tuning, method and feature."""
        import pandas as pd

        return pd.DataFrame(
            {"candidate": candidate.name, "model": item.model, "tuning": item.tuning, "method": item.method}
            | importance.model_dump()
            for candidate in self.record.candidates
            for item in candidate.comparisons
            for importance in item.importances
        )

    def meets(self, required: Verdict) -> bool:
        """Whether every verdict is at least `consistent` or `partial`, as with --require."""
        GateOptions.parse({"require": required})
        return BEST_TO_WORST.index(self.verdict) <= BEST_TO_WORST.index(required)

    def save(self, *paths: str | PathLike[str], lang: str = "en") -> None:
        """Write each file (default report.html) as its suffix says: .html, .pdf, .json, .md or .eml."""
        files = [Path(path).expanduser() for path in paths or [DEFAULT_OUTPUT]]
        language = LanguageOptions.parse({"lang": lang}).lang
        check_saving(files, self._inputs, language)
        documents = render(self.record, list(dict.fromkeys(path.suffix.lower() for path in files)), language)
        write_outputs({path: documents[path.suffix.lower()] for path in files})

    def __repr__(self) -> str:
        return summary_text(self.record, "en")

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles and the notebook's apart.
        page = html.escape(render(self.record, [".html"], "en")[".html"].decode())
        style = "width:100%;height:850px;border:0;background:white"
        return f'<iframe title="Audit report" sandbox style="{style}" srcdoc="{page}"></iframe>'


def check_saving(paths: list[Path], inputs: list[Path], lang: Language, texts: Iterable[str] = ()) -> None:
    """Refuse outputs that could not be written, or that could not show `texts`."""
    check_outputs(paths, inputs)
    for suffix in {path.suffix.lower() for path in paths}:
        check_renderable(suffix, lang, texts)


def load(path: str | PathLike[str]) -> Report:
    """Open an audit record that was saved as JSON."""
    return Report(read_record(Path(path).expanduser()))
