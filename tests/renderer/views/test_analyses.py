import pytest

from tests.evaluator.checks.analyses.patients import FORMULAS, patients
from tests.simulated import audit


@pytest.fixture(scope="module")
def report():
    real, synthetic = (
        each[["age", "arm", "site", "days", "died"]].replace("treated", "<b>treated")
        for each in (patients(1, 1000, arm=1), patients(2, 3000, arm=-1))
    )
    formulas = [FORMULAS["cox"], "died ~ arm + (age > 200)", "age > 200 ~ arm"]
    return audit(real, synthetic, "age", analysis=formulas, runs=2, jobs=1, max_train_rows=200)


def test_the_page_shows_each_analysis_with_its_charts_or_why_it_failed(report, tmp_path):
    report.save(tmp_path / "audit.html")
    page = (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert "1 term of 4 differs by more than chance explains" in page
    assert page.count("The survival curves are at most") >= 1
    assert "The real table cannot support it: too few rows" in page
    assert "arm[&lt;b&gt;treated]" in page
    assert "<b>treated" not in page


def test_the_card_says_how_much_to_widen_standard_errors(report, tmp_path):
    report.save(tmp_path / "card.md")
    assert "standard errors from the synthetic table by 2.00" in (tmp_path / "card.md").read_text(
        encoding="utf-8"
    )
