"""Long names, cut so that those of one report stay distinct and keep the words that tell them apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

# A word with the separators before it. An unbroken run is split, so that a part of it can be kept.
_WORD = re.compile(r"[\W_]{0,3}(?:\d{1,10}|[A-Z]?[a-z]{1,10}|[A-Z]{1,10}|.)")
_LEAST_HEAD = 3


def shorten(text: str, length: int, peers: tuple[str, ...] = ()) -> str:
    """If `text` is one of `peers`, it stays apart from the others."""
    if len(text) <= length:
        return text
    return _labels(peers, length).get(text) or _cut(text, length)


@lru_cache(maxsize=64)
def _labels(names: tuple[str, ...], length: int) -> dict[str, str]:
    """Where there is no room for all that differs, a name gets its number in the list."""
    telling = _telling_words(names)
    labels = {name: _cut(name, length, telling[name]) for name in names}
    uses = Counter(labels.values())
    for number, name in enumerate(names, 1):
        if uses[labels[name]] > 1:
            mark = f"#{number}"
            labels[name] = _cut(name, max(1, length - len(mark)), telling[name]) + mark
    return labels


@lru_cache(maxsize=1)
def _telling_words(names: tuple[str, ...]) -> dict[str, list[range]]:
    """Each word at which a name parts from others that began alike, last first, then the word before that."""
    words = {name: [range(*word.span()) for word in _WORD.finditer(name)] for name in names}
    sequels: dict[str, set[str]] = defaultdict(set)
    for name, spans in words.items():
        sequels[name].add("")
        for span in spans:
            sequels[name[: span.start]].add(name[span.start : span.stop])
    telling = {}
    for name, spans in words.items():
        forks = [i for i, span in enumerate(spans) if i and len(sequels[name[: span.start]]) > 1]
        telling[name] = [*(spans[i] for i in reversed(forks)), spans[forks[-1] - 1]] if forks else []
    return telling


def _cut(text: str, length: int, wanted: Sequence[range] = ()) -> str:
    """From the middle, unless that would lose a wanted word."""
    if len(text) <= length:
        return text
    tail = (length - 1) // 3
    head = length - 1 - tail
    if not wanted or wanted[0].stop <= head:
        return text[:head] + "…" + text[len(text) - tail :]
    kept: set[int] = set()
    for span in (wanted[0], range(_LEAST_HEAD), *wanted[1:], range(wanted[0].stop, len(text))):
        if len(_only(text, kept.union(span))) <= length:
            kept.update(span)
    for position in range(length):
        if len(_only(text, kept | {position})) > length:
            break
        kept.add(position)
    return _only(text, kept)


def _only(text: str, kept: set[int]) -> str:
    """With an ellipsis for each stretch that is not kept."""
    shown = "".join(text[i] if i == 0 or i - 1 in kept else "…" + text[i] for i in sorted(kept))
    return shown if len(text) - 1 in kept else shown + "…"
