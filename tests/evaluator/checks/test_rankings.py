import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from reportgen.evaluator.checks.importances.rankings import RunImportances, compare, jaccard, top_k_overlap
from reportgen.evaluator.study.intervals import estimate
from reportgen.tables.question import Question
from reportgen.tables.table import Variable


def compared(real, synthetic, top_k=None):
    real, synthetic = np.array([real, real], float), np.array([synthetic, synthetic], float)
    features = tuple(Variable(f"f{at}", "numeric") for at in range(real.shape[1]))
    question = Question(features, Variable("y", "numeric"), "regression")
    return compare(
        RunImportances(real, synthetic, real, real), question, "m", "permutation", "default", top_k
    )


def test_rank_metrics_equal_scipy_under_ties():
    real, synthetic = [0.5, 0.2, 0.2, 0.0, 0.0, 0.0, 0.1], [0.3, 0.4, 0.0, 0.0, 0.1, 0.0, 0.1]
    result = compared(real, synthetic)
    for metric, oracle in ((result.spearman, stats.spearmanr), (result.kendall, stats.kendalltau)):
        assert (metric.value, metric.p_value) == pytest.approx(tuple(oracle(real, synthetic)))
        assert (metric.ceiling, metric.chance) == pytest.approx((1, 0))
    assert result.weighted_tau.value == pytest.approx(stats.weightedtau(real, synthetic).statistic)
    assert [item.real_rank for item in result.importances] == [1, 2.5, 2.5, 6, 6, 6, 4]


def test_overlap_and_jaccard_match_a_worked_example():
    result = compared([4, 3, 2, 1], [4, 1, 3, 2], top_k=2)
    assert result.overlap_curve.overlap == pytest.approx([1, 1 / 2, 2 / 3, 1])
    assert result.overlap_curve.jaccard == pytest.approx([1, 1 / 3, 2 / 4, 1])
    assert (result.overlap.value, result.overlap.chance, result.jaccard.value) == pytest.approx(
        (0.5, 0.5, 1 / 3)
    )


ranking = st.lists(st.integers(0, 2), min_size=4, max_size=4).filter(lambda values: len(set(values)) > 1)


@given(ranking, ranking)
def test_overlap_is_the_mean_over_every_way_to_break_ties(first, second):
    def orders(values):
        every = itertools.permutations(range(4))
        return [order for order in every if [values[at] for at in order] == sorted(values, reverse=True)]

    pairs = list(itertools.product(orders(first), orders(second)))
    expected = [np.mean([len(set(a[:k]) & set(b[:k])) / k for a, b in pairs]) for k in range(1, 5)]
    overlap = top_k_overlap(np.array(first, float), np.array(second, float))
    assert overlap == pytest.approx(expected)
    assert (jaccard(overlap) <= overlap).all()


def test_figures_that_cannot_be_computed_say_why():
    tied = compared([3, 2, 1], [0, 0, 0])
    assert {(m.value, m.reason) for m in (tied.spearman, tied.kendall, tied.overlap)} == {(None, "all-tied")}
    assert compared([2, 1], [2, 1]).spearman.reason == "too-few-features"


def test_interval_has_the_nadeau_bengio_width():
    metric = estimate(np.array([0.1, 0.2, 0.3, 0.4, 0.5]), "no-effects")
    assert metric.value == pytest.approx(0.3)
    assert metric.high - metric.value == pytest.approx(2.776445 * np.sqrt(0.025 * (1 / 5 + 1 / 4)))
