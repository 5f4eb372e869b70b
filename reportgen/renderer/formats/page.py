"""The report as one standalone HTML page, which is also what the PDF is set from."""

from reportgen.record.audit import Record
from reportgen.renderer.formats.environment import fill
from reportgen.renderer.text.wording import wording

# Each is `views/NAME.py`, `templates/sections/NAME.html` and the wording `NAME.heading`.
SECTIONS = ("effects", "analyses", "grouping", "disclosure")


def page(record: Record, lang: str) -> str:
    from importlib import import_module

    from reportgen.renderer.charts.gallery import Gallery  # loads matplotlib

    say = wording(lang).about(record)
    charts = Gallery(say, record)
    views = {
        name: import_module(f"reportgen.renderer.views.{name}").view(say, record, charts.draw)
        for name in SECTIONS
    }
    topics = [(name, f"{name}.heading", view) for name, view in views.items() if view]
    return fill("page.html", lang, record=record, charts=charts, topics=topics)
