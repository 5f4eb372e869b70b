"""The direct test: each effect and each group, compared on all rows."""

from typing import Literal

from reportgen.record.base import Part

EffectCode = Literal["reversed"]
EffectCause = Literal["link"]


class Effects(Part):
    """What the direct test measured."""
