"""scikit-learn's classic gradient boosting."""

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import is_classifier

from reportgen.evaluator.models.adapters.base import Hyperparameters, TreeAdapter
from reportgen.evaluator.models.adapters.forests import from_decision_trees
from reportgen.evaluator.models.form import Link, identity, logistic
from reportgen.tables.question import Question

if TYPE_CHECKING:
    from reportgen.evaluator.models.trees import Flat

RATES_AND_LEAVES = [(0.05, 4), (0.2, 4), (0.05, 15), (0.1, 31)]
# For a named booster. With less, it learns the noise of a few thousand rows, and no two fits agree.
LEAF_PENALTY = 20.0


class Boosting(TreeAdapter):
    classes = ("BaseGradientBoosting",)

    def alternatives(self, estimator: Any) -> list[Hyperparameters]:
        return [{"learning_rate": rate, "max_leaf_nodes": leaves} for rate, leaves in RATES_AND_LEAVES]

    def flatten(self, estimator: Any) -> "Flat":
        from reportgen.evaluator.models.trees import Flat

        members = estimator.estimators_
        trees = from_decision_trees(members.ravel(), members.shape[1], estimator.learning_rate)
        offset = estimator._raw_predict_init(np.zeros((1, estimator.n_features_in_), np.float32))[0]
        return Flat(trees, estimator.feature_importances_, offset=offset, link=link_of(estimator))


def link_of(boosting: Any) -> Link:
    if boosting.loss in ("poisson", "gamma"):
        return np.exp
    if boosting.loss == "exponential":
        return lambda margins: logistic(2 * margins)
    return logistic if is_classifier(boosting) else identity


def rounds_for(question: Question) -> int:
    """For a named booster. A round grows a tree for each class, so many classes get fewer rounds."""
    return int(np.clip(400 // max(question.classes, 1), 25, 60))
