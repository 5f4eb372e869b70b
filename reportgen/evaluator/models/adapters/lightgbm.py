"""LightGBM, read through the text in which it saves a model."""

from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.evaluator.models.adapters.base import Hyperparameters, Recipe, TreeAdapter
from reportgen.evaluator.models.adapters.boosting import LEAF_PENALTY, rounds_for
from reportgen.evaluator.models.form import link_between, shares
from reportgen.evaluator.models.inputs.codes import AsCodes
from reportgen.evaluator.models.inputs.encoding import Encoding, Training
from reportgen.rules import models as rules
from reportgen.tables.question import Question

if TYPE_CHECKING:
    from reportgen.evaluator.models.trees import Flat, Trees

# It takes any keyword and ignores unknown ones, so --param is held to its signature and these.
_KEYWORDS = {
    *("cat_l2", "cat_smooth", "max_cat_threshold", "min_data_per_group", "max_bin", "path_smooth"),
    *("extra_trees", "feature_fraction_bynode", "is_unbalance", "scale_pos_weight"),
    *("interaction_constraints", "monotone_constraints"),
}
# The bits of a split's `decision_type`.
_CATEGORICAL, _DEFAULT_LEFT, _ZERO_IS_MISSING, _NAN_IS_MISSING = 1, 2, 4, 8

Fields = dict[str, str]


class LightGBM(TreeAdapter):
    package = name = "lightgbm"
    classes = ("LGBMModel",)
    lighter = (("n_estimators", 25), ("learning_rate", 0.25))
    directed = ("monotone_constraints", "scale_pos_weight")

    def recipe(self, sample: Training, rows: int | None) -> Recipe:
        library, rounds = self.library(), rounds_for(sample.question)
        estimator = library.LGBMClassifier() if sample.question.classes else library.LGBMRegressor()
        ours = {"n_estimators": rounds, "learning_rate": round(7 / rounds, 2), "num_leaves": 8}
        # By default a category needs 100 rows on each side of a split, which a small table does not have.
        return Recipe(estimator, {**ours, "reg_lambda": LEAF_PENALTY, "min_data_per_group": 20})

    def hyperparameter_names(self, estimator: Any) -> set[str]:
        return {*estimator.get_params(), *_KEYWORDS}

    def encodings(self, estimator: Any, question: Question) -> list[Encoding]:
        return [
            AsCodes(single_precision=False, native_levels=rules.MAX_NATIVE_CATEGORIES, frame_names=r"\w+")
        ]

    def settings(self, estimator: Any, seed: int) -> Hyperparameters:
        parameters = estimator.get_params()
        aliases = {"verbosity": -1, "seed": seed, "random_seed": seed}
        aliases |= dict.fromkeys(["num_threads", "num_thread", "nthread", "nthreads"], 1)
        given = {name: aliases[name] for name in aliases.keys() & parameters.keys()}
        # Left to itself, it takes the quicker of two ways of summing, whose results differ a little.
        return {"verbose": -1, "force_col_wise": not parameters.get("force_row_wise"), **given}

    def alternatives(self, estimator: Any) -> list[Hyperparameters]:
        pairs = [(0.06, 4), (0.25, 4), (0.06, 12), (0.12, 31)]
        return [{"learning_rate": rate, "num_leaves": leaves} for rate, leaves in pairs]

    def flatten(self, estimator: Any) -> "Flat | None":
        from reportgen.evaluator.models.trees import Flat

        booster = estimator.booster_
        header, *blocks = booster.model_to_string().partition("\nend of trees")[0].split("\nTree=")
        members = [dict(line.partition("=")[::2] for line in block.splitlines()) for block in blocks]
        kinds = _gather(members, "decision_type", int)
        if (kinds & _ZERO_IS_MISSING).any() or _gather(members, "is_linear", int).any():
            return None
        per_round = booster.num_model_per_iteration()
        divisor = len(members) / per_round if "\naverage_output" in header else 1.0
        row = np.zeros((1, booster.num_feature()))
        margin, value = (
            booster.predict(row, raw_score=raw, num_threads=1).reshape(1, -1) for raw in (True, False)
        )
        gains = shares(booster.feature_importance("gain"))
        return Flat(
            _trees(members, kinds, per_round), gains, divisor, link=link_between(margin / divisor, value)
        )


def _gather(members: list[Fields], key: str, dtype: Any = float) -> np.ndarray:
    return np.array(" ".join(member.get(key, "") for member in members).split(), dtype)


def _trees(members: list[Fields], kinds: np.ndarray, per_round: int) -> "Trees":
    """LightGBM numbers splits and leaves apart. Here each tree's leaves follow its splits."""
    from reportgen.evaluator.models.trees import join, with_categories

    leaves = _gather(members, "num_leaves", int)
    leaf = np.concatenate([np.arange(2 * count - 1) >= count - 1 for count in leaves])

    def by_node(of_splits: Any, of_leaves: Any = 0) -> np.ndarray:
        nodes = np.empty(len(leaf), np.result_type(of_splits, of_leaves))
        nodes[~leaf], nodes[leaf] = of_splits, of_leaves
        return nodes

    def children(key: str) -> np.ndarray:
        child = _gather(members, key, int)
        return by_node(np.where(child < 0, np.repeat(leaves - 1, leaves - 1) + ~child, child))

    thresholds, categorical = _gather(members, "threshold"), kinds & _CATEGORICAL > 0
    # A split that met no missing cell in training takes one for zero.
    missing_left = (
        np.where(kinds & _NAN_IS_MISSING, kinds & _DEFAULT_LEFT > 0, thresholds >= 0) & ~categorical
    )
    trees = join(
        list(2 * leaves - 1),
        per_round,
        leaf=leaf,
        column=by_node(_gather(members, "split_feature", int)),
        left=children("left_child"),
        right=children("right_child"),
        threshold=by_node(thresholds),
        missing_left=by_node(missing_left),
        cover=by_node(_gather(members, "internal_count"), _gather(members, "leaf_count")),
        values=by_node(0.0, _gather(members, "leaf_value"))[:, None],
    )
    # Each split on categories has a bitset of those that go left, in the order of the splits.
    right = np.ones((categorical.sum(), rules.MAX_NATIVE_CATEGORIES + 1), bool)
    bitsets = (
        words
        for member in members
        for words in np.split(
            _gather([member], "cat_threshold", "<u4"), _gather([member], "cat_boundaries", int)
        )[1:-1]
    )
    for goes_right, words in zip(right, bitsets, strict=True):
        goes_right[np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little"))] = False
    return with_categories(trees, np.flatnonzero(~leaf)[categorical], right)
