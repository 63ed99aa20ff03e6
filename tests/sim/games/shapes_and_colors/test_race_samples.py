"""What each card of a deck in words does in a set position. `race_table.py` draws the board."""

import csv
from pathlib import Path

import pytest
from race_table import GO, Table

with (Path(__file__).parent / "race_samples.csv").open(encoding="utf-8") as file:
    DECK = {row.pop("name"): row for row in csv.DictReader(file)}
SKATES, SWAP = "Pocket Skates", "Musical Seats"


@pytest.fixture
def draws(tmp_path):
    """Seat 1 goes from tile 12 to the red triangle on 13, which is a match, and draws the card."""

    def play(name, others=(30, 5), rolls=(), then=(), **more):
        game = Table(tmp_path, (12, *others), ["red triangle", *rolls], DECK, [name, *then], **more)
        return game.do(*["pass"] * ("pass" in game.options), 13)

    return play


@pytest.fixture
def holds(tmp_path):
    def play(hands, at=(12, 30, 5), rolls=(), **more):
        return Table(tmp_path, at, rolls, DECK, hands=hands, **more)

    return play


@pytest.mark.parametrize(
    ("name", "others", "after"),
    [
        ("Long Slope", (30, 5), (19, 30, 5)),
        ("Brisk Walk", (30, 5), (15, 30, 5)),
        ("Loose Lace", (30, 5), (10, 30, 5)),
        ("Wrong Bus", (30, 5), (GO, 30, 5)),
        ("Cherry Trail", (30, 5), (19, 30, 5)),
        ("Fallen Twinkle", (30, 5), (13, 30, 5)),  # there is no star behind
        ("Sneeze Gust", (30, 1), (13, 28, GO)),
        ("Dizzy at the Top", (30, 5), (13, 27, 5)),
        ("Wave Them Down", (30, 40, 5), (17, 30, 40, 5)),
        ("Wave Them Down", (3, 5), (13, 3, 5)),
        ("Caboose Boost", (30, 40), (21, 30, 40)),
        ("Caboose Boost", (30, 5), (14, 30, 5)),
    ],
)
def test_an_open_card_moves_tokens(draws, name, others, after):
    assert draws(name, others).at == after


def test_fallen_twinkle_goes_back_to_a_star_though_one_ahead_is_nearer(tmp_path):
    game = Table(tmp_path, (60, 5), ["red heart"], DECK, ["Fallen Twinkle"]).do(61)
    assert game.at == (36, 5)


@pytest.mark.parametrize(("luck", "tile"), [(0.0, 18), (0.49, 18), (0.5, 11), (0.99, 11)])
def test_warm_or_cool_goes_by_the_color_rolled(draws, luck, tile):
    assert draws("Warm or Cool", luck=luck).at[0] == tile


def test_nap_mat_costs_a_turn(draws):
    game = draws("Nap Mat").do("stay", "stay", "stay")
    assert (game.told("skipped"), game.turn) == ([(1,)], 2)


def test_double_dip_draws_two_cards(draws):
    assert draws("Double Dip", then=["Long Slope", "Brisk Walk"]).at[0] == 21


def test_another_lap_gives_one_more_turn_even_after_staying(draws):
    game = draws("Another Lap").do("stay")
    assert (game.turn, game.do("stay").turn) == (1, 2)


def test_two_doors_offers_both(draws):
    game = draws("Two Doors", then=["Brisk Walk"])
    assert game.options == {"you move forward to the next circle space", "you draw 1 card"}
    assert game.do("you draw 1 card").at[0] == 15
    assert draws("Two Doors").do("you move forward to the next circle space").at[0] == 43


def test_heavy_satchel_counts_the_hand(draws):
    assert draws("Heavy Satchel", hands={1: [SKATES, SWAP], 2: ["Shush"]}).at[0] == 11


def test_bridge_fare_is_a_choice_only_with_a_card_to_discard(draws):
    assert draws("Bridge Fare").at[0] == 7
    game = draws("Bridge Fare", hands={1: [SKATES, SWAP]}).do("you discard 1 secret card", SWAP)
    assert (game.at[0], game.hand(1)) == (13, [SKATES])


def test_one_mitten_leaves_only_the_shape_for_the_next_two_turns(draws):
    game, options = draws("One Mitten", (3, 5), rolls=["blue heart"] * 10), []
    for _ in range(4):
        options.append(game.options - {"stay"})
        game.do("stay", "stay", "stay")
    assert options == [{17, 25}, {25}, {25}, {17, 25}]


def test_star_chart_sticker_waits_for_a_star_and_works_once(draws):
    game = draws("Star Chart Sticker", (3, 5), rolls=["green star", "red star", "red star", "red star"])
    assert game.told("discard") == []
    assert (game.do(31).at[0], game.told("discard")) == (34, [("Star Chart Sticker",)])
    assert game.do("stay", "stay", 35).at[0] == 35


def test_wet_easel_makes_a_tile_every_color_for_everyone(draws):
    game = draws("Wet Easel", (11, 5), rolls=["blue heart", "red star", "green triangle"]).do(17, "stay")
    assert game.options == {10, 13, "stay"}
    assert game.do(13).told("match") == [(1,), (3,)]


def test_pocket_skates_move_their_holder(holds):
    assert holds({1: [SKATES]}).do(f"play {SKATES}").at == (16, 30, 5)


def test_crayon_box_goes_to_the_color_named(holds):
    game = holds({1: ["Crayon Box"]}).do("play Crayon Box")
    assert game.options == {"red", "orange", "yellow", "green", "blue", "purple"}
    assert game.do("blue").at[0] == 17


def test_musical_seats_swap_places(holds):
    assert holds({1: [SWAP]}).do(f"play {SWAP}", "aim 2").at == (30, 12, 5)


def test_toffee_puddle_costs_the_chosen_player_a_turn(holds):
    game = holds({1: ["Toffee Puddle"]}).do("play Toffee Puddle", "aim 2", "stay")
    assert (game.told("skipped"), game.turn) == ([(2,)], 3)


def test_magpie_swoop_takes_a_card(holds):
    game = holds({1: ["Magpie Swoop"], 2: [SKATES]}).do("play Magpie Swoop", "aim 2")
    assert (game.hand(1), game.hand(2)) == ([SKATES], [])


def test_wobbly_table_rerolls_one_of_another_players_dice(holds):
    game = holds({2: ["Wobbly Table"]}, rolls=["blue heart", "red diamond"])
    assert (game.asked, game.options) == (2, {"pass", "play Wobbly Table"})
    game.do("play Wobbly Table", "the shape die")
    assert (game.asked, game.options) == (1, {17, 19, "stay"})


def test_bike_helmet_stops_bumps_and_cards_until_the_end_of_the_next_turn(holds):
    rolls = ["red star", "red heart", "red star", "red heart"]
    game = holds({1: ["Bike Helmet"]}, at=(13, 12), rolls=rolls).do("play Bike Helmet", "stay", 13)
    assert game.at == (13, 12)
    assert game.do("stay", 13).at == (GO, 13)
    game = holds({1: ["Bike Helmet"]}, rolls=["red triangle"], draws=["Wrong Bus"]).do("play Bike Helmet", 13)
    assert game.at[0] == 13


def test_little_shadow_follows_only_another_player_onto_a_heart(holds):
    game = holds({2: ["Little Shadow"]}, at=(24, 3), rolls=["blue heart", "red heart"]).do(25)
    assert game.do("play Little Shadow").at == (25, 24)
    assert holds({1: ["Little Shadow"]}, at=(24, 3), rolls=["blue heart"]).do(25).asked == 2
    assert "pass" not in holds({2: ["Little Shadow"]}, at=(12, 3), rolls=["blue heart"]).do(17).options


def test_shush_discards_a_secret_card_unplayed(holds):
    game = holds({1: [SKATES], 2: ["Shush"]}).do(f"play {SKATES}", "play Shush")
    assert (game.at[0], game.told("discard")) == (12, [("Shush",), (SKATES,)])
    assert holds({1: [SKATES], 2: ["Shush"]}).do(f"play {SKATES}", "pass").at[0] == 16


def test_not_budging_sends_the_mover_to_go(holds):
    game = holds({2: ["Not Budging"]}, at=(12, 13), rolls=["red triangle"]).do(13)
    assert (game.do("play Not Budging").at, game.told("match")) == ((GO, 13), [])
