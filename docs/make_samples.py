"""Write the record's schema, the sample report and the picture of its first page. Needs pdftoppm."""

import json
import subprocess
from pathlib import Path

import reportgen
from reportgen.record.audit import Record

DOCS = Path(__file__).parent
SAMPLE = DOCS.parent / "sample_data"

schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Record.model_json_schema()}
(DOCS / "record.schema.json").write_text(json.dumps(schema, indent=1) + "\n", encoding="utf-8")

tables = (SAMPLE / "real.csv", SAMPLE / "flawed.csv", "defaulted", SAMPLE / "holdout.csv")
report = reportgen.audit(*tables, title="Simulated loan applications")
report.save(DOCS / "sample-report.pdf")
subprocess.run(
    ["pdftoppm", "-png", "-r", "100", "-singlefile", "sample-report.pdf", "first-page"], cwd=DOCS, check=True
)
