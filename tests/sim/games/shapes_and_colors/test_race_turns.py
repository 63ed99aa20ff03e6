"""Each rule of a turn, with forced dice. The board is drawn in race_table.py."""

from functools import partial

import pytest
from race_table import END, GO, Table

SONG = {"Song": {"effect": "none", "count": 3}}


@pytest.fixture
def table(tmp_path):
    return partial(Table, tmp_path)


def test_a_roll_offers_the_next_tile_of_the_color_or_of_the_shape(table):
    assert table(rolls=["blue triangle"]).options == {5, 13, "stay"}


def test_the_tile_a_player_stands_on_is_not_a_destination(table):
    assert table(at=(6, GO), rolls=["purple square"]).options == {12, 37, "stay"}


def test_movement_next_also_offers_the_next_tile_with_both(table):
    assert table(rolls=["blue triangle"], movement="next").options == {5, 13, 17, "stay"}


def test_movement_any_offers_every_tile_ahead_with_the_color_or_the_shape(table):
    game = table(at=(50, GO), rolls=["blue triangle"], movement="any")
    assert game.options == {51, 52, 53, 54, 59, 65, 71, "stay"}


def test_a_move_without_a_match_passes_play_on(table):
    game = table(at=(GO, GO, GO), rolls=["blue triangle"]).do(13)
    assert (game.at, game.turn, game.count("matches")) == ((13, GO, GO), 2, 0)


def test_play_passes_from_the_last_seat_to_the_first(table):
    assert table(at=(GO, GO, GO)).do("stay", "stay", "stay").told("turn") == [(1,), (2,), (3,), (1,)]


def test_staying_loses_the_turn_even_when_a_match_was_offered(table):
    game = table(rolls=["red square"]).do("stay")
    assert (game.at, game.turn, game.count("stays")) == ((GO, GO), 2, 1)


@pytest.mark.parametrize("movement", ["nearest", "next", "any"])
def test_end_is_offered_when_no_tile_ahead_has_the_shape(table, movement):
    assert END in table(at=(42, GO), rolls=["red square"], movement=movement).options


@pytest.mark.parametrize("movement", ["nearest", "next", "any"])
def test_end_is_offered_when_no_tile_ahead_has_the_color(table, movement):
    assert END in table(at=(67, GO), rolls=["red star"], movement=movement).options


@pytest.mark.parametrize("movement", ["nearest", "next", "any"])
def test_end_is_not_offered_while_both_the_color_and_the_shape_lie_ahead(table, movement):
    assert table(at=(71, GO), rolls=["purple star"], movement=movement).options == {72, "stay"}


def test_reaching_end_wins_and_is_no_match(table):
    game = table(at=(72, GO), rolls=["purple star"], deck=SONG).do(END)
    assert (game.winners, game.told("match"), game.told("draw")) == ([1], [], [])


def test_progress_is_the_tile_over_ends(table):
    assert table(at=(GO, 20, 72)).progress == pytest.approx([0, 20 / 73, 72 / 73])


def test_landing_on_a_player_bumps_them_to_go(table):
    game = table(at=(GO, 13), rolls=["blue triangle"]).do(13)
    assert (game.at, game.count("bumps"), game.count("tiles_lost")) == ((13, GO), 1, 13)


def test_passing_a_player_does_not_bump_them(table):
    assert table(at=(GO, 5), rolls=["blue triangle"]).do(13).at == (13, 5)


def test_a_tile_that_a_player_has_left_is_free(table):
    game = table(at=(13, GO), rolls=["blue star", "blue triangle"]).do(31, 13)
    assert (game.at, game.count("bumps")) == ((31, 13), 0)


def test_any_number_may_stand_on_go(table):
    game = table(at=(5, 13, GO, GO), rolls=["blue triangle"]).do(13)
    assert (game.at, game.count("bumps")) == ((13, GO, GO, GO), 1)


def test_without_bumps_players_share_a_tile(table):
    assert table(at=(GO, 13), rolls=["blue triangle"], bump=False).do(13).at == (13, 13)


def test_bump_to_swap_sends_the_victim_to_where_the_mover_was(table):
    assert table(at=(4, 13), rolls=["blue triangle"], bump_to="swap").do(13).at == (13, 4)


def test_bump_to_a_number_sends_the_victim_back_so_many_tiles(table):
    assert table(at=(GO, 13), rolls=["blue triangle"], bump_to=3).do(13).at == (13, 10)


def test_a_victim_goes_on_back_to_the_first_free_tile(table):
    assert table(at=(GO, 13, 10, 9), rolls=["blue triangle"], bump_to=3).do(13).at == (13, 8, 10, 9)


def test_the_tile_that_the_mover_left_is_free_for_the_victim(table):
    assert table(at=(10, 13), rolls=["blue triangle"], bump_to=3).do(13).at == (13, 10)


def test_a_victim_goes_no_farther_back_than_go(table):
    assert table(at=(GO, 13), rolls=["blue triangle"], bump_to=50).do(13).at == (13, GO)


def test_a_match_draws_a_card_and_rolls_again_in_the_same_turn(table):
    game = table(rolls=["blue square", "red heart"], deck=SONG).do(5)
    assert game.told("draw") == [(1, "Song")]
    assert (game.turn, game.count("turns"), game.options) == (1, 1, {7, 25, "stay"})


def test_the_other_destination_of_a_matching_roll_is_no_match(table):
    game = table(rolls=["blue square"], deck=SONG).do(1)
    assert (game.turn, game.told("draw")) == (2, [])


def test_a_match_on_an_occupied_tile_both_bumps_and_draws(table):
    game = table(at=(GO, 5), rolls=["blue square"], deck=SONG).do(5)
    assert (game.at, game.turn, game.told("draw")) == ((5, GO), 1, [(1, "Song")])


def test_without_go_again_a_match_draws_but_play_passes_on(table):
    game = table(rolls=["blue square"], deck=SONG, go_again=False).do(5)
    assert (game.turn, game.told("draw")) == (2, [(1, "Song")])


def test_without_cards_a_match_only_rolls_again(table):
    game = table(rolls=["blue square"], deck=SONG, cards=False).do(5)
    assert (game.turn, game.told("draw")) == (1, [])


def test_the_clock_counts_30_seconds_a_roll_and_10_a_card(table):
    assert table(rolls=["blue square"], deck=SONG).do(5).count("seconds") == 30 + 10 + 30
