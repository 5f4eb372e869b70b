"""Every random choice is seeded by what it is for, so no figure depends on the order of the work."""

import zlib

import numpy as np

from reportgen.tables.sampling import Rows


def generator(seed: int, *purpose: str | int) -> np.random.Generator:
    words = [zlib.crc32(word.encode()) if isinstance(word, str) else word for word in purpose]
    return np.random.default_rng([seed, *words])


def sample_rows(total: int, most: int, rng: np.random.Generator) -> Rows:
    """Up to `most` different rows, in random order."""
    return rng.choice(total, min(total, most), replace=False)
