"""Each metric against its definition: on scripted games, and against pandas on the table of games."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dash_truth import dash
from pytest import approx

from tabletune.analysis import InputError, load_study, run

GAMES = 240


@pytest.fixture(scope="module")
def mixed():
    study = load_study(Path(__file__).with_name("scripted_game.py"), {"max_turn_steps": 5})
    return run(study, games=GAMES, jit=False)


@pytest.fixture(scope="module")
def script(mixed):
    return mixed.by_variant


@pytest.fixture(scope="module")
def n(script):
    return {name: result.games for name, result in script.items()}


def test_a_shared_win_is_split_in_win_share_and_whole_in_win_rate(script):
    assert [share.value for share in script["shared"].win_share] == [0, 0.5, 0.5]
    assert [script["shared"].value(f"win_rate.{seat}") for seat in (1, 2, 3)] == [0, 1, 1]


def test_win_share_is_over_all_games_and_sums_to_one_with_draws_and_unfinished(mixed, n):
    wins = [n["runaway"], n["comeback"] + n["shared"] / 2, n["shared"] / 2]
    assert [share.value for share in mixed.win_share] == approx([won / GAMES for won in wins])
    assert sum(share.value for share in mixed.win_share) + mixed.value("draws") + mixed.value("unfinished") == approx(1)


@pytest.mark.parametrize("name", ["endless game", "endless turn"])
def test_an_unfinished_game_is_neither_a_draw_nor_a_win(script, name):
    stalled = script[name]
    assert (stalled.value("unfinished"), stalled.value("draws")) == (1, 0)
    assert [share.value for share in stalled.win_share] == [0, 0, 0]
    assert (script["draw"].value("unfinished"), script["draw"].value("draws")) == (0, 1)


def test_unfinished_games_are_left_out_of_mean_length(mixed, n):
    lengths = {"comeback": 8, "runaway": 4, "shared": 5, "draw": 2}
    finished = sum(n[name] for name in lengths)
    assert mixed.value("turns.mean") == approx(sum(n[name] * turns for name, turns in lengths.items()) / finished)


def test_unfinished_games_are_longer_than_any_other_in_percentiles_and_shares_over(mixed, n):
    stalled = (n["endless game"] + n["endless turn"]) / GAMES
    # The endless turn is its game's first, yet it ranks above the game of eight.
    assert mixed.value("turns.over_8") == mixed.value("minutes.over_9999") == approx(stalled)
    assert mixed.value("turns.over_7") == approx(stalled + n["comeback"] / GAMES)
    assert mixed.value("turns.p1") == 2
    assert mixed.value(f"turns.p{100 * (1 - stalled) - 0.1:.2f}") == 8
    assert mixed[f"turns.p{100 * (1 - stalled) + 0.1:.2f}"] is None


def test_over_one_percent_of_unfinished_games_gives_a_warning():
    rare, common = (run(dash(max_rounds=rounds), games=20_000) for rounds in (8, 7))
    assert 0 < rare.value("unfinished") < 0.01 < common.value("unfinished")
    assert rare.warnings == []
    assert "unfinished" in common.warnings[0]


def test_seat_figures_are_over_the_games_that_someone_won(mixed, n):
    won = n["runaway"] + n["comeback"] + n["shared"]
    shares = np.array([n["runaway"], n["comeback"] + n["shared"] / 2, n["shared"] / 2]) / won
    assert mixed.value("first_player_advantage") == approx(shares[0] - 1 / 3)
    assert mixed.value("seat_gap") == approx(shares.max() - shares.min())


def test_turns_count_skipped_and_winning_turns_but_not_going_again(script):
    assert script["runaway"].value("turns.mean") == 4


def test_rounds_are_turns_over_players_rounded_up(script):
    assert [script[name].value("rounds.mean") for name in ("draw", "runaway", "comeback")] == [1, 2, 3]
    assert [script[name].value("rounds.p50") for name in ("draw", "runaway", "comeback")] == [1, 2, 3]


def test_minutes_come_from_the_clock_keys(script):
    runaway = script["runaway"]
    assert runaway.value("minutes.mean") == runaway.value("minutes.p50") == 5 * 45 / 60
    assert (runaway.value("minutes.over_3.7"), runaway.value("minutes.over_3.75")) == (1, 0)


def test_scores_are_by_seat_and_over_all_seats(script):
    comeback = script["comeback"]
    assert [comeback.value(f"score.{seat}.mean") for seat in (1, 2, 3)] == [6, 10, 2]
    assert [comeback.value(f"score.{end}") for end in ("mean", "p50", "p95", "over_2")] == approx([6, 6, 10, 2 / 3])
    assert [comeback.value(f"place.{seat}") for seat in (1, 2, 3)] == [2, 1, 3]


def test_lead_changes_compare_sole_leaders_at_the_ends_of_rounds(script):
    assert [script[name].value("lead_changes") for name in ("comeback", "runaway", "shared")] == [1, 0, 0]


def test_comeback_is_the_share_of_won_games_won_from_behind_at_half_way(mixed, script, n):
    assert [script[name].value("comeback") for name in ("comeback", "runaway", "shared")] == [1, 0, 0]
    assert mixed.value("comeback") == approx(n["comeback"] / (n["runaway"] + n["comeback"] + n["shared"]))


def test_margin_is_the_winners_progress_less_the_runner_ups(script):
    assert [script[name].value("margin") for name in ("comeback", "runaway", "shared")] == approx([0.4, 0.7, 0.9])


def test_a_counter_is_a_mean_a_game_or_over_another_counter(script):
    assert (script["comeback"].value("counters.gains"), script["comeback"].value("counters.points")) == (6, 3)
    assert script["endless game"]["counters.points"] is None


def test_figures_that_do_not_exist_are_null_and_never_nan(script):
    stalled = json.loads(json.dumps(script["endless game"].to_json(), allow_nan=False))
    assert stalled["turns"]["mean"] is stalled["turns"]["p50"] is stalled["seat_gap"] is stalled["comeback"] is None
    alone = json.loads(json.dumps(run(dash(players=1), games=1).to_json(), allow_nan=False))
    assert alone["first_player_advantage"] is alone["seat_gap"] is None


def test_json_has_the_documented_fields():
    printed = run(dash(), games=500).to_json()
    assert (printed["game"], printed["games"], printed["seed"], printed["players"]) == ("dice_dash.py", 500, 1, 3)
    estimates = [printed[name] for name in ("draws", "unfinished", "first_player_advantage", "seat_gap")]
    estimates += [*printed["win_share"], printed["bots"]["runner"], printed["counters"]["rolls"]]
    for spread in (printed[name] for name in ("turns", "rounds", "minutes")):
        estimates.append(spread["mean"])
        assert spread["p5"] < spread["p50"] < spread["p75"]
    assert all(e["low"] <= e["value"] <= e["high"] and len(e) == 3 for e in estimates)
    assert set(printed["timing"]) == {"compile_seconds", "simulate_seconds"}


def test_an_unknown_metric_is_refused_with_the_nearest_name(mixed):
    with pytest.raises(InputError, match="seat_gap"):
        mixed["seat_gpa"]


def test_wins_by_bot_role_and_matchup_agree_with_the_table_of_games(tmp_path):
    study = dash(bots=["runner", "sleeper", "sleeper"], even_turns=True)
    result = run(study, games=3000, per_game=tmp_path / "games.parquet")
    games = pd.read_parquet(tmp_path / "games.parquet")
    seats = pd.concat(
        games[[f"{name}.{seat}" for name in ("bot", "role", "win_share")]].set_axis(["bot", "role", "share"], axis=1)
        for seat in (1, 2, 3)
    )
    for bot in ("runner", "sleeper"):
        assert result.value(f"bots.{bot}") == approx(seats[seats["bot"] == bot]["share"].mean())
    hares = seats[seats["role"] == "Hare"]
    assert result.value("roles.hare") == approx(hares["share"].mean())
    against_a_fox = hares[hares.index.isin(seats[seats["role"] == "Fox"].index)]
    assert 0 < len(against_a_fox) < len(hares)
    assert result.value("matchups.hare.fox") == approx(against_a_fox["share"].mean())


def test_very_large_values_keep_their_mean_exact_and_their_histogram_small(tmp_path):
    study = dash(**{"clock.seconds": 987_654.32})
    result = run(study, games=5000, per_game=tmp_path / "games.parquet")
    games = pd.read_parquet(tmp_path / "games.parquet")
    minutes = games["minutes"].where(~games["unfinished"], np.inf)
    assert result.value("minutes.mean") == approx(minutes[minutes < np.inf].mean(), rel=1e-12)
    median = np.quantile(minutes, 0.5, method="inverted_cdf")
    assert median <= result.value("minutes.p50") <= median * 1.001
    assert all(float(f"{60 * value:.3e}") == approx(60 * value) for value in result.distribution("minutes")["minutes"])
