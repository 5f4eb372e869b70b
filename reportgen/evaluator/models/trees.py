"""From any library's trees to the flat form, and from that to predictions and importances."""

from typing import NamedTuple

import numpy as np

from reportgen.evaluator.models.form import TOLERANCE, Form, Link, identity
from reportgen.evaluator.models.inputs.codes import Codes
from reportgen.evaluator.models.kernels.substitution import substitute
from reportgen.evaluator.models.kernels.trees import LEAF, NUMERIC, Trees, summable
from reportgen.tables.sampling import Floats


class Flat(NamedTuple):
    """The model predicts link(offset + sum of the trees / divisor)."""

    trees: Trees
    impurity: Floats
    divisor: float = 1.0
    offset: Floats | float = 0.0
    link: Link = identity
    tolerance: float | None = TOLERANCE


def tree_form(flat: Flat, codes: Codes, target_scale: float) -> Form:
    def finish(sums: Floats) -> Floats:
        sums /= flat.divisor
        sums += flat.offset
        return flat.link(sums) if target_scale == 1 else flat.link(sums) / target_scale

    def predictions(x: Floats, start: int, donors: Floats) -> tuple[Floats, Floats]:
        own, changed = substitute(flat.trees, codes.numbers(x), start, codes.numbers(donors, start))
        return finish(own), finish(changed)

    def shap(x: Floats, weights: Floats | None) -> Floats:
        from reportgen.evaluator.models.kernels.shapley import shap_values

        sizes = np.abs(shap_values(flat.trees, codes.numbers(x))).mean(axis=2)
        return np.average(sizes, 0, weights) / flat.divisor / target_scale

    return Form(predictions, {"impurity": lambda *_: flat.impurity, "shap": shap}, flat.tolerance)


def join(
    sizes: list[int],
    trees_per_round: int,
    *,
    leaf: np.ndarray,
    column: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    threshold: Floats,
    missing_left: np.ndarray,
    cover: np.ndarray,
    values: Floats,
) -> Trees:
    """From the nodes of all trees end to end, with children still numbered within their own tree."""
    roots = np.cumsum([0, *sizes[:-1]]).astype(np.uint32)
    children = np.where(leaf[:, None], 0, np.column_stack([left, right]) + np.repeat(roots, sizes)[:, None])
    return Trees(
        roots=roots,
        first_output=(np.arange(len(sizes)) % trees_per_round).astype(np.uint32),
        column=np.where(leaf, LEAF, column).astype(np.int32),
        children=children.astype(np.uint32).ravel(),
        threshold=np.ascontiguousarray(threshold),
        missing_right=missing_left == 0,
        category_set=np.full(len(leaf), NUMERIC, np.int32),
        right_categories=np.zeros((0, 0), bool),
        cover=cover.astype(np.float64),
        values=summable(np.where(leaf[:, None], values, 0.0), roots),
    )


def with_categories(trees: Trees, splits: np.ndarray, right: np.ndarray) -> Trees:
    """Make these nodes splits on categories. `right` is splits by codes."""
    trees.category_set[splits] = np.arange(len(splits))
    return trees._replace(right_categories=np.ascontiguousarray(right))
