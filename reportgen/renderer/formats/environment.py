"""The templates, with the helpers that they may call."""

import re
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from reportgen.record.audit import Record
from reportgen.renderer import selection
from reportgen.renderer.text import names as text
from reportgen.renderer.text import numbers, sentences
from reportgen.renderer.text.wording import wording
from reportgen.renderer.views import details, setups

# An underscore inside a word is no markup, and is left as it is.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|&~$#{}@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def fill(template: str, lang: str, record: Record | None = None, **values: object) -> str:
    say = wording(lang).about(record) if record else wording(lang)
    return _environment(lang).get_template(template).render(values, record=record, say=say, name=say.name)


@cache
def _environment(lang: str) -> Environment:
    say = wording(lang)
    environment = Environment(
        loader=PackageLoader("reportgen_templates", ""),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals |= {
        "say": say,
        "details": details,
        "numbers": numbers,
        "selection": selection,
        "sentences": sentences,
        "setups": setups,
    }
    filters: dict[str, Callable[[str], str]] = {
        "literal": text.literal,
        "bare": text.unmark,
        "plain": say.plain,
        "rich": _as_html,
        "markdown": lambda marked: _as_markdown(say.plain(marked)),
    }
    environment.filters |= filters
    return environment


def _as_html(marked: str) -> Markup:
    """`bdi` also keeps a right-to-left name from reordering the sentence around it."""
    return Markup(text.unmark(text.spaced(marked), prose=escape, names=Markup("<bdi>{}</bdi>").format))


def _as_markdown(plain: str) -> str:
    return _MARKDOWN_SIGNS.sub(lambda sign: "\\" + sign[0], plain)
