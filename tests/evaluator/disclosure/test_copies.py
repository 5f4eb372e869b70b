import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.simulated import audit, found, table

REAL, HOLDOUT = table(0), table(1, 500)


def jittered(frame):
    noise = np.random.default_rng(5).normal(scale=0.02, size=(len(frame), 4))
    return frame.assign(**{name: frame[name] + noise[:, at] for at, name in enumerate(frame.columns[:4])})


def coarse(seed):
    frame = table(seed)
    return frame.assign(**{name: frame[name].round() for name in frame.columns[:4]})


def copy_finding(report):
    return next(finding for finding in report.record.candidates[0].findings if finding.code == "copied")


@pytest.mark.parametrize(
    "copy",
    [REAL.sample(frac=1, random_state=0), REAL.drop(columns="other"), REAL.astype({"a": "float32"})],
    ids=["shuffled", "less a column", "single precision"],
)
def test_a_copy_is_never_consistent(copy):
    report = audit(REAL, copy)
    assert (report.verdict, report.record.candidates[0].reason) == ("inconclusive", "copied")
    assert copy_finding(report).share == 1


def test_the_copied_share_is_estimated():
    report = audit(REAL, pd.concat([REAL[:50], table(2, 950)]))
    assert (copy_finding(report).share, copy_finding(report).severity) == (pytest.approx(0.05), "warning")


def test_copied_test_rows_do_not_flatter_the_synthetic_model():
    noise = table(0, a=0, b=0, colour=0)
    score = (
        audit(noise, noise, param={"n_estimators": 20, "min_samples_leaf": 1})
        .record.candidates[0]
        .models[0]
        .scores[0]
    )
    assert score.synthetic.value == pytest.approx(0.5, abs=0.06)


def test_rows_that_repeat_naturally_are_not_copies_and_are_not_dropped():
    report = audit(coarse(0), coarse(1), holdout_data=coarse(2))
    candidate = report.record.candidates[0]
    assert (report.verdict, found(report)) == ("consistent", set())
    assert candidate.copies.exact.value == pytest.approx(candidate.copies.exact.ceiling, abs=0.07)
    assert candidate.copies.exact.value > 0.4
    assert candidate.train_rows == 800


def test_real_rows_with_a_little_noise_are_copies():
    report = audit(REAL, jittered(REAL), holdout_data=HOLDOUT)
    assert report.verdict == "inconclusive"
    assert copy_finding(report).cause == "near"
    assert report.record.candidates[0].copies.near.value > 0.95


def test_a_fresh_sample_is_as_near_the_holdout_as_the_training_rows():
    report = audit(REAL, table(2), holdout_data=HOLDOUT)
    near = report.record.candidates[0].copies.near
    assert near.low < 0.5 < near.high
    assert report.verdict == "consistent"


@pytest.mark.parametrize("shift", [0.7, 4])
def test_a_drifted_holdout_neither_makes_nor_hides_copies(shift):
    later = HOLDOUT.assign(other=HOLDOUT.other.abs() + shift - 1)
    report = audit(REAL, {"fresh": table(2), "copy": jittered(REAL)}, holdout_data=later)
    assert [finding.candidate for finding in report.findings if finding.code == "copied"] == ["copy"]
    assert report.record.candidates[1].copies.near.value > 0.9


@pytest.mark.parametrize(
    "copy",
    [jittered(REAL), REAL.round({"a": 1}), REAL.assign(other=table(2).other)],
    ids=["jittered", "rounded", "one column redrawn"],
)
def test_very_close_copies_are_found_without_a_holdout(copy):
    report = audit(REAL, copy)
    assert (report.verdict, copy_finding(report).cause) == ("inconclusive", "near")
    assert copy_finding(report).share > 0.9


def test_smoothed_values_of_a_coarse_table_are_not_copies():
    assert ("copied", None) not in found(audit(coarse(0), jittered(coarse(1))))


def test_a_table_appended_to_itself_does_not_hide_copies():
    report = audit(pd.concat([REAL, REAL]), REAL[:900])
    assert (report.verdict, copy_finding(report).share) == ("inconclusive", 1)


def test_repeated_records_give_no_signal_to_pure_noise():
    noise = table(0, a=0, b=0, colour=0)
    report = audit(pd.concat([noise, noise[:600]]), table(1, a=0, b=0, colour=0))
    assert (report.record.candidates[0].reason, report.record.real.duplicate_rows) == ("no-signal", 600)


def test_a_holdout_that_overlaps_the_real_table_is_refused():
    with pytest.raises(reportgen.InputError, match="50% of the holdout's rows"):
        audit(REAL, table(2), holdout_data=pd.concat([HOLDOUT, REAL[:500]]))


def test_a_copy_of_the_holdout_is_a_copy():
    report = audit(REAL, HOLDOUT, holdout_data=HOLDOUT)
    assert report.verdict == "inconclusive"
    assert copy_finding(report).share == 1


def test_near_copies_are_not_assessed_without_a_holdout():
    near = audit(REAL, table(2)).record.candidates[0].copies.near
    assert (near.value, near.reason) == (None, "no-holdout")
