"""scikit-learn's forests and single trees."""

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import is_classifier

from reportgen.evaluator.models.adapters.base import Hyperparameters, Recipe, TreeAdapter, each
from reportgen.evaluator.models.adapters.growing import grow, is_plain
from reportgen.evaluator.models.form import TOLERANCE, identity, shares
from reportgen.evaluator.models.inputs.encoding import Training
from reportgen.tables.sampling import Floats

if TYPE_CHECKING:
    from reportgen.evaluator.models.trees import Flat, Trees

# From this many rows for each tree on, a tree draws a smaller share of the training rows.
TREE_ROWS = 1500


class Forests(TreeAdapter):
    classes = ("ForestClassifier", "ForestRegressor")
    name = "random-forest"
    lighter = (("n_estimators", 20),)
    magnifies_target = True

    def recipe(self, sample: Training, rows: int | None) -> Recipe:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        forest = RandomForestClassifier() if sample.question.classes else RandomForestRegressor()
        # The usual square root seldom offers a split a useful column when most columns are noise.
        features = len(sample.question.features)
        per_split = max(round(features / 3), min(features, 2))
        # Many trees on small samples agree better from fit to fit than a few on whole ones, at equal cost.
        share = 0.5 if rows is None else round(float(np.clip(TREE_ROWS / rows, 0.25, 0.5)), 2)
        ours = {"n_estimators": 50, "min_samples_leaf": 5, "max_features": per_split, "max_samples": share}
        return Recipe(forest, ours)

    def fit(self, estimator: Any, inputs: Any, y: Floats, **arguments: Any) -> None:
        if is_plain(estimator):
            grow(estimator, inputs, y, **arguments)
        else:
            estimator.fit(inputs, y, **arguments)

    def alternatives(self, estimator: Any) -> list[Hyperparameters]:
        return [
            {"min_samples_leaf": leaf, "max_features": features}
            for leaf, features in [(2, 0.33), (20, 0.33), (5, 0.15), (5, 0.7), (20, 0.7)]
        ]

    def flatten(self, estimator: Any) -> "Flat":
        # Its trees are public and its prediction is their mean, so no fit needs the slow comparison.
        return _averaged(estimator.estimators_)._replace(tolerance=None if is_plain(estimator) else TOLERANCE)


class SingleTree(TreeAdapter):
    classes = ("BaseDecisionTree",)
    magnifies_target = True

    def alternatives(self, estimator: Any) -> list[Hyperparameters]:
        return each("min_samples_leaf", 1, 5, 20, 50, 100)

    def flatten(self, estimator: Any) -> "Flat":
        return _averaged([estimator])


def from_decision_trees(members: Any, trees_per_round: int = 1, weight: float = 1.0) -> "Trees":
    from reportgen.evaluator.models.trees import join

    trees = [member.tree_ for member in members]

    def gather(attribute: str) -> np.ndarray:
        return np.concatenate([getattr(tree, attribute) for tree in trees])

    left, values = gather("children_left"), gather("value")[:, 0]
    return join(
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


def _averaged(members: list[Any]) -> "Flat":
    from reportgen.evaluator.models.trees import Flat

    # What `feature_importances_` computes, without its round through joblib for every tree.
    impurity = shares(np.sum([member.tree_.compute_feature_importances() for member in members], axis=0))
    link = _within_unit if is_classifier(members[0]) else identity
    return Flat(from_decision_trees(members), impurity, divisor=len(members), link=link)


def _within_unit(probabilities: Floats) -> Floats:
    return np.minimum(probabilities, 1.0, out=probabilities)
