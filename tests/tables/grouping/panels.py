"""Small panels with a known truth."""

import numpy as np
import pandas as pd

from reportgen.settings.tables import LabelOptions, TableOptions
from reportgen.tables.load import load_dataset


def visits(seed, subjects=150, each=6, draw=0, persistence=0.0):
    """Subjects come from `seed`, and another `draw` gives other visits of the same subjects."""
    rng, later = np.random.default_rng(seed), np.random.default_rng([seed, draw])
    people = pd.DataFrame(
        {
            "id": np.arange(subjects) + 100_000 * seed,
            "age": rng.normal(55, 12, subjects).round(1),
            "height": rng.normal(170, 9, subjects).round(1),
            "sex": rng.choice(["f", "m"], subjects),
            "frailty": rng.normal(0, 1.5, subjects),
        }
    )
    dose = later.normal(size=(subjects, each))
    for visit in range(1, each):
        dose[:, visit] = persistence * dose[:, visit - 1] + np.sqrt(1 - persistence**2) * dose[:, visit]
    rows = people.loc[people.index.repeat(each)].reset_index(drop=True)
    rows = rows.assign(visit=np.tile(np.arange(each), subjects), dose=dose.ravel().round(3))
    risk = 0.06 * (rows.age - 55) + rows.dose + rows.pop("frailty") + later.logistic(size=len(rows))
    return rows.assign(y=(risk > 0.5).astype(int))


def shuffled(frame):
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


def load(real, synthetic, holdout=None, metadata=None, **options):
    values = {"target": "y", **options}
    return load_dataset(
        real,
        {"synthetic": synthetic},
        holdout,
        metadata,
        TableOptions.pick(values),
        LabelOptions.pick(values),
    )


def same_groups(clusters, truth):
    return clusters is not None and (pd.factorize(clusters)[0] == pd.factorize(truth)[0]).all()
