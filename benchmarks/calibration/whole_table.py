"""How often an audit of every column blames a perfect generator, and names a shuffled column as the cause."""

import argparse

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import reportgen
from benchmarks.calibration.real_tables import HELD_OUT, TUNING, RealTable
from benchmarks.calibration.simulated import rate
from benchmarks.markdown import markdown_table

ROWS = 2000
SHUFFLED_COLUMNS = 2
# A link is clear if the column's ranks or codes correlate this well with another column's.
CLEAR_LINK = 0.25


def linked_columns(frame: pd.DataFrame) -> list[str]:
    numbers = frame.apply(lambda column: column if column.dtype.kind in "if" else column.factorize()[0])
    links = numbers.corr("spearman").abs().where(~np.eye(frame.shape[1], dtype=bool)).max()
    return links.index[links >= CLEAR_LINK].tolist()


def audit_draw(table: RealTable, draw: int) -> list[dict]:
    """Up to two fresh samples, and copies of the first with one column shuffled."""
    rng = np.random.default_rng(draw)
    real, *fresh = table.samples(ROWS, rng, int(np.clip(len(table.frame()) // ROWS, 2, 3)))
    broken = rng.permutation(linked_columns(real))[:SHUFFLED_COLUMNS].tolist()
    tables = {f"fresh {at}": frame for at, frame in enumerate(fresh)}
    tables |= {name: fresh[0].assign(**{name: rng.permutation(fresh[0][name].to_numpy())}) for name in broken}
    return [
        {
            "table": table.source,
            "rows": len(real),
            "shuffled": candidate.name if candidate.name in broken else None,
            "verdict": candidate.verdict,
            "cause": candidate.causes[0].column if candidate.causes else None,
            "findings": [(f.code, f.target, f.feature) for f in candidate.findings if f.severity != "note"],
        }
        for candidate in reportgen.audit(real, tables, seed=draw, jobs=1).record.candidates
    ]


def summary(name: str, results: pd.DataFrame) -> dict:
    perfect, broken = results[results["shuffled"].isna()], results.dropna(subset="shuffled")
    return {
        "Table": name,
        "Perfect generator blamed": rate(perfect["verdict"].isin(["partial", "inconsistent"])),
        "Consistent": rate(perfect["verdict"] == "consistent"),
        "Shuffled column is the first cause": rate(broken["cause"] == broken["shuffled"])
        if len(broken)
        else "–",
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--tuning", action="store_true", help="use the tables that the rules were tuned on")
    parser.add_argument("--save", help="also write every audit's outcome to this CSV file")
    options = parser.parse_args(arguments)
    tables = TUNING if options.tuning else HELD_OUT
    calls = (delayed(audit_draw)(table, draw) for table in tables for draw in range(options.draws))
    results = pd.DataFrame([row for rows in Parallel(n_jobs=-1)(calls) for row in rows])
    if options.save:
        results.to_csv(options.save, index=False)
    by_table = [summary(name, group) for name, group in results.groupby("table", sort=False)]
    print(markdown_table([*by_table, summary("all", results)]))


if __name__ == "__main__":
    main()
