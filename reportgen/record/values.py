"""Whether the synthetic rows could be real ones at all."""

from typing import Literal

ValueCode = Literal[
    "impossible-values", "wild-values", "impossible-combination", "repeated-rows", "missing-values",
    "rare-levels", "placeholders", "left-out-predictor", "partly-audited",
]  # fmt: skip
ValueCause = Literal[
    "above", "below", "negative", "positive",  # impossible-values
    "pair", "level", "tie", "sum", "order",  # impossible-combination
    "dropped",  # missing-values
    "new", "pooled",  # rare-levels; partly-audited has pooled too
    "serial",  # left-out-predictor
]  # fmt: skip
