"""How often the verdict is right, on simulated generators whose faults are known."""

import argparse
import itertools
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import reportgen
from benchmarks.calibration.populations import FAULTS, POPULATIONS, TARGET, Population
from benchmarks.markdown import markdown_table

PERFECT_SIZES = {"same size": 1, "a tenth": 0.1, "ten times": 10}
FAULT_ROWS = 2000
# The rules were tuned on draws below this one.
FIRST_UNTUNED_DRAW = 1000


def audit_draw(population: Population, rows: int, draw: int, faults: bool = True) -> list[dict]:
    """Audit perfect and faulty generators against one fresh real table."""
    rng = np.random.default_rng([draw, rows, POPULATIONS.index(population)])
    real = population.sample(rows, rng)
    tables = {name: population.sample(int(rows * size), rng) for name, size in PERFECT_SIZES.items()}
    tables |= {fault: population.sample(rows, rng, fault, draw) for fault in FAULTS if faults}
    report = reportgen.audit(real, tables, TARGET, method="permutation", seed=draw, jobs=1)
    results = []
    for candidate in report.record.candidates:
        planted = f"x{population.faulty_feature(candidate.name, draw)}"
        codes = [finding.code for finding in candidate.findings if finding.feature == planted]
        results.append(
            {
                "population": population.name,
                "rows": rows,
                "draw": draw,
                "generator": candidate.name,
                "planted": planted if candidate.name in FAULTS else "",
                "verdict": candidate.verdict,
                "alarm": candidate.verdict in ("partial", "inconsistent"),
                "named": candidate.name in codes,
                "agreement": candidate.agreement.value,
                "low": candidate.agreement.low,
                "high": candidate.agreement.high,
                "spearman": candidate.comparisons[0].spearman.value,
            }
        )
    return results


def rate(outcomes: pd.Series) -> str:
    return f"{outcomes.mean():.1%} ({outcomes.sum()} of {len(outcomes)})"


def with_coverage(results: pd.DataFrame) -> pd.DataFrame:
    """The true agreement of a case is taken as its mean over the other draws."""
    cases = results.groupby(["population", "rows", "generator", "planted"])["agreement"]
    truth = (cases.transform("sum") - results["agreement"]) / (cases.transform("count") - 1)
    return results.assign(covered=(results["low"] <= truth) & (truth <= results["high"]))


def perfect_table(perfect: pd.DataFrame) -> list[dict]:
    return [
        {
            "Real rows": f"{rows:,}",
            "Synthetic rows": generator,
            "False alarms": rate(group["alarm"]),
            "Consistent": f"{(group['verdict'] == 'consistent').mean():.0%}",
            "Inconclusive": f"{(group['verdict'] == 'inconclusive').mean():.0%}",
            "Interval covers": f"{group['covered'].mean():.1%}",
        }
        for (rows, generator), group in perfect.groupby(["rows", "generator"], sort=False)
    ]


def fault_table(results: pd.DataFrame) -> list[dict]:
    """Spearman gets its best chance: a threshold for each population, at our own false-alarm rate."""
    perfect = results[results["generator"] == "same size"]
    alarm_rates = perfect.groupby("rows")["alarm"].mean()
    thresholds = {
        case: group["spearman"].quantile(alarm_rates[case[0]])
        for case, group in perfect.groupby(["rows", "population"])
    }
    faulty = results[results["generator"].isin(FAULTS)]
    below = faulty["spearman"] < [
        thresholds[case] for case in zip(faulty["rows"], faulty["population"], strict=True)
    ]
    faulty = faulty.assign(below=below)
    groups = pd.concat([faulty, faulty.assign(generator="all")]).groupby(["rows", "generator"], sort=False)
    return [
        {
            "Real rows": f"{rows:,}",
            "Fault": fault,
            "Feature and kind named": rate(group["named"]),
            "Partial or inconsistent": f"{group['alarm'].mean():.0%}",
            "Passed as consistent": f"{(group['verdict'] == 'consistent').mean():.0%}",
            "Spearman threshold alarms": f"{group['below'].mean():.0%}",
            "Interval covers": f"{group['covered'].mean():.1%}",
        }
        for (rows, fault), group in sorted(groups, key=lambda item: -item[0][0])
    ]


def population_table(results: pd.DataFrame) -> list[dict]:
    return [
        {
            "Population": population,
            "False alarms, all sizes": rate(group.loc[~group["generator"].isin(FAULTS), "alarm"]),
            f"Faults named at {FAULT_ROWS:,} rows": rate(
                group.loc[group["generator"].isin(FAULTS) & (group["rows"] == FAULT_ROWS), "named"]
            ),
        }
        for population, group in results.groupby("population", sort=False)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=6, help="real tables for each population and size")
    parser.add_argument("--first-draw", type=int, default=FIRST_UNTUNED_DRAW)
    parser.add_argument("--rows", type=int, nargs="+", default=[300, FAULT_ROWS])
    parser.add_argument("--save", type=Path, help="also write every audit's outcome to this CSV file")
    arguments = parser.parse_args()
    # Larger tables cost more and vary less, so they get a quarter of the draws and no planted faults.
    calls = (
        delayed(audit_draw)(population, rows, arguments.first_draw + draw, faults=rows <= FAULT_ROWS)
        for rows, population in itertools.product(arguments.rows, POPULATIONS)
        for draw in range(arguments.draws if rows <= FAULT_ROWS else max(arguments.draws // 4, 2))
    )
    results = with_coverage(
        pd.DataFrame(itertools.chain.from_iterable(Parallel(n_jobs=-1, verbose=1)(calls)))
    )
    if arguments.save:
        results.to_csv(arguments.save, index=False)
    perfect = results[results["generator"].isin(PERFECT_SIZES)]
    for table in (perfect_table(perfect), fault_table(results), population_table(results)):
        print(markdown_table(table), end="\n\n")


if __name__ == "__main__":
    main()
