"""What the audit is timed against. Usage: python rivals.py scikit-learn|mostlyai-qa REAL SYNTHETIC TARGET"""

import sys

import pandas as pd


def one_plain_split(real: pd.DataFrame, synthetic: pd.DataFrame, target: str) -> None:
    """The textbook check: one 70/30 split, two default forests, ten shuffles, on all cores."""
    from scipy.stats import spearmanr
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.inspection import permutation_importance
    from sklearn.model_selection import train_test_split

    both = pd.concat([real, synthetic], keys=["real", "synthetic"])
    for name in both.select_dtypes(exclude="number"):
        both[name] = pd.factorize(both[name])[0]
    train, test = train_test_split(both.loc["real"], test_size=0.3, random_state=0)
    importances = []
    # Equal training sizes, as in the audit. Fitting on every synthetic row would be slower.
    for rows in (train, both.loc["synthetic"].head(len(train))):
        forest = RandomForestClassifier(100, n_jobs=-1, random_state=0).fit(
            rows.drop(columns=target), rows[target]
        )
        result = permutation_importance(
            forest, test.drop(columns=target), test[target], n_repeats=10, n_jobs=-1
        )
        importances.append(result.importances_mean)
    print(spearmanr(*importances))


def mostlyai_qa(real: pd.DataFrame, synthetic: pd.DataFrame, target: str) -> None:
    from mostlyai import qa

    qa.report(syn_tgt_data=synthetic, trn_tgt_data=real, report_path="peer-report.html")


if __name__ == "__main__":
    rival, real_file, synthetic_file, target_name = sys.argv[1:]
    run = {"scikit-learn": one_plain_split, "mostlyai-qa": mostlyai_qa}[rival]
    run(pd.read_csv(real_file), pd.read_csv(synthetic_file), target_name)
