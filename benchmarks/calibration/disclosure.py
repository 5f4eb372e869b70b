"""How often disclosure is found in fresh real rows, and in tables with a planted leak.

    python -m benchmarks.calibration.disclosure [--draws N] [--tuning] [--peer PYTHON]

PYTHON is an interpreter that has SDMetrics, whose distance share is then shown for the first draw.
"""

import argparse
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from benchmarks.calibration.real_tables import HELD_OUT, TUNING, RealTable, public_table
from benchmarks.markdown import markdown_table
from reportgen.evaluator.disclosure.check import check_disclosure
from tests.studies import study_of

SIZES = (300, 2000)
VERBATIM_SHARE = {300: 0.05, 2000: 0.02}
MOSTLY_DISTINCT = 0.9
PANELS = (("survival/pbcseq", "id", "bili"), ("plm/Males", "nr", "wage"), ("COUNT/rwm5yr", "id", "docvis"))
PEER = """
import sys, pandas as pd
from sdmetrics.single_table import DCROverfittingProtection as Metric
for path in sys.argv[1:]:
    real, synthetic, holdout = (pd.read_csv(f"{path}.{role}") for role in range(3))
    kinds = {c: {"sdtype": "numerical" if real[c].dtype.kind in "if" else "categorical"} for c in real}
    if "contact" in kinds:
        kinds["contact"] = {"sdtype": "email"}
    found = Metric.compute_breakdown(real, synthetic, holdout, {"tables": {"t": {"columns": kinds}}}, "t")
    print(found["synthetic_data_percentages"]["closer_to_training"])
"""
Frame = pd.DataFrame


def redrawn(real: Frame, share: float, rng: np.random.Generator) -> Frame:
    """Each cell is replaced, with this chance, by that of a random row."""
    others = real.apply(lambda column: column.iloc[rng.permutation(len(real))].set_axis(real.index))
    return real.mask(rng.random(real.shape) < share, others)


def smote(real: Frame, rng: np.random.Generator) -> Frame:
    """Each row lies between a real row and one of its five nearest, with the categories of the nearer."""
    numeric = real.select_dtypes("number").columns
    numbers = real[numeric]
    points = ((numbers - numbers.mean()) / numbers.std()).fillna(0)
    if len(numeric) < real.shape[1]:
        points = pd.concat(
            [points, pd.get_dummies(real.drop(columns=numeric).astype(str), dtype=float)], axis=1
        )
    nearest = NearestNeighbors(n_neighbors=5).fit(points.to_numpy()).kneighbors(return_distance=False)
    start, way = rng.integers(len(real), size=len(real)), rng.random((len(real), 1))
    end = nearest[start, rng.integers(5, size=len(real))]
    blended = real.iloc[np.where(way[:, 0] < 0.5, start, end)].reset_index(drop=True)
    between = Frame(
        (1 - way) * numbers.to_numpy(float)[start] + way * numbers.to_numpy(float)[end], columns=numeric
    )
    whole = [name for name in numeric if (numbers[name].dropna() % 1 == 0).all()]
    return blended.assign(**between.round(dict.fromkeys(whole, 0)))


def contacts(count: int, kind: int, rng: np.random.Generator) -> np.ndarray:
    """Invented email addresses, telephone numbers or random keys."""
    numbers = rng.integers(10**9, 10**10, count)
    forms = (
        lambda number: f"{number:x}@example.org",
        lambda number: f"+1 {number // 10**7} {number % 10**7:07}",
        lambda number: str(uuid.UUID(bytes=rng.bytes(16))),
    )
    return np.array([forms[kind](number) for number in numbers], object)


def with_leaks(real: Frame, fresh: Frame, rows: int, rng: np.random.Generator) -> dict[str, Frame]:
    """`real` and `fresh` have a column of contacts, which only the first leak shares."""
    plain, copies = real.drop(columns="contact"), round(VERBATIM_SHARE[rows] * len(fresh))
    leaked = fresh.contact.mask(fresh.index < copies, "Reach at " + real.contact.str.upper())
    tables = {
        "verbatim rows": pd.concat([plain[:copies], fresh[copies:]], ignore_index=True),
        "15% of cells redrawn": redrawn(plain, 0.15, rng),
        "SMOTE": smote(plain, rng),
    }
    leaks = {name: table.assign(contact=fresh.contact) for name, table in tables.items()}
    return {"fresh rows": fresh, "leaked identifiers": fresh.assign(contact=leaked), **leaks}


def results(
    real: Frame, tables: dict[str, Frame], holdout: Frame | None, **options: object
) -> dict[str, str]:
    study, _ = study_of(real, tables, holdout, **options)
    checked = {name: check_disclosure(study, table) for name, table in study.dataset.usable.items()}
    return {name: result.figures["disclosure"].result for name, result in checked.items()}


def peer_shares(python: str, trios: list[tuple[Frame, Frame, Frame]]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(place)) for place in range(len(trios))]
        for path, trio in zip(paths, trios, strict=True):
            for role, table in enumerate(trio):
                table.to_csv(f"{path}.{role}", index=False)
        printed = subprocess.run([python, "-c", PEER, *paths], check=True, capture_output=True, text=True)
    return [float(line) for line in printed.stdout.split()]


def leak_trials(table: RealTable, draw: int, peer: str | None) -> Iterator[dict]:
    for rows in SIZES:
        for count in (2, 3):
            rng = np.random.default_rng([draw, rows, count])
            samples = table.samples(rows, rng, count)
            distinct = (~samples[0].duplicated(keep=False)).mean() >= MOSTLY_DISTINCT
            real, fresh, *rest = (each.assign(contact=contacts(len(each), draw % 3, rng)) for each in samples)
            holdout, tables = rest[0] if rest else None, with_leaks(real, fresh, rows, rng)
            shares = {}
            if peer and rest and distinct and not draw:
                # The peer is slow, so of the larger tables it sees only the leak that needs their size.
                names = list(tables) if rows == SIZES[0] else ["verbatim rows"]
                found = peer_shares(peer, [(real, tables[name], rest[0]) for name in names])
                shares = dict(zip(names, found, strict=True))
            for case, result in results(real, tables, holdout, target=table.target, seed=draw).items():
                setting = {"source": table.source, "rows": rows, "holdout": bool(rest), "distinct": distinct}
                yield setting | {"case": case, "alarm": result != "none-found", "peer": shares.get(case)}


def hard_fresh_trials(table: RealTable, draw: int) -> Iterator[dict]:
    """Fresh rows that match real ones often, and for no fault."""
    rng = np.random.default_rng([draw, 1])
    real, fresh, holdout = table.samples(1000, rng, 3)
    coarse = list(dict.fromkeys([table.target, *real.nunique().loc[lambda n: n > 1].nsmallest(4).index]))
    small, *parts = table.samples(300, rng, 7)
    cases = {
        "only five columns of few values": (real[coarse], fresh[coarse], holdout[coarse]),
        "a fifth of the rows, repeated": (
            real,
            fresh[: len(fresh) // 5].sample(2000, replace=True, random_state=rng),
            holdout,
        ),
        "five times the real rows": (small, pd.concat(parts[1:]), parts[0]),
    }
    for case, (first, second, third) in cases.items():
        found = results(first, {case: second}, third if draw % 2 else None, target=table.target, seed=draw)
        yield {"source": table.source, "case": case, "alarm": found[case] != "none-found"}


def panel_trials(draw: int) -> Iterator[dict]:
    for source, key, target in PANELS:
        table = public_table(source)
        people = np.random.default_rng(draw).permutation(table[key].unique())[:900]
        real, fresh, holdout = (table[table[key].isin(part)] for part in np.array_split(people, 3))
        found = results(
            real, {"new": fresh}, holdout if draw % 2 else None, target=target, subject=key, seed=draw
        )
        yield {"source": source, "case": "other people of a panel", "alarm": found["new"] != "none-found"}


def _count(alarms: pd.Series) -> str:
    return f"{alarms.sum()} of {len(alarms)}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--draws", type=int, default=6)
    parser.add_argument("--tuning", action="store_true", help="use the tables that the rules were tuned on")
    parser.add_argument("--peer", metavar="PYTHON")
    given = parser.parse_args()
    pairs = [(table, draw) for table in (TUNING if given.tuning else HELD_OUT) for draw in range(given.draws)]
    leaks = Frame(row for pair in pairs for row in leak_trials(*pair, given.peer))
    plain = leaks[leaks.case == "fresh rows"]
    fresh = pd.concat([
        plain.assign(case=np.where(plain.distinct, "mostly distinct rows", "many repeated rows")),
        Frame(row for pair in pairs for row in hard_fresh_trials(*pair)),
        Frame(row for draw in range(given.draws) for row in panel_trials(draw)),
    ])  # fmt: skip
    groups = [*fresh.groupby("case", sort=False), ("all", fresh)]
    print(
        markdown_table(
            [{"Fresh real rows": case, "False alarms": _count(each.alarm)} for case, each in groups]
        )
    )
    print()
    print(markdown_table([
        {
            "Table": case,
            "Rows, up to": rows,
            "Flagged without a holdout": _count(each.alarm[~each.holdout]),
            "With one": _count(each.alarm[each.holdout]),
            "SDMetrics: nearer the real table": _range(each.peer.dropna()),
        }
        for (case, rows), each in leaks[leaks.distinct].groupby(["case", "rows"])
    ]))  # fmt: skip
    missed = leaks[leaks.distinct & ~leaks.alarm & (leaks.case != "fresh rows")]
    wrong = pd.concat([fresh[fresh.alarm], missed]).groupby(["case", "source"]).size()
    print()
    print(
        markdown_table(
            [{"Wrong result": case, "Source": source, "Audits": n} for (case, source), n in wrong.items()]
        )
    )


def _range(shares: pd.Series) -> str:
    return f"{shares.min():.0%} to {shares.max():.0%}" if len(shares) else "not run"


if __name__ == "__main__":
    main()
