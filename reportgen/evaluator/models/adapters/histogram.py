"""scikit-learn's histogram boosting. It has no public view of its trees, so each fit's form is checked."""

from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.evaluator.models.adapters.base import Recipe
from reportgen.evaluator.models.adapters.boosting import LEAF_PENALTY, Boosting, link_of, rounds_for
from reportgen.evaluator.models.form import shares
from reportgen.evaluator.models.inputs.codes import AsCodes
from reportgen.evaluator.models.inputs.encoding import Encoding, Training
from reportgen.rules import models as rules
from reportgen.tables.question import Question

if TYPE_CHECKING:
    from reportgen.evaluator.models.trees import Flat, Trees


class Histogram(Boosting):
    classes = ("BaseHistGradientBoosting",)
    name = "gradient-boosting"
    lighter = (("max_iter", 25), ("learning_rate", 0.3))

    def recipe(self, sample: Training, rows: int | None) -> Recipe:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        boosting = (
            HistGradientBoostingClassifier() if sample.question.classes else HistGradientBoostingRegressor()
        )
        rounds = rounds_for(sample.question)
        steps = {"max_iter": rounds, "learning_rate": round(8 / rounds, 2), "max_features": 0.5}
        # By default, early stopping would switch itself on at 10,000 rows.
        return Recipe(
            boosting,
            {**steps, "max_leaf_nodes": 8, "l2_regularization": LEAF_PENALTY, "early_stopping": False},
        )

    def encodings(self, estimator: Any, question: Question) -> list[Encoding]:
        native = min(rules.MAX_NATIVE_CATEGORIES, estimator.max_bins - 1)
        return [AsCodes(single_precision=False, native_levels=native, frame_names=".*")]

    def flatten(self, estimator: Any) -> "Flat":
        from reportgen.evaluator.models.trees import Flat, join

        predictors = [predictor for one_round in estimator._predictors for predictor in one_round]
        nodes = np.concatenate([predictor.nodes for predictor in predictors])
        leaf, features = nodes["is_leaf"] == 1, estimator.n_features_in_
        # Inside the model, the columns of categories come first.
        categorical = (
            np.zeros(features, bool) if estimator.is_categorical_ is None else estimator.is_categorical_
        )
        column = np.argsort(~categorical, kind="stable")[nodes["feature_idx"]]
        trees = join(
            [len(predictor.nodes) for predictor in predictors],
            estimator.n_trees_per_iteration_,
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
            trees = _in_our_codes(trees, estimator, predictors, nodes)
        gain = np.bincount(column[~leaf], nodes["gain"][~leaf], features).astype(float)
        return Flat(
            trees, shares(gain), offset=estimator._baseline_prediction.ravel(), link=link_of(estimator)
        )


def _in_our_codes(trees: "Trees", model: Any, predictors: list[Any], nodes: np.ndarray) -> "Trees":
    """Restate the splits on categories, which are over the model's own numbering."""
    from reportgen.evaluator.models.trees import with_categories

    splits = np.flatnonzero(nodes["is_categorical"] & (nodes["is_leaf"] == 0))
    bitsets = [predictor.raw_left_cat_bitsets for predictor in predictors]
    first_bitset = np.cumsum([0, *map(len, bitsets)])[np.searchsorted(trees.roots, splits, side="right") - 1]
    words = np.concatenate(bitsets)[first_bitset + nodes["bitset_idx"][splits]]
    goes_left = np.unpackbits(words.astype("<u4").view(np.uint8), axis=1, bitorder="little")

    encoder = model._preprocessor.named_transformers_["encoder"]
    known = [codes[codes == codes].astype(int) for codes in encoder.categories_]  # all but NaN
    width = 1 + max(codes.max(initial=0) for codes in known)
    right = np.repeat(trees.missing_right[splits, None], width, axis=1)  # unseen codes count as missing
    for position, codes in enumerate(known):
        these = nodes["feature_idx"][splits] == position
        right[np.ix_(these, codes)] = goes_left[these, : len(codes)] == 0
    return with_categories(trees, splits, right)
