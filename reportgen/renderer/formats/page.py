"""The report as one standalone HTML page, which is also what the PDF is set from."""

from reportgen.record.audit import Record
from reportgen.renderer.formats.environment import fill
from reportgen.renderer.text.wording import wording


def page(record: Record, lang: str) -> str:
    from reportgen.renderer.charts.gallery import Gallery  # loads matplotlib

    return fill("page.html", lang, record=record, charts=Gallery(wording(lang), record))
