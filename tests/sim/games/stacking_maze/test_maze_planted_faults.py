"""A referee that accepted everything would pass test_maze_refereed.py. This one must catch each fault that we plant."""

from dataclasses import replace
from itertools import combinations

import pytest
from maze_designs import Design, shipped_shop
from maze_referee import DELIVERY_COUNTERS, EVENT_FIELDS, ITEM_COUNTERS, PLAIN_COUNTERS, SPACE_COUNTERS, Foul, Referee
from maze_referee_rules import SPACES, Item, Rules, is_hiding
from maze_referee_table import Table, Ware

# Real games, tampered with. A small purse, a tight clock and a few more items bring out every kind of event.

SHEET = (
    *shipped_shop(),
    Item("Leap", "curios", 1, 3, 0, 0, "jump", 2),
    Item("Windfall", "curios", 1, 1, 0, 0, "coins", 4),
    Item("Theft", "curios", 1, 1, 0, 0, "steal_coins", 3),
    Item("Hold", "curios", 1, 1, 0, 0, "reserve"),
)
RULES = Rules(income=5, cap_multiple=2, second_player_bonus=2, purchase_every=1, reserve_turns=2, median_seconds=55)
DESIGN = Design(replace(RULES, nets=1, max_rounds=25, shelves=(("curios", 2),)), ("planner", "random"), SHEET)
# Nothing is affordable at first, so the duty to buy is waived.
POOR = Design(Rules(income=1, pieces=3.0, movement=3.0, abilities=3.0, max_rounds=6), ("greedy", "random"))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    games = [(design, events) for design, n in ((DESIGN, 12), (POOR, 2)) for events in design.replays(folder, n)]
    for design, events in games:
        design.referee(events)
    return games


def assert_caught(games, kind, tamper):
    """Put `tamper(event)` in the place of each of a few events of a kind, one at a time."""
    found = [(design, events, n) for design, events in games for n, e in enumerate(events) if e["event"] == kind]
    assert found
    for design, events, n in found[:: len(found) // 5 + 1]:
        with pytest.raises(Foul):
            design.referee(events[:n] + tamper(events[n]) + events[n + 1 :])


# A decay is by chance and a discard by choice, so a game without one may be as legal as the game with it.
@pytest.mark.parametrize("kind", [kind for kind in EVENT_FIELDS if kind not in ("decay", "discard")])
def test_a_missing_event_is_caught(games, kind):
    assert_caught(games, kind, lambda event: [])


@pytest.mark.parametrize("kind", EVENT_FIELDS)
def test_an_event_told_twice_is_caught(games, kind):
    assert_caught(games, kind, lambda event: [event, event])


def falsified(kind, name, value):
    if name == "seat":
        return 3 - value
    if name == "winners":
        return [] if value else [1]
    if name == "unfinished":
        return not value
    if isinstance(value, str):
        return "H8"
    # The next price, place or slot may be as legal as this one. The staged games below try such near misses.
    return value + (100 if kind in ("stock", "stock_piece") or name in ("place", "slot") else 1)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(kind, name) for kind, names in EVENT_FIELDS.items() for name in names if kind != "start" and name != "counters"],
)
def test_a_false_field_is_caught(games, kind, name):
    assert_caught(games, kind, lambda event: [event | {name: falsified(kind, name, event[name])}])


@pytest.mark.parametrize(
    "name",
    [
        *PLAIN_COUNTERS,
        *(f"{counter}.second" for counter in DELIVERY_COUNTERS),
        *(f"{counter}.move_1" for counter in ITEM_COUNTERS),
        *(f"{counter}.d3" for counter in SPACE_COUNTERS),
    ],
)
def test_a_false_or_missing_counter_is_caught(games, name):
    def with_counters(change):
        return lambda end: [end | {"counters": change(end["counters"])}]

    assert_caught(games[:1], "end", with_counters(lambda told: told | {name: told[name] + 1}))
    assert_caught(games[:1], "end", with_counters(lambda told: {key: told[key] for key in told.keys() - {name}}))


OTHER_RULES = {
    "board": "D1:EW D7:EW C4:NESW D4:NESW E4:NESW",
    "income": 6,
    "per_key": 2,
    "cap_multiple": 3,
    "second_player_bonus": 0,
    "decay_chance": 1.0,
    "decay_step": 2,
    "purchases_per_turn": 2,
    "purchase_every": 2,
    "pieces": 1.2,
    "movement": 0.8,
    "abilities": 1.2,
    "slots": 2,
    "max_slots": 1,
    "keys_to_win": 2,
    "reserve_turns": 3,
    "placement": "surrounding",
    "discard": False,
    "store_moves": False,
    "exact_moves": True,
    "turn_seconds": 89,
    "nets": 2,
    "net_seconds": 1,
    "spread": 0.0,
    "max_rounds": 10,
    "shelves": (("curios", 3),),
}


@pytest.mark.parametrize("rule", OTHER_RULES)
def test_games_are_not_legal_under_another_rule(games, rule):
    changed = replace(DESIGN, rules=replace(DESIGN.rules, **{rule: OTHER_RULES[rule]}))
    with pytest.raises(Foul):
        for design, events in games:
            if design is DESIGN:
                changed.referee(events)


# The referee's own reading, held to the figures and the example that the rules give.


@pytest.mark.parametrize(("key_lines", "hidings"), [("rows_and_columns", 2118), ("rows_or_columns", 3602)])
def test_the_referee_allows_the_documented_number_of_hidings(key_lines, hidings):
    assert sum(is_hiding(keys, key_lines) for keys in combinations(SPACES, 3)) == hidings


@pytest.mark.parametrize("placement", ["adjacent_pieces", "fixed_pattern"])
def test_the_referee_agrees_with_the_example_in_the_rulebook(placement):
    table = Table.set_up(Rules(placement=placement))
    table.players[1].space = "D4"
    spaces = {use["space"] for use in table.uses(1, Ware(PROPS["L1"], 0, "NESW"))}
    assert spaces == {"C3", "D3", "E3", "B4", "F4", "C5", "D5", "E5"}


# Staged positions. Each offers a legal event and a like one that breaks the named rule, and no other.

PROPS = {
    item.name: item
    for item in [
        *(Item(f"L{level}", "backstage", 1, 0, 0, 0, "piece", level) for level in range(1, 6)),
        *(Item(name.title(), "backstage", 1, 0, 0, 0, name, 2) for name in ("move", "jump", "slot", "coins")),
        *(
            Item(name.title(), "backstage", 1, 0, 0, 0, name)
            for name in ("rotate", "devolve", "inheritance", "reserve")
        ),
        Item("Steal", "backstage", 1, 0, 0, 0, "steal_coins", 2),
        Item("Tee", "rack", 1, 2, 1, 2, "piece", 1, "tee"),
        Item("Gone", "rack", 0, 4, 0, 0, "move"),
        Item("Dear", "rack", 1, 19, 0, 0, "move"),
        Item("Cheap", "rack", 1, 1, 0, 0, "rotate"),
    ]
}
# A corridor from seat 1's start to the centre. C2 is next to it, but walled off.
BOARD = "D1:ESW D2:NS:2 D3:NESW:1 D4:NESW D7:NEW C2:NS:3 C4:NESW E4:NESW"


def events_from(script):
    def value(word):
        return int(word) if word.isdigit() else word

    lines = (line.split() for line in script.split(";") if line.strip())
    return [{"event": kind, **dict(zip(EVENT_FIELDS[kind], map(value, words), strict=True))} for kind, *words in lines]


def ware_from(text):
    """`L1:NS@2` is a level 1 piece with those exits, at a price of 2."""
    what, _, price = text.partition("@")
    name, _, exits = what.partition(":")
    return Ware(PROPS[name], int(price or 0), exits)


def staged(script, *, at="D1", rival="D7", shop="", stored="", keys="", carrying=None, rack=0, **changes):
    """A referee at the start of seat 1's first turn, who reads its income and then the script."""
    rules = Rules(**{"board": BOARD, "purchase_every": 0, "shelves": (("backstage", 0), ("rack", rack))} | changes)
    thought = "" if script.startswith("think") else "think 1 45 0"
    judge = Referee(PROPS.values(), rules, events_from(f"income 1 3 0 3; {thought}; {script}"))
    judge.table.shop = dict(enumerate(map(ware_from, shop.split()), 1))
    judge.table.players[2].space = rival
    player = judge.table.players[1]
    player.space, player.sought, player.carrying = at, set(keys.split()), carrying
    player.stored = dict(enumerate(map(ware_from, stored.split()), 1))
    return judge


def turn(seat, purse, income=3):
    return f"turn {seat}; income {seat} {income} 0 {purse}; think {seat} 45 0"


def using(ware, legal, illegal, **position):
    return {"stored": ware, **position}, f"use 1 {ware.partition(':')[0]} 1", legal, illegal


def buying(shop, so_far, legal, illegal, **position):
    return {"shop": shop, **position}, so_far, legal, illegal


RESERVED = "buy 1 Reserve 1 0; reserve 1 Move 2 1"
INHERITED = "buy 1 Inheritance 1 0; inheritance 1"
STAGED = {
    "not on its own level": using("L1:NESW", "build 1 1 NESW C3", "build 1 1 NESW D3", at="D2"),
    "not three levels up": using("L4:NS", "build 1 4 NS D2", "build 1 4 NS D3"),
    "level 3 needs a piece below": using("L3:NESW", "build 1 3 NESW D3", "build 1 3 NESW C3", at="D4"),
    "out of reach": using("L1:NESW", "build 1 1 NESW C3", "build 1 1 NESW B4", at="D2"),
    "outside the pattern": using("L3:NS", "build 1 3 NS D2", "build 1 3 NS D3", placement="fixed_pattern"),
    "outside the surroundings": using("L1:EW", "build 1 1 EW C3", "build 1 1 EW B4", at="D4", placement="surrounding"),
    "a piece must connect": using("L1:EW", "build 1 1 EW E1", "build 1 1 EW E2"),
    "an exit must face an exit": using("L1:NS", "build 1 1 NS E3", "build 1 1 NS F4", at="D4"),
    "no exit off the board": using("L1:NW", "build 1 1 NW E3", "build 1 1 NW E1", at="D2"),
    "not under the opponent": using("L3:NS", "build 1 3 NS D2", "build 1 3 NS D3", rival="D3"),
    "not under oneself": using("L3:NS", "build 1 3 NS D3", "build 1 3 NS D2", at="D2"),
    "a piece is not turned": using("L1:EW", "build 1 1 EW E1", "build 1 1 SW E1"),
    "turning keeps the shape": using("L1:NE", "build 1 1 SW E1", "build 1 1 EW E1", rotate_on_place=True),
    "a move too far": using("Move", "move 1 D1 D3", "move 1 D1 D4"),
    "an exact move uses every step": using("Move", "move 1 D1 D3", "move 1 D1 D2", exact_moves=True),
    "a move through a wall": using("Move", "move 1 D2 D3", "move 1 D2 C2", at="D2"),
    "a move off the pieces": using("Move", "move 1 D1 D2", "move 1 D1 E1"),
    "a move ends elsewhere": using("Move", "move 1 D1 D2", "move 1 D1 D1"),
    "a move onto a blocker": using("Move", "move 1 D1 D2", "move 1 D1 D3", rival="D3", blocking=True),
    "a move past a blocker": using("Move", "move 1 D3 D4", "move 1 D3 D1", at="D3", rival="D2", blocking=True),
    "sharing D4 opens no wall": using("Move", "move 1 D3 C4", "move 1 D3 C2", at="D3", rival="D4", blocking=True),
    "a jump too far": using("Jump", "jump 1 D1 C2", "jump 1 D1 D4"),
    "a jump lands on a piece": using("Jump", "jump 1 D1 C2", "jump 1 D1 E2"),
    "a jump onto a blocker": using("Jump", "jump 1 D1 D3", "jump 1 D1 D2", rival="D2", blocking=True),
    "rotating changes the exits": using("Rotate", "rotate 1 D2 EW", "rotate 1 D2 NS"),
    "rotating keeps the shape": using("Rotate", "rotate 1 D2 EW", "rotate 1 D2 NE"),
    "no rotating off the board": using("Rotate", "rotate 1 A2 ES", "rotate 1 A2 SW", board=f"{BOARD} A2:NE"),
    "no rotating under a player": using("Rotate", "rotate 1 C2 EW", "rotate 1 D2 EW", rival="D2"),
    "no devolving the centre": using("Devolve", "devolve 1 C4", "devolve 1 D4"),
    "no devolving a start": using("Devolve", "devolve 1 C4", "devolve 1 D1", at="D2"),
    "no devolving level 1": using("Devolve", "devolve 1 D2", "devolve 1 D3"),
    "slots stop at the most": using("Slot", "slot 1 2", "slot 1 3", max_slots=2),
    "coins stop at the limit": buying("Coins@1", "buy 1 Coins 1 1", "coins 1 2 1 3", "coins 1 2 0 4", cap_multiple=1),
    "an item has its own effect": using("Move", "move 1 D1 D2", "jump 1 D1 D2"),
    "only what is affordable": buying("Move@3 Move@4", "", "buy 1 Move 1 3", "buy 1 Move 2 4"),
    "a place is empty until restocked": buying(
        "Slot Move", "buy 1 Slot 1 0; slot 1 3", "buy 1 Move 2 0", "buy 1 Slot 1 0"
    ),
    "a purchase too many": buying(
        "Slot Move", "buy 1 Slot 1 0; slot 1 3", "turn 2", "buy 1 Move 2 0", purchases_per_turn=1
    ),
    "neither usable nor storable": buying("Move L5:NS", "", "buy 1 Move 1 0", "buy 1 L5 2 0", stored="Slot"),
    "nothing to steal": buying("Move Steal", "", "buy 1 Move 1 0", "buy 1 Steal 2 0", slots=0),
    "no slot beyond the most": buying("Move Slot", "", "buy 1 Move 1 0", "buy 1 Slot 2 0", slots=0, max_slots=0),
    "paying makes room for coins": buying(
        "Coins@1 Coins", "", "buy 1 Coins 1 1", "buy 1 Coins 2 0", slots=0, cap_multiple=1
    ),
    "a full slot takes nothing": buying("Slot", "buy 1 Slot 1 0", "slot 1 3", "store 1 Slot 1", stored="Move"),
    "the first free slot": buying("Move", "buy 1 Move 1 0", "store 1 Move 1", "store 1 Move 2", slots=2),
    "moves are not stored": buying("Jump", "buy 1 Jump 1 0", "jump 1 D1 D2", "store 1 Jump 1", store_moves=False),
    "a purchase is not thrown away": buying("Move", "buy 1 Move 1 0", "store 1 Move 1", "turn 2"),
    "no discarding": buying("", "", "use 1 Move 1", "discard 1 Move 1", stored="Move", discard=False),
    "a discard is gone": buying("", "discard 1 Move 1", "turn 2", "use 1 Move 1", stored="Move"),
    "the duty falls on the second turn": buying(
        "Move", f"{turn(2, 3)}; {turn(1, 6)}", "buy 1 Move 1 0", "turn 2", purchase_every=2
    ),
    "no waiver without a duty": buying("", "", "turn 2", "waive 1", purchase_every=2),
    "no waiver if an item can be stored": buying("L5:NS", "", "buy 1 L5 1 0", "waive 1", purchase_every=1),
    "no waiver if an item can be used": buying("Move@3", "", "buy 1 Move 1 3", "waive 1", purchase_every=1, slots=0),
    "nobody must discard to buy": buying("L5:NS", "", "waive 1", "turn 2", purchase_every=1, stored="Move"),
    "a waived duty stands": buying(
        "Move@9",
        f"{turn(2, 3)}; {turn(1, 6)}; waive 1; {turn(2, 6)}; waive 2; {turn(1, 9)}",
        "buy 1 Move 1 9",
        "turn 2",
        purchase_every=2,
    ),
    "a reserved item is withheld": buying(
        "Reserve Move@2 Jump", f"{RESERVED}; {turn(2, 3)}", "buy 2 Jump 3 0", "buy 2 Move 2 1"
    ),
    "a reservation runs out": buying(
        "Reserve Move@2", f"{RESERVED}; {turn(2, 3)}", "release Move 2", "turn 1", reserve_turns=1
    ),
    "not on its holder's turn": buying("Reserve Move@2", RESERVED, "turn 2", "release Move 2", reserve_turns=1),
    "one reservation a category": buying(
        "Reserve Move@2 Reserve Jump Slot", f"{RESERVED}; buy 1 Reserve 3 0", "reserve 1 Slot 5 0", "reserve 1 Jump 4 0"
    ),
    "one reservation an item": buying(
        "Reserve Move@2 Reserve Jump",
        f"{RESERVED}; {turn(2, 3)}; buy 2 Reserve 3 0",
        "reserve 2 Jump 4 0",
        "reserve 2 Move 2 1",
    ),
    "reserving stops at 1": buying("Reserve Move@1", "buy 1 Reserve 1 0", "reserve 1 Move 2 1", "reserve 1 Move 2 0"),
    "an inheritance triples": buying(
        "Inheritance", f"{INHERITED}; {turn(2, 3)}; turn 1", "income 1 9 0 12", "income 1 6 0 9"
    ),
    "one inheritance a game": buying(
        "Inheritance Inheritance",
        f"{INHERITED}; {turn(2, 3)}; {turn(1, 12, income=9)}; buy 1 Inheritance 2 0",
        "store 1 Inheritance 1",
        "inheritance 1",
    ),
    "one inheritance at a time": buying(
        "Inheritance Inheritance",
        f"{INHERITED}; buy 1 Inheritance 2 0",
        "store 1 Inheritance 1",
        "inheritance 1",
        inheritance_limit="one_at_a_time",
    ),
    "the purse has a limit": buying("", f"{turn(2, 3)}; turn 1", "income 1 3 3 3", "income 1 3 0 6", cap_multiple=1),
    "decay waits for the round's end": buying("Move@3", "", "turn 2", "decay Move 1 2"),
    "decay stops at 1": buying("Move@3", turn(2, 3), "decay Move 1 1", "decay Move 1 0", decay_step=5),
    "certain decay": buying("Move@3", turn(2, 3), "decay Move 1 2", "turn 1", decay_chance=1),
    "no decay": buying("Move@3", turn(2, 3), "turn 1", "decay Move 1 2", decay_chance=0),
    "an empty place is restocked": ({"rack": 1}, "", "stock 1 Dear 19", "turn 2"),
    "from its own shelf": ({"rack": 1}, "", "stock 1 Dear 19", "stock 1 Move 0"),
    "never at weight 0": ({"rack": 1}, "", "stock 1 Dear 19", "stock 1 Gone 4"),
    "in an allowed shape": ({"rack": 1}, "", "stock_piece 1 Tee 4 NES", "stock_piece 1 Tee 2 NS"),
    "exits cost": ({"rack": 1}, "", "stock_piece 1 Tee 4 NES", "stock_piece 1 Tee 3 NES"),
    "within the spread": ({"rack": 1}, "", "stock_piece 1 Tee 5 NES", "stock_piece 1 Tee 6 NES"),
    "a half rounds up": ({"rack": 1, "abilities": 2.5}, "", "stock 1 Cheap 3", "stock 1 Cheap 2"),
    "scaling stops at 1": ({"rack": 1, "abilities": 0.1}, "", "stock 1 Cheap 1", "stock 1 Cheap 0"),
    "scaling stops at 20": ({"rack": 1, "movement": 2}, "", "stock 1 Dear 20", "stock 1 Dear 38"),
    "a key next door is revealed": ({"keys": "E1"}, "", "reveal 1 E1", "turn 2"),
    "a diagonal key is not": ({"keys": "E2"}, "", "turn 2", "reveal 1 E2"),
    "a key is revealed once": ({"keys": "E1"}, f"reveal 1 E1; {turn(2, 3)}; {turn(1, 6)}", "turn 2", "reveal 1 E1"),
    "starting on a key is not enough": ({"keys": "D1"}, "reveal 1 D1", "turn 2", "pick_up 1 D1"),
    "nor is passing over it": (
        {"stored": "Move", "keys": "D2"},
        "use 1 Move 1; move 1 D1 D3; reveal 1 D2",
        "turn 2",
        "pick_up 1 D2",
    ),
    "one key at a time": (
        {"stored": "Move", "keys": "D2", "carrying": "A7"},
        "use 1 Move 1; move 1 D1 D2; reveal 1 D2",
        "turn 2",
        "pick_up 1 D2",
    ),
    "passing D4 delivers nothing": (
        {"stored": "Move", "at": "D3", "carrying": "A7"},
        "use 1 Move 1; move 1 D3 E4",
        "turn 2",
        "deliver 1 1 4",
    ),
    "a key on D4 goes at once": (
        {"stored": "Move", "at": "D3", "keys": "D4", "carrying": "A7"},
        "use 1 Move 1; move 1 D3 D4; reveal 1 D4; deliver 1 1 4; pick_up 1 D4",
        "deliver 1 2 5",
        "turn 2",
    ),
    "a net is used when needed": ({}, "", "think 1 91 1", "think 1 91 0"),
    "and only then": ({}, "", "think 1 149 1", "think 1 149 2"),
    "nets run out": ({"nets": 1}, "", "think 1 150 1", "think 1 151 2"),
    "no timeout with a net in hand": ({}, "think 1 210 2", "turn 2", "timeout 1"),
    "a lost turn buys nothing": buying("Move", "think 1 270 3; timeout 1", "turn 2", "buy 1 Move 1 0"),
}


@pytest.mark.parametrize("rule", STAGED)
def test_a_plausible_event_that_breaks_one_rule_is_caught(rule):
    position, so_far, legal, illegal = STAGED[rule]

    def events_beyond_the_foul(last):
        judge = staged(f"{so_far}; {last}".removeprefix("; "), **position)
        with pytest.raises(Foul) as foul:
            judge.play()
        return len(judge.events) - foul.value.index

    # A script stops short of the game's end, so a legal one is faulted only for what is missing after it.
    assert events_beyond_the_foul(legal) == 0
    assert events_beyond_the_foul(illegal) == 1
