import shutil
from types import SimpleNamespace

import pytest

from reportgen.cli import main
from tests.simulated import QUICK_FLAGS, table


@pytest.fixture(scope="session")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audited")
    for name, frame in {"real": table(0), "good": table(1), "bad": table(2, b=0)}.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    tables = [str(folder / name) for name in ("real.csv", "good.csv")]
    assert main(["audit", *tables, "--target", "y", "-o", str(folder / "audit.json"), *QUICK_FLAGS]) == 0
    return folder


@pytest.fixture
def run(audited, tmp_path, monkeypatch, capsys):
    """Run a command in a folder that holds real.csv, good.csv, bad.csv and the first two's audit.json."""
    shutil.copytree(audited, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command, *more):
        words = [*command.split(), *map(str, more)]
        status = main([words[0], *(QUICK_FLAGS if words[0] == "audit" else []), *words[1:]])
        captured = capsys.readouterr()
        return SimpleNamespace(status=status, out=captured.out, err=captured.err)

    return run
