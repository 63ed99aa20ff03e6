"""Triggers and answers that name a designer's own word, in set positions. `race_table.py` draws the board."""

import pytest
from race_table import Table

WORDS = ["To zoom N: advance N spaces, then advance N spaces.", "Nap: miss a turn."]
TEXTS = {
    "Zoom": "Zoom 2.",
    "Lucky": "Zoom d6.",
    "Plain": "Advance 2 spaces, then advance 2 spaces.",
    "Doze": "Nap.",
    "Wake": "Whenever an opponent zooms, advance that many spaces.",
    "Brake": "Play when an opponent zooms. Cancel it.",
    "Ban": "Opponents cannot zoom until your next turn.",
}
DECK = {name: {"secret": "yes", "text": text} for name, text in TEXTS.items()}


@pytest.fixture
def table(tmp_path):
    return lambda first, second, **more: Table(
        tmp_path, (10, 30), (), DECK, hands={1: first, 2: second}, words=WORDS, **more
    )


@pytest.mark.parametrize(("card", "after"), [("Zoom", (10, 34)), ("Lucky", (10, 38)), ("Plain", (10, 34))])
def test_a_word_does_what_it_stands_for_and_rolls_its_die_once(table, card, after):
    assert table([], [card], luck=0.5).do(f"play {card}").at == after


@pytest.mark.parametrize(("card", "after"), [("Zoom", (12, 34)), ("Plain", (10, 34)), ("Doze", (10, 30))])
def test_a_trigger_hears_its_own_word_and_no_other(table, card, after):
    assert table(["Wake"], [card]).do("play Wake", f"play {card}").at == after


def test_an_answer_cancels_all_of_a_word(table):
    assert table(["Brake"], ["Zoom"]).do("play Zoom", "play Brake").at == (10, 30)
    assert table(["Brake"], ["Zoom"]).do("play Zoom", "pass").at == (10, 34)


@pytest.mark.parametrize(("card", "after"), [("Zoom", (10, 30)), ("Plain", (10, 34))])
def test_a_word_can_be_forbidden(table, card, after):
    assert table(["Ban"], [card]).do("play Ban", f"play {card}").at == after
