"""Slips that a designer easily makes, and that would otherwise pass without a word."""

import os
import shutil

import pytest

from tabletune.analysis import GameError, InputError, check, load_study, replay
from tabletune.configs import SHEETS

COUNTING = """
from tabletune.sim import Game, GameState, Ints, array, end_turn, note, win

class State(GameState):
    marks: Ints = array({marks})

def apply(state, design, action):
    note(state, "mark", state.turns)
    state.marks[state.turns] = 1
    if state.turns == 5:
        win(state, state.seat)
    end_turn(state, design)

GAME = Game(title="Counting", state=State, apply=apply, events={events})
"""


@pytest.mark.parametrize("metric", ["seat_gap", "minutes.over_60", "win_share.1"])
def test_a_target_for_a_share_in_points_is_refused_with_the_fraction(metric):
    with pytest.raises(InputError, match=r"Did you mean \[0\.0, 0\.05\]"):
        load_study("shapes-and-colors", {f"targets.{metric}": [0, 5]})


def test_a_counter_without_its_prefix_is_given_it():
    with pytest.raises(InputError, match=r'Did you mean "counters\.bumps"'):
        load_study("shapes-and-colors", {"targets.bumps": [0, 5]})


@pytest.mark.parametrize("lines", ["cards.Fusée.count = 3", "[cards.fusée]\ncount = 3"])
def test_a_key_with_an_accent_needs_no_quotes(tmp_path, lines):
    (tmp_path / "deck.csv").write_text("name,count,effect\nFusée,1,move\n", encoding="utf-8")
    (tmp_path / "study.toml").write_text(
        f'game = "shapes-and-colors"\ndeck.file = "deck.csv"\n{lines}', encoding="utf-8"
    )
    assert load_study(tmp_path).tables["cards"][0].rows[0]["count"] == 3


NEWER = "deck.csv is read, but deck.xlsx beside it is newer. To use that, set deck.file."


@pytest.mark.parametrize(("later_by", "notes"), [(60, [NEWER]), (-60, [])])
def test_a_later_save_of_the_deck_in_another_format_is_pointed_out(tmp_path, later_by, notes):
    deck = shutil.copy(SHEETS / "deck.csv", tmp_path)
    (tmp_path / "deck.xlsx").touch()
    os.utime(tmp_path / "deck.xlsx", (0, (tmp_path / "deck.csv").stat().st_mtime + later_by))
    said = load_study("shapes-and-colors", {"deck.file": str(deck)}).set({"players": 2}).notes
    assert said == notes


def test_the_replay_of_a_game_that_crashes_tells_what_led_to_it(tmp_path):
    (tmp_path / "game.py").write_text(COUNTING.format(marks=3, events={"mark": "Mark number {turn}"}), encoding="utf-8")
    with pytest.raises(GameError, match=r"(?s)IndexError.*Mark number 2.*Seat 1 to play\s+Mark number 3$"):
        replay(tmp_path / "game.py", 0, jit=False)


def test_check_warns_of_an_event_that_has_no_words(tmp_path):
    (tmp_path / "game.py").write_text(COUNTING.format(marks=9, events={}), encoding="utf-8")
    assert "no words for mark" in check(tmp_path / "game.py", jit=False).warnings[0]
