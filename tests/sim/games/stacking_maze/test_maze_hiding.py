"""No simple way of hiding keys beats the planner's own."""

from itertools import combinations

import pytest
from maze_referee_rules import CENTRE, HOMES, SPACES, is_hiding, steps_apart

from tabletune.analysis import load_study, run

HIDINGS = [keys for keys in combinations(SPACES, 3) if is_hiding(keys, "rows_and_columns")]
CORNERS = {"A1", "G1", "A7", "G7"}


def steps_from(space, keys):
    return sum(steps_apart(space, key) for key in keys)


# Each scores a hiding against a seeker who starts on `home`. The hider draws one of the best.
STYLES = {
    "far corners": lambda keys, home: steps_from(CENTRE, keys),
    "far, with two corners": lambda keys, home: (steps_from(CENTRE, keys), len(CORNERS & set(keys))),
    "two corners": lambda keys, home: len(CORNERS & set(keys)),
    "nearly as far": lambda keys, home: steps_from(CENTRE, keys) == 15,
    "far from the seeker": lambda keys, home: steps_from(home, keys),
    "far from both": lambda keys, home: steps_from(home, keys) + steps_from(CENTRE, keys),
    "far apart": lambda keys, home: min(steps_apart(*pair) for pair in combinations(keys, 2)),
    "on the border": lambda keys, home: sum(key[0] in "AG" or key[1] in "17" for key in keys),
    "off the border": lambda keys, home: not any(key[0] in "AG" or key[1] in "17" for key in keys),
    "near the centre": lambda keys, home: -steps_from(CENTRE, keys),
}

# The maze with one more bot: a planner that hides from a table. Hidings are numbered in reading order.
GAME = """
from dataclasses import replace

import numpy as np

from tabletune.sim import Bot, bot_pick, param
from tabletune.sim.games import stacking_maze
from tabletune.sim.games.stacking_maze.bots import Planner, planner
from tabletune.sim.games.stacking_maze.state import HIDE, action_of

NUMBERS, STARTS = np.array({numbers}), np.array({starts})

class Hider(Planner):
    style: int = param(0, "Its stretch of the table", low=0, high=99)

def hider(state, design, bot):
    action = planner(state, design, bot)
    if state.hidings_made < 2 and bot.style:
        stretch = 2 * (bot.style - 1) + state.seat
        return action_of(HIDE, 0, NUMBERS[STARTS[stretch] + bot_pick(bot, STARTS[stretch + 1] - STARTS[stretch])])
    return action

GAME = replace(stacking_maze.GAME, bots={{"planner": Bot(hider, Hider), "hider": Bot(hider, Hider)}})
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    numbers, starts = [], [0]
    for score in STYLES.values():
        for seeker in (2, 1):
            scores = [score(keys, HOMES[seeker]) for keys in HIDINGS]
            best = max(scores)
            numbers += [number for number, scored in enumerate(scores) if scored == best]
            starts.append(len(numbers))
    path = tmp_path_factory.mktemp("hiding") / "hiding_maze.py"
    path.write_text(GAME.format(numbers=numbers, starts=starts), encoding="utf-8")
    return path


def test_the_game_numbers_hidings_in_reading_order():
    design = load_study("stacking-maze").simulator().workspace(jit=False)[1][0]
    assert list(design.hiding[: len(HIDINGS)]) == [sum(1 << SPACES.index(key) for key in keys) for keys in HIDINGS]


@pytest.mark.trial
@pytest.mark.parametrize("style", STYLES)
def test_a_simple_hiding_gains_under_a_point_and_a_half(game, style):
    settings = {"bots": ["hider", "planner"], "bot.hider.style": 1 + list(STYLES).index(style)}
    share = run(load_study(game, settings), games=3000)["bots.hider"]
    print(f"{style}: {share.value:.3f}")
    error = share.half_width / 1.96
    # The far corners must be shown to gain less. For the others, a gain must not be shown.
    assert share.value + (2 if style == "far corners" else -2) * error < 0.515
