"""Small tables with a known truth, and a quick way to audit them."""

import numpy as np
import pandas as pd

import reportgen

QUICK = {"method": "permutation", "repeats": 4, "param": {"n_estimators": 20}}
QUICK_FLAGS = ["--method", "permutation", "--repeats", "4", "--param", "n_estimators=20"]


def table(seed, rows=1000, a=2.0, b=1.5, colour=1.0, noise=0.0):
    """`y` depends on `a`, `b` and `colour` with these weights, and not on the other columns."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 4)).round(4), columns=["a", "b", "noise", "other"])
    frame["colour"] = rng.choice(["red", "green", "blue"], rows, p=[0.5, 0.3, 0.2])
    logit = a * frame.a + b * frame.b + noise * frame.noise + colour * np.where(frame.colour == "red", 1, -1)
    return frame.assign(y=np.where(logit + rng.logistic(size=rows) > 0.5, "yes", "no"))


def audit(real, synthetic, target="y", **options):
    return reportgen.audit(real, synthetic, target, **{**QUICK, **options})


def found(report):
    return {(finding.code, finding.feature) for finding in report.findings}


def figures(candidate):
    """Everything that was measured, without the table's name and hash."""
    return candidate.model_dump(exclude={"name": True, "input": {"file", "sha256"}})
