import numpy as np
import pandas as pd
import pytest

from tests.evaluator.checks.analyses.patients import FORMULAS, analyse, patients

REAL, FRESH = patients(1, 3000), patients(2, 3000)


def found(findings):
    return [(each.code, each.cause, each.severity, *each.names) for each in findings]


@pytest.mark.parametrize("family", FORMULAS)
def test_a_reversed_term_is_critical(family):
    analysis, findings = analyse(REAL, patients(2, 3000, arm=-0.5), FORMULAS[family])
    assert found(findings) == [("term-reversed", None, "critical", "arm[treated]")]
    assert (analysis.verdict, findings[0].feature) == ("inconsistent", "arm")
    assert [term.same_conclusion for term in analysis.terms if term.finding] == [False]


@pytest.mark.parametrize(
    ("change", "cause", "term"),
    [
        ({"arm": 0}, "vanished", "arm[treated]"),
        ({"arm": 1}, "resized", "arm[treated]"),
        ({"site": 0.5}, "invented", "site[west]"),
    ],
)
def test_another_coefficient_is_a_warning(change, cause, term):
    analysis, findings = analyse(REAL, patients(2, 3000, **change), FORMULAS["linear"])
    assert (analysis.verdict, found(findings)) == ("partial", [("term-differs", cause, "warning", term)])


def test_a_sure_but_small_difference_is_no_finding():
    real, near = patients(1, 200_000, arm=2), patients(2, 200_000, arm=1.8)
    columns = ["y", "age", "arm", "dose"]
    near["y"] += 0.02 * near.dose / near.dose.std()
    analysis, findings = analyse(real[columns], near[columns], "y ~ arm + dose")
    assert min(term.difference.value for term in analysis.terms[1:]) > 6
    assert findings == []


def test_fresh_counts_that_vary_more_than_poisson_are_not_blamed():
    def spread(seed):
        frame = patients(seed)
        return frame.assign(visits=frame.visits * np.random.default_rng(seed).choice([0, 1, 30], len(frame)))

    formula = "poisson: visits ~ age + arm + site + dose"
    assert [each for seed in range(4) for each in analyse(spread(seed), spread(seed + 9), formula)[1]] == []


def test_other_subjects_without_a_key_are_not_blamed():
    def panel(seed):
        return patients(seed, 100).loc[np.repeat(np.arange(100), 40)].assign(person=np.arange(4000) // 40)

    for seed in range(1, 7):
        _, findings = analyse(
            panel(0), panel(seed).drop(columns="person"), FORMULAS["linear"], subject="person"
        )
        assert findings == []


def test_separation_fails_that_analysis_alone():
    real, fresh = (each.assign(leak=(each.cured == "yes") * 5 + each.age / 100) for each in (REAL, FRESH))
    analysis, findings = analyse(real, fresh, "cured ~ leak + age", "y ~ age")
    assert (analysis.verdict, analysis.failure, analysis.terms) == ("inconclusive", "separation", [])
    assert found(findings) == [("analysis-failed", "real", "warning", "cured ~ leak + age")]


@pytest.mark.parametrize(
    ("formula", "broken", "failure"),
    [
        ("y ~ age + arm", FRESH.drop(columns="arm"), "no-column"),
        ("cured ~ arm", FRESH.assign(cured=np.where(FRESH.arm == "treated", "yes", "no")), "separation"),
        ("Surv(days, died) ~ arm", FRESH.assign(died=FRESH.died * (FRESH.arm == "treated")), "separation"),
        ("y ~ age + arm", FRESH.assign(y=FRESH.y.mask(FRESH.index < 9, 1e5)), "imprecise"),
    ],
)
def test_a_synthetic_table_that_cannot_be_fitted_does_not_pass(formula, broken, failure):
    analysis, findings = analyse(REAL, broken, formula)
    assert (analysis.failure, analysis.verdict) == (failure, "partial")
    assert found(findings) == [("analysis-failed", "synthetic", "warning", formula)]


def test_a_small_table_is_neither_blamed_nor_passed():
    analysis, findings = analyse(REAL, patients(2, 100), FORMULAS["linear"])
    assert (analysis.verdict, findings) == ("inconclusive", [])


def test_without_the_reference_category_the_others_are_not_compared_with_another():
    analysis, findings = analyse(REAL, FRESH[FRESH.site != "east"], FORMULAS["linear"])
    assert found(findings) == [
        ("analysis-failed", "term", "warning", f"site[{at}]") for at in ("north", "west")
    ]
    assert [term.synthetic.value is None for term in analysis.terms] == [True, False, False, True, True]


def test_a_small_category_that_a_fresh_sample_lacks_is_only_a_note():
    real = REAL.assign(site=REAL.site.mask(REAL.index < 10, "zone"))
    analysis, findings = analyse(real, FRESH[:600], FORMULAS["linear"])
    assert (analysis.verdict, found(findings)) == (
        "consistent",
        [("analysis-failed", "term", "note", "site[zone]")],
    )


def test_a_term_that_repeats_another_is_dropped_as_in_r():
    real, fresh = (each.assign(months=12 * each.age) for each in (REAL, FRESH))
    analysis, _ = analyse(real, fresh, "y ~ age + months")
    assert [term.real.value is None for term in analysis.terms] == [False, False, True]


def test_a_rare_category_is_neither_named_nor_estimated():
    real = REAL.assign(site=REAL.site.mask(REAL.index < 9, "abbey"))
    analysis, _ = analyse(real, FRESH, FORMULAS["linear"])
    assert (analysis.withheld, "abbey" in analysis.model_dump_json()) == (1, False)


def test_a_category_of_many_rows_but_few_people_is_withheld():
    real = REAL.assign(person=REAL.index // 20, site=REAL.site.mask(REAL.index < 100, "zone"))
    assert "zone" not in analyse(real, FRESH, FORMULAS["linear"], subject="person")[0].model_dump_json()


def test_a_contrast_with_a_small_cell_is_withheld():
    cell = (REAL.site == "west") & (REAL.arm == "placebo")
    analysis, _ = analyse(pd.concat([REAL[~cell], REAL[cell][:9]]), FRESH, "y ~ arm * site")
    assert analysis.withheld == 2
    assert not [term for term in analysis.terms if "west" in term.name]


def test_a_number_that_few_people_have_is_withheld():
    real = REAL.assign(dose=REAL.dose.where(REAL.index < 40, 0))
    real["y"] = real.y.mask(real.index >= 5, real.y.where(real.index >= 40))
    analysis, _ = analyse(real, FRESH, "y ~ age + dose")
    assert [term.name for term in analysis.terms] == ["(Intercept)", "age"]


def test_an_outcome_that_few_people_have_is_not_fitted():
    real = REAL.assign(cured=np.where(REAL.index < 12, "yes", "no"), age=REAL.age.mask(REAL.index < 5))
    assert analyse(real, FRESH, "cured ~ age")[0].failure == "too-few-rows"


@pytest.mark.parametrize("column", ["y", "age"])
def test_no_figure_depends_on_how_extreme_one_real_value_is(column):
    first, second = (
        analyse(REAL.assign(**{column: REAL[column].mask(REAL.index == 7, extreme)}), FRESH, "y ~ age")[0]
        for extreme in (1e6, 987654321)
    )
    assert first == second
    assert first.capped == [column]


def test_a_large_real_category_with_one_outcome_is_separation():
    real = REAL.assign(cured=REAL.cured.mask(REAL.site == "west", "no"))
    assert analyse(real, FRESH, FORMULAS["logistic"])[0].failure == "separation"


def test_a_slope_that_one_far_row_sets_is_not_trusted():
    def with_far_row(frame, y):
        return pd.concat([frame[:60], frame[:1].assign(age=140, y=y)])

    assert analyse(with_far_row(REAL, 14), with_far_row(FRESH, -10), "y ~ age")[1] == []


def test_nor_on_how_extreme_one_person_with_many_rows_is():
    real = REAL.assign(person=REAL.index // 20)
    first, second = (
        analyse(real.assign(y=real.y.mask(real.person == 7, extreme)), FRESH, "y ~ age", subject="person")[0]
        for extreme in (1e6, 987654321)
    )
    assert first == second


def test_a_rare_number_that_is_taken_as_a_category_is_not_the_reference():
    real, synthetic = (table.assign(grade=3 + table.index % 3) for table in (REAL, FRESH))
    real.loc[:4, "grade"] = 1
    analysis, _ = analyse(real, synthetic, "y ~ age + C(grade)")
    assert [term.name for term in analysis.terms][2:] == ["grade[4]", "grade[5]"]
