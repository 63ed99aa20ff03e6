"""The race's figures against separate code: long simulations, and an exact solution as a Markov chain."""

import math
import random
from itertools import product

import numpy as np
import pytest
from race_designs import SHEETS, default_board, default_deck, write_sheet
from race_rules import COLORS, SHAPES
from scipy import sparse
from scipy.sparse.linalg import gmres

from tabletune.analysis import load_study, run

STANDARD_ERRORS = 4
SIZES = [100_000, pytest.param(1_000_000, marks=pytest.mark.trial)]

# Players, rules, win shares, mean turns and mean rolls, from 20 million games a row of benchmarks/race.c.
WITHOUT_CARDS = [
    (2, {}, [0.52550, 0.47450], 31.245, 40.699),
    (4, {}, [0.27997, 0.25813, 0.23891, 0.22298], 60.028, 78.539),
    (6, {}, [0.19372, 0.18151, 0.17056, 0.16039, 0.15098, 0.14284], 88.443, 115.956),
    (4, {"rules.go_again": False}, [0.27261, 0.25610, 0.24152, 0.22977], 81.402, 81.402),
    (4, {"rules.bump": False}, [0.30734, 0.26359, 0.22881, 0.20026], 54.352, 70.969),
    (2, {"rules.movement": "next"}, [0.67040, 0.32960], 2.025, 13.028),
]
# Players, win shares, the mean and variance of turns, mean rolls and cards drawn, from 5 million games a row of
# another simulator.
WITH_OPEN_CARDS = [
    (2, [0.51394, 0.48606], 32.380, 39.0, 40.969, 9.543),
    (4, [0.26748, 0.25621, 0.24370, 0.23261], 62.137, 123.7, 78.994, 18.659),
]


def play(games, players, settings, board=SHEETS / "board.csv"):
    fixed = {"players": players, "bots": ["farthest"], "board.file": str(board), "rules.cards": False}
    return run(load_study("shapes-and-colors", fixed | settings), games=games, jobs=1)


def assert_agrees(result, expected, their_games=math.inf):
    both_runs = math.sqrt(1 + result.games / their_games)
    errors = {
        metric: (result[metric].value - figure) / (result[metric].half_width / 1.96 * both_runs)
        for metric, figure in expected.items()
    }
    assert result.value("unfinished") == 0
    assert max(map(abs, errors.values())) < STANDARD_ERRORS, errors


def by_seat(shares):
    return {f"win_share.{seat}": share for seat, share in enumerate(shares, 1)}


@pytest.mark.parametrize("games", SIZES)
@pytest.mark.parametrize(("players", "rules", "shares", "turns", "rolls"), WITHOUT_CARDS)
def test_the_race_without_cards_gives_the_reference_figures(games, players, rules, shares, turns, rolls):
    expected = by_seat(shares) | {"turns.mean": turns, "counters.rolls": rolls}
    assert_agrees(play(games, players, rules), expected, 20_000_000)


@pytest.mark.parametrize("games", SIZES)
@pytest.mark.parametrize(("players", "shares", "turns", "variance", "rolls", "drawn"), WITH_OPEN_CARDS)
def test_the_race_with_open_cards_gives_the_reference_figures(games, players, shares, turns, variance, rolls, drawn):
    no_secrets = {f"cards.{card.name}.count": 0 for card in default_deck() if card.secret}
    result = play(games, players, no_secrets | {"rules.cards": True})
    expected = by_seat(shares) | {"turns.mean": turns, "counters.rolls": rolls, "counters.cards_drawn": drawn}
    assert_agrees(result, expected, 5_000_000)

    lengths = result.distribution("turns")
    squares = (lengths["turns"] - result.value("turns.mean")) ** 2
    found, fourth = (np.average(squares**power, weights=lengths["games"]) for power in (1, 2))
    error = math.sqrt((fourth - found**2) * (1 / games + 1 / 5_000_000))
    assert abs(found - variance) < STANDARD_ERRORS * error + 0.05  # the figure has one decimal


def farthest_move(board, tile, color, shape):
    """The farther of the next tile of the color and the next of the shape, and whether that is a match."""
    end = len(board) + 1
    ahead = list(enumerate(board, 1))[tile:]
    by_color = next((number for number, look in ahead if look[0] == color), end)
    by_shape = next((number for number, look in ahead if look[1] == shape), end)
    to = max(by_color, by_shape)
    return to, to < end and board[to - 1] == (color, shape)


def solve(board, go_again=True, bump=True):
    """Two `farthest` players without cards, exactly. A state is the roller's tile and the other's."""
    end = len(board) + 1
    moves = [[farthest_move(board, tile, *dice) for dice in product(COLORS, SHAPES)] for tile in range(end)]
    wins, steps = np.zeros(end * end), {True: [], False: []}
    for mine, theirs in product(range(end), repeat=2):
        for to, match in moves[mine]:
            other = 0 if bump and to == theirs else theirs
            if to == end:
                wins[mine * end + theirs] += 1 / 36
            elif match and go_again:
                steps[True].append((mine * end + theirs, to * end + other))
            else:
                steps[False].append((mine * end + theirs, other * end + to))
    again, passes = (
        sparse.csr_array((np.full(len(pairs), 1 / 36), np.reshape(pairs, (-1, 2)).T), (end * end, end * end))
        for pairs in (steps[True], steps[False])
    )

    def from_go(following, gained):
        values, failed = gmres(sparse.eye_array(end * end) - following, gained, rtol=1e-11, restart=80)
        assert not failed
        return values[0]

    # When play passes, the roller's chance is one minus the next roller's.
    share = from_go(again - passes, wins + passes.sum(axis=1))
    return {
        "win_share.1": share,
        "win_share.2": 1 - share,
        "turns.mean": 1 + from_go(again + passes, passes.sum(axis=1)),
        "counters.rolls": from_go(again + passes, np.ones(end * end)),
    }


@pytest.mark.slow
def test_the_exact_solver_agrees_with_the_reference_solution():
    exact = solve(default_board()["board.csv"])
    assert exact["win_share.1"] == pytest.approx(0.5254317, abs=1e-7)
    assert exact["turns.mean"] == pytest.approx(31.244407, abs=1e-6)


@pytest.mark.parametrize(("go_again", "bump"), [(True, True), (False, True), (True, False)])
def test_a_small_board_gives_its_exact_solution(tmp_path, go_again, bump):
    board = random.Random(1).sample(list(product(COLORS, SHAPES)), 30)
    write_sheet(tmp_path / "small.csv", [("color", "shape"), *board])
    result = play(500_000, 2, {"rules.go_again": go_again, "rules.bump": bump}, tmp_path / "small.csv")
    assert_agrees(result, solve(board, go_again, bump))
