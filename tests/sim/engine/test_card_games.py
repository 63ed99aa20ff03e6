"""A deck-builder and a deduction game, written with zones, named actions and choices alone."""

import random
import shutil
from collections import Counter
from itertools import chain

import pytest
from engine_toys import TOYS, toy
from zone_tables import options, redealer, started, take, zone_seen

from tabletune.analysis import InputError, check, load_study, run
from tabletune.configs import CUSTOM
from tabletune.sim import card_at, may_use, size_of
from tabletune.sim.engine.kernel import Mode, bindings, is_shipped, uses
from tabletune.sim.engine.rules.zones import FIRST_ZONE, store_of
from tabletune.sim.games import shipped_game


def held(state, *zones):
    return Counter(card_at(state, zone, depth) for zone in zones for depth in range(size_of(state, zone)))


def edited(folder, name, old, new):
    rules = (TOYS / f"{name}.py").read_text(encoding="utf-8")
    assert old in rules
    shutil.copy(TOYS / f"{name}.csv", folder)
    (folder / "game.py").write_text(rules.replace(old, new), encoding="utf-8")
    return folder / "game.py"


@pytest.mark.parametrize("name", ["market", "masks"])
def test_it_passes_check_with_no_redeal_or_invariant_of_its_own(name):
    study = toy(name, {"max_rounds": 20})
    checked = check(study, games=1 if name == "market" else 10, jit=False)
    assert "No card was made or lost." in checked.passed
    assert uses(study.game, may_use)
    assert not is_shipped(study.game)


@pytest.mark.slow
def test_the_deduction_game_compiles_to_the_same_games_and_a_search_wins_it():
    table = toy("masks", {"bots": ["search", "random", "random"], "bot.search.playouts": 100})
    assert run(table, games=600)["bots.search"].low > 0.45
    simulator = table.set({"bot.search.playouts": 5}).simulator()
    compiled, plain = (simulator.play(0, 10, Mode(jit=jit), whole_rows=True).rows for jit in (True, False))
    assert compiled.tolist() == plain.tolist()


def layout(state):
    zones = range(FIRST_ZONE, FIRST_ZONE + store_of(state).zones)
    return [[card_at(state, zone, depth) for depth in range(size_of(state, zone))] for zone in zones]


@pytest.mark.parametrize("path", [TOYS / "market.py", TOYS / "masks.py", CUSTOM], ids=["market", "masks", "harbor"])
def test_in_random_games_no_card_is_lost_and_no_seats_view_or_redeal_depends_on_the_hidden(path):
    study, chance, unlike = load_study(path), random.Random(2), 0
    redealt, stepper, twin = redealer(study), started(study), started(study)
    cards = Counter(chain(*layout(stepper.state)))
    for step in range(1, 120):
        stepper.step(chance.choice(stepper.legal()))
        if stepper.state.over:
            stepper = started(study, step)
        seat = chance.randrange(study.players)
        twin.state._words[:] = redealt(stepper, seat, step)._words
        real, imagined = layout(stepper.state), layout(twin.state)
        assert Counter(chain(*real)) == Counter(chain(*imagined)) == cards
        assert twin.view(seat) == stepper.view(seat)
        assert layout(redealt(twin, seat, 7)) == layout(redealt(stepper, seat, 7))
        unlike += real != imagined
    assert unlike > 90


def test_a_rivals_hand_mixes_with_their_own_deck_alone():
    study = toy("market", {"players": 3})
    stepper, redealt, chance, changed = started(study), redealer(study), random.Random(1), 0
    for step in range(250):
        state = stepper.state
        stepper.step(stepper.choice() if step % 3 else chance.choice(stepper.legal()))
        if step % 10 == 0:
            copy = redealt(stepper, 0, step + 1)
            assert held(copy, copy.hand[0]) == held(state, state.hand[0])
            for seat in range(3):
                assert held(copy, copy.hand[seat], copy.deck[seat]) == held(state, state.hand[seat], state.deck[seat])
            changed += held(copy, copy.hand[1]) != held(state, state.hand[1])
    assert changed > 5


def test_with_one_deck_a_hand_mixes_with_all_unseen_cards_unless_it_was_looked_at():
    study = toy("masks")
    stepper = next(one for number in range(50) if "play Spy at Seat 2" in options(one := started(study, number)))
    take(stepper, "play Spy at Seat 2")
    state, redealt = stepper.state, redealer(study)
    (spied,) = [card for card in zone_seen(stepper, 0, "hand", 1) if card]
    assert spied in zone_seen(stepper, 1, "hand", 1)
    assert zone_seen(stepper, 2, "hand", 1) == (None, None)
    copies = [redealt(stepper, 0, seed) for seed in range(1, 80)]
    assert all(study.inputs.names("cards").index(spied) in held(copy, copy.hand[1]) for copy in copies)
    unseen = held(state, state.deck, state.set_aside, state.hand[2])
    assert {card_at(copy, copy.hand[2], 0) for copy in copies} >= unseen.keys()


def test_a_view_reads_as_the_table_looks():
    stepper = started(toy("market", {"cards.hut.start": 0}))
    take(stepper, "play Penny", "play Penny")
    assert stepper.view(1).text.splitlines()[2:] == [
        "  trash: empty",
        "Seat 1",
        "  deck: 2 unseen",
        "  hand: 3 unseen",
        "  in play: Penny x2",
        "  discards: empty",
        "Seat 2 (you)",
        "  deck: 2 unseen",
        "  hand: Penny x5",
        "  in play: empty",
        "  discards: empty",
        "Scores: Seat 1 has 0, Seat 2 has 0",
    ]
    assert options(stepper) == ["play Penny", "buy Hut", "buy Bonfire", "buy nothing"]


BARRED = {"bots": ["picky", "spender", "spender"], "bot.picky.base": "spender", "bot.picky.without": "Shilling"}


def test_cards_are_counted_by_seat_and_by_bot_and_a_barred_bot_buys_none():
    study = toy(
        "market", {"players": 3, "max_rounds": 5, **BARRED, "targets": {"counters.bought.hut.bot.picky": [0, 9]}}
    )
    games, counted = 4, Counter()
    for number in range(games):
        stepper = started(study, number)
        while not stepper.state.over:
            action, seat = stepper.choice(), stepper.state.seat
            verb, _, card = stepper.label(action).lower().partition(" ")
            bot = "picky" if stepper.state._barred[seat] >= 0 else "spender"
            counted.update([(verb, card), (verb, card, seat + 1), (verb, card, bot)])
            stepper.step(action)
    result = run(study, games=games, jit=False)
    for verb, count in (("buy", "bought"), ("play", "played")):
        for card in map(str.lower, study.inputs.names("cards")):
            assert result.value(f"counters.{count}.{card}") * games == counted[verb, card]
            for seat in (1, 2, 3):
                assert result.value(f"counters.{count}.{card}.seat.{seat}") * games == counted[verb, card, seat]
            for bot, seats in (("picky", 1), ("spender", 2)):
                assert result.value(f"counters.{count}.{card}.bot.{bot}") * games * seats == counted[verb, card, bot]
    assert counted["buy", "shilling", "picky"] == 0 < counted["buy", "shilling", "spender"]
    assert result.value("counters.drawn.penny") > result.value("counters.played.penny") > 0
    assert [name for name in result.metrics if name.count(".") > 2] == ["counters.bought.hut.bot.picky"]


def test_rules_that_ignore_a_bar_fail_rather_than_give_a_wrong_worth(tmp_path):
    path = edited(tmp_path, "market", "may_buy(state, state.seat, ", "copies_in(state, ")
    with pytest.raises(InputError, match="must ask may_buy"):
        run(load_study(path, {"players": 3, **BARRED}), games=2, jit=False)


def test_a_bot_that_reads_a_rivals_hand_is_caught(tmp_path):
    peek = "    if copies_in(state, state.hand[1 - state.seat], 0) > 3:\n        return PASS\n    count = list_actions("
    with pytest.raises(InputError, match="a bot peeks"):
        check(edited(tmp_path, "market", "    count = list_actions(", peek), games=2, jit=False)


def test_a_game_without_zones_or_choices_runs_its_own_functions_alone():
    game = shipped_game("pig")
    assert {game.apply, game.legal} <= set(bindings(game, Mode()).values())
    assert not {"_zones", "_questions"} & set(game.state_type.names)
