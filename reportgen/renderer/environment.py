"""The templates, with the helpers that they may call."""

import re
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from reportgen.renderer import details, numbers, selection, sentences, text
from reportgen.renderer.wording import wording

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$#!{}]|:(?=//)|(?<=www)\.|@")


def fill(template: str, lang: str, **values: object) -> str:
    return _environment(lang).get_template(template).render(values)


@cache
def _environment(lang: str) -> Environment:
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
        "say": wording(lang),
        "details": details,
        "numbers": numbers,
        "selection": selection,
        "sentences": sentences,
        "name": text.name,
    }
    filters: dict[str, Callable[[str], str]] = {
        "literal": text.literal,
        "plain": text.unmark,
        "rich": _as_html,
        "markdown": _as_markdown,
    }
    environment.filters |= filters
    return environment


def _as_html(marked: str) -> Markup:
    """`bdi` also keeps a right-to-left name from reordering the sentence around it."""
    return Markup(text.unmark(marked, prose=escape, names=Markup("<bdi>{}</bdi>").format))


def _as_markdown(marked: str) -> str:
    return _MARKDOWN_SIGNS.sub(lambda sign: "\\" + sign[0], text.unmark(marked))
