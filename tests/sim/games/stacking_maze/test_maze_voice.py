"""Chatty items mean what plain ones do, and no rule is ever left out as a story."""

import pytest
from maze_words_table import WordsTable

from tabletune.sim import InputError
from tabletune.sim.engine.language.definitions import meanings_of
from tabletune.sim.games.stacking_maze.words import VOCABULARY
from tabletune.sim.language import Idiom


def program(text):
    reading = VOCABULARY.read(text, held=True)
    assert not reading.problems, text
    assert VOCABULARY.read(reading.read_back, held=True).program == reading.program
    return reading.program


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Lace up your boots and walk up to 3 spaces.", "Move up to 3 spaces."),
        ("Take two steps. Walls still apply.", "Move 2 spaces."),
        ("Climb onto a neighboring piece, even if the paths don't connect.", "Jump to an adjacent piece."),
        ("A hidden tunnel leads you back to D4.", "Go to D4."),
        ("Your opponent trips on a rock. They cough up 3 coins.", "Your opponent pays 3 coins."),
        ("Your opponent goes home.", "Your opponent jumps to their starting space."),
        ("Your opponent doubles their coins.", "Your opponent gains coins equal to their coins."),
        ("Skip their next turn.", "Your opponent skips a turn."),
        ("Move your token 2 spaces.", "Move 2 spaces."),
        ("Trade places with opponent.", "Swap places with your opponent."),
        ("Jump up to 2 spaces. (Walls don't matter.)", "Jump up to 2 spaces. Walls do not matter."),
        ("Swipe 2 of your opponent's coins.", "Steal 2 coins."),
        ("Grab 2 🪙. If you're carrying a key, gain 5 instead.", "Gain 2 coins, or 5 if you are carrying a key."),
        ("From now on you earn 1 extra coin each turn.", "Increase your income by 1."),
        ("Gain 5 coins next turn.", "At the start of your next turn, gain 5 coins."),
        ("Get 2 coins now and 3 more next turn.", "Gain 2 coins. At the start of your next turn, gain 3 coins."),
        ("Gain 1 coin each turn for the next 3 turns.", "At the start of each of your next 3 turns, gain 1 coin."),
        ("When you next pick up a key, move 2.", "The next time you pick up a key, move 2."),
        ("Deep pockets. You can now store one more item.", "Gain 1 item slot."),
        ("Make a piece one level taller.", "Raise a piece 1 level."),
        ("Raise any piece by 1 level, up to level 4.", "Raise a piece 1 level (max 4)."),
        ("A rockslide! Knock any piece down to level 1.", "Turn a piece into a level 1 piece."),
        ("Move 3. You can't use this while carrying a key.", "Move 3. You cannot use this if you carry a key."),
        ("Your opponent can't build next turn.", "Your opponent cannot use any piece next turn."),
        (
            "Your opponent can only move 1 space on their next turn.",
            "Your opponent may move at most 1 space per turn on their next turn.",
        ),
        (
            "Pick a row. Your opponent must tell you if one of your keys is hidden there.",
            "Choose a row. Learn whether it holds a key.",
        ),
    ],
)
def test_an_item_in_a_chatty_voice(text, plain):
    assert program(text) == program(plain)


@pytest.mark.parametrize(
    "text",
    [
        "The walls vanish! Move 3 spaces.",
        "The shop is closed. Gain 2 coins.",
        "Your coins melt. Move 3 spaces.",
        "Move 3 spaces. It's free!",
        "Move 3 spaces over the chasm.",
        "Pay 2 coins to feed the troll.",
        "The goblins attack! They steal 2 coins from you.",
        "Gain 3.",
        "Steal 2 coins. If you can't, gain 1 coin.",
        "Steal all coins from your opponent.",
        "Choose an opponent. Gain half their coins.",
        "Your opponent loses half your coins.",
        "Your opponent reveals one of your keys.",
        "Gain 1 slot and gain 2 coins. Your opponent loses 1.",
        "Float 3 spaces.",
        "Jump up to 2 spaces. Walls still apply.",
    ],
)
def test_a_guess_is_refused(text):
    assert VOCABULARY.read(text, held=True).problems


def test_every_idiom_stands_for_something():
    assert all(meanings_of(word, VOCABULARY) for word in VOCABULARY.words if isinstance(word, Idiom))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("This turn, whenever you move, move 1 extra space.", "farther"),
        ("Skip your next turn. Then gain 9 coins.", "before the skipped turn"),
    ],
)
def test_what_would_be_played_otherwise_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        WordsTable(tmp_path, text)


def test_a_push_of_up_to_so_many_need_not_be_exact(tmp_path):
    game = WordsTable(tmp_path, "Push your opponent up to 3 spaces.", settings={"rules.exact_moves": True})
    game.do("buy It")
    assert {option[-2:] for option in game.options()} == {"D6", "D5", "D4"}


def test_the_next_item_can_be_free(tmp_path):
    settings = {"shop.purchases_per_turn": 2}
    game = WordsTable(tmp_path, "Your next item is free.", ["Devolve @9"], purse=0, settings=settings)
    game.do("buy It", "store Devolve")
    assert game.items[game.state.stored[0, 0]] == "Devolve"


@pytest.mark.parametrize(
    ("text", "theirs", "after"),
    [
        ("Your opponent pays 3 coins. If they can't, gain 5 coins.", 3, [1, 0]),
        ("Your opponent pays 3 coins. If they can't, gain 5 coins.", 2, [6, 0]),
        ("Take all their coins from your opponent.", 6, [7, 0]),
        ("You may pay 2 coins. If you do, gain 9 coins. If you don't, gain 3 coins.", 0, [4, 0]),
    ],
)
def test_whose_coins_and_whether_they_were_paid(tmp_path, text, theirs, after):
    game = WordsTable(tmp_path, text, purse=1)
    game.state.purse[1] = theirs
    game.state.coins_earned = game.state.coins_held = 1 + theirs
    game.do("buy It")
    assert list(game.state.purse[:2]) == after
