"""Whether the synthetic rows could be real ones at all."""

from typing import Literal

ValueCode = Literal["mismatch"]
ValueCause = Literal["link"]
