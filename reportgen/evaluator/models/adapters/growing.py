"""The trees of scikit-learn's random forest, without the checks that it repeats for each one.

On a few thousand rows those checks are half of a fit, and they hold the interpreter's lock throughout.
"""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import is_classifier

from reportgen.tables.sampling import Floats


def is_plain(forest: Any) -> bool:
    """Whether it does nothing but grow trees on bootstrap samples."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    return (
        type(forest) in (RandomForestClassifier, RandomForestRegressor)
        and forest.bootstrap is True
        and not (forest.oob_score or forest.class_weight)
        and isinstance(forest.n_estimators, int)
        and forest.n_estimators > 1
    )


def grow(forest: Any, x: Floats, y: np.ndarray, sample_weight: Floats | None = None) -> None:
    """Fit a plain forest. It grows the first tree itself, and so checks the input and hyperparameters."""
    x, count = np.asfortranarray(x, np.float32), forest.n_estimators
    if is_classifier(forest):
        y = y.astype(np.min_scalar_type(int(y.max())))  # each tree sorts the classes again
    forest.n_estimators = 1
    forest.fit(x, y, sample_weight)
    forest.n_estimators = count
    [first], draws = forest.estimators_, len(forest.estimators_samples_[0])
    shares = None if sample_weight is None else sample_weight / sample_weight.sum()
    has_missing = bool(np.isnan(x).any())  # a tree looks for those only when it checks its input
    # Seeding a generator again is far quicker than making one.
    random = np.random.RandomState(forest.random_state)
    parameters = first.get_params() | {"random_state": random}
    with config_context(skip_parameter_validation=True):
        for seed in random.randint(np.iinfo(np.int32).max, size=count)[1:]:
            random.seed(seed)
            copies = np.bincount(random.choice(len(x), draws, p=shares), minlength=len(x))
            random.seed(seed)
            tree = type(first)(**parameters).fit(x, y, copies.astype(float), check_input=has_missing)
            forest.estimators_.append(tree)
