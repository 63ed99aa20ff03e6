"""What a replay of the maze says and draws."""

import re

import pytest
from maze_table import Table

from tabletune.analysis import load_study, replay
from tabletune.sim.games.stacking_maze import GAME


@pytest.fixture(scope="module")
def games():
    settings = {"income.start": 1, "income.second_player_bonus": 1, "slots.start": 0, "clock.median_seconds": 70}
    return [replay(load_study("stacking-maze", changes), 0) for changes in ({}, settings)]


def test_one_of_a_thing_is_singular_and_exits_are_no_word(games):
    text = "\n".join(line for game in games for line in game.lines())
    text += "\n".join(mark.text for game in games for step in game.steps for mark in step.picture)
    assert re.findall(r"\b1 (?:coin|key|slot|safety net|second)s|\(s\)|\b[NESW]{2,4}\b|\b0 lost", text) == []
    for phrase in ("collects 1 coin and", "starts with 1 coin and", "1 safety net", "open north, east and west"):
        assert phrase in text


def test_the_fields_of_an_event_keep_the_letters_of_its_exits(games):
    assert "NEW" in {event.get("exits") for event in games[0].events}


def test_the_picture_and_the_text_show_purses_keys_slots_and_the_shop():
    table = Table(["Move 2 @1", "Level 1 NEW @3", "Reserve @1"], purse=2)
    table.keep("Rotate")
    table.carry(0, "A1")
    table.state.delivered[1] = 2
    table.do("buy Reserve: Level 1")
    shown = table.state, table.design, {"items": table.items}
    drawn, text = {mark.text for mark in GAME.picture(*shown)}, GAME.show(*shown)
    assert {"Seat 1: 1 coin", "0 of 3 keys home, 1 in hand", "2 of 3 keys home", "Rotate", "Move 2", "2 coins"} <= drawn
    assert {"Seat 1's key, found", "Keys are delivered here", "A piece's level"} <= drawn
    assert "Reserve" not in drawn
    assert "Seat 1: 1 coin, 0 of 3 keys home, 1 in hand [Rotate]" in text
    assert "1-3: Move 2 at 1, Level 1 ┴ at 2 (reserved by seat 1), nothing" in text
