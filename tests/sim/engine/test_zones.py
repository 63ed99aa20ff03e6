"""Zones: where cards go, who knows them, and how they are shuffled and redealt."""

import random
from collections import Counter

import pytest
from zone_tables import ACE, KING, QUEEN, redealer, started, study_of, zone_seen

from tabletune import sim
from tabletune.analysis import InputError, check, run
from tabletune.sim import NO_CARD, card_at, deal_card, known_card, look_at, move_all, move_card, size_of

EVERY_KIND = """
class State(GameState):
    deck: Zone = zone("cards", seen_by="nobody", ordered=True, start="count", refill="discards")
    discards: Zone = zone("cards", seen_by="all")
    row: Zone = zone("cards", seen_by="all", ordered=True)
    bag: Zone = zone("cards", seen_by="nobody")
    hand: Zones = zone("cards", seen_by="owner", each_seat=True)
    queue: Zones = zone("cards", seen_by="owner", each_seat=True, ordered=True)
    fan: Zones = zone("cards", seen_by="others", each_seat=True)
    own: Zones = zone("cards", seen_by="nobody", each_seat=True, ordered=True, start="start")
"""
LETTERS = "name,count,start\n" + "".join(f"{letter},2,1\n" for letter in "ABCDEFGHIJKLMNOPQRST")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("zones"), EVERY_KIND)


def cards(state, zone):
    return tuple(card_at(state, zone, depth) for depth in range(size_of(state, zone)))


def zones_of(state):
    """Each zone, whether seat 0 sees it, and whether it is ordered."""
    found = {state.deck: (False, True), state.discards: (True, False), state.row: (True, True)}
    found[state.bag] = (False, False)
    for seat in range(3):
        found |= {state.hand[seat]: (seat == 0, False), state.queue[seat]: (seat == 0, True)}
        found[state.fan[seat]] = (seat != 0, False)
    return found


def act_out(state, script, whims):
    """Random moves that all can see being made, with cards picked in private. Returns all that seat 0 saw."""
    zones, saw = zones_of(state), []
    for _ in range(9):
        source = script.choice([zone for zone in zones if size_of(state, zone)])
        target, seat = script.choice(list(zones)), script.randrange(3)
        held, (_, ordered) = cards(state, source), zones[source]
        card = whims.choice(held)
        verb = script.choice(["deal", "deal", "deal", "move", "move", "bury", "all", "shuffle", "look", "reveal"])
        if verb == "deal":
            card = deal_card(state, source, target)
        elif verb in ("move", "bury"):
            move_card(state, source, target, card, verb == "bury")
        elif verb == "all":
            move_all(state, source, target)
        elif verb == "shuffle":
            sim.shuffle_zone(state, source)
        elif verb == "look":
            depth = 2 if ordered else len(held)
            look_at(state, seat, source, depth)
            saw.append(held[:depth] if seat == 0 else None)
        else:
            sim.reveal_card(state, source, card)
            saw.append((card, held.index(card) if ordered else None))
        if verb in ("deal", "move", "bury") and (zones[source][0] or zones[target][0]):
            saw.append(card)
        saw.append(tuple(cards(state, zone) for zone, (seen, _) in zones.items() if seen))
    return tuple(saw)


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_games_that_look_alike_to_a_seat_give_it_the_same_view_and_the_same_redealt_copy(study, first):
    redealt, unlike = redealer(study), 0
    for script in range(first, first + 20):
        earlier = {}
        for number in range(16):
            stepper = started(study, number)
            saw = act_out(stepper.state, random.Random(script), random.Random(number))
            zones, copy = zones_of(stepper.state), redealt(stepper, 0, seed=7)
            truth, imagined = ([cards(state, zone) for zone in zones] for state in (stepper.state, copy))
            assert Counter(sum(truth, ())) == Counter(sum(imagined, ())) == {ACE: 2, KING: 2, QUEEN: 1}
            for zone in zones:
                for depth in range(size_of(copy, zone)):
                    assert known_card(copy, 0, zone, depth) == known_card(stepper.state, 0, zone, depth)
            other_truth, *given = earlier.setdefault(saw, (truth, stepper.view(0), imagined))
            assert given == [stepper.view(0), imagined], script
            unlike += truth != other_truth
    assert unlike > 50


def test_a_look_is_remembered_by_the_one_who_looked_until_a_shuffle(study):
    stepper = started(study)
    state, names = stepper.state, ["Ace", "King", "Queen"]
    top = tuple(names[card] for card in cards(state, state.deck)[:2])
    look_at(state, 1, state.deck, 2)
    assert zone_seen(stepper, 1, "deck") == (*top, None, None, None)
    assert zone_seen(stepper, 0, "deck") == (None,) * 5
    deal_card(state, state.deck, state.hand[2])
    assert [zone_seen(stepper, seat, "hand", 2) for seat in range(3)] == [(None,), top[:1], top[:1]]
    sim.shuffle_zone(state, state.deck)
    assert zone_seen(stepper, 1, "deck") == (None,) * 4


def test_a_card_taken_openly_is_known_until_a_copy_is_played_or_one_leaves_in_secret(study):
    stepper = started(study)
    state = stepper.state
    for card in (ACE, KING):
        move_card(state, state.deck, state.hand[1], card)
        move_card(state, state.deck, state.row, card)
        move_card(state, state.row, state.hand[1], card)
    assert zone_seen(stepper, 0, "hand", 1) == ("Ace", "King", None, None)
    move_card(state, state.hand[1], state.discards, ACE)
    assert zone_seen(stepper, 0, "hand", 1) == ("King", None, None)
    assert [known_card(state, 0, state.hand[1], depth) for depth in range(2)] == [KING, NO_CARD]
    move_card(state, state.hand[1], state.bag, ACE)
    assert zone_seen(stepper, 0, "hand", 1) == (None, None)
    assert zone_seen(stepper, 1, "bag") == ("Ace",)


def test_an_empty_deck_is_refilled_and_with_nothing_left_gives_no_card(study):
    state = started(study).state
    move_card(state, state.deck, state.discards, QUEEN)
    dealt = [deal_card(state, state.deck, state.hand[0]) for _ in range(6)]
    assert (sorted(dealt[:4]), dealt[4:]) == ([ACE, ACE, KING, KING], [QUEEN, NO_CARD])


def test_cards_keep_their_order_on_top_and_at_the_bottom(study):
    state = started(study).state
    for card, bottom in ((ACE, False), (KING, False), (QUEEN, True)):
        move_card(state, state.deck, state.row, card, bottom)
    move_all(state, state.row, state.queue[0])
    assert cards(state, state.queue[0]) == (KING, ACE, QUEEN)


def test_shuffles_random_draws_and_redeals_are_fair(study):
    games, redealt = 400, redealer(study)
    places, from_the_bag, imagined = Counter(), Counter(), Counter()
    for number in range(games):
        stepper = started(study, number)
        state = stepper.state
        places[cards(state, state.deck).index(QUEEN)] += 1
        copy = redealt(stepper, 0, seed=number + 1)
        imagined[cards(copy, copy.deck).index(QUEEN)] += 1
        move_all(state, state.deck, state.bag)
        from_the_bag[[deal_card(state, state.bag, state.row) for _ in range(5)].index(QUEEN)] += 1
    for counts in (places, from_the_bag, imagined):
        assert all(abs(counts[place] - games / 5) < 4 * (games * 0.2 * 0.8) ** 0.5 for place in range(5))


def orders(study, number):
    """By name: the table's deck, two seats' own, and the first of those after a second shuffle."""
    state, names = started(study, number).state, study.inputs.names("cards")
    found = [cards(state, zone) for zone in (state.deck, state.own[0], state.own[1])]
    sim.shuffle_zone(state, state.own[0])
    return [[names[card] for card in order] for order in (*found, cards(state, state.own[0]))]


def test_one_added_card_leaves_the_others_in_the_same_order_in_every_shuffle(tmp_path):
    before = study_of(tmp_path, EVERY_KIND, sheet=LETTERS)
    usual = [orders(before, number) for number in range(5)]
    after = study_of(tmp_path, EVERY_KIND, sheet=LETTERS.replace("C,2,1", "New,1,1\nC,2,1"))
    for number, expected in enumerate(usual):
        found = orders(after, number)
        assert all(order.count("New") == 1 for order in found)
        assert [[name for name in order if name != "New"] for order in found] == expected
    assert len({tuple(order) for game in usual for order in game}) == 20


def barred_table(tmp_path, rules, sheet, number):
    settings = {"bots": ["picky", "random", "random"], "bot.picky.base": "random", "bot.picky.without": "Ace"}
    return started(study_of(tmp_path, rules, sheet=sheet, settings=settings | {"rotate_seats": False}), number).state


@pytest.mark.parametrize("source", ["deck", "row", "bag"])
def test_a_barred_seat_is_dealt_another_card_while_there_is_one(tmp_path, source):
    for number in range(4):
        state = barred_table(tmp_path, EVERY_KIND, "name,count,start\nAce,6,\nKing,2,\n", number)
        zone = getattr(state, source)
        move_all(state, state.deck, zone)
        assert [deal_card(state, zone, state.hand[0]) for _ in range(9)] == [KING] * 2 + [ACE] * 6 + [NO_CARD]


def test_a_bar_covers_starting_decks_only_where_the_table_has_no_cards_to_gain(tmp_path):
    sheet, dealt = "name,count,start\nAce,1,20\nKing,1,2\n", []
    for rules in (EVERY_KIND, EVERY_KIND.replace('start="count", ', "")):
        state = barred_table(tmp_path, rules, sheet, 0)
        dealt.append({deal_card(state, state.own[0], state.hand[0]) for _ in range(2)})
    assert ACE in dealt[0]
    assert dealt[1] == {KING}


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ("move_card(state, state.bag, state.row, 0)", "that card is not in the zone"),
        ("deal_card(state, state.deck, state.seat)", "a zone is needed here"),
        ("deal_card(state, state.deck, state.hand[3])", "a zone is needed here"),
        ("card_at(state, state.bag, 0)", "needs a place in the zone"),
        (
            "look_at(state, 0, state.deck); move_all(state, state.deck, state.bag); look_at(state, 0, state.bag, 1)",
            "only an ordered",
        ),
        ("state.hand[0] = state.hand[1]", "not the rules' to change"),
        ("state._zones.facts[0, 0] -= 1", "a card was made or lost"),
    ],
)
def test_check_names_a_slip_with_zones(tmp_path, slip, message):
    study = study_of(tmp_path, f"{EVERY_KIND}\ndef setup(state, design):\n    {slip}\n", "setup=setup")
    with pytest.raises(InputError, match=message):
        check(study, games=1, jit=False)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ('zone("card", seen_by="all")', "the design's first sheet"),
        ('zone("cards", seen_by="me")', 'must be "all", "owner", "others" or "nobody"'),
        ('zone("cards", seen_by="owner")', "has no owner"),
        ('zone("cards", seen_by="all", start="cuont")', 'Did you mean "count"'),
        ('zone("cards", seen_by="all", refill="hand")', "another of the table's zones"),
        ('zone("cards", seen_by="all", deal=1, deal_from="dek")', 'Did you mean "deck"'),
        ('zone("cards", seen_by="all", deal=1)', "needs both deal and deal_from"),
        ('zone("cards", seen_by="all", deal=-1, deal_from="deck")', "must be a number of cards"),
        ('zone("cards", seen_by="all", deal="hands", deal_from="deck")', "or name a whole-number parameter"),
        ('zone("cards", seen_by="all", deal=1, deal_from="bag")', "has no start"),
    ],
)
def test_a_faulty_zone_is_refused_as_the_game_loads(tmp_path, declared, message):
    with pytest.raises(InputError, match=message):
        study_of(tmp_path, f"{EVERY_KIND}    extra: Zone = {declared}\n")


DEALT = """
    market: Zone = zone("cards", seen_by="all", deal=2, deal_from="deck")
    dealt: Zones = zone("cards", seen_by="owner", each_seat=True, deal="each", deal_from="deck")
    drawn: Zones = zone("cards", seen_by="owner", each_seat=True, deal=1, deal_from="own")

class Design(Design):
    each: int = param(3, "Cards dealt to each", low=0, high=20)
"""


def test_zones_are_dealt_from_the_top_the_tables_first_and_then_seat_by_seat(tmp_path):
    undealt = started(study_of(tmp_path, EVERY_KIND, sheet=LETTERS)).state
    state, deck = started(study_of(tmp_path, EVERY_KIND + DEALT, sheet=LETTERS)).state, cards(undealt, undealt.deck)
    assert (cards(state, state.market), cards(state, state.deck)) == (tuple(sorted(deck[:2])), deck[11:])
    for seat in range(3):
        assert list(cards(state, state.dealt[seat])) == sorted(deck[2 + 3 * seat :][:3])
        assert cards(state, state.drawn[seat]) + cards(state, state.own[seat]) == cards(undealt, undealt.own[seat])
    with pytest.raises(InputError, match="The deck needs at least 41 cards to deal, but has 40"):
        study_of(tmp_path, EVERY_KIND + DEALT, sheet=LETTERS, settings={"each": 13})


def test_a_bot_by_worth_takes_the_first_of_the_best_though_all_are_below_zero(tmp_path):
    rules = """
def legal(state, design):
    for action in (9, 4, 6, 1):
        offer(state, action)

def nearness(state, design, bot, action):
    return -5000 - abs(action - 5)
"""
    study = study_of(tmp_path, EVERY_KIND + rules, "legal=legal, bots={'near': Bot(best_by(nearness))}")
    assert started(study).choice() == 4
    with pytest.raises(InputError, match="best_by"):
        study_of(tmp_path, EVERY_KIND + rules, "bots={'near': Bot(best_by(legal))}")


def test_more_cards_than_a_zone_can_hold_are_refused(tmp_path):
    with pytest.raises(InputError, match="starts with 6,001 cards"):
        run(study_of(tmp_path, EVERY_KIND, sheet="name,count,start\nAce,1,2000\n"), games=1, jit=False)


def test_a_games_own_redeal_runs_after_the_zones_are_redealt(tmp_path):
    rules = "    top: int\n\ndef redeal(state, design, seat):\n    state.top = card_at(state, state.deck, 0)\n"
    study = study_of(tmp_path, EVERY_KIND + rules, "redeal=redeal", LETTERS)
    copies = [redealer(study)(started(study), 0, seed) for seed in range(1, 6)]
    assert [copy.top for copy in copies] == [card_at(copy, copy.deck, 0) for copy in copies]
    assert len({copy.top for copy in copies}) > 1


def test_a_games_own_fields_and_counters_keep_their_names(tmp_path):
    rules = """
    zones: int = 3
    seen: int = 4
    out: int = 5
    drawn: int = counter("Lots drawn")

def setup(state, design):
    card = deal_card(state, state.deck, state.hand[1])
    play_card(state, state.hand[1], state.row, card)
    state.drawn = state.zones + state.seen + state.out
"""
    result = run(study_of(tmp_path, EVERY_KIND + rules, "setup=setup"), games=4, jit=False)
    assert result.value("counters.drawn") == 12
    assert sum(result.value(f"counters.played.{card}.seat.2") for card in ("ace", "king", "queen")) == 1


BY_DESIGN = """
from tabletune.sim.engine.rules.moving import deal_copy, make_copies
from tabletune.sim.engine.rules.shuffling import shuffle_at

class State(GameState):
    pass

def zones_of(inputs):
    piles = {name.lower(): zone("cards", seen_by="all") for name in inputs.names("cards")}
    deck = zone("cards", seen_by="nobody", ordered=True)
    return {"deck": deck, **piles, "score": zone("cards", seen_by="others", each_seat=True)}

def setup(state, design):
    for card in range(design.cards.rows):
        make_copies(state, 0, card, design.cards.count[card])
    shuffle_at(state, 0)
    for seat in range(state.players):
        deal_copy(state, 0, 1 + design.cards.rows + seat)
"""


def test_zones_may_follow_from_the_design_and_get_their_cards_in_setup(tmp_path):
    study = study_of(tmp_path, BY_DESIGN, "setup=setup, zones_of=zones_of")
    assert "No card was made or lost." in check(study, games=2, jit=False).passed
    stepper = started(study)
    assert [zone.name for zone in stepper.view(0).zones] == ["deck", "ace", "king", "queen", *["score"] * 3]
    assert [None in zone_seen(stepper, 1, "score", owner) for owner in range(3)] == [False, True, False]
    result = run(study, games=4, jit=False)
    assert sum(result.value(f"counters.drawn.{card}.seat.2") for card in ("ace", "king", "queen")) == 1


def test_a_zone_is_shown_whatever_its_name(tmp_path):
    rules = 'class State(GameState):\n    _stock: Zone = zone("cards", seen_by="all", start="count")'
    assert zone_seen(started(study_of(tmp_path, rules)), 0, "_stock") == ("Ace", "Ace", "King", "King", "Queen")
