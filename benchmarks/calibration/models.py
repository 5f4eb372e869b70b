"""Verdicts on awkward shapes: more columns than rows, and a column with thousands of categories."""

import argparse
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

import reportgen
from benchmarks.markdown import markdown_table

VERDICTS = ("consistent", "inconclusive", "partial", "inconsistent")


def wide(seed: int, binary: bool, linked: bool = True) -> pd.DataFrame:
    """300 rows of 500 columns, of which four matter. The strongest does not unless `linked`."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(300, 500)).round(3)
    margin = x[:, :4] @ [2 * linked, 1.5, 1, 0.5]
    y = margin + rng.logistic(size=300) > 0 if binary else margin + rng.normal(size=300)
    return pd.DataFrame(x).add_prefix("c").assign(y=y)


def sales(seed: int, shops: int, linked: bool = True) -> pd.DataFrame:
    """Ten rows a shop. The shop's effect is twice that of `price`, and twice the noise."""
    rng, rows = np.random.default_rng(seed), 10 * shops
    shop, price = rng.integers(shops, size=rows), rng.normal(size=rows).round(3)
    y = np.random.default_rng(shops).normal(0, 2, shops)[shop] + price + rng.normal(size=rows)
    labels = [f"shop {number}" for number in (shop if linked else rng.permutation(shop))]
    return pd.DataFrame({"shop": labels, "price": price, "other": rng.normal(size=rows).round(3), "y": y})


def _counts(pairs: Iterable[tuple[pd.DataFrame, pd.DataFrame]], **options: Any) -> dict[str, int]:
    found = Counter(reportgen.audit(*pair, "y", method="permutation", **options).verdict for pair in pairs)
    return {verdict: found[verdict] for verdict in VERDICTS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--draws", type=int, default=8, help="perfect generators; a quarter as many flawed ones"
    )
    draws = parser.parse_args().draws
    rows = []
    for linked, generator, count in [(True, "perfect", draws), (False, "strongest lost", max(draws // 4, 1))]:
        for binary, task in [(False, "a number"), (True, "yes or no")]:
            pairs = ((wide(seed, binary), wide(100 + seed, binary, linked)) for seed in range(30, 30 + count))
            table = f"300 × 500, {task}, `linear`"
            rows.append({"Table": table, "Generator": generator, **_counts(pairs, model="linear")})
        for shops in (2000, 10_000):
            pairs = (
                (sales(seed, shops), sales(100 + seed, shops, linked)) for seed in range(max(count // 2, 1))
            )
            rows.append(
                {"Table": f"{shops:,} shops, `random-forest`", "Generator": generator, **_counts(pairs)}
            )
    print(markdown_table(rows))


if __name__ == "__main__":
    main()
