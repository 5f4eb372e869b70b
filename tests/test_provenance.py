import shlex
from pathlib import Path

import pytest

from reportgen.provenance import provenance_of
from reportgen.settings.tables import TableOptions


def command(**draws):
    options = TableOptions(target=["R&D"], exclude=['5" disk', "it's"])
    return provenance_of([Path("my data.csv")], {}, [options], draws).command


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("Linux", """'my data.csv' --target 'R&D' --exclude '5" disk' --exclude 'it'"'"'s'"""),
        ("Windows", '"my data.csv" --target "R&D" --exclude "5"" disk" --exclude "it\'s"'),
    ],
)
def test_the_command_is_quoted_for_the_system_that_ran_it(monkeypatch, system, expected):
    monkeypatch.setattr("platform.system", lambda: system)
    assert command() == f"reportgen audit {expected}"


def test_each_draw_is_named_without_its_folder():
    words = shlex.split(command(cart=[Path("private/1.csv"), Path("private/2.csv")]))
    assert words[3:7] == ["--draws", "cart=1.csv", "--draws", "cart=2.csv"]
    assert command(cart=[object()]) is None
