"""The Stacking Maze, a rule at a time."""

import math
from itertools import combinations

import pytest
from maze_table import KEYS, Table, spaces

from tabletune.analysis import InputError, load_study, run

EXAMPLE = {"C3", "D3", "E3", "B4", "F4", "C5", "D5", "E5"}
CROSS = "Level 1 NESW @1"


@pytest.mark.parametrize("placement", ["adjacent_pieces", "fixed_pattern"])
def test_from_d4_one_may_place_on_exactly_the_eight_spaces_of_the_rulebook(placement):
    table = Table([CROSS], at="D4 D7", settings={"rules.placement": placement})
    assert table.targets("buy Level 1") == EXAMPLE


def test_the_surrounding_placement_reaches_no_further_than_the_neighbours():
    table = Table([CROSS], at="D4 D7", settings={"rules.placement": "surrounding"})
    assert table.targets("buy Level 1") == EXAMPLE - {"B4", "F4"}


@pytest.mark.parametrize(
    ("lines", "count", "enough"), [("rows_and_columns", 2118, all), ("rows_or_columns", 3602, any)]
)
def test_the_legal_hidings_are_those_of_the_written_rules(lines, count, enough):
    def is_legal(keys):
        axes = list(zip(*keys, strict=True))
        spread = all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) >= 3 for a, b in combinations(keys, 2))
        halved = any(max(axis) <= 3 or min(axis) >= 3 for axis in axes)
        return spread and not halved and enough(len(set(axis)) == 3 for axis in axes)

    trios = filter(is_legal, combinations([divmod(space, 7) for space in range(49)], 3))
    expected = {sum(1 << 7 * row + column for row, column in keys) for keys in trios}
    design = Table(settings={"rules.key_lines": lines}).design
    assert design.hidings == len(expected) == count
    assert set(design.hiding[:count]) == expected


@pytest.mark.parametrize("under", range(6))
def test_a_piece_goes_on_a_space_one_or_two_levels_below_it(under):
    table = Table([f"Level {level} NS @1" for level in range(1, 6)], f"D2:NS:{under}" if under else "")
    fitting = {level for level in range(1, 6) if "D2" in table.targets(f"buy Level {level}")}
    assert fitting == {under + 1, under + 2} & {1, 2, 3, 4, 5}


def test_a_piece_must_connect_and_have_no_exit_off_the_board():
    assert Table(["Level 1 NE @1"]).targets("buy Level 1") == {"D2"}
    assert Table(["Level 1 ES @1"]).targets("buy Level 1") == {"C1"}


def test_a_piece_may_be_turned_only_under_rotate_on_place():
    assert Table(["Level 1 NE @1"], settings={"rules.rotate_on_place": True}).targets("buy Level 1") == {
        "C1",
        "D2",
        "E1",
    }


def test_nobody_builds_on_a_space_where_a_player_stands():
    assert "D2" in Table(["Level 2 NS @1"], "D2:NS:1").targets("buy Level 2")
    assert "D2" not in Table(["Level 2 NS @1"], "D2:NS:1", at="D1 D2").targets("buy Level 2")


def test_a_move_follows_connections_up_to_its_length_and_ends_elsewhere():
    table = Table(["Move 2 @1", "Move 4 @1"], "D2:NS:1 D3:NS:1 C1:SW:1")
    assert table.targets("buy Move 2") == {"D2", "D3"}
    assert table.targets("buy Move 4") == {"D2", "D3", "D4", "C4", "E4"}


def test_an_exact_move_uses_every_step_may_double_back_and_ends_elsewhere():
    table = Table([f"Move {n} @1" for n in range(1, 5)], "D2:NS:1 D3:NS:1", settings={"rules.exact_moves": True})
    assert [table.targets(f"buy Move {n}") for n in range(1, 5)] == [{"D2"}, {"D3"}, {"D2", "D4"}, {"D3", "C4", "E4"}]


def test_blocking_closes_the_opponents_space_but_never_d4():
    def reach(opponent):
        table = Table(["Move 4 @1"], "D2:NS:1 D3:NS:1", f"D1 {opponent}", settings={"rules.blocking": True})
        return table.targets("buy Move 4")

    assert reach("D3") == {"D2"}
    assert reach("D4") == {"D2", "D3", "D4", "C4", "E4"}


def test_a_key_is_revealed_beside_the_seeker_only_when_the_turn_ends():
    table = Table(["Move 2 @1"], "C1:EW:1 B1:EW:1")
    assert "reveal" not in table.do("buy Move 2: B1")
    assert "reveal" in table.do("end")
    assert table.state.revealed[0] == spaces("A1")


def test_passing_over_a_key_does_not_pick_it_up_but_ending_a_move_on_it_does():
    table = Table(["Move 2 @1", "Move 1 @1"], "C1:EW:1 B1:EW:1", keys=("C1 G2 A7", KEYS))
    assert table.do("buy Move 2: B1") == ["buy", "move"]
    assert table.do("buy Move 1: C1") == ["buy", "move", "reveal", "pick_up"]


def test_a_player_carries_one_key_at_a_time():
    table = Table(["Move 1 @1"], "C1:EW:1", keys=("C1 G2 A7", KEYS))
    table.carry(0, "G2")
    assert table.do("buy Move 1: C1") == ["buy", "move", "reveal"]


def test_a_delivery_raises_the_income_and_a_key_on_d4_follows_it_at_once():
    table = Table(["Move 1 @1"], at="C4 D7", keys=("D4 A1 G7", KEYS))
    table.carry(0, "A1")
    assert table.do("buy Move 1: D4") == ["buy", "move", "reveal", "deliver", "pick_up", "deliver"]
    assert (table.state.income, table.state.over) == (5, 0)


def test_the_last_delivery_wins_at_once():
    table = Table(["Move 1 @1"], at="C4 D7", settings={"rules.keys_to_win": 1})
    table.carry(0, "A1")
    table.do("buy Move 1: D4")
    assert table.state.over and list(table.state.won[:2]) == [1, 0]


def test_a_purse_holds_ten_times_the_income_and_the_rest_is_lost():
    table = Table(purse=29)
    table.do("end", "end")
    assert (table.state.purse[0], table.state.coins_lost) == (30, 2)


def test_a_player_buys_at_most_three_items_a_turn():
    table = Table(["Move 1 @1"] * 4, at="D4 D7")
    table.do("buy Move 1: C4", "buy Move 1: D4", "buy Move 1: E4")
    assert set(table.legal) == {"end"}


def test_an_item_that_can_be_neither_used_nor_stored_cannot_be_bought():
    table = Table(["Move 1 @1"])
    assert set(table.legal) == {"end", "store Move 1"}
    table.keep("Rotate")
    assert not any("Move 1" in words for words in table.legal)


def test_a_player_who_bought_nothing_last_turn_must_buy():
    table = Table()
    table.do("end", "end")
    table.stock("Move 1 @1")
    assert set(table.legal) == {"store Move 1"}


def test_the_duty_to_buy_is_waived_when_nothing_can_be_bought_and_then_stands():
    table = Table(settings={"shop.purchase_every": 1})
    table.keep("Move 1")
    table.stock("Move 2 @1")
    assert set(table.legal) == {"end", "discard Move 1"}
    assert "waive" in table.do("end")
    assert table.state.turns_without_buying[0] == 1


def test_rotate_and_devolve_spare_d4_the_starts_and_occupied_spaces():
    table = Table(["Rotate @1", "Devolve @1"], "D2:NS:2 D3:NS:2 A1:ES:1", at="C4 D3")
    assert table.targets("buy Rotate") == {"D2"}
    assert table.targets("buy Devolve") == {"D2", "E4"}


def test_an_inheritance_triples_the_next_income_once_a_game():
    table = Table(["Inheritance @5"] * 2, purse=10)
    table.do("buy Inheritance", "end", "end")
    assert table.state.purse[0] == 5 + 9
    assert "buy Inheritance" not in table.legal


def test_a_reservation_takes_one_off_and_bars_the_opponent_for_five_turns():
    table = Table(["Move 5 @3", "Reserve @1"], settings={"shop.purchase_every": 0})
    table.do("buy Reserve: Move 5", "end")
    barred = []
    for _ in range(6):
        barred.append(not any(action >> 10 & 63 == 0 for action in table.stepper.legal() if action))
        table.do("end", "end")
    assert barred == [True] * 5 + [False]
    assert table.state.price[0] == 2


def test_prices_decay_after_each_round_but_never_below_one():
    table = Table(
        ["Move 1 @0", "Move 2 @1", "Move 3 @2", "Move 4 @5"], settings={"shop.decay_chance": 1, "shop.decay_step": 2}
    )
    assert "decay" not in table.do("end")
    table.do("end")
    assert list(table.state.price[:4]) == [0, 1, 1, 3]


@pytest.mark.parametrize(("scale", "price"), [(0.7, 4), (0.5, 3), (0.01, 1), (5, 20)])
def test_a_scaled_price_is_rounded_half_up_and_kept_from_one_to_twenty(scale, price):
    settings = {"shop.price_scale.movement": scale, "items.move_5.price_spread": 0}
    result = run(load_study("stacking-maze", settings | {"shop.decay_chance": 0, "items.reserve.weight": 0}), games=50)
    assert result["counters.price_paid.move_5"].value == price


def test_a_shelf_stocks_its_items_in_proportion_to_their_weights():
    result = run("stacking-maze", games=2000)
    weights = {"rotate": 3, "devolve": 2, "extra_slot": 2, "inheritance": 2, "reserve": 1}
    stocked = {item: result.value(f"counters.stocked.{item}") * result.games for item in weights}
    total = sum(stocked.values())
    for item, weight in weights.items():
        assert abs(stocked[item] - total * weight / 10) < 4 * math.sqrt(total * weight / 10 * (1 - weight / 10))


def test_thinking_time_is_log_normal_and_a_turn_beyond_the_nets_is_lost():
    settings = {"clock.nets": 0, "clock.turn_seconds": 45 * math.exp(0.35)}
    result = run(load_study("stacking-maze", settings), games=2000)
    lost, beyond_one_sigma = result.value("counters.turns_lost") * result.games / result.turns_played, 0.158655
    assert abs(lost - beyond_one_sigma) < 4 * math.sqrt(lost * (1 - lost) / result.turns_played)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"board.start": "D1:ESW D4:NS"}, "no piece on D7"),
        ({"board.start": "D1:NS D4:NS D7:EW"}, "exit off the board"),
        ({"board.start": "D1:ESW D4:N D7:EW"}, "two or more exits"),
        ({"items.move_2.shelf": "movment"}, 'row 8: the shelf is "movment". Did you mean "movement"'),
        ({"items.move_2.shelf": "".join(chr(0xFEE0 + ord(c)) for c in "movement")}, 'Did you mean "movement"'),
        ({"slots.start": 4}, "cannot be above slots.max"),
        ({"items.level_1.amount": 6}, "level must be from 1 to 5"),
        ({"items.level_1.shape": "blob"}, "straight, corner, tee, cross"),
        ({f"shop.shelves.level_{n}": 20 for n in (1, 2, 3)}, "the most is 60"),
    ],
)
def test_an_impossible_design_is_refused_with_its_cause(settings, said):
    with pytest.raises(InputError, match=said):
        load_study("stacking-maze", settings)
