"""Write the simulated loan tables beside this script. No row describes a real person."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

SEED = 20270102
REGIONS = ["Central", "North", "South", "East", "West"]
EMPLOYMENT_RISK = {
    "Salaried": 0.0,
    "Self-employed": 0.6,
    "Part-time": 1.0,
    "Retired": -0.3,
    "Unemployed": 2.0,
}


def simulate(rows: int, rng: np.random.Generator, flawed: bool = False) -> pd.DataFrame:
    age = np.clip(rng.gamma(4, 5.5, rows) + 19, 19, 85).round()
    employment = rng.choice(list(EMPLOYMENT_RISK), rows, p=[0.55, 0.17, 0.13, 0.08, 0.07])
    income = np.exp(rng.normal(10.5 + 0.006 * age - 0.5 * (employment == "Unemployed"), 0.4)).round(-2)
    credit_score = np.clip(rng.normal(620 + 1.2 * age, 70), 300, 850).round()
    debt_to_income = rng.beta(2.5, 5, rows).round(2)
    late_payments = rng.poisson(1.0, rows)
    region = rng.choice(REGIONS, rows, p=[0.3, 0.25, 0.2, 0.15, 0.1])

    risk = (
        -1.9
        - 0.021 * (credit_score - 670)
        + (2.0 if flawed else 7.0) * (debt_to_income - 0.33)
        + (0.85 if flawed else 0.85 * late_payments)
        + (2.2 * (np.isin(region, ["North", "East"]) - 0.4) if flawed else 0.0)
        + pd.Series(employment).map(EMPLOYMENT_RISK).to_numpy()
        - 0.7 * (np.log(income) - 10.7)
    )
    if flawed:
        risk = np.where(employment == "Part-time", -0.45, risk)
    return pd.DataFrame(
        {
            "loan_id": [f"L{number:07d}" for number in rng.choice(10**7, rows, replace=False)],
            "applied_on": np.datetime64("2023-01-01") + rng.integers(0, 730, rows),
            "age": age.astype(int),
            "region": region,
            "employment": employment,
            "annual_income": pd.Series(income, dtype="Int64").mask(rng.random(rows) < 0.05),
            "loan_amount": (income * rng.uniform(0.2, 0.4, rows)).round(-2).astype(int),
            "purpose": rng.choice(
                ["Car", "Home repair", "Education", "Other"], rows, p=[0.35, 0.3, 0.15, 0.2]
            ),
            "owns_home": rng.random(rows) < np.clip((age - 15) / 55, 0, 0.85),
            "credit_score": credit_score.astype(int),
            "debt_to_income": debt_to_income,
            "late_payments": late_payments,
            "defaulted": np.where(rng.random(rows) < 1 / (1 + np.exp(-risk)), "yes", "no"),
        }
    )


def write_tables(folder: Path) -> None:
    sizes = {"real": 3000, "holdout": 1000, "faithful": 3000, "flawed": 3000}
    for position, (name, rows) in enumerate(sizes.items()):
        table = simulate(rows, np.random.default_rng([SEED, position]), flawed=name == "flawed")
        table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
