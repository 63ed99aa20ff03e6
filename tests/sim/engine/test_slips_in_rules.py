"""Slips that Python or Numba would let pass are errors with their lines, and their harmless look-alikes play."""

import pytest
from engine_toys import finish, start

from tabletune.analysis import GameError, load_study, run

NEGATIVE, NO_SEAT, FRACTION, ENGINES = "not be negative", "not a seat at the table", "fraction", "not the rules' to"
SLIPS = {
    "state.seen = state.board[0][minus]": NEGATIVE,
    "state.seen = state.board[minus][0]": NEGATIVE,
    "state.seen = entry(state.board[0], minus)": NEGATIVE,
    "state.board[minus, :] = 1": NEGATIVE,
    "state.seen = PRICES[minus]": NEGATIVE,
    "state.seen = FIXED[minus]": NEGATIVE,
    "state.seen = GRID[0][minus]": NEGATIVE,
    "state.seen = GRID[0, minus]": NEGATIVE,
    "state.score[state.seat + 2] += 1": NO_SEAT,
    "state.seen = state.score[state.players]": NO_SEAT,
    "state.score[2] = 1": NO_SEAT,
    "for seat in range(1, state.players + 1): state.place[seat] = 1": NO_SEAT,
    "state.gold[:] = state.gold * 1.5": FRACTION,
    "state.gold[:] = [0.5, 1.0]": FRACTION,
    "offer(state, 5 / 2)": FRACTION,
    "luck(state, 0, 0, state.turns / 2)": "whole numbers",
    "state.turns += 1": ENGINES,
    "state.players -= 1": ENGINES,
    "state.over = 0": ENGINES,
    "state.variant = 0": ENGINES,
    "state.actions -= 1": ENGINES,
    "state.deck.left -= 1": ENGINES,
}
MEANT = {
    "state.seen = PRICES[-1] + FIXED[-1] + GRID[-1][-1] + GRID[state.seat, -1] + PRICES[LAST]": 156,
    "state.board[0, 2] = 7; state.seen = state.board[0][-1]": 7,
    "state.seen = [4, 5][minus] + np.arange(3)[minus]": 7,
    "for seat in range(MAX_SEATS): state.score[seat] = 2; state.seen += state.score[seat]": 16,
    "state.score[:] = 3; state.seen = max(state.score[0], state.score[1], state.score[2])": 3,
    "state.gold[:] = np.floor(state.gold * 1.5); state.seen = state.gold[0]": 7,
    "state.won[0] = 1; state.over = True; state.seen = 1": 1,
    "state.deck.left = 0; state.seen = draw(state, state.deck)": -1,
    "state.seen = any([gold > 4 for gold in state.gold]) + 2 * all([gold > 5 for gold in state.gold])": 1,
    "state.seen = any(state.board[0]) + 2 * all(state.gold > 4) + 4 * any((minus > 0, minus < 0))": 6,
    "state.seen = sum([n for n in range(4)]) + max([n for n in PRICES]) + min([n for n in PRICES])": 57,
    "state.gold[:] = np.round(state.gold * 1.25); state.seen = state.gold[0]": 6,
    "state.seen = list(PRICES).index(50) + list(state.gold).count(5)": 4,
    "state.seen = argmax(PRICES)": 2,
}
LINES = [*SLIPS, *MEANT]
GAME = """\
import numpy as np
from numpy import argmax
from tabletune.sim import *
PRICES, FIXED, GRID, LAST = [1, 2, 50], (1, 2, 50), [[1, 2], [3, 4]], -1
class Design(GameDesign):
    line: int = param(0, "Which line to run")
    cards: Deck = sheet(Deck, "cards.csv")
class State(GameState):
    board: Ints = array(3, 3)
    gold: Ints = array(2, start=5)
    deck: Pile = pile("cards")
    seen: int = counter("What the rule read")
def entry(row, index):
    return row[index]
def apply(state, design, action):
    minus = state.players - 3
{}
    finish(state)
GAME = Game(title="Slips", state=State, design=Design, apply=apply, players=(2, 4))
"""
MODES = pytest.mark.parametrize("jit", [False, pytest.param(True, marks=pytest.mark.slow)])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """All the lines are in one game, which is compiled once."""
    folder = tmp_path_factory.mktemp("slips")
    body = "\n".join(f"    if design.line == {number}:\n        {line}" for number, line in enumerate(LINES))
    (folder / "cards.csv").write_text("name,count\nAce,2\n", encoding="utf-8")
    (folder / "slips.py").write_text(GAME.format(body), encoding="utf-8")
    return folder / "slips.py"


@MODES
@pytest.mark.parametrize("line", SLIPS)
def test_a_slip_is_an_error_at_its_line(path, line, jit):
    with pytest.raises(GameError, match=SLIPS[line]) as raised:
        run(load_study(path, {"line": LINES.index(line)}), games=1, jit=jit)
    assert ("return row[index]" if "entry(" in line else line) in str(raised.value)
    assert str(raised.value).startswith("Game 0 failed")


@MODES
@pytest.mark.parametrize("line", MEANT)
def test_what_was_meant_plays(path, line, jit):
    result = run(load_study(path, {"line": LINES.index(line)}), games=1, jit=jit)
    assert result.value("counters.seen") == MEANT[line]


def test_passing_the_turn_by_hand_is_an_error(tmp_path):
    (tmp_path / "cards.csv").write_text("name,count\nAce,2\n", encoding="utf-8")
    body = "    state.seen += 1\n    state.turn = state.seat = 1 - state.turn\n    if state.seen < 9: return"
    (tmp_path / "game.py").write_text(GAME.format(body), encoding="utf-8")
    with pytest.raises(GameError, match="no turn is counted"):
        run(tmp_path / "game.py", games=1, jit=False)


def test_a_game_has_one_fingerprint_in_every_process(tmp_path):
    (tmp_path / "cards.csv").write_text("name,count\nAce,2\n", encoding="utf-8")
    top = "SUITS = {'cups', 'coins', 'swords'}\nRULES = {'a': object()}\n"
    (tmp_path / "game.py").write_text(
        top + GAME.format("    state.seen = argmax(PRICES) + len(SUITS) + len(RULES)"), encoding="utf-8"
    )
    for hash_seed in (1, 2):
        words = ["run", tmp_path / "game.py", "--no-jit", "--games", 2, "--out", tmp_path / "out"]
        code, _, told = finish(start(*words, environment={"PYTHONHASHSEED": hash_seed}))
        assert code == 0, told
