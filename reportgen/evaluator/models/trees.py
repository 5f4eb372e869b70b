"""The flat form of scikit-learn's tree models. This is the only code that reads their internals."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import is_classifier

from reportgen.evaluator.models.families import Family
from reportgen.evaluator.models.form import Form, Link, identity, logistic, shares
from reportgen.evaluator.models.inputs import Codes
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


def tree_form(family: Family, estimator: Any, codes: Codes, target_scale: float) -> Form:
    flat = FLATTEN[family](estimator)
    flat = flat._replace(divisor=flat.divisor * target_scale)

    def finish(sums: Floats) -> Floats:
        sums /= flat.divisor
        sums += flat.offset
        return flat.link(sums)

    def predictions(x: Floats, start: int, donors: Floats) -> tuple[Floats, Floats]:
        own, changed = substitute(flat.trees, codes(x), start, codes(donors, start))
        return finish(own), finish(changed)

    def shap(x: Floats) -> Floats:
        from reportgen.evaluator.models.kernels.shapley import shap_values

        return np.abs(shap_values(flat.trees, codes(x))).mean(axis=(0, 2)) / flat.divisor

    return Form(predictions, {"impurity": lambda _: flat.impurity, "shap": shap})


def _join(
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


def _from_decision_trees(members: Any, trees_per_round: int = 1, weight: float = 1.0) -> Trees:
    trees = [member.tree_ for member in members]

    def gather(attribute: str) -> np.ndarray:
        return np.concatenate([getattr(tree, attribute) for tree in trees])

    left, values = gather("children_left"), gather("value")[:, 0]
    return _join(
        [tree.node_count for tree in trees],
        trees_per_round,
        leaf=left < 0,
        column=gather("feature"),
        left=left,
        right=gather("children_right"),
        threshold=gather("threshold"),
        missing_left=gather("missing_go_to_left"),
        cover=gather("weighted_n_node_samples"),
        values=weight * (values[:, 1:] if values.shape[1] == 2 else values),
    )


def _averaged(members: list[Any]) -> Flat:
    # What `feature_importances_` computes, without its round through joblib for every tree.
    impurity = shares(np.sum([member.tree_.compute_feature_importances() for member in members], axis=0))
    link = _within_unit if is_classifier(members[0]) else identity
    return Flat(_from_decision_trees(members), impurity, divisor=len(members), link=link)


def _within_unit(probabilities: Floats) -> Floats:
    return np.minimum(probabilities, 1.0, out=probabilities)


def _boosting_link(model: Any) -> Link:
    if model.loss in ("poisson", "gamma"):
        return np.exp
    if model.loss == "exponential":
        return lambda margins: logistic(2 * margins)
    return logistic if is_classifier(model) else identity


def _boosting(model: Any) -> Flat:
    trees = _from_decision_trees(model.estimators_.ravel(), model.estimators_.shape[1], model.learning_rate)
    offset = model._raw_predict_init(np.zeros((1, model.n_features_in_), np.float32))[0]
    return Flat(trees, model.feature_importances_, offset=offset, link=_boosting_link(model))


def _histogram(model: Any) -> Flat:
    predictors = [predictor for one_round in model._predictors for predictor in one_round]
    nodes = np.concatenate([predictor.nodes for predictor in predictors])
    leaf = nodes["is_leaf"] == 1
    # Inside the model, the columns of categories come first.
    categorical = (
        np.zeros(model.n_features_in_, bool) if model.is_categorical_ is None else model.is_categorical_
    )
    column = np.argsort(~categorical, kind="stable")[nodes["feature_idx"]]
    trees = _join(
        [len(predictor.nodes) for predictor in predictors],
        model.n_trees_per_iteration_,
        leaf=leaf,
        column=column,
        left=nodes["left"],
        right=nodes["right"],
        threshold=nodes["num_threshold"],
        missing_left=nodes["missing_go_to_left"],
        cover=nodes["count"],
        values=nodes["value"][:, None],
    )
    if categorical.any():
        trees = _with_categories(trees, model, predictors, nodes)
    gain = np.bincount(column[~leaf], nodes["gain"][~leaf], model.n_features_in_).astype(float)
    return Flat(trees, shares(gain), offset=model._baseline_prediction.ravel(), link=_boosting_link(model))


def _with_categories(trees: Trees, model: Any, predictors: list[Any], nodes: np.ndarray) -> Trees:
    """Restate the splits on categories, which are over the model's own numbering, in our codes."""
    splits = np.flatnonzero(nodes["is_categorical"] & (trees.column != LEAF))
    bitsets = [predictor.raw_left_cat_bitsets for predictor in predictors]
    first_bitset = np.cumsum([0, *map(len, bitsets)])[np.searchsorted(trees.roots, splits, side="right") - 1]
    words = np.concatenate(bitsets)[first_bitset + nodes["bitset_idx"][splits]]
    goes_left = np.unpackbits(words.astype("<u4").view(np.uint8), axis=1, bitorder="little")

    encoder = model._preprocessor.named_transformers_["encoder"]
    known = [codes[~np.isnan(codes)].astype(int) for codes in encoder.categories_]
    width = 1 + max(codes.max(initial=0) for codes in known)
    right = np.repeat(trees.missing_right[splits, None], width, axis=1)  # unseen codes count as missing
    for position, codes in enumerate(known):
        these = nodes["feature_idx"][splits] == position
        right[np.ix_(these, codes)] = goes_left[these, : len(codes)] == 0
    trees.category_set[splits] = np.arange(len(splits))
    return trees._replace(right_categories=right)


FLATTEN: dict[Family, Callable[[Any], Flat]] = {
    "forest": lambda forest: _averaged(forest.estimators_),
    "tree": lambda tree: _averaged([tree]),
    "boosting": _boosting,
    "histogram": _histogram,
}
