import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_source_distribution_holds_all_that_its_tests_need(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    )
    build = "from setuptools.build_meta import build_sdist; build_sdist('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with tarfile.open(next(source.glob("dist/*.tar.gz"))) as archive:
        shipped = {name.partition("/")[2] for name in archive.getnames()}
    folders = ("tests", "docs", "benchmarks", "sample_data", "templates", "reportgen")
    needed = {
        path.relative_to(source).as_posix() for folder in folders for path in (source / folder).rglob("*.*")
    }
    assert {name for name in needed - shipped if "__pycache__" not in name} == set()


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
