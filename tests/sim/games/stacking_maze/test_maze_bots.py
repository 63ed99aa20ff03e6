"""The maze's bots play with purpose, see only their own seat's view, and respond to the economy."""

import copy
from itertools import pairwise

import numpy as np
import pytest
from maze_table import KEYS, Table

from tabletune.analysis import compare, load_study, run
from tabletune.sim.engine.stepper import Stepper
from tabletune.sim.games.stacking_maze.bots.key_odds import count_hidings

BOTS = ["planner", "saver", "rusher", "saboteur", "greedy", "random"]
ROAD = "D2:NS:1 D3:NS:1 D5:NS:1 D6:NS:1"


def played(games, **settings):
    return run(load_study("stacking-maze", settings), games=games)


def moments(bot, number):
    """A game at each decision after the hiding, with the hidings that fit what the deciding seat has seen."""
    stepper = Stepper(load_study("stacking-maze", {"bots": [bot], "max_rounds": 15}).simulator(), number)
    stepper.start()
    state, hidings = stepper.state, np.asarray(stepper.design.hiding[: stepper.design.hidings])
    while not state.over:
        if state.hidings_made == 2:
            yield stepper, hidings[hidings & state.searched[state.seat] == state.revealed[state.seat]]
        stepper.step(stepper.choice())


@pytest.mark.parametrize("bot", BOTS)
def test_moving_unrevealed_keys_never_changes_the_seekers_choice(bot):
    chance, moved = np.random.default_rng(1), 0
    for stepper, fitting in moments(bot, 3):
        state, mind = stepper.state, stepper.bots[stepper.state.seat]
        truth, memory, choices = state.keys[state.seat], copy.copy(mind._words), set()
        for hiding in (*chance.choice(fitting, 3), truth):
            state.keys[state.seat] = hiding
            choices.add(stepper.choice())
            mind._words[:] = memory
            moved += hiding != truth
        assert len(choices) == 1
    assert moved > 50


def test_the_planner_counts_exactly_the_hidings_that_fit_what_it_has_seen():
    keys_found = set()
    for number in range(2):
        for stepper, fitting in moments("planner", number):
            state, mind = stepper.state, stepper.bots[stepper.state.seat]
            found = int(state.revealed[state.seat])
            if found.bit_count() < 3:
                count_hidings(state, stepper.design, mind)
                assert list(mind.odds[7:56]) == [((fitting & ~found) >> space & 1).sum() for space in range(49)]
                keys_found.add(found.bit_count())
    assert keys_found == {0, 1, 2}


@pytest.mark.parametrize(("rival", "least"), [("random", 0.99), ("greedy", 0.70)])
def test_the_planner_beats_the_simpler_bots_with_seats_rotated(rival, least):
    assert played(1500, bots=["planner", rival])["bots.planner"].low > least


def test_greedy_finishes_most_of_its_own_games():
    assert played(500, bots=["greedy"])["unfinished"].high < 0.1


@pytest.mark.parametrize("bot", BOTS[:4])
def test_a_planner_against_itself_nearly_always_finishes(bot):
    assert played(3000, bots=[bot])["unfinished"].high < 0.005


def homeward(*arguments, **more):
    table = Table(*arguments, **more)
    table.carry(0, "A1")
    return table


@pytest.mark.parametrize("level", range(1, 6))
def test_each_level_of_piece_is_bought_to_open_the_way_home(level):
    wall = f"D2:EW:{level - 1}" if level > 1 else ""
    table = homeward([f"Level {level} NS @{level}", "Move 3 @3"], f"{wall} D3:NS:5")
    assert table.turn() == [f"buy Level {level}: D2 NS", "buy Move 3: D4"]


@pytest.mark.parametrize(("steps", "start"), [(1, "D3"), (2, "D2"), (3, "D1"), (4, "C1"), (5, "B1")])
def test_each_move_is_bought_when_it_is_the_cheapest_that_reaches_d4(steps, start):
    table = homeward([f"Move {n} @{n}" for n in range(1, 6)], f"{ROAD} C1:EW:1 B1:EW:1", f"{start} D7")
    assert table.turn()[0] == f"buy Move {steps}: D4"


def test_with_exact_moves_the_planner_takes_a_move_that_can_end_on_d4():
    shop, exact = ["Move 4 @1", "Move 5 @3"], {"rules.exact_moves": True}
    assert homeward(shop, ROAD).turn()[0] == "buy Move 4: D4"
    assert homeward(shop, ROAD, purse=3, settings=exact).turn() == ["buy Move 5: D4"]


def test_the_planner_keeps_the_one_shape_that_fits_the_corner_where_its_key_lies():
    table = Table(["Level 1 NE @2", "Level 1 NW @2", "Level 1 ES @2"], keys=("A1 G2 C7", KEYS), purse=2)
    table.know(0, "A1 G2 C7")
    table.carry(0, "G2")
    assert table.turn() == ["store Level 1"]
    assert table.state.vacant >> 2 & 1


def test_rotate_is_bought_to_open_the_way_home():
    assert homeward(["Rotate @4", "Move 3 @3"], "D2:EW:4 D3:NS:1").turn() == ["buy Rotate: D2 NS", "buy Move 3: D4"]


def test_devolve_is_bought_so_that_a_cheap_piece_can_cover_a_high_one():
    table = homeward(["Devolve @4", "Level 2 NS @2", "Move 3 @3"], "D2:NE:5 D3:NS:1 C1:SW:5 E1:ES:5")
    assert table.turn() == ["buy Devolve: D2", "buy Level 2: D2 NS", "buy Move 3: D4"]


def test_the_saver_buys_a_slot_and_fills_it_with_a_bargain():
    table = Table(["Extra Slot @6", "Move 4 @1"], bot="saver")
    table.keep("Move 5")
    assert table.turn() == ["buy Extra Slot", "store Move 4"]


def test_an_inheritance_is_bought_only_if_it_brings_more_than_it_costs():
    assert Table(["Inheritance @5"], purse=6, settings={"income.start": 5}).turn() == ["buy Inheritance"]
    assert Table(["Inheritance @5"], purse=6, settings={"income.start": 2}).turn() == []


def against_a_carrier(shop, bot, purse):
    table = Table(shop, "D5:NS:1 D6:NS:1", bot=bot, purse=purse)
    table.carry(1, "A1")
    table.state.purse[1] = 10
    return table.turn()


def test_the_saboteur_reserves_the_move_that_the_opponent_needs():
    assert against_a_carrier(["Move 3 @3", "Reserve @1"], "saboteur", 1) == ["buy Reserve: Move 3"]


def test_the_saboteur_turns_a_piece_out_of_the_opponents_way_and_the_rusher_does_not():
    assert against_a_carrier(["Rotate @4"], "saboteur", 5) in (["buy Rotate: D5 EW"], ["buy Rotate: D6 EW"])
    assert against_a_carrier(["Rotate @4"], "rusher", 5) == []


def test_the_planner_reserves_what_it_is_saving_for():
    table = homeward(["Move 3 @4", "Reserve @1"], ROAD, purse=1)
    assert table.turn() == ["buy Reserve: Move 3"]


def test_the_planner_saves_for_an_overpriced_move_when_there_is_no_other():
    shop = ["Move 1 @20", "Level 1 NESW @1"]
    assert homeward(shop, ROAD, purse=18).turn() == []
    assert homeward(shop, ROAD, purse=20).turn() == ["buy Move 1: D2"]


def test_the_bots_favour_neither_side_of_the_board():
    result = played(6000)
    for left, right in (("c1", "e1"), ("c7", "e7"), ("b4", "f4")):
        a, b = (result[f"counters.built.{space}"] for space in (left, right))
        assert abs(a.value - b.value) < 4 * (a.half_width + b.half_width) / 1.96


def test_the_planner_clears_a_shelf_on_which_nothing_fits():
    assert homeward(["Level 1 EW @1"], "C1:SW:5 E1:ES:5").turn() == ["store Level 1"]


def test_the_planner_steps_off_a_key_and_back_to_pick_it_up():
    table = Table(["Move 1 @1"] * 2, "D2:NS:1", keys=("D1 A5 G7", KEYS))
    table.know(0, "D1")
    assert table.turn() == ["buy Move 1: D2", "buy Move 1: D1"]


def test_far_hidings_are_the_farthest_from_d4_and_edge_hidings_the_most_on_the_border():
    steps, border = {}, {}
    for style in ("random", "far", "edges"):
        result = played(400, **{"bot.planner.hiding": style})
        keys = {
            (abs(x - 3), abs(y - 3), name): result.value(f"counters.keys_hidden.{name}")
            for x, column in enumerate("abcdefg")
            for y, name in enumerate(f"{column}{row}" for row in range(1, 8))
        }
        steps[style] = sum((x + y) * count for (x, y, _), count in keys.items())
        border[style] = sum(count for (x, y, _), count in keys.items() if 3 in (x, y))
    assert steps["far"] > steps["edges"] > steps["random"]
    assert border["edges"] > border["far"] > border["random"]


def change(key, before, after, metric, games=1000):
    return compare(load_study("stacking-maze", {key: before}), vs={key: after}, games=games).difference[metric]


@pytest.mark.slow
@pytest.mark.parametrize("row", load_study("stacking-maze").tables["items"][0].rows, ids=lambda row: row["name"])
def test_an_item_is_bought_less_as_its_price_rises(row):
    item = row["name"].lower().replace(" ", "_")
    for before, after in ((row["price"] - 1, row["price"] + 2), (row["price"] + 2, 20)):
        assert change(f"items.{item}.price", before, after, f"counters.bought.{item}").high < 0


@pytest.mark.parametrize(("key", "values"), [("income.start", (2, 3, 5)), ("shop.decay_chance", (0, 0.1, 0.5))])
def test_games_shorten_as_income_or_decay_rises(key, values):
    for before, after in pairwise(values):
        assert change(key, before, after, "rounds.mean").high < 0


@pytest.mark.parametrize(
    "settings",
    [
        {"shop.shelves.abilities": 0},
        {"shop.price_scale.abilities": 5},
        {"shop.price_scale.pieces": 2, "shop.price_scale.movement": 2, "shop.price_scale.abilities": 2},
        {"items.level_1.weight": 0},
        {"rules.placement": "fixed_pattern", "rules.blocking": True},
        {"rules.exact_moves": True},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_the_planner_finishes_and_still_beats_greedy_in_another_shop_or_under_other_rulings(settings):
    assert played(1000, **settings)["unfinished"].high < 0.02
    assert played(400, bots=["planner", "greedy"], **settings)["bots.planner"].low > 0.6


def test_the_planner_values_new_items_by_their_effects(tmp_path):
    shop = tmp_path / "shop.csv"
    new = ["Hop,new,1,2,0,0,jump,2,", "Gift,new,1,1,0,0,coins,5,", "Swindle,new,1,5,0,0,coins,1,"]
    new += ["Tax,new,1,1,0,0,steal_coins,4,", "Move 6,movement,1,3,0,0,move,6,"]
    shop.write_text(
        load_study("stacking-maze").files("items")[0].read_text(encoding="utf-8") + "\n".join(new), encoding="utf-8"
    )
    result = played(1000, **{"shop.file": str(shop), "shop.shelves.new": 4, "shop.decay_chance": 0})

    def taken(item):
        return result.value(f"counters.used.{item}") / result.value(f"counters.stocked.{item}")

    assert {item: taken(item) for item in ("hop", "gift", "tax", "move_6") if taken(item) <= 0.5} == {}
    assert taken("swindle") < 0.05
    assert result["unfinished"].high < 0.01
