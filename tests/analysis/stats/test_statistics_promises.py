"""What every figure can be trusted for. Coverage over many seeds is in test_interval_coverage.py."""

import math

import numpy as np
import pandas as pd
import pytest
from dash_truth import dash, truth
from pytest import approx
from replaying import events_of
from scipy import stats

from tabletune.analysis import InputError, compare, load_study, replay, run
from tabletune.analysis.runner import chunks
from tabletune.analysis.stats import estimates
from tabletune.analysis.stats.estimates import Estimate
from tabletune.analysis.study.targets import Verdict
from tabletune.reports.words import full


@pytest.fixture(scope="module")
def race():
    return load_study("shapes-and-colors")


@pytest.fixture
def games_of(tmp_path):
    def table(study, **options):
        run(study, per_game=tmp_path / "games.parquet", **options)
        return pd.read_parquet(tmp_path / "games.parquet")

    return table


def figures(result):
    return {name: value for name, value in result.to_json().items() if name != "timing"}


def test_figures_are_identical_on_one_thread_and_two(race):
    assert figures(run(race, games=20_000, jobs=1)) == figures(run(race, games=20_000, jobs=2))


def test_a_game_depends_on_neither_chunks_nor_threads_nor_the_runs_length(race, games_of, monkeypatch):
    whole = games_of(race, games=5000, jobs=1)
    monkeypatch.setattr(chunks.Plan, "most_games", 173)
    pd.testing.assert_frame_equal(games_of(race, games=2500, jobs=2), whole.head(2500))


def test_plain_python_plays_the_same_games():
    assert figures(run(dash(), games=100, jit=False)) == figures(run(dash(), games=100))


def test_neighbouring_seeds_share_no_games(race, games_of):
    tables = [games_of(race, games=1000, seed=seed).drop(columns="game") for seed in (0, 1, 2)]
    assert not pd.concat(tables).duplicated().any()


@pytest.mark.parametrize("number", [0, 7, 2999])
def test_a_replay_is_the_very_game_in_that_row(race, games_of, number):
    study = race.set({"bots": ["balanced", "random", "balanced", "farthest"]})
    row, events = games_of(study, games=3000, seed=5, jobs=2).iloc[number], replay(study, number, seed=5).events
    names = [event["event"] for event in events]
    assert row["game"] == number
    assert [row[name] for name in ("turns", "counters.rolls", "counters.cards_drawn", "counters.bumps")] == [
        names.count(name) for name in ("turn", "roll", "draw", "bump")
    ]
    assert events[-1]["winners"] == [row["winner"]]


@pytest.mark.parametrize("change", [{"bots": ["random"]}, {"cards.hop.count": 20}], ids=["bot", "card"])
def test_changing_a_bot_or_a_card_leaves_each_seats_dice_alone(race, change):
    def dice(study, number, seat):
        rolls = [event for event in events_of(study, number) if event["event"] == "roll"]
        return [(roll["color"], roll["shape"]) for roll in rolls if roll["seat"] == seat]

    plain = race.set({"cards.reroll.count": 0, "cards.pick_a_face.count": 0})  # these two touch the dice
    for number, seat in enumerate((1, 2, 3, 4)):
        before, after = dice(plain, number, seat), dice(plain.set(change), number, seat)
        shared = min(len(before), len(after))
        assert shared > 5
        assert before[:shared] == after[:shared]


def test_changing_a_card_leaves_the_board_the_seating_and_the_other_cards_order_alone(race, games_of):
    a = race.set({"bots": ["balanced", "random", "balanced", "farthest"]})
    b, drawn = a.set({"cards.leap.count": 9}), ["board", "bot.1", "bot.2", "bot.3", "bot.4"]
    pd.testing.assert_frame_equal(games_of(a, games=300)[drawn], games_of(b, games=300)[drawn])
    for number in range(3):
        before, after = (
            [e["card"] for e in events_of(study, number) if e["event"] == "draw" and e["card"] != "Leap"][:6]
            for study in (a, b)
        )
        assert len(before) == 6
        assert before == after


def test_seat_and_bot_strength_are_not_confounded():
    games, table = 40_000, dash(players=2, edge=2, **{"bot.twin.base": "runner"}, bots=["runner", "twin"])
    rotated, fixed = (run(table.set({"rotate_seats": rotate}), games=games) for rotate in (True, False))
    error = math.sqrt(1 / games)
    assert abs(rotated.value("bots.runner") - rotated.value("bots.twin")) < 4 * error
    assert fixed.value("bots.runner") - fixed.value("bots.twin") > 0.3
    # With even turns the seats are equal, and a weak bot must not make its place in the list look weak.
    fair = run(dash(players=2, even_turns=True, bots=["sleeper", "runner"]), games=games)
    assert abs(fair.value("first_player_advantage")) < 4 * error
    assert fair.value("bots.runner") > 2 * fair.value("bots.sleeper")


def test_many_games_come_within_four_errors_of_exact_values():
    study = dash(edge=1, even_turns=True)
    result = run(study, games=200_000)
    for name, exact in truth(study).items():
        assert abs(result.value(name) - exact) <= 4 / estimates.Z * result[name].half_width, name


def test_a_shares_interval_is_wilsons():
    result = run(dash(), games=300)
    for name in ("win_share.1", "draws", "unfinished", "turns.over_12", "turns.over_0"):
        wilson = stats.binomtest(round(result.value(name) * 300), 300).proportion_ci(method="wilson")
        assert (result[name].low, result[name].high) == approx(tuple(wilson))


@pytest.mark.parametrize("freedom", [1, 5, 49, 50, 200, 10**6])
@pytest.mark.parametrize("tests", [1, 1000])
def test_students_quantiles_agree_with_scipy(freedom, tests):
    assert estimates.t_for(freedom, tests) == approx(stats.t.isf(0.025 / tests, freedom), rel=1e-4)


def test_mean_and_paired_intervals_agree_with_scipy(games_of):
    a = dash(games=20_000, max_rounds=100)
    before, after = games_of(a)["turns"], games_of(a.set({"edge": 1}))["turns"]
    done = compare(a, vs={"edge": 1})
    for estimate, test in [
        (done.a["turns.mean"], stats.ttest_1samp(before, 0)),
        (done.difference["turns.mean"], stats.ttest_rel(after, before)),
    ]:
        low, high = test.confidence_interval()
        assert estimate.value == approx((low + high) / 2)
        assert estimate.half_width == approx((high - low) / 2, rel=1e-3)
    assert done.difference.saving("turns.mean") == approx((before.var() + after.var()) / (after - before).var())


def test_a_percentiles_interval_holds_the_exact_one_by_ranks(race, games_of):
    minutes = np.sort(games_of(race, games=400)["minutes"].to_numpy())
    found, exact = run(race, games=400)["minutes.p90"], stats.quantile_test(minutes, p=0.9).confidence_interval()
    assert found.value == np.quantile(minutes, 0.9, method="inverted_cdf")
    assert minutes[340] <= found.low <= exact.low
    assert exact.high <= found.high <= minutes[380]


def test_what_never_happened_still_has_an_interval():
    result, same = run(dash(washouts=0), games=1000), compare(dash(), vs={"margin": 1}, games=1000)
    assert result["draws"].value == 0 < result["draws"].high
    assert same.difference["turns.mean"].low < 0 == same.difference["turns.mean"].value
    assert not same.different


def test_a_counter_that_can_be_negative_keeps_an_interval_below_zero():
    drifts = [run(dash(), games=200, seed=seed)["counters.drift"] for seed in range(10)]
    assert any(drift.low < 0 < drift.value for drift in drifts)


def test_figures_are_printed_to_the_digits_that_their_intervals_support():
    assert full(Estimate(41.23456, 38.1, 44.4), "turns.mean").startswith("41 ")
    assert full(Estimate(41.23456, 41.2, 41.27), "turns.mean").startswith("41.23 ")


@pytest.mark.parametrize("precision", [0.05, 0.02, 0.005])
def test_precision_stops_at_the_first_fixed_number_of_games_that_is_narrow_enough(precision):
    looks = [1000, 1400, 2000, 2800, 4000, 5700, 8000, 11_000, 16_000, 23_000, 32_000, 45_000]
    enough = next(n for n in looks if all(e.half_width <= precision for e in run(dash(), games=n).win_share))
    assert figures(run(dash(), precision=precision)) == figures(run(dash(), games=enough))


def test_precision_heeds_neither_targets_nor_verdicts_and_stops_at_games(capsys):
    close = dash(**{"targets.win_share.1": [truth(dash())["win_share.1"], 1]})
    assert run(close, precision=0.02).games == run(dash(), precision=0.02).games
    assert run(dash(), precision=0.001, games=3000, progress=True).games == 3000
    assert "before reaching --precision" in capsys.readouterr().err


@pytest.mark.parametrize("precision", [0, -1, 2, math.nan])
def test_an_impossible_precision_is_refused(precision):
    with pytest.raises(InputError, match="--precision"):
        run(dash(), precision=precision)


@pytest.mark.parametrize(
    ("estimate", "status"),
    [
        (Estimate(45, 44, 46), "met"),
        (Estimate(59.5, 58.5, 60.5), "too close to call"),
        (Estimate(60.5, 59.5, 61.5), "too close to call"),
        (Estimate(62, 61, 63), "missed"),
        (None, "missed"),
    ],
)
def test_a_target_is_judged_by_its_interval(estimate, status):
    assert Verdict("minutes.mean", 4, (30, 60), estimate).status == status


def test_the_games_said_to_settle_a_target_do_settle_it():
    exact = truth(dash())["turns.mean"]
    study = dash(**{"targets.turns.mean": [0, exact + 0.06]})
    first = next(r for seed in range(99) if abs((r := run(study, seed=seed)).value("turns.mean") - exact) < 0.005)
    verdict = first.verdicts[0]
    assert verdict.status == "too close to call"
    games = first.games + verdict.more_games(first.games)
    assert games < 20 * first.games
    # They are reckoned to do so four times in five.
    assert sum(run(study, games=games, seed=seed).verdicts[0].status == "met" for seed in range(30)) >= 15
