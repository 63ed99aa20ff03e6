"""How the planner plays items that the effect columns cannot express."""

from functools import partial

import numpy as np
import pytest
from maze_words_table import PLAYABLE, ROAD, SHIPPED, WordsTable, write_shop

from tabletune.analysis import check, load_study, run

MOVES = ("Steady March", "Short Step", "Homing Chalk", "Light Pack", "Wall Vault")
ADDED = [*SHIPPED, *PLAYABLE]
# The sample in place of the shipped moves and abilities.
INSTEAD = [
    *(row for row in SHIPPED if row["effect"] == "piece"),
    *(row | {"category": "movement" if row["name"] in MOVES else "abilities"} for row in PLAYABLE),
]


@pytest.fixture
def table(tmp_path):
    return partial(WordsTable, tmp_path)


def test_it_walks_a_key_home_with_a_move_in_words(table):
    game = table("Light Pack", at="D2 D7")
    game.carry(0, "A1")
    assert game.turn()[:2] == ["buy It", "D4"]


def test_it_turns_the_piece_that_is_in_its_way(table):
    game = table("Quarter Crank", pieces="D2:NS:1 D3:EW:4 B2:NE:1 F5:NS:1", at="D2 D7")
    game.carry(0, "A1")
    assert game.turn()[:2] == ["buy It", "D3"]


def test_it_lays_a_trap_on_the_opponents_way_home(table):
    game = table("Secretly mark a space. The next time your opponent enters it, they lose 9 coins.", ["Move 3 @1"] * 4)
    game.carry(1, "A1")
    game.state.purse[:] = 0, 9
    game.do("buy It")
    assert game.turn()[0] in {"D6", "D5", "D4"}


@pytest.mark.parametrize(("text", "taken"), [("Survey Fee", True), ("Your opponent gains 4 coins.", False)])
def test_it_takes_a_free_item_only_if_that_does_it_good(table, text, taken):
    assert ("buy It" in table(text).turn()) == taken


@pytest.mark.parametrize(("text", "saves"), [("Increase your income by 4.", True), ("Wall Vault", False)])
def test_it_saves_up_for_an_item_that_is_worth_waiting_for(table, text, saves):
    game, done = table(text, ["Move 1 @1"], purse=3), []
    game.state.price[0] = 12
    for _ in range(6):
        done += game.turn()
        game.do("end", "end")
    assert ("buy It" in done) == saves
    assert done


def test_a_move_that_an_item_forbids_is_not_taken_for_a_win(table):
    game = table("Your opponent cannot move on their next turn.", pieces=ROAD, settings={"rules.keys_to_win": 1})
    game.carry(1, "A1")
    game.do("buy It")
    game.next_turn("Move 3 @1")
    game.turn()
    assert (game.at(1), game.state.over) == ("D7", False)


def against(copy, folder, shop, games):
    settings = {"bot.copy.base": "planner", "bot.copy.new_items": copy, "bots": ["planner", "copy"]}
    return run(load_study("stacking-maze", {"shop.file": write_shop(folder, shop), **settings}), games=games)


@pytest.mark.parametrize(
    ("copy", "shop", "games"), [("random", ADDED, 400), ("random_answers", INSTEAD, 60)], ids=["added", "instead"]
)
def test_it_clearly_beats_a_copy_that_chooses_at_random(tmp_path, copy, shop, games):
    result = against(copy, tmp_path, shop, games)
    assert result.value("bots.planner") > 0.5 + 3 * np.sqrt(0.25 / games)
    assert result.value("unfinished") == 0


def test_it_seldom_buys_an_item_that_does_nothing_for_it(tmp_path):
    idle = {"name": "Idle", "price": 2, "shelf": "new", "text": "If you have 999 or more coins, gain 1 coin."}
    settings = {"shop.file": write_shop(tmp_path, [*SHIPPED, idle]), "shop.purchase_every": 0}
    assert run(load_study("stacking-maze", settings), games=200).value("counters.used.idle") < 0.1


def test_it_clears_a_shelf_on_which_no_move_helps(tmp_path):
    """Most of the sample's moves are seldom of use. If nobody buys them up, games take 90 rounds."""
    result = run(load_study("stacking-maze", {"shop.file": write_shop(tmp_path, INSTEAD)}), games=40)
    assert result.value("unfinished") == 0
    assert result["rounds.mean"].high < 65


@pytest.mark.trial
def test_a_shop_in_words_passes_check(tmp_path):
    checked = check(load_study("stacking-maze", {"shop.file": write_shop(tmp_path, ADDED)}), games=60)
    assert any("the same in plain Python" in sentence for sentence in checked.passed)
