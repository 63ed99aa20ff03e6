"""Seats that go out have no more turns, and rounds and places allow for that."""

import pandas as pd
import pytest
from engine_toys import toy

from tabletune.analysis import GameError, check, load_results, replay, run


def play(script, settings=None, **options):
    return run(toy("knockout", {"script": script} | (settings or {})), games=3, jit=False, **options)


@pytest.mark.parametrize(
    ("script", "rounds", "turns_taken", "places", "wins"),
    [
        ("own_turns", 10, [10, 10, 2, 1], [1, 2, 3, 4], [1, 0, 0, 0]),
        ("before_their_turns", 3, [3, 0, 2, 1], [1, 4, 2, 3], [1, 0, 0, 0]),
        ("all_at_once", 2, [2, 2, 0, 0], [2, 1, 3, 4], [0, 0, 0, 0]),  # the last two are parted by their scores
        ("teams", 2, [1, 0, 2, 2], [1, 4, 1, 3], [1, 0, 1, 0]),
        ("together", 3, [1, 1, 1, 3], [4, 3, 2, 1], [0, 0, 0, 0]),
        ("on_points", 3, [3, 3, 3, 1], [3, 2, 1, 4], [0, 0, 1, 0]),
    ],
)
def test_rounds_turns_places_and_winners(script, rounds, turns_taken, places, wins):
    result = play(script)
    assert result.value("rounds.mean") == result.value("rounds.p50") == rounds
    assert [result.value(f"counters.taken.{seat}") for seat in "abcd"] == turns_taken
    assert [result.value(f"place.{seat}") for seat in (1, 2, 3, 4)] == places
    assert [result.value(f"win_rate.{seat}") for seat in (1, 2, 3, 4)] == wins


def test_max_rounds_counts_the_shorter_rounds(tmp_path):
    assert play("own_turns", {"max_rounds": 10}).value("unfinished") == 0
    assert play("own_turns", {"max_rounds": 9}, per_game=tmp_path / "games.csv").value("unfinished") == 1
    assert pd.read_csv(tmp_path / "games.csv")["rounds"].tolist() == [9, 9, 9]


def test_stored_results_keep_the_rounds(tmp_path):
    play("own_turns", out=tmp_path)
    assert load_results(tmp_path).value("rounds.p95") == 10


def test_a_seat_that_is_out_does_not_lead():
    assert play("on_points").value("margin") == pytest.approx(0.1)


def test_a_replay_tells_the_rounds_and_who_is_out():
    lines = [line.strip() for line in replay(toy("knockout"), 0, jit=False).lines()]
    assert [line for line in lines if line.startswith("Round")] == [f"Round {number}" for number in range(1, 11)]
    assert lines[lines.index("Round 2") - 1] == "Seat 4 is out"
    assert lines[-1] == "Seat 1 wins after 23 turns (10 rounds)."


@pytest.mark.parametrize(("script", "words"), [("passed_to", "a seat that is out"), ("in_setup", "Call end_turn")])
def test_a_seat_that_is_out_is_never_given_a_turn(script, words):
    with pytest.raises(GameError, match=words):
        play(script)


@pytest.mark.slow
def test_compiled_it_plays_the_same():
    assert check(toy("knockout", {"script": "teams"})).result.value("rounds.p50") == 2
