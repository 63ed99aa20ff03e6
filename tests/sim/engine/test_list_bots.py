"""The base `list`, in games that are written in Python."""

import tomllib
from pathlib import Path

import pytest
from engine_toys import toy
from zone_tables import started, study_of, take

from tabletune.analysis import InputError, check, load_study, run
from tabletune.configs import CUSTOM
from tabletune.sim import move_card
from tabletune.sim.engine.kernel import Mode, kernel_for

AUCTION = """
class State(GameState):
    pass

BID, PASS = Action("bid {amount}"), Action("pass")

def legal(state, design):
    for amount in range(-1, 5):
        offer(state, pack(BID, amount))
    offer(state, PASS)
"""


def listing(**lists):
    return {"bot.x": {"base": "list", **lists}, "bots": ["x"]}


def choice(stepper):
    return stepper.label(stepper.choice())


def after_the_first_hand(**lists):
    """Seat 1 has 5 coins, and Pennies in play. It owns 7 Pennies and 3 Huts, and there are 4 Castles."""
    stepper = started(toy("market", listing(**lists)))
    take(stepper, "play Penny")
    stepper.state.coins, stepper.state.score[0] = 5, 20
    return stepper


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("you own fewer than 4 Hut", True),
        ("you own fewer than three Huts", False),
        ("you own exactly 10 cards", True),
        ("you own a Crown", False),
        ("you own no Crown", True),
        ("your hand has 4 or fewer cards", True),
        ("your hand has 3 or fewer cards", False),
        ("your deck has more than 4 cards", True),
        ("you have a Penny in your in play", True),
        ("the Castle pile has at least 5 cards", False),
        ("the supply has 4 or more Castles", True),
        ("the trash is empty", True),
        ("the Penny pile is empty", True),
        ("your score is at least 20", True),
        ("your score is over 20", False),
        ("you own a Hut and you own a Crown", False),
        ("you own a Crown or your score is under 21", True),
    ],
)
def test_it_takes_the_first_legal_entry_whose_condition_holds(condition, holds):
    stepper = after_the_first_hand(buy=["Crown", f"Library if {condition}", "Shilling"])
    assert choice(stepper) == ("buy Library" if holds else "buy Shilling")


def test_a_condition_is_about_the_seat_that_decides():
    stepper = after_the_first_hand(buy=["Library if you own no Library", "nothing"])
    take(stepper, "buy Library")
    stepper.state.coins = 5
    assert choice(stepper) == "buy Library"
    take(stepper, "buy nothing")
    stepper.state.coins = 5
    assert choice(stepper) == "buy nothing"


def test_verbs_are_tried_in_the_order_written_which_is_part_of_the_study():
    lists = {"buy": ["Hut"], "play": ["any"]}
    turned = dict(reversed(lists.items()))
    assert [choice(after_the_first_hand(**one)).split()[0] for one in (lists, turned)] == ["buy", "play"]
    assert toy("market", listing(**lists)).identity != toy("market", listing(**turned)).identity


def test_with_no_entry_it_declines_if_it_may():
    stepper = after_the_first_hand(trash=["Castle"])
    move_card(stepper.state, stepper.state.supply, stepper.state.hand[0], 6)
    take(stepper, "play Bonfire")
    assert choice(stepper) == "decline"


def test_a_part_that_is_left_out_is_chosen_at_random():
    def choices(entry):
        stepper = started(toy("masks", listing(play=[entry]) | {"players": 3}))
        return {choice(stepper) for _ in range(40)}

    anything = choices("any")
    card = min(anything).split()[1]
    assert choices(card) == {f"play {card} at Seat 2", f"play {card} at Seat 3"}
    assert choices(f"{card} at seat 3") == {f"play {card} at Seat 3"}
    assert choices("any at Seat 2") == {one for one in anything if one.endswith("2")}


def test_a_game_without_zones_has_numbers_and_plain_actions(tmp_path):
    def first(**lists):
        return choice(
            started(study_of(tmp_path, AUCTION, "legal=legal, actions=[BID, PASS]", settings=listing(**lists)))
        )

    assert first(bid=[9, "3 if your score is over 0", "-1"]) == "bid -1"
    assert first(**{"pass": ["if your score is exactly 0"]}, bid=[3]) == "pass"


@pytest.mark.parametrize(
    ("verb", "entry", "said"),
    [
        ("by", "Hut", 'no action starts with "by".*Did you mean "buy"'),
        ("buy", "Castel", 'fits no action.*Did you mean "castle"'),
        ("buy", "Hut if you feel lucky", '"you feel lucky" is not understood'),
        ("buy", "Hut if you own 2 Huts", "is not understood"),
        ("buy", "Hut if you own a Hut twice", "is not understood"),
        ("buy", "Hut if you own at least many Huts", '"many" is not a whole number'),
        ("buy", "Hut if your deck has a Crown", "cannot see the cards in deck"),
        ("buy", "Hut if you own a Hut and you own a Crown or the trash is empty", "could mean two things"),
    ],
)
def test_a_bad_entry_is_refused_even_in_a_bot_that_is_not_seated(verb, entry, said):
    with pytest.raises(InputError, match=said) as refused:
        toy("market", {"bot.x": {"base": "list", verb: [entry]}})
    assert refused.value.details[0].key == f"bot.x.{verb}"


def test_a_table_without_one_has_the_same_bots_and_kernel_as_ever():
    plain, defined = toy("market"), toy("market", {"bot.x": {"base": "list", "buy": ["Hut"]}})
    assert list(plain.bots) == ["spender", "random", "search", "learner"]
    assert kernel_for(defined.simulator().game, Mode(jit=False)) is kernel_for(plain.game, Mode(jit=False))


def test_a_games_own_bot_named_list_wins(tmp_path):
    rules = AUCTION + "\ndef own(state, design, bot):\n    return PASS\n"
    study = study_of(tmp_path, rules, 'legal=legal, actions=[BID, PASS], bots={"list": Bot(own)}')
    assert choice(started(study.set({"bot.x.base": "list", "bots": ["x"]}))) == "pass"


def hoarder():
    page = (Path(__file__).parents[3] / "docs" / "bots.md").read_text(encoding="utf-8")
    return tomllib.loads(page.split("```toml")[1].split("```")[0]) | {"bots": ["hoarder", "random"]}


def test_lists_are_inherited_stored_and_followed_in_a_searchs_playouts(tmp_path):
    study = load_study(CUSTOM, hoarder() | {"bot.y": {"base": "hoarder", "stop": "any"}, "bot.search.rollout": "y"})
    assert study.bots["search"].lists == {**study.bots["hoarder"].lists, "stop": ("any",)}
    run(study, games=2, jit=False, out=tmp_path)
    assert load_study(tmp_path).identity == study.identity


@pytest.mark.trial
def test_it_compiles_to_the_same_games_and_beats_random_play():
    assert check(load_study(CUSTOM, hoarder()), jobs=1).result["bots.hoarder"].low > 0.5
