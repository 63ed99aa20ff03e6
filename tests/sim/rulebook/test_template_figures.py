"""The templates' figures against separate code: a deck-builder in C, and referees written from the rules alone."""

import json
import math
import random
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tabletune.analysis import load_study, run

STANDARD_ERRORS = 4
HERE = Path(__file__).parent
IN_C = HERE.parents[2] / "benchmarks" / "deck_builder.c"

# The two bots, the first one's wins, seat 1's wins and the mean turns, from 4 million games a row of the C program.
ROWS = [
    ("money", "money", 0.5, 0.55110, 37.286),
    ("Library:1", "money", 0.74412, 0.54219, 36.095),
    ("Hag:2", "Library:2", 0.78716, 0.54904, 39.036),
    ("Study:5", "Bandit:2", 0.38793, 0.55593, 38.806),
    ("Hag:2", "Wall:2", 0.82791, 0.53999, 39.380),
]


def _list_bot(name, bot):
    card, _, copies = bot.partition(":")
    own = [card] if copies else []
    buy = [
        "Castle if you own a Crown",
        "Manor if the Castle pile has 4 or fewer cards",
        "Hut if the Castle pile has 2 or fewer cards",
        "Crown",
        *(f"{card} if you own fewer than {copies} {card}" for card in own),
        "Shilling",
    ]
    lists = {
        "base": "list",
        "buy": buy,
        "discard": ["Debt", "Hut", "Manor", "Castle", "Penny", "Shilling", *own, "Crown"],
    }
    return {f"bot.{name}.{key}": value for key, value in (lists | ({"play": own} if own else {})).items()}


def _assert_agrees(first, second, costs, expected, games, their_games):
    changes = {f"cards.{name.lower()}.cost": cost for name, cost in costs.items()}
    changes |= _list_bot("a", first) | _list_bot("b", second) | {"bots": ["a", "b"], "max_rounds": 50}
    result = run(load_study("deck-builder", changes), games=games, jobs=1)
    both_runs = math.sqrt(1 + games / their_games)
    errors = {
        metric: (result[metric].value - figure) / (result[metric].half_width / 1.96 * both_runs)
        for metric, figure in zip(("bots.a", "win_share.1", "turns.mean"), expected, strict=True)
    }
    assert max(map(abs, errors.values())) < STANDARD_ERRORS, errors


@pytest.mark.parametrize("games", [20_000, pytest.param(1_000_000, marks=pytest.mark.trial)])
@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row[0]}-{row[1]}")
def test_the_deck_builder_gives_the_reference_figures(row, games):
    _assert_agrees(row[0], row[1], {}, row[2:], games, 4_000_000)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("c") / "deck_builder"
    subprocess.run(["cc", "-O2", IN_C, "-o", path, "-lm"], check=True)
    return path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second", "costs"),
    [
        ("Study:3", "Library:2", {"Study": 3}),
        ("Bandit:2", "Wall:2", {"Bandit": 2, "Castle": 7}),
        ("Fair:2", "Hag:1", {"Crown": 7, "Hag": 3}),
    ],
)
def test_the_deck_builder_agrees_with_the_c_program_at_other_costs(program, first, second, costs):
    command = [program, "duel", first, second, "200000", *(f"{name}={cost}" for name, cost in costs.items())]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    _assert_agrees(
        first, second, costs, (theirs["first_bot"], theirs["win_share"][0], theirs["turns"]), 30_000, 200_000
    )


# With no Turn section, each pick, prediction and card played is a turn, where the referees count rounds.
TURNS_A_ROUND = {"draft": 6, "trick-taking": 9}
TABLES = [
    ("market-row", 2),
    ("market-row", 4),
    ("duel", 2),
    ("draft", 4),
    ("deduction", 3),
    ("auction", 3),
    ("auction", 4),
    ("push-your-luck", 3),
    ("trick-taking", 3),
]


@pytest.mark.parametrize("games", [1_500, pytest.param(40_000, marks=pytest.mark.trial)])
@pytest.mark.parametrize(("template", "players"), TABLES)
def test_random_play_agrees_with_a_referee(template, players, games):
    play, rng = runpy.run_path(str(HERE / "referees" / f"{template.replace('-', '_')}.py"))["play"], random.Random(1)
    theirs = np.zeros((games, players + 1))
    for row in theirs:
        winners, length = play(rng, players)
        row[winners] = 1 / len(winners)
        row[-1] = length * TURNS_A_ROUND[template] * players if template in TURNS_A_ROUND else length
    study = load_study(template, {"players": players, "bots": ["random"], "rotate_seats": False})
    result = run(study, games=4 * games, jobs=1)
    assert result.value("unfinished") == 0
    metrics = [*(f"win_share.{seat + 1}" for seat in range(players)), "turns.mean"]
    errors = theirs.std(axis=0) * math.sqrt(1.25 / games) + 1e-9
    ours = np.array([result.value(metric) for metric in metrics])
    assert np.abs((ours - theirs.mean(axis=0)) / errors).max() < STANDARD_ERRORS
