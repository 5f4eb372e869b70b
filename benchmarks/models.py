"""Processor time of one audit with each named model. Arguments: REAL SYNTHETIC TARGET..."""

import sys
import time

import reportgen
from benchmarks.markdown import markdown_table
from reportgen.evaluator.models.adapters import NAMED


def main(real: str, synthetic: str, *targets: str) -> None:
    def seconds(model: str, target: str, **options: int) -> float:
        start = time.process_time()
        reportgen.audit(real, synthetic, target, model=model, jobs=1, **options)
        return time.process_time() - start

    rows = []
    for model in NAMED:
        seconds(
            model, targets[0], runs=2, max_train_rows=100, max_test_rows=20
        )  # loads libraries and kernels
        rows.append({"Model": f"`{model}`", **{each: f"{seconds(model, each):.1f}" for each in targets}})
    print(markdown_table(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
