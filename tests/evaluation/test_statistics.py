import numpy as np
import pytest
from scipy import stats

from mofc.evaluation.results import Row
from mofc.evaluation.statistics import Estimate, excess_of, mean_of, share_of


@pytest.mark.parametrize("count", [2, 5, 300])
def test_a_mean_has_students_interval(count):
    samples = np.random.default_rng(count).exponential(size=count)
    found = mean_of(samples)
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(samples, 0).confidence_interval()
    )


def test_one_sample_has_no_interval():
    assert mean_of(np.array([3.0])) == Estimate(3.0)


@pytest.mark.parametrize(("hits", "count"), [(0, 10), (1, 1), (7, 20), (300, 300)])
def test_a_share_has_wilsons_interval(hits, count):
    found = share_of(np.arange(count) < hits)
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    assert (found.mean, found.low, found.high) == pytest.approx((hits / count, *expected))


def test_the_excess_is_of_the_sums_and_its_interval_covers_the_truth():
    assert excess_of(np.array([2.0, 9.0]), np.array([1.0, 9.0])).mean == pytest.approx(10)
    rng, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        bounds = rng.uniform(20, 80, 100)
        found = excess_of(bounds + rng.exponential(5, 100), bounds)
        covered += found.low < 10 < found.high
    assert 925 < covered < 975


def test_cells_that_repeat_each_other_do_not_narrow_the_interval():
    cell = {"time": np.array([3.0, 5, 10])}
    row = Row.of({"a": cell, "b": cell}, name="", kind="solver")
    assert row.overall["time"] == row.cells["a"]["time"]


def test_cells_of_unequal_size_are_pooled():
    cells = {"a": {"time": np.array([1.0, 2, 3])}, "b": {"time": np.array([10.0])}}
    row = Row.of(cells, name="", kind="solver")
    assert row.overall["time"] == Estimate(4.0)
    assert row.cells["b"]["time"] == Estimate(10.0)
    assert row.cells["a"]["time"] == mean_of(cells["a"]["time"])
