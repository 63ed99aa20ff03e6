"""The classics against results that are known apart from this engine. docs/validation.md has the sources."""

import math

import numpy as np
import pytest

from tabletune.analysis import load_study, run
from tabletune.analysis.stats.estimates import Z
from tabletune.sim.games.chutes_and_ladders import CHUTES, LADDERS

# For each study: the games behind its figures, which are exact if that is infinite, and the figures.
KNOWN = [
    ("chutes-and-ladders", 1, math.inf, {"turns.mean": 39.2251223}),
    ("chutes-and-ladders", 2, math.inf, {"win_share.1": 0.50791, "turns.mean": 52.154}),
    ("goose", 2, math.inf, {"win_share.1": 0.3936251, "win_share.2": 0.3799853, "draws": 0.2263896}),
    ("pig", 2, math.inf, {"win_share.1": 0.534698}),
    (
        "connect-four",
        2,
        1e8,
        {"win_share.1": 0.55574, "win_share.2": 0.44170, "draws": 0.002557, "turns.mean": 21.3126},
    ),
]


def errors_off(result, metric, known, their_games=math.inf):
    error = result[metric].half_width / Z * math.sqrt(1 + result.games / their_games)
    return abs(result.value(metric) - known) / error


@pytest.mark.parametrize("games", [500_000, pytest.param(5_000_000, marks=pytest.mark.trial)])
@pytest.mark.parametrize(("game", "players", "their_games", "figures"), KNOWN, ids=[f"{k[0]}-{k[1]}" for k in KNOWN])
def test_the_known_figures_are_reproduced(game, players, their_games, figures, games):
    result = run(load_study(game, {"players": players}), games=games)
    assert result.value("unfinished") == 0
    for metric, known in figures.items():
        assert errors_off(result, metric, known, their_games) < 4, metric


def mean_spins(spinner):
    moves = np.zeros((101, 101))
    for square in range(100):
        for landing in range(square + 1, square + spinner + 1):
            moves[square, square if landing > 100 else (LADDERS | CHUTES).get(landing, landing)] += 1 / spinner
    return np.linalg.solve(np.eye(100) - moves[:100, :100], np.ones(100))[0]


def test_the_board_of_chutes_gives_the_published_length_exactly():
    assert mean_spins(6) == pytest.approx(39.2251223, abs=1e-7)


@pytest.mark.parametrize("spinner", [3, 15])
def test_another_spinner_agrees_with_the_markov_chain(spinner):
    result = run(load_study("chutes-and-ladders", {"players": 1, "spinner": spinner}), games=100_000)
    assert errors_off(result, "turns.mean", mean_spins(spinner)) < 4
