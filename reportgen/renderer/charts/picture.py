"""The scatter as a PNG, for mail clients. Unlike an SVG, it needs a local font for every glyph."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from matplotlib import font_manager

from reportgen.errors import ReportgenError
from reportgen.record.audit import Candidate, Record
from reportgen.record.importances import Comparison
from reportgen.renderer.charts import canvas, export, scatter
from reportgen.renderer.formats.fonts import missing_font
from reportgen.renderer.text.names import literal
from reportgen.renderer.text.wording import Wording

_DPI = 240
_PREFERRED = ("notosanscjk", "notosanssc", "sourcehansans", "pingfang", "hiragino", "msyh", "wqy", "notosans")


def check_fonts(say: Wording) -> None:
    for key in ("scatter.x", "scatter.y", "scatter.column"):
        if _font_for(say(key, number=1)) is None:
            raise ReportgenError(missing_font("the email's picture", say(key, number=1)))


def scatter_png(
    say: Wording, record: Record, candidate: Candidate, comparison: Comparison
) -> tuple[canvas.Chart, bytes]:
    check_fonts(say)
    position = {literal(column.name): i for i, column in enumerate(record.columns, 1)}
    with canvas.house_style():
        chart = scatter.scatter(say, candidate, comparison)
        for text in chart.figure.texts:
            if _font_for(text.get_text()) is None:
                # One odd name should not cost the whole email, and the attached report shows it.
                text.set_text(say("scatter.column", number=position.get(str(text.get_label()), 0)))
            if (font := _font_for(text.get_text())) != canvas.BUNDLED_FONT:
                text.set_fontproperties(font_manager.FontProperties(fname=font, size=text.get_fontsize()))
        return chart, export.png(chart.figure, _DPI)


@cache
def _font_for(text: str) -> str | None:
    for path in _font_files():
        try:
            font = font_manager.get_font(path)
        except (OSError, RuntimeError):
            continue
        if font.scalable and all(font.get_char_index(ord(char)) for char in text):
            return _simplified_face(path)
    return None


def _font_files() -> Iterator[str]:
    """Read from the system: matplotlib's cached list lacks fonts installed since its first use."""

    def preference(path: str) -> tuple[int, bool, str]:
        stem = Path(path).stem.lower()
        rank = next((i for i, prefix in enumerate(_PREFERRED) if stem.startswith(prefix)), len(_PREFERRED))
        return rank, "regular" not in stem, stem

    yield canvas.BUNDLED_FONT
    yield from sorted(font_manager.findSystemFonts(), key=preference)


def _simplified_face(path: str) -> str:
    """A CJK collection starts with its Japanese shapes. From 3.11 on, matplotlib can pick another face."""
    if not hasattr(font_manager, "FontPath"):
        return path
    faces = (font_manager.FontPath(path, i) for i in range(font_manager.get_font(path).num_faces))
    return next((face for face in faces if font_manager.get_font(face).family_name.endswith(" SC")), path)
