"""Write the sample report and the picture of its first page. Needs pdftoppm."""

import subprocess
from pathlib import Path

import reportgen

DOCS = Path(__file__).parent
SAMPLE = DOCS.parent / "sample_data"

tables = (SAMPLE / "real.csv", SAMPLE / "flawed.csv", None, SAMPLE / "holdout.csv")
report = reportgen.audit(*tables, title="Simulated loan applications")
report.save(DOCS / "sample-report.pdf")
subprocess.run(
    ["pdftoppm", "-png", "-r", "100", "-singlefile", "sample-report.pdf", "first-page"], cwd=DOCS, check=True
)
