"""A mistake in a game's file comes out as its line, with a plain hint."""

import re
import textwrap

import pytest
from engine_toys import finish, start

from tabletune.analysis import GameError, check, load_study, replay, run

pytestmark = pytest.mark.slow

FRAME = """\
import random
import numpy as np
from tabletune.sim import *

class Design(GameDesign):
    goal: int = param(3, "A goal")

class State(GameState):
    coins: int
    hand: Ints = array(2, 3)

{top}

def apply(state, design, action):
{body}
    win(state, 0)

GAME = Game(title="Slip", state=State, design=Design, apply=apply{more})
"""


def write(folder, body="pass", top="", more=""):
    path = folder / "slip.py"
    path.write_text(FRAME.format(top=top, body=textwrap.indent(body, "    "), more=more), encoding="utf-8")
    return path


def assert_explained(path, code, hint, command=run):
    with pytest.raises(GameError) as raised:
        command(path, games=1)
    said = str(raised.value)
    line = int(re.search(r"slip\.py, line (\d+)", said)[1])
    assert code in path.read_text(encoding="utf-8").splitlines()[line - 1]
    assert code in said
    assert hint in said


def compiled(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("code", "top", "hint"),
    [
        ("state.coins = design.gaol", "", 'There is no field named gaol. Did you mean "goal"?'),
        ("state.coins = GOLA", "GOAL = 3", 'GOLA is not defined. Did you mean "GOAL"?'),
        ("state.coins = roll(state, 6)", "del roll", "Import it from tabletune.sim"),
        ("state.coins = random.randint(1, 6)", "", "would make games unrepeatable"),
        ("state.coins = np.random.randint(6)", "", "would make games unrepeatable"),
        ("state.coins = sum(n for n in range(3))", "", "Generator expressions are not supported"),
        ("global TOTAL; TOTAL = 1", "TOTAL = 0", "Rules cannot change a global"),
        ("import math", "", "Move this to the top"),
        compiled("state.coins = COST['a']", "COST = {'a': 1}", "COST is a dict"),
        compiled("state.coins = state.hand[0, state.coins / 2]", "", "An index must be a whole number"),
        compiled("state.hand[0, 0] = state.coins / 2", "", "would lose a fraction"),
        compiled("state.hand = state.hand / 2", "", "would lose a fraction"),
        compiled("state.hand *= 1.5", "", "would lose a fraction"),
        compiled("state.coins = state.hand[0]", "", "Is an index missing?"),
        compiled("state.coins = 1 in SUITS", "SUITS = {1, 2}", "SUITS is a set"),
        compiled("state.coins = ROADS[state.coins][0]", "ROADS = [[1], [0, 2]]", "lists in ROADS differ in length"),
        compiled("state.coins = math.comb(5, state.coins)", "import math", "math.comb is not something"),
        compiled("state.coins = COSTS.index(2)", "COSTS = [1, 2]", "list(...).index(...)"),
        compiled("COSTS.append(2)", "COSTS = [1, 2]", "A global list cannot be changed"),
        compiled("state.coins = max(range(3), key=lambda n: state.hand[0, n])", "", "Use a for loop"),
        compiled("for n in reversed(range(3)): state.coins += n", "", "Count down"),
        compiled("end_turn(state)", "", "takes (state, design)"),
    ],
)
def test_in_the_rules(tmp_path, code, top, hint):
    assert_explained(write(tmp_path, code, top), code, hint)


@pytest.mark.parametrize(
    ("top", "more", "code", "hint"),
    [
        ("def broken(:", "", "def broken(:", "invalid syntax"),
        ("import no_such_helper", "", "no_such_helper", "ModuleNotFoundError"),
        ("def far(state, design): return 0", ", progress=far", "GAME =", "takes (state, design, seat)"),
        ("def bot(state): return 0", ", bots={'b': Bot(bot)}", "GAME =", "takes (state, design, bot)"),
        ("", ", players=(2, 9)", "GAME =", "from 1 to 8"),
        ("def lay(design, inputs): design.goal = 1 // 0", ", prepare=lay", "def lay", "ZeroDivisionError"),
        ("class State(GameState):\n    turn: int", "", "GAME =", "the name is taken"),
        ("class State(GameState):\n    hand: list = []", "", "GAME =", "State.hand must be an int, float or bool"),
        ("class State(GameState):\n    hand = array(3)", "", "GAME =", "State.hand needs a type"),
        ("class State(GameState):\n    seen: Ints = array('cards')", "", "GAME =", 'named "cards"'),
        ("class State(GameState):\n    deck: Pile = pile('cards')", "", "GAME =", "needs a Deck sheet"),
    ],
)
def test_in_the_declarations(tmp_path, top, more, code, hint):
    assert_explained(write(tmp_path, top=top, more=more), code, hint)


def test_a_file_without_a_game(tmp_path):
    (tmp_path / "empty.py").touch()
    with pytest.raises(GameError, match="must define GAME"):
        load_study(tmp_path / "empty.py")


def test_an_event_with_too_few_values(tmp_path):
    path = write(tmp_path, "note(state, 'gain', 0)", more=", events={'gain': '{seat:seat} gains {coins}'}")
    with pytest.raises(GameError, match='"gain" has 2 fields, but note'):
        replay(path, 0, jit=False)


EVERYDAY = """\
state.hand[0, :] = 2
state.hand[1][0] = (state.hand[0, 0] > 1) + (PRICES[1] > 1)
held = [card for card in state.hand[1] if card > 0]
for right, up in STEPS:
    state.score[0] += right * up
state.score[0] += held[0] + len(held) + state.hand[0].sum() + (3 in PRICES) + CARDS[state.turn + 1].cost + fall(3)
"""
EVERYDAY_GLOBALS = """\
from typing import NamedTuple
class Card(NamedTuple):
    cost: int
    worth: int
CARDS = [Card(1, 2), Card(10, 20)]
PRICES = [1, 3]
STEPS = [(1, 2), (3, 4)]
def fall(height):
    return 100 if height == 0 else fall(height - 1) + 100
"""


@pytest.mark.parametrize("jit", [False, compiled(True)])
def test_everyday_python_means_the_same_compiled_or_not(tmp_path, jit):
    result = check(write(tmp_path, EVERYDAY, EVERYDAY_GLOBALS, ", scored=True"), jit=jit).result
    assert result.value("score.1.mean") == 14 + 2 + 1 + 6 + 1 + 10 + 400


def test_without_jit_a_breakpoint_stops_in_the_rules(tmp_path):
    path = write(tmp_path, "state.coins = 41\nbreakpoint()")
    code, printed, _ = finish(start("run", path, "--no-jit", "--games", 1), "p state.coins + 1\nc\n")
    assert code == 0
    assert "(Pdb) 42" in printed


def test_an_assignment_inside_a_test_that_numba_cannot_type_gets_a_hint(tmp_path):
    body = "for n in range(3):\n    if card := state.hand[0, n]:\n        state.coins += card"
    with pytest.raises(GameError, match="assign on a line of its own"):
        run(write(tmp_path, body), games=1)
