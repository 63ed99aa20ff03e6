"""Intervals against exact values. Over 2,000 seeds, 93% to 97% is four standard errors either side of 95%."""

from collections import Counter

import pytest
from dash_truth import dash, truth

from tabletune.analysis import compare, run

SEEDS = 2000
# These intervals are simultaneous or run between whole values, so they may cover more often.
CAUTIOUS = ("seat_gap", "turns.p50")
pytestmark = pytest.mark.slow


def assert_coverage(measure, exact, cautious=CAUTIOUS):
    covered = Counter()
    for seed in range(SEEDS):
        figures = measure(seed)
        for name, value in exact.items():
            estimate = figures[name]
            covered[name] += estimate.low - 1e-12 <= value <= estimate.high + 1e-12
    rates = {name: covered[name] / SEEDS for name in exact}
    print(rates)
    assert {n: r for n, r in rates.items() if not 0.93 <= r <= (1 if n in cautious else 0.97)} == {}


def differences(a, b):
    before, after = truth(a), truth(b)
    return {name: after[name] - before[name] for name in before if name in after}


# With six rounds, only 7 uneven games in 600 would be unfinished. Counts that small move in such large steps that
# Wilson's interval covers 96.5% exactly, too near the limit to test by sampling.
@pytest.mark.parametrize(
    "design",
    [pytest.param({"even_turns": True, "players": 4}, marks=pytest.mark.trial), {"edge": 1, "max_rounds": 5}],
    ids=["shared", "uneven"],
)
def test_intervals_cover_exact_values(design):
    study = dash(**design, games=600)
    assert_coverage(lambda seed: run(study, seed=seed), truth(study))


@pytest.mark.trial
def test_intervals_cover_exact_values_after_precision():
    # Seat 1 wins near the share at which the first look is just enough, so the data decides where a run stops.
    study, stops = dash(), set()

    def measure(seed):
        result = run(study, seed=seed, precision=0.0304)
        stops.add(result.games)
        return result

    assert_coverage(measure, truth(study))
    assert len(stops) > 1


# A game's jackpot is the same in both designs, and a percentile or a share over N has no paired interval.
PAIRED_CAUTIOUS = (*CAUTIOUS, "turns.over_13", "counters.jackpots")


@pytest.mark.trial
def test_paired_intervals_cover_exact_differences():
    a, change = dash(games=1500, max_rounds=5), {"edge": 1}
    exact = differences(a, a.set(change))
    assert_coverage(lambda seed: compare(a, vs=change, seed=seed).difference, exact, PAIRED_CAUTIOUS)


@pytest.mark.trial
def test_paired_intervals_cover_exact_differences_after_precision():
    a, change, stops = dash(even_turns=True, max_rounds=5), {"faces": 4}, set()

    def measure(seed):
        done = compare(a, vs=change, seed=seed, precision=0.025)
        stops.add(done.a.games)
        return done.difference

    assert_coverage(measure, differences(a, a.set(change)), PAIRED_CAUTIOUS)
    assert len(stops) > 1


@pytest.mark.trial
def test_equivalent_designs_are_seldom_called_different():
    a, change, alarms, same_games = dash(games=300), {"mirror": True}, 0, 0
    for seed in range(SEEDS):
        done = compare(a, vs=change, seed=seed)
        alarms += done.different
        same_games += done.difference["counters.pips"].value == 0
    print(alarms / SEEDS)
    assert same_games < SEEDS / 100
    assert alarms / SEEDS <= 0.07
