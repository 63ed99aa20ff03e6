"""The search bot is strong, gets stronger with its budget, and does not cheat."""

import pytest
from engine_toys import assert_agrees, toy

from tabletune.analysis import load_study, replay, run, tournament
from tabletune.analysis.stats.estimates import Z

pytestmark = pytest.mark.slow

BUDGETS = {f"bot.by_{playouts}": {"base": "search", "playouts": playouts} for playouts in (10, 100)}


def test_1000_playouts_beat_random_at_connect_four():
    result = run(load_study("connect-four", {"bots": ["search", "random"]}), games=300)
    assert result["bots.search"].low >= 0.98


def test_it_gets_stronger_with_its_budget():
    ladder = ["search", "by_100", "by_10", "random"]
    done = tournament(load_study("connect-four", BUDGETS), ladder, games=60)
    assert done.bots == ladder
    assert all(map(done.beats, ladder, ladder[1:]))


def test_a_game_with_search_is_the_same_on_any_thread_and_in_its_replay():
    study = load_study("connect-four", BUDGETS | {"bots": ["by_10"]})
    assert run(study, games=200, jobs=1).table.equals(run(study, games=200, jobs=2).table)
    assert replay(study, 0).events[-1]["turns"] == run(study, games=1).value("turns.mean")


def test_it_cannot_see_a_hidden_choice():
    study = toy("roshambo", BUDGETS | {"bots": ["random", "by_10"], "rotate_seats": False})
    assert_agrees(run(study, games=300, jit=False), {"win_share.2": 1 / 3, "draws": 1 / 3})


CALL_THE_COIN = """
from tabletune.sim import *

def legal(state, design):
    offer(state, 1)
    offer(state, 2)
    offer(state, 3)  # a side that the coin lacks

def apply(state, design, call):
    if roll(state, 2) == call:
        win(state, 0)
    finish(state)

GAME = Game(title="Call", players=(1, 1), state=GameState, legal=legal, apply=apply, search={"playouts": 30})
"""


def test_it_plays_the_odds_but_cannot_see_the_next_roll(tmp_path):
    (tmp_path / "call.py").write_text(CALL_THE_COIN, encoding="utf-8")
    result = run(load_study(tmp_path / "call.py", {"bots": ["search"]}), games=300, jit=False)
    assert_agrees(result, {"win_share.1": 1 / 2})


DASH = """
from tabletune.sim import *

def setup(state, design):
    state.score[0] = 10

def legal(state, design):
    offer(state, 1)
    offer(state, 0)

def apply(state, design, steps):
    state.score[state.seat] += steps
    if state.score[state.seat] == 20:
        win(state, state.seat)
    end_turn(state, design)

GAME = Game(title="Dash", state=GameState, setup=setup, legal=legal, apply=apply)
"""


def test_far_ahead_it_does_not_dawdle(tmp_path):
    """Seat 1 needs ten steps, and so 19 turns. With no hurry to take a sure win, it took 30."""
    (tmp_path / "dash.py").write_text(DASH, encoding="utf-8")
    result = run(load_study(tmp_path / "dash.py", {"bots": ["search"]}), games=60)
    assert result.value("turns.p75") == 19
    assert result.value("turns.mean") < 19.3


def test_in_a_game_of_dice_it_improves_on_its_rollout_bot():
    weak = {"goal": 30, "bot.hold.hold_at": 4, "bot.search.playouts": 300, "bots": ["search", "hold"]}
    assert run(load_study("pig", weak), games=600)["bots.search"].low > 0.55


def test_noise_does_not_make_it_worse_than_a_good_rollout_bot():
    share = run(load_study("pig", {"bot.search.playouts": 50, "bots": ["search", "hold"]}), games=2000)["bots.search"]
    assert share.value > 0.5 - 4 * share.half_width / Z
