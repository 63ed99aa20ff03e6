"""Each rule of the four classics, with forced dice."""

import random
from itertools import product

import pytest
from classic_table import ClassicTable

from tabletune.sim.games import connect_four
from tabletune.sim.games.pig import HOLD, ROLL


@pytest.mark.parametrize(
    ("start", "spin", "end"),
    [(0, 2, 2), (0, 1, 38), (12, 4, 6), (97, 4, 97), (97, 1, 78)],
    ids=["moves", "climbs a ladder", "slides down a chute", "stays on an overshoot", "slides at the last"],
)
def test_in_chutes_a_player(start, spin, end):
    table = ClassicTable("chutes-and-ladders", [start, end]).play(spin)
    assert (table.squares, table.winners) == ([end, end], None)


@pytest.mark.parametrize(("start", "spin"), [(97, 3), (79, 1)])
def test_in_chutes_reaching_100_wins_even_by_ladder(start, spin):
    assert ClassicTable("chutes-and-ladders", [start]).play(spin).winners == [1]


GOOSE_THROWS = {
    "4 and 5 from the start go to 53": (0, (5, 4), 53),
    "3 and 6 from the start go to 26": (0, (3, 6), 26),
    "a goose repeats the throw": (3, (1, 1), 7),
    "geese repeat it again": (1, (2, 2), 13),
    "an overshoot counts back": (60, (3, 3), 60),
    "a goose met on the way back carries on backwards": (60, (3, 4), 52),
    "a goose can cause the overshoot": (51, (4, 4), 51),
    "the bridge leads to 12": (0, (3, 3), 12),
    "the maze leads to 30": (40, (1, 1), 30),
    "death leads to the start": (56, (1, 1), 0),
}


@pytest.mark.parametrize(("start", "dice", "end"), GOOSE_THROWS.values(), ids=GOOSE_THROWS)
def test_in_goose(start, dice, end):
    assert ClassicTable("goose", [start, 2]).play(*dice).squares == [end, 2]


def test_in_goose_landing_exactly_on_63_wins():
    assert ClassicTable("goose", [60, 2]).play(1, 2).winners == [1]


def test_in_goose_the_inn_costs_one_turn():
    table = ClassicTable("goose", [17, 2]).play(1, 1).play(1, 1).play().play(1, 2).play(1, 1)
    assert table.squares == [21, 7]


@pytest.mark.parametrize("trap", [31, 52])
def test_in_goose_a_trapped_player_waits_until_another_takes_their_place(trap):
    table = ClassicTable("goose", [trap, trap - 3]).play().play(1, 2).play(2, 2).play()
    assert table.squares == [trap + 4, trap]


@pytest.mark.parametrize(("start", "taken"), [(8, 10), (56, 0), (17, 19)])
def test_in_goose_a_player_whose_square_is_taken_goes_back(start, taken):
    assert ClassicTable("goose", [start, taken]).play(1, 1).squares == [start, taken]


def test_in_goose_going_back_to_the_inn_costs_no_turn():
    table = ClassicTable("goose", [19, 21]).play(1, 1).play(2, 2).play(1, 1)
    assert table.squares == [21, 25]


def test_in_goose_two_players_in_the_well_and_in_prison_draw_but_three_play_on():
    assert ClassicTable("goose", [29, 52]).play(1, 1).winners == []
    assert ClassicTable("goose", [29, 52, 2], players=3).play(1, 1).winners is None


def test_in_pig_holding_banks_the_rolls_and_ends_the_turn():
    state = ClassicTable("pig").play(2).play(6).play(action=HOLD).state
    assert (state.score[0], state.turn, state.at_stake) == (8, 1, 0)


def test_in_pig_a_1_loses_the_rolls_and_ends_the_turn():
    state = ClassicTable("pig").play(6).play(1).state
    assert (state.score[0], state.turn, state.at_stake) == (0, 1, 0)


def test_in_pig_only_banked_points_win_and_komi_counts_for_seat_2():
    table = ClassicTable("pig", goal=10, komi=4).play(1).play(6)
    assert table.winners is None
    assert table.play(action=HOLD).winners == [2]


@pytest.mark.parametrize("settings", [{"bot.hold.hold_at": 8}, {"goal": 8}])
def test_in_pig_the_bot_banks_at_its_limit_or_as_soon_as_that_wins(settings):
    assert ClassicTable("pig", **settings).play(5).play(2).choice == ROLL
    assert ClassicTable("pig", **settings).play(5).play(3).choice == HOLD


LINES = [
    cells
    for column, row, (right, up) in product(range(7), range(6), [(1, 0), (0, 1), (1, 1), (1, -1)])
    for cells in [{(column + right * n, row + up * n) for n in range(4)}]
    if all(x < 7 and 0 <= y < 6 for x, y in cells)
]


def test_in_connect_four_the_bitboard_finds_the_69_lines_and_no_other():
    assert len(LINES) == 69
    chance, board = random.Random(1), list(product(range(7), range(6)))
    for cells in [*LINES, *(set(chance.sample(board, 14)) for _ in range(3000))]:
        bits = sum(connect_four.cell(*cell) for cell in cells)
        assert connect_four.has_four(bits) == any(line <= cells for line in LINES)


def drop(columns):
    table = ClassicTable("connect-four")
    for column in columns:
        table.play(action=int(column))
    return table


def test_in_connect_four_a_diagonal_wins():
    table = drop("01122323353")
    assert table.winners == [1]
    assert connect_four.show(table.state, None, {}).splitlines()[2:] == [
        ". . . X . . .",
        ". . X X . . .",
        ". X X O . . .",
        "X O O O . O .",
    ]


def test_in_connect_four_a_full_column_is_closed():
    assert drop("333333").legal == [0, 1, 2, 4, 5, 6]


def test_in_connect_four_a_full_board_without_a_line_is_a_draw():
    assert drop("010101101010232323323232454545545454666666").winners == []
