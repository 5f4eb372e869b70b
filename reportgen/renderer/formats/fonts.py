"""What to tell someone whose machine lacks a font."""

import unicodedata

_CJK = "fonts-noto-cjk (Debian, Ubuntu), google-noto-sans-cjk-fonts (Fedora) or Noto Sans CJK SC"
_EMOJI = "fonts-noto-color-emoji (Debian, Ubuntu) or Noto Emoji"
_OTHER = "fonts-noto-core (Debian, Ubuntu) or the Noto font for that script"


def missing_font(product: str, characters: str) -> str:
    distinct = sorted(set(characters) - {" "}, key=lambda char: (char.isascii(), char))
    packages = dict.fromkeys(_package(char) for char in distinct if not char.isascii()) or [_OTHER]
    examples = ", ".join(f"U+{ord(char):04X}" for char in distinct[:3])
    return (
        f"No installed font has some characters of {product} (such as {examples}); "
        f"install {', and '.join(packages)}, or write .html instead."
    )


def _package(char: str) -> str:
    if 0x1F000 <= ord(char) <= 0x1FAFF or 0x2600 <= ord(char) <= 0x27BF:
        return _EMOJI
    return _CJK if unicodedata.east_asian_width(char) in "WF" else _OTHER
