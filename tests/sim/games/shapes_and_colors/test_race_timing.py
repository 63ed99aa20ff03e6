"""When `balanced` plays its secret cards. The board is drawn in race_table.py, and END is 73."""

from functools import partial

import pytest
from race_table import GO, Table


def secret(effect, amount=None, target=None):
    return {"effect": effect, "amount": amount, "target": target, "secret": "yes", "count": 2}


SECRETS = {
    "Switch": secret("swap", None, "opponent"),
    "Banish": secret("to_go", None, "opponent"),
    "Shove": secret("move", -25, "opponent"),
    "Push": secret("move", -5, "opponent"),
    "Freeze": secret("skip", 3, "opponent"),
    "Sprint": secret("move", 5),
    "Rocket": secret("move", 30),
    "Thief": secret("steal", None, "opponent"),
    "Shield": secret("shield"),
}
AGAINST_A_RIVAL = ["Switch", "Banish", "Shove", "Push", "Freeze"]


@pytest.fixture
def table(tmp_path):
    return partial(Table, tmp_path, deck=SECRETS)


@pytest.mark.parametrize("card", AGAINST_A_RIVAL)
def test_a_card_against_a_rival_is_held_until_they_near_the_end(table, card):
    assert table(at=(2, 40), hands={1: [card]}).choice() == "pass"
    assert table(at=(2, 62), hands={1: [card]}).choice() == f"play {card}"


def test_a_switch_waits_through_the_roll_of_a_rival_who_is_no_threat(table):
    game = table(at=(5, 62, 2), hands={3: ["Switch"]})
    assert game.choice() == "pass"
    assert game.do("pass", "stay").choice() == "play Switch"
    assert game.do("play Switch").choice() == "aim 2"


def test_a_full_hand_gives_up_another_card_and_never_the_switch(table):
    assert table(at=(2, 40), hands={1: ["Switch", "Sprint"]}, hand_limit=2).choice() == "play Sprint"
    assert table(at=(2, 40), hands={1: ["Switch"]}, hand_limit=1).choice() == "pass"


def test_its_own_moves_are_held_until_together_they_win(table):
    assert table(at=(37, GO), hands={1: ["Rocket", "Sprint"]}).choice() == "pass"
    game = table(at=(38, GO), hands={1: ["Rocket", "Sprint"]})
    assert game.do(game.choice()).do(game.choice()).winners == [1]


def test_a_bump_is_worth_a_card_early(table):
    assert table(at=(35, 40), hands={1: ["Sprint"]}).choice() == "play Sprint"


def test_a_card_is_stolen_as_soon_as_there_is_one(table):
    assert table(hands={1: ["Thief"]}).choice() == "pass"
    assert table(hands={1: ["Thief"], 2: ["Shield"]}).choice() == "play Thief"


def test_a_shield_is_kept_for_a_switch_only_if_the_deck_has_one(table):
    pushed = {"at": (GO, 68), "hands": {1: ["Push"], 2: ["Shield"]}}
    assert table(**pushed).do("play Push", "aim 2").choice() == "pass"
    mild = {name: SECRETS[name] for name in ("Push", "Shield")}
    assert table(**pushed, deck=mild).do("play Push", "aim 2").choice() == "play Shield"
    switched = table(at=(GO, 68), hands={1: ["Switch"], 2: ["Shield"]}).do("play Switch", "aim 2")
    assert switched.choice() == "play Shield"


def after_the_roll(table, at, roll, hands):
    game = table(at=at, rolls=[roll], hands=hands, secrets_after_roll=True)
    assert game.choice() == "pass"
    return game.do("pass")


@pytest.mark.parametrize("card", ["Switch", "Push"])
def test_where_the_ruling_allows_it_a_card_waits_for_a_winning_roll(table, card):
    # The last square is tile 42, and the last circle 48.
    assert after_the_roll(table, (44, GO), "red circle", {2: [card]}).choice() == "pass"
    assert after_the_roll(table, (44, GO), "red square", {2: [card]}).choice() == f"play {card}"


def test_the_roller_moves_first_if_the_dice_then_win(table):
    assert after_the_roll(table, (39, GO), "red square", {1: ["Sprint"]}).choice() == "play Sprint"
    assert after_the_roll(table, (39, GO), "red heart", {1: ["Sprint"]}).choice() == "pass"


def test_a_player_steps_out_of_the_way_of_a_bump(table):
    assert after_the_roll(table, (20, 37), "blue square", {2: ["Sprint"]}).choice() == "play Sprint"
    assert after_the_roll(table, (20, 37), "blue heart", {2: ["Sprint"]}).choice() == "pass"
