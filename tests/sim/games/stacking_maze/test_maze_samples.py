"""Each of a designer's twenty items is read, and does in a set position what it says, or is refused."""

from functools import partial

import pytest
from maze_table import spaces
from maze_words_table import REFUSED, REWORDED, ROAD, SAMPLE, WordsTable

from tabletune.sim.games.stacking_maze.grid import EXIT_NAMES, ROW_1, SPACE_NAMES
from tabletune.sim.games.stacking_maze.words import VOCABULARY


@pytest.fixture
def table(tmp_path):
    return partial(WordsTable, tmp_path)


def test_two_texts_are_refused_as_written_at_the_word_that_is_at_fault():
    readings = {name: VOCABULARY.read(row["text"], held=True) for name, row in SAMPLE.items()}
    refused = {name: reading.problems[0].word for name, reading in readings.items() if reading.problems}
    assert refused == {REFUSED: "unoccupied", "Bell Wire": "When"}
    assert "The next time" in readings["Bell Wire"].problems[0].message
    assert not VOCABULARY.read(REWORDED["Bell Wire"], held=True).problems


@pytest.mark.parametrize(("name", "ends"), [("Short Step", "D2"), ("Steady March", "D2 D3 D4")])
def test_a_move_is_the_rulebooks(table, name, ends):
    game = table(name)
    targets = {SPACE_NAMES[action & 63] for action in game.stepper.legal() if game.words(action) == "buy It"}
    assert targets == set(ends.split())


def test_finders_bond_pays_for_one_delivery(table):
    game = table("Finder's Bond", ["Move 1 @0"] * 3, at="D3 D7", settings={"shop.purchases_per_turn": 4})
    game.carry(0, "A1")
    game.do("buy It")
    assert game.state.purse[0] == 10
    game.do("buy Move 1: D4")
    assert game.state.purse[0] == 18
    game.carry(0, "G2")
    game.do("buy Move 1: D3", "buy Move 1: D4")
    assert (game.state.delivered[0], game.state.purse[0]) == (2, 18)


def test_homing_chalk_returns_each_player_to_their_own_start(table):
    game = table("Homing Chalk", pieces="", at="C4 E4")
    game.do("buy It")
    assert game.at(0) == "D1"
    game.next_turn("It @0")
    game.do("buy It")
    assert game.at(1) == "D7"
    game.next_turn("It @0")
    assert "buy It" not in game.legal


@pytest.mark.parametrize(("name", "purses"), [("Found Purse", [12, 3]), ("Survey Fee", [16, 3]), ("Gate Tax", [10, 0])])
def test_coins_are_gained_and_lost(table, name, purses):
    game = table(name)
    game.state.purse[1] = 3
    game.do("buy It")
    assert list(game.state.purse) == purses


def test_mortar_course_raises_a_neighbour_that_is_below_level_5(table):
    game = table("Mortar Course", pieces=f"{ROAD} C2:EW:5 E2:EW:4", at="D2 D7")
    game.do("buy It")
    assert game.options() == {"D3", "E2"}
    game.do("E2")
    assert (game.level("E2"), game.level("D3")) == (5, 2)


def test_bell_wire_stops_the_opponent_once_and_only_its_owner_sees_where(table):
    game = table("Bell Wire")
    game.do("buy It", "D5")
    assert "marked D5" in game.view(0)
    assert "marked" not in game.view(1)
    game.next_turn("Move 4 @0", "Move 1 @0", "Move 2 @0")
    game.do("buy Move 4: D3")
    assert game.at(1) == "D5"
    game.do("buy Move 1: D6", "buy Move 2: D4")
    assert game.at(1) == "D4"


def test_pry_bar_uncovers_the_piece_beneath(table):
    game = table("Pry Bar", ["Level 3 NS @0", "It @0"], at="D1 D6")
    game.do("buy Level 3: D2 NS", "buy It")
    assert game.options() == {"D2", "D3", "D5", "C4", "E4"}
    game.do("D2")
    assert (game.level("D2"), EXIT_NAMES[game.state.exits[SPACE_NAMES.index("D2")]]) == (1, "NESW")
    game.do("buy It", "D2")
    assert game.level("D2") == 0


def test_lead_soles_allow_one_space_in_each_of_two_turns(table):
    game = table("Lead Soles")
    game.do("buy It")
    for ends in ({"D6"}, {"D5", "D7"}):
        game.next_turn("Move 3 @0", "Move 1 @0")
        assert game.targets("buy Move 3") == ends
        game.do(f"buy Move 3: {min(ends)}")
        assert not game.targets("buy Move 1")
        game.next_turn("Move 3 @0")
        assert game.targets("buy Move 3") == {"D2", "D3", "D4"}
    game.next_turn("Move 3 @0")
    assert "D2" in game.targets("buy Move 3")


def test_stipend_raises_one_players_income_and_purse_limit(table):
    game = table("Stipend", purse=30)
    game.do("buy It", "end", "end")
    assert list(game.state.purse) == [34, 3]


@pytest.mark.parametrize(("answer", "level", "kept"), [("use It", 2, False), ("pass", 1, True)])
def test_warding_nail_may_cancel_an_ability_but_no_move(table, answer, level, kept):
    game = table("Warding Nail")
    assert "buy It" not in game.legal
    game.do("store It")
    game.next_turn("Move 1 @0", "Devolve @4")
    game.do("buy Move 1: D6", "buy Devolve: D3")
    assert (game.state.seat, game.options()) == (0, {"use It", "pass"})
    game.do(answer)
    assert (game.level("D3"), game.state.stored[0, 0] >= 0) == (level, kept)
    assert (game.state.seat, game.state.purse[1]) == (1, 16)


@pytest.mark.parametrize(("carrying", "ends"), [(False, "D2 D3 D4 D5 C4 E4"), (True, "D2 D3")])
def test_light_pack_is_shorter_with_a_key(table, carrying, ends):
    game = table("Light Pack")
    if carrying:
        game.carry(0, "A1")
    game.do("buy It")
    assert game.options() == set(ends.split())
    game.do("D3")
    assert game.at() == "D3"


def test_dowsing_twig_tells_of_a_line_but_not_of_a_space(table):
    game = table("Dowsing Twig", ["It @0"])
    assert game.do("buy It", "row 1")[-1] == "key_in_line"
    assert (game.state.hints[0, 0], game.state.searched[0], game.state.revealed[0]) == (ROW_1, 0, 0)
    assert game.do("buy It", "column B")[-1] == "no_key_in_line"
    assert game.state.searched[0] == spaces("B1 B2 B3 B4 B5 B6 B7")


@pytest.mark.parametrize(("start", "after"), [(1, 2), (3, 3)])
def test_belt_pouch_stops_at_its_own_limit(table, start, after):
    game = table("Belt Pouch", settings={"slots.start": start, "slots.max": 5})
    game.do("buy It")
    assert game.state.slots[0] == after


def test_trade_token_cheapens_one_piece_of_this_turn(table):
    game = table("Trade Token", ["Level 3 NS @7", "Level 4 NS @3", "Move 1 @2"])
    game.do("buy It")
    assert list(game.state.price[1:4]) == [3, 1, 2]
    game.do("store Level 3")
    assert (game.state.purse[0], game.state.price[2]) == (7, 3)
    game = table("Trade Token", ["Level 3 NS @7"])
    game.do("buy It", "end", "end")
    assert game.state.price[1] == 7


def test_wall_vault_crosses_a_wall_to_a_piece_of_a_near_level(table):
    game = table("Wall Vault", pieces=f"{ROAD} C3:NS:3 E3:NS:4", at="D3 D7")
    game.do("buy It")
    assert game.options() == {"D2", "C3"}
    game.do("C3")
    assert game.at() == "C3"


def test_quarter_crank_turns_a_quarter_and_never_toward_the_edge(table):
    game = table("Quarter Crank", ["It @0"], pieces="B2:NE:1 A3:NS:1 A5:NE:1")
    game.do("buy It")
    assert game.options() == {"B2", "A5"}
    game.do("B2")
    assert game.options() == {"ES", "NW"}
    game.do("NW", "buy It", "A5")
    assert [EXIT_NAMES[game.state.exits[SPACE_NAMES.index(name)]] for name in ("B2", "A5")] == ["NW", "ES"]
