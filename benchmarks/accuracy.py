"""Test AUC of the default forest and of a plain one. Arguments: REAL SYNTHETIC BINARY_TARGET"""

import sys

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

import reportgen


def main(real_file: str, synthetic_file: str, target: str) -> None:
    real = pd.read_csv(real_file)
    train, test = train_test_split(real, test_size=0.3, random_state=0)
    report = reportgen.audit(
        train, synthetic_file, target, test, method="permutation", max_test_rows=len(test)
    )
    coded = real.assign(
        **{name: pd.factorize(real[name])[0] for name in real.select_dtypes(exclude="number")}
    )
    x, y = coded.drop(columns=target), coded[target]
    forest = RandomForestClassifier(100, n_jobs=-1, random_state=0).fit(
        x.loc[train.index], y.loc[train.index]
    )
    plain = roc_auc_score(y.loc[test.index], forest.predict_proba(x.loc[test.index])[:, 1])
    ours = report.record.candidates[0].models[0].scores[0].real.value
    print(f"default forest {ours:.4f}, plain forest {plain:.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
