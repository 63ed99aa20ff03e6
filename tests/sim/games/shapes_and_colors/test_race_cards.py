"""Each card effect and each rule of the deck, with forced dice and draws. The board is drawn in race_table.py."""

from functools import partial

import pytest
from race_table import END, GO, Table


def card(effect, amount=None, target=None, **cells):
    return {"effect": effect, "amount": amount, "target": target} | cells


def secret(*effect, **cells):
    return card(*effect, secret="yes", **cells)


SECRETS = {
    "Sprint": secret("move", 5, count=3),
    "Push": secret("move", -5, "opponent"),
    "Quake": secret("move", -5, "others"),
    "Freeze": secret("skip", 1, "opponent"),
    "Thief": secret("steal", None, "opponent"),
    "Coffee": secret("extra_roll"),
    "Shield": secret("shield", count=3),
    "Reroll": secret("reroll"),
    "Face": secret("set_die"),
}


@pytest.fixture
def table(tmp_path):
    return partial(Table, tmp_path, deck=SECRETS)


@pytest.fixture
def draws(tmp_path):
    """Seat 1 matches on the red triangle, tile 13, and draws the card that is given."""

    def play(drawn, others=(GO,), rolls=(), deck=None, then=(), **more):
        deck = {"It": drawn} | SECRETS | (deck or {})
        return Table(tmp_path, (12, *others), ["red triangle", *rolls], deck, ["It", *then], **more).do(13)

    return play


def test_an_open_card_is_resolved_at_once_and_the_player_rolls_again_from_there(draws):
    game = draws(card("move", 3), rolls=["red heart"])
    assert (game.at, game.turn, game.options) == ((16, GO), 1, {19, 25, "stay"})
    assert game.told("discard") == [("It",)]


def test_move_with_a_negative_amount_goes_back(draws):
    assert draws(card("move", -3)).at == (10, GO)


def test_a_blank_amount_is_one(draws):
    assert draws(card("move")).at == (14, GO)


def test_a_cards_move_stops_at_go_and_bumps_nobody_there(draws):
    game = draws(card("move", -50))
    assert (game.at, game.count("bumps")) == ((GO, GO), 0)


def test_a_cards_move_stops_at_end_and_wins(draws):
    game = draws(card("move", 500))
    assert (game.at, game.winners) == ((END, GO), [1])


def test_without_cards_can_win_a_cards_move_stops_on_the_last_tile(draws):
    game = draws(card("move", 500), cards_can_win=False)
    assert (game.at, game.winners) == ((72, GO), [])


def test_a_player_can_win_on_anothers_turn(draws):
    assert draws(card("move", 8, "leader"), others=(70,)).winners == [2]


def test_the_game_ends_at_once_and_the_rest_of_the_card_is_not_resolved(draws):
    game = draws(card("move", 8, "others"), others=(69, 70))
    assert (game.at, game.winners) == ((13, END, 70), [2])


def test_a_cards_move_bumps(draws):
    assert draws(card("move", 3), others=(16,)).at == (16, GO)


def test_a_cards_move_can_bump_the_cards_own_player(draws):
    assert draws(card("move", -5, "leader"), others=(18,)).at == (GO, 13)


def test_a_cards_move_is_never_a_match(draws):
    game = draws(card("move", 36))  # to the other red triangle
    assert (game.at, game.count("matches"), game.count("cards_drawn")) == ((49, GO), 1, 1)


@pytest.mark.parametrize(
    ("sought", "tile"),
    [({"color": "red"}, 19), ({"shape": "star"}, 31), ({"color": "blue", "shape": "circle"}, 47)],
    ids=["color", "shape", "both"],
)
def test_go_to_moves_to_the_next_such_tile(draws, sought, tile):
    assert draws(card("go_to", **sought)).at == (tile, GO)


def test_go_to_with_minus_one_moves_to_the_previous_such_tile(draws):
    assert draws(card("go_to", -1, shape="square")).at == (6, GO)


def test_go_to_stays_if_there_is_no_such_tile(draws):
    assert draws(card("go_to", -1, shape="star")).at == (13, GO)
    assert draws(card("go_to", 1, "leader", shape="square"), others=(60,)).at == (13, 60)


def test_a_later_go_to_takes_the_cards_color_unless_it_has_its_own(draws):
    assert draws(card("go_to", color="red", effect2="go_to")).at == (25, GO)
    assert draws(card("go_to", color="red", effect2="go_to", shape2="star")).at == (31, GO)


def test_to_go_returns_the_target_to_go(draws):
    game = draws(card("to_go"), others=(5,))
    assert (game.at, game.count("worst_setback")) == ((GO, 5), 13)


def test_swap_changes_places_and_bumps_nobody(draws):
    game = draws(card("swap", None, "leader"), others=(40,))
    assert (game.at, game.count("bumps")) == ((40, 13), 0)


def test_skip_never_cuts_short_a_turn_that_has_begun(draws):
    assert draws(card("skip")).turn == 1


def test_skip_costs_the_target_their_next_turns(draws):
    game = draws(card("skip", 2)).do("stay", "stay", "stay", "stay")
    assert game.told("skipped") == [(1,), (1,)]
    assert [seat for seat, _, _ in game.told("roll")] == [1, 1, 2, 2, 2, 1]


def test_skips_add_up(draws):
    game = draws(card("skip", 1, "others", effect2="skip", amount2=2, target2="others")).do(*["stay"] * 4)
    assert (game.told("skipped"), game.turn) == ([(2,)] * 3, 2)


def test_a_skipped_turn_counts_as_a_turn_and_has_no_roll(draws):
    game = draws(card("skip", 1, "others")).do("stay")
    assert (game.count("turns"), game.count("rolls")) == (3, 3)


def test_extra_rolls_come_on_top_of_the_one_for_the_match(draws):
    game = draws(card("extra_roll", 2), rolls=["red heart", "blue star", "red square"]).do(19, 23)
    assert game.turn == 1
    assert (game.do(25).turn, game.count("matches")) == (2, 1)


def test_extra_rolls_won_on_anothers_turn_wait_for_ones_own(table):
    game = table(hands={2: ["Coffee"]}).do("play Coffee", "stay")
    assert game.turn == 2
    assert game.do(1).turn == 2
    assert game.do(7).turn == 1


def test_staying_forfeits_extra_rolls(draws):
    game = draws(card("extra_roll", 2)).do("stay")
    assert game.turn == 2
    assert game.do("stay", 19).turn == 2


def test_draw_resolves_each_card_before_the_next_and_is_discarded_last(draws):
    game = draws(card("draw", 2), deck={"Hop": card("move", 3), "Home": card("to_go")}, then=["Home", "Hop"])
    order = [(event.name, event.fields["card"]) for event in game.events if event.name in ("draw", "discard")]
    assert order == [
        ("draw", "It"),
        ("draw", "Home"),
        ("discard", "Home"),
        ("draw", "Hop"),
        ("discard", "Hop"),
        ("discard", "It"),
    ]
    assert game.at == (3, GO)


def test_none_does_nothing_on_the_board(draws):
    game = draws(card("none", 5, "opponent"), others=(20,))
    assert (game.at, game.told("aim"), game.told("discard")) == ((13, 20), [], [("It",)])


def test_a_cards_effects_happen_in_order(draws):
    assert draws(card("to_go", effect2="move", amount2=4)).at == (4, GO)


def test_the_player_chooses_the_opponent(draws):
    game = draws(card("move", -5, "opponent"), others=(30, 40))
    assert (game.asked, game.options) == (1, {"aim 2", "aim 3"})
    assert game.do("aim 2").at == (13, 25, 40)


def test_a_card_has_one_opponent_for_all_its_effects(draws):
    game = draws(card("move", -5, "opponent", effect2="skip", target2="opponent"), others=(30, 40)).do("aim 3")
    assert (game.at, game.told("skip")) == ((13, 30, 35), [(3, 1)])


def test_the_player_can_be_the_leader_or_the_last(draws):
    assert draws(card("move", 1, "leader"), others=(5,)).at == (14, 5)
    assert draws(card("move", 1, "last"), others=(20,)).at == (14, 20)


def test_a_tie_goes_to_the_first_in_turn_order_after_the_player(table):
    deck = {"Help": secret("move", 8, "last")}
    assert table(at=(GO, GO, 20, GO), deck=deck, hands={2: ["Help"]}).do("play Help").at == (GO, GO, 20, 8)


def test_the_leader_is_found_again_for_each_effect(draws):
    twice = card("move", -15, "leader", effect2="move", amount2=-1, target2="leader")
    assert draws(twice, others=(30, 40)).at == (13, 29, 25)


def test_others_move_one_at_a_time_each_from_where_they_then_stand(draws):
    assert draws(card("move", 5, "others"), others=(20, 25)).at == (13, 25, 5)


def test_a_draw_from_an_empty_deck_reshuffles_the_discards(table):
    game = table(rolls=["red square", "yellow square"], deck={"Song": card("none")}).do(1, 3)
    assert (game.told("draw"), game.told("reshuffle"), game.count("reshuffles")) == ([(1, "Song")] * 2, [(1,)], 1)


def test_nothing_is_drawn_when_the_deck_and_the_discards_are_empty(table):
    game = table(rolls=["red square"], deck={"Shield": secret("shield")}, hands={2: ["Shield"]}).do(1)
    assert (game.told("draw"), game.turn) == ([], 1)


def test_a_card_cannot_draw_itself(table):
    assert table(rolls=["red square"], deck={"More": card("draw")}).do(1).told("draw") == [(1, "More")]


def test_a_secret_card_is_kept(draws):
    game = draws(secret("move", 5))
    assert (game.at, game.hand(1), game.options) == ((13, GO), ["It"], {"play It", "pass"})


def test_a_secret_card_over_the_hand_limit_is_played_at_once(draws):
    game = draws(secret("move", 5), hands={1: ["Shield"]}, hand_limit=1)
    assert (game.at, game.hand(1), game.count("forced_plays")) == ((18, GO), ["Shield"], 1)


@pytest.mark.parametrize("effect", ["shield", "reroll", "set_die"])
def test_a_secret_card_over_the_hand_limit_with_nothing_to_act_on_is_discarded(draws, effect):
    game = draws(secret(effect), hand_limit=0)
    assert (game.hand(1), game.told("play"), game.told("discard")) == ([], [], [("It",)])


def test_a_shield_over_the_hand_limit_still_has_its_other_effects(draws):
    assert draws(secret("shield", effect2="move", amount2=2), hand_limit=0).at == (15, GO)


def test_before_a_roll_each_seat_is_asked_once_in_turn_order_from_the_roller(table):
    game = table(at=(GO, GO, GO), hands={seat: ["Sprint"] for seat in (1, 2, 3)}).do("pass", "pass", "pass", "stay")
    assert [game.asked, game.do("pass").asked, game.do("pass").asked] == [2, 3, 1]
    assert "stay" in game.do("pass").options


def test_a_seat_may_play_any_number_of_secret_cards_before_a_roll(table):
    game = table(hands={2: ["Sprint", "Sprint"]}).do("play Sprint", "play Sprint")
    assert (game.at, game.hand(2), game.turn) == ((GO, 10), [], 1)


def test_no_secret_card_is_played_on_a_skipped_turn(table):
    game = table(at=(GO, GO, GO), hands={1: ["Freeze"], 2: ["Sprint"]}).do("play Freeze", "aim 2", "pass", "stay")
    assert (game.told("skipped"), game.turn, game.asked) == ([(2,)], 3, 2)


def test_with_own_turn_timing_only_the_roller_plays_secret_cards(table):
    game = table(hands={2: ["Sprint"]}, secret_timing="own_turn")
    assert game.options == {1, 31, "stay"}
    assert game.do("stay").options == {"play Sprint", "pass"}


def test_with_own_turn_timing_shields_still_react(table):
    assert table(at=(GO, 31), hands={2: ["Shield"]}, secret_timing="own_turn").do(31, "play Shield").at == (GO, 31)


def test_by_default_nobody_is_asked_between_a_roll_and_its_move(table):
    assert table(hands={2: ["Push"]}).do("pass").options == {1, 31, "stay"}


def test_with_secrets_after_the_roll_each_seat_is_asked_again_from_the_roller(table):
    game = table(hands={1: ["Sprint"], 2: ["Push"]}, secrets_after_roll=True).do("pass", "pass")
    assert (game.count("rolls"), game.asked, game.options) == (1, 1, {"play Sprint", "pass"})
    assert (game.do("pass").asked, game.do("pass").options) == (2, {1, 31, "stay"})


def test_a_roller_who_is_moved_after_the_roll_keeps_the_dice_and_starts_from_the_new_tile(table):
    game = table(at=(33, GO), rolls=["red star"], hands={2: ["Push"]}, secrets_after_roll=True)
    game.do("pass", "play Push", "aim 1")
    assert (game.at, game.count("rolls"), game.options) == ((28, GO), 1, {31, "stay"})


@pytest.mark.parametrize("change", [["play Reroll"], ["play Face", "turn blue"]])
def test_changed_dice_can_be_answered_again(table, change):
    game = table(hands={1: ["Reroll", "Face"], 2: ["Push"]}, secrets_after_roll=True).do("pass", "pass", *change)
    assert (game.asked, game.options) == (2, {"play Push", "pass"})


def test_with_own_turn_timing_only_the_roller_answers_the_dice(table):
    game = table(hands={1: ["Sprint"], 2: ["Push"]}, secret_timing="own_turn", secrets_after_roll=True).do("pass")
    assert (game.options, game.do("pass").options) == ({"play Sprint", "pass"}, {1, 31, "stay"})


def test_steal_takes_a_secret_card_from_the_target(table):
    game = table(hands={1: ["Thief"], 2: ["Reroll"]}).do("play Thief", "aim 2")
    assert (game.hand(1), game.hand(2)) == (["Reroll"], [])


def test_steal_from_an_empty_hand_takes_nothing(table):
    game = table(hands={1: ["Thief"]}).do("play Thief", "aim 2")
    assert (game.hand(1), game.told("steal")) == ([], [])


def test_a_card_stolen_over_the_hand_limit_is_played_at_once(table):
    deck = SECRETS | {"Raid": card("steal", None, "others")}
    hands = {1: ["Shield"], 2: ["Sprint"]}
    game = table(rolls=["red square"], deck=deck, draws=["Raid"], hands=hands, hand_limit=1).do("pass", 1)
    assert (game.at, game.hand(1), game.hand(2)) == ((6, GO), ["Shield"], [])


def test_reroll_rolls_both_dice_again(table):
    game = table(rolls=["red circle", "blue heart"], hands={1: ["Reroll"]})
    assert game.options == {1, 7, "stay", "play Reroll"}
    assert (game.do("play Reroll").options, game.count("rolls")) == ({5, 25, "stay"}, 2)


def test_set_die_turns_one_die_to_any_face(table):
    game = table(rolls=["blue circle"], hands={1: ["Face"]}).do("play Face")
    assert len(game.options) == 12
    assert game.do("turn heart").options == {5, 25, "stay"}


def test_a_die_that_was_turned_can_make_a_match(table):
    game = table(rolls=["blue circle"], hands={1: ["Face"]}, draws=["Shield"]).do("play Face", "turn red", 7)
    assert game.told("match") == [(1,)]


def test_reroll_and_set_die_are_only_for_ones_own_roll(table):
    assert table(hands={2: ["Reroll", "Face"]}).options == {1, 31, "stay"}


def test_a_card_drawn_by_a_dice_card_cannot_change_the_dice(table):
    deck = SECRETS | {"Dig": secret("set_die", effect2="draw", amount2=2), "Lucky": secret("reroll", effect2="none")}
    game = table(deck=deck, hands={1: ["Dig"]}, draws=["Shield", "Lucky"], hand_limit=1).do("play Dig", "turn blue")
    assert (game.told("play"), game.options) == ([(1, "Dig"), (1, "Lucky")], {5, 31, "stay"})


def test_a_shielded_bump_leaves_the_mover_where_they_were_with_no_match(table):
    game = table(at=(12, 13), rolls=["red triangle"], hands={2: ["Shield"]}).do(13)
    assert (game.asked, game.options) == (2, {"play Shield", "pass"})
    game.do("play Shield")
    assert (game.at, game.hand(2), game.told("match"), game.turn) == ((12, 13), [], [], 2)


def test_a_shield_may_be_held_back_and_then_the_bump_and_the_match_stand(table):
    game = table(at=(12, 13), rolls=["red triangle"], hands={2: ["Shield"]}, draws=["Reroll"]).do(13, "pass")
    assert (game.at, game.hand(2), game.told("match")) == ((13, GO), ["Shield"], [(1,)])


def test_extra_rolls_stand_after_a_shielded_bump(table):
    assert table(at=(GO, 1), hands={1: ["Coffee"], 2: ["Shield"]}).do("play Coffee", 1, "play Shield").turn == 1


def test_a_shield_cancels_a_card_for_its_holder_alone(table):
    game = table(at=(GO, 20, 30), hands={1: ["Quake"], 2: ["Shield"]}).do("play Quake", "play Shield")
    assert game.at == (GO, 20, 25)


def test_one_shield_covers_all_of_a_cards_effects(draws):
    twice = card("move", -5, "others", effect2="skip", target2="others")
    game = draws(twice, others=(30,), hands={2: ["Shield", "Shield"]}).do("play Shield")
    assert (game.at, game.told("skip"), game.hand(2), game.asked) == ((13, 30), [], ["Shield"], 1)


def test_a_shield_does_not_cancel_ones_own_card(draws):
    assert draws(card("move", -3), hands={1: ["Shield"]}).at == (10, GO)


def test_a_bump_by_a_card_needs_its_own_shield(table):
    game = table(at=(GO, 20, 15), hands={1: ["Push"], 3: ["Shield"]}).do("play Push", "aim 2")
    assert game.asked == 3
    assert game.do("play Shield").at == (GO, 20, 15)


def test_a_shields_other_effects_come_before_the_rest_of_the_card_that_it_answered(table):
    deck = SECRETS | {"Dodge": secret("shield", effect2="move", amount2=2)}
    game = table(at=(GO, 20, 30), deck=deck, hands={1: ["Quake"], 2: ["Dodge"]}).do("play Quake", "play Dodge")
    assert game.told("move") == [(2, 20, 22), (3, 30, 25)]
