"""Where many figures are judged at once, each interval misses only as often as its share of the risk allows."""

import numpy as np
import pytest
from scipy import stats

from tabletune.analysis import load_study, run
from tabletune.analysis.stats import estimates

TESTS = 100


@pytest.mark.parametrize("games", [50, 1000, 100_000])
@pytest.mark.parametrize("expected", [0.05, 0.3, 1, 3, 20])
def test_a_rare_share_by_exact_sums(games, expected):
    truth, counts = expected / games, np.arange(min(games, 80) + 1)
    found = [estimates.share(n / games, n / games * (1 - n / games) / games, games, TESTS) for n in counts]
    holds = [one.low <= truth <= one.high for one in found]
    assert 1 - stats.binom.pmf(counts, games, truth)[holds].sum() <= 0.05 / TESTS


@pytest.mark.parametrize("games", [30, 400, 10_000])
@pytest.mark.parametrize("fraction", [0.01, 0.5, 0.95])
def test_a_percentile_by_exact_sums(games, fraction):
    low, high = estimates.ranks(games, fraction, TESTS)
    below = stats.binom(games, fraction)  # how many games fall below the true percentile
    assert below.cdf(low - 1) + below.sf(high - 1) <= 0.05 / TESTS


def test_a_whole_number_percentile_that_looked_exact_widens():
    study = load_study("pig", {"games": 400})
    medians = (run(study, seed=seed) for seed in range(40))
    result = next(one for one in medians if one["rounds.p50"].half_width == 0)
    assert result.estimate("rounds.p50", 10**6).half_width >= 1


def test_no_interval_leaves_the_values_that_its_figure_can_take():
    result = run(load_study("pig", {"komi": 7}), games=300)
    for metric in ("seat_gap", "unfinished", "draws", "ties", "turns.over_60"):
        usual, strict = result[metric], result.estimate(metric, TESTS)
        assert 0 <= strict.low <= usual.low <= usual.high < strict.high <= 1
