"""Time whole processes, and print ratios from this one run. Needs a POSIX system, for peak memory."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.markdown import markdown_table

HERE = Path(__file__).parent
GENERATORS = ("mostly", "synthpop", "ctgan", "tvae", "gaussian_copula")
# Tables are made in a process of their own, since a child's peak memory starts at its parent's.
MAKE_TABLE = """
import sys, numpy, pyarrow, pyarrow.csv
from benchmarks.calibration.populations import MIXED, Population
rows, features, classes, seed = map(int, sys.argv[2:])
table = Population("", features, classes, noise_forms=MIXED).sample(rows, numpy.random.default_rng(seed))
pyarrow.csv.write_csv(pyarrow.table(table), sys.argv[1])
"""
FROM_PYTHON = """
import sys, pandas, reportgen
reportgen.audit(*map(pandas.read_csv, sys.argv[1:3]), target=sys.argv[3]).save()
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float


@dataclass(frozen=True)
class Case:
    name: str
    real: Path
    synthetic: list[Path]
    target: str


@dataclass(frozen=True)
class Bench:
    scratch: Path
    data: Path | None
    peer_python: str | None
    repeats: int

    def cost(self, *command: object, repeats: int | None = None, **variables: str) -> Cost:
        """The median of the repeats."""
        costs = []
        for _ in range(repeats or self.repeats):
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.scratch,
                env=os.environ | variables,
                stdout=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise SystemExit(f"This failed: {command}")
            peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            costs.append(Cost(time.perf_counter() - start, peak_bytes / 1e9))
        return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]

    def reportgen(self, *arguments: object, repeats: int | None = None, **variables: str) -> Cost:
        return self.cost(sys.executable, "-m", "reportgen", *arguments, repeats=repeats, **variables)

    def audit(
        self, case: Case, *flags: str, candidates: int = 1, repeats: int | None = None, **variables: str
    ) -> Cost:
        tables = (case.real, *case.synthetic[:candidates])
        return self.reportgen("audit", *tables, "--target", case.target, *flags, repeats=repeats, **variables)

    def simulated(self, rows: int, features: int, classes: int = 2, candidates: int = 1) -> Case:
        files = [self.scratch / f"{rows}x{features}-{classes}-{seed}.csv" for seed in range(candidates + 1)]
        for seed, file in enumerate(files):
            if not file.exists():
                arguments = map(str, (file, rows, features, classes, seed))
                subprocess.run([sys.executable, "-c", MAKE_TABLE, *arguments], cwd=HERE.parent, check=True)
        return Case(f"{rows:,} × {features + 1:,}", files[0], files[1:], "y")

    def case(self, name: str) -> Case:
        """`adult` or `census` from the data folder, or else a simulated table of that size."""
        if not self.data:
            return self.simulated({"adult": 24_421, "census": 2000}[name], 14, candidates=len(GENERATORS))
        folder = self.data / name
        return Case(name, folder / "real.csv.gz", [folder / f"{one}.csv.gz" for one in GENERATORS], "income")


def line(work: str, cost: Cost, against: str, other: Cost) -> dict:
    return {
        "Work": work,
        "Seconds": f"{cost.seconds:.2f}",
        "Peak GB": f"{cost.gigabytes:.2f}",
        "Against": f"{against} ({other.seconds:.2f} s)",
        "Time ratio": f"{cost.seconds / other.seconds:.2f}",
    }


def rivals(bench: Bench) -> Iterator[dict]:
    for case in map(bench.case, ("adult", "census")):
        ours = bench.audit(case)
        for rival, python in {"scikit-learn": sys.executable, "mostlyai-qa": bench.peer_python}.items():
            if python:
                theirs = bench.cost(
                    python, HERE / "rivals.py", rival, case.real, case.synthetic[0], case.target
                )
                yield line(f"default audit, {case.name}", ours, rival, theirs)


def scale(bench: Bench) -> Iterator[dict]:
    medium, large, wide = (
        bench.simulated(100_000, 29),
        bench.simulated(1_000_000, 29),
        bench.simulated(2000, 999),
    )
    base = bench.audit(medium)
    yield line(large.name, bench.audit(large), medium.name, base)
    yield line(wide.name, bench.audit(wide, repeats=1), medium.name, base)


def variations(bench: Bench) -> Iterator[dict]:
    case = bench.case("adult")
    base = bench.audit(case, "-o", "audit.json", "-o", "report.html")
    costs = {
        "five candidates": bench.audit(case, candidates=5),
        "first run, which compiles": bench.audit(
            case, repeats=1, NUMBA_CACHE_DIR=str(bench.scratch / "cold")
        ),
        "`--model gradient-boosting`": bench.audit(case, "--model", "gradient-boosting"),
        "`--model linear`": bench.audit(case, "--model", "linear"),
        "`--tune`": bench.audit(case, "--tune", repeats=1),
        "regression, 24,421 × 15": bench.audit(bench.simulated(24_421, 14, classes=0)),
        "20 classes, 24,421 × 15": bench.audit(bench.simulated(24_421, 14, classes=20)),
        "Python API, from frames to HTML": bench.cost(
            sys.executable, "-c", FROM_PYTHON, case.real, case.synthetic[0], case.target
        ),
        "`render` to HTML": bench.reportgen("render", "audit.json", "-o", "report.html"),
        "`render` to PDF": bench.reportgen("render", "audit.json", "-o", "report.pdf"),
        "`inspect`": bench.reportgen("inspect", case.real, case.synthetic[0]),
        "`--help`": bench.reportgen("--help"),
    }
    return (line(work, cost, f"default audit, {case.name}", base) for work, cost in costs.items())


def main() -> None:
    parts = {part.__name__: part for part in (rivals, scale, variations)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=lambda text: Path(text).resolve(), help="holds adult/ and census/")
    parser.add_argument("--peer-python", help="the Python of an environment that has mostlyai-qa")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), arguments.data, arguments.peer_python, arguments.repeats)
        bench.reportgen("demo", repeats=1)  # compiles the kernels
        for name in arguments.only:
            print(markdown_table(list(parts[name](bench))), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
