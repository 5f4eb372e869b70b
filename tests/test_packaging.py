import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_a_built_wheel_runs_the_demo_away_from_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("reportgen", "templates", "sample_data"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/synth_reportgen-*.whl"))) as wheel:
        wheel.extractall(site)

    command = [
        sys.executable,
        "-m",
        "reportgen",
        "demo",
        "--model",
        "linear",
        "-o",
        "r.html",
        "-o",
        "r.md",
        "-o",
        "r.eml",
    ]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert str(site) in done.stderr
    assert b"late_payments" in (tmp_path / "r.html").read_bytes()
