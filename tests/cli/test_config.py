from pathlib import Path

import pytest

import reportgen


def test_the_file_holds_any_option_and_flags_win(run):
    Path("ci").mkdir()
    Path("ci/audit.toml").write_text(
        """
        real = "../real.csv"
        synthetic = ["../good.csv"]
        target = "y"
        output = "out.json"
        seed = 3
        top-k = 4
        title = "审计"
        smtp_host = "for send only"
        [param]
        n_estimators = 500
        random-forest.max_depth = 6
        """,
        encoding="utf-8-sig",
    )
    assert run("audit --config ci/audit.toml --seed 4").status == 0
    record = reportgen.load("ci/out.json").record
    hyperparameters = record.candidates[0].models[0].hyperparameters[0]
    assert (record.procedure.seed, record.cover.title, record.candidates[0].comparisons[0].top_k) == (
        4,
        "审计",
        4,
    )
    assert (hyperparameters["n_estimators"], hyperparameters["max_depth"]) == (20, 6)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("rnus = 3", "did you mean 'runs'"),
        ("runs = ", "not valid TOML"),
        ("runs = 1", "--runs"),
        ("smtp_password = 'x'", "REPORTGEN_SMTP_PASSWORD"),
    ],
)
def test_a_faulty_file_is_refused(run, text, says):
    Path("audit.toml").write_text(text)
    result = run("audit real.csv good.csv --target y --config audit.toml")
    assert (result.status, says in result.err) == (2, True)


def test_render_takes_the_audits_own_file(run):
    Path("audit.toml").write_text('target = "y"\noutput = ["audit.json", "card.md"]')
    assert run("render audit.json --config audit.toml").status == 0
    assert Path("card.md").exists()
