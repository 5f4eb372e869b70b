from pathlib import Path

import pytest

from reportgen.cli.parser import parse_arguments
from reportgen.errors import InputError


@pytest.mark.parametrize(
    "flags",
    [
        "--holdout a.csv --holdout b.csv",
        "--organisation A --organization B",
        "--config a.toml --config b.toml",
        "--kind age=numeric --kind age=date",
    ],
)
def test_a_second_value_does_not_replace_the_first(flags):
    with pytest.raises(InputError, match="takes one value"):
        parse_arguments(["audit", "real.csv", *flags.split(), "syn.csv"])


def test_options_that_repeat_keep_every_value():
    flags = "audit r.csv --seed 1 --target a --kind a=date s.csv --target b --kind b=date"
    _, values = parse_arguments(flags.split())
    assert (values["seed"], values["target"], values["kind"]) == ("1", ["a", "b"], ["a=date", "b=date"])


@pytest.mark.parametrize("setting", ['draws = ["cart=runs/*.csv"]', '[draws]\ncart = "runs/*.csv"'])
def test_draws_in_a_config_file_are_found_beside_it(tmp_path, setting):
    (tmp_path / "audit.toml").write_text(setting)
    _, values = parse_arguments(["audit", "--config", str(tmp_path / "audit.toml")])
    assert values["draws"] == [f"cart={tmp_path / Path('runs/*.csv')}"]
