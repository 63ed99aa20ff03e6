"""Tournaments, on matches whose results are known exactly."""

import math

import pytest
from engine_toys import toy

from tabletune.analysis import Estimate, InputError, Tournament, load_study, run, tournament
from tabletune.analysis.results.result import Timing
from tabletune.analysis.stats.estimates import Z

pytestmark = pytest.mark.slow


def test_rock_paper_scissors_is_a_cycle_of_equals():
    done = tournament(toy("roshambo"), games=300, jit=False)
    assert (done.matrix["paper"]["rock"].value, done.matrix["rock"]["paper"].value) == (1, 0)
    assert done.cycles == [["rock", "scissors", "paper"]]
    assert sorted(done.bots) == ["paper", "random", "rock", "scissors"]
    assert all(abs(rating.value) < 4 * rating.half_width / Z for rating in done.ratings.values())
    assert len(done.table) == 12


def test_rotating_the_seats_cancels_the_first_players_edge():
    done = tournament(load_study("pig", {"bot.twin.base": "hold", "rotate_seats": False}), "hold,twin", games=50_000)
    share = done.matrix["hold"]["twin"]
    assert share.half_width == pytest.approx(Z * math.sqrt(0.25 / 50_000), rel=0.01)
    assert abs(share.value - 0.5) < 4 * share.half_width / Z
    assert not done.beats("hold", "twin")
    assert not done.beats("twin", "hold")


def test_with_an_odd_number_of_seats_neither_bot_has_the_extra_one():
    study = load_study("chutes-and-ladders", {"players": 3, "bot.twin.base": "random"})
    share = tournament(study, "random,twin", games=20_000).matrix["twin"]["random"]
    assert abs(share.value - 0.5) < 4 * share.half_width / Z


def test_a_match_is_the_run_of_those_two_bots():
    share = tournament("pig", games=2000).matrix["hold"]["random"]
    assert share.value == run(load_study("pig", {"bots": ["hold", "random"]}), games=2000).value("bots.hold")


def from_ratings(ratings, games):
    def share(a, b):
        return Estimate(*[1 / (1 + 10 ** ((ratings[b] - ratings[a]) / 400))] * 3)

    matrix = {a: {b: share(a, b) for b in ratings if b != a} for a in ratings}
    return Tournament(None, games, matrix, {(a, b): 0 for a in matrix for b in matrix[a]}, Timing())


def test_ratings_are_those_that_would_give_the_shares():
    ratings = {"b": 0, "c": -300, "a": 300}
    done = from_ratings(ratings, 10**6)
    assert {bot: rating.value for bot, rating in done.ratings.items()} == pytest.approx(ratings, abs=0.01)
    assert (done.bots, done.cycles) == (["a", "b", "c"], [])


def test_the_interval_of_a_rating_follows_from_that_of_the_log_odds():
    half_width = from_ratings({"a": 0, "b": 0}, 10_000).ratings["a"].half_width
    assert half_width == pytest.approx(Z * math.sqrt(4 / 10_000) * 400 / math.log(10) / 2, rel=0.001)


@pytest.mark.parametrize(
    ("study", "bots", "words"),
    [("goose", None, "two or more bots"), ("pig", "hold,hodl", 'Did you mean "hold"')],
)
def test_a_tournament_needs_two_known_bots(study, bots, words):
    with pytest.raises(InputError, match=words):
        tournament(study, bots)
