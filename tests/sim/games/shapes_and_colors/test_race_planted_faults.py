"""The referee is worth only what it rejects: altered replays, other rules, and games staged to break one."""

from dataclasses import replace

import pytest
from race_designs import EVENT_KINDS, Design, default_board, default_deck
from race_referee import COUNTERS, Foul, referee
from race_rules import COLORS, SHAPES, Card, Effect, Rules

# Few enough cards to be reshuffled, and a small hand, so that a few games hold every kind of event.
DECK = [replace(card, count=2 if card.name == "Shield" else 1) for card in default_deck()]
DECK += [Card("Encore", 1, False, (Effect("extra_roll"), Effect("draw", 3)))]
DECK += [Card("Dash", 1, True, (Effect("move", 20),))]  # so that some games are won by a card
DESIGN = Design(default_board(), DECK, Rules(hand_limit=2), ["random", "balanced", "farthest", "hoarder"])


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    games = DESIGN.replays(tmp_path_factory.mktemp("sheets"), games=40)
    for events in games:
        DESIGN.referee(events)
    return games


def places(games, kind):
    """Some twenty events of a kind, spread over the games."""
    found = [(events, n) for events in games for n, event in enumerate(events) if event["event"] == kind]
    assert found
    return found[:: max(1, len(found) // 20)]


def assert_rejected(events, n, *instead):
    with pytest.raises(Foul):
        DESIGN.referee([*events[:n], *instead, *events[n + 1 :]])


@pytest.mark.parametrize("kind", EVENT_KINDS)
def test_a_dropped_event_is_rejected(games, kind):
    for events, n in places(games, kind):
        assert_rejected(events, n)


@pytest.mark.parametrize("kind", EVENT_KINDS)
def test_a_repeated_event_is_rejected(games, kind):
    for events, n in places(games, kind):
        assert_rejected(events, n, events[n], events[n])


@pytest.mark.parametrize("kind", EVENT_KINDS)
def test_an_event_inserted_anywhere_is_rejected(games, kind):
    events, n = min(places(games, kind), key=lambda place: len(place[0]))
    for at in range(0, len(events), 5):
        assert_rejected(events, at, events[n], events[at])


def altered(event, field):
    value = event[field]
    if (event["event"], field) == ("aim", "target"):
        return event["seat"]  # Any other opponent would be a legal choice.
    if field in ("seat", "target", "mover"):
        return value % DESIGN.rules.players + 1
    if field == "card":
        return "Sprint" if value == "Push" else "Push"
    if field == "winners":
        return [2] if value == [1] else [1]
    if field == "unfinished":
        return not value
    # Any real face is a legal roll, and a neighboring tile may be a legal choice.
    return "plaid" if isinstance(value, str) else value + (200 if field in ("to", "tile") else 1)


@pytest.mark.parametrize(("kind", "field"), [(k, f) for k, fields in EVENT_KINDS.items() for f in fields])
def test_an_altered_event_is_rejected(games, kind, field):
    for events, n in places(games, kind):
        assert_rejected(events, n, events[n] | {field: altered(events[n], field)})


@pytest.mark.parametrize("name", [*COUNTERS, "drawn.hop", "played.pick_a_face", "held.shield", "unheard_of"])
def test_a_wrong_counter_is_rejected(games, name):
    for events, n in places(games, "end"):
        counters = events[n]["counters"]
        assert_rejected(events, n, events[n] | {"counters": counters | {name: counters.get(name, 0) + 1}})


@pytest.mark.parametrize(
    "change",
    [
        {"players": 5},
        {"go_again": False},
        {"bump": False},
        {"bump_to": "swap"},
        {"bump_to": 3},
        {"cards": False},
        {"hand_limit": 1},
        {"hand_limit": 3},
        {"secret_timing": "own_turn"},
        {"cards_can_win": False},
        {"seconds_per_roll": 31},
        {"seconds_per_card": 11},
        {"max_rounds": 5},
    ],
    ids=str,
)
def test_games_played_by_other_rules_are_rejected(games, change):
    design = replace(DESIGN, rules=replace(DESIGN.rules, **change))
    with pytest.raises(Foul):
        for events in games:
            design.referee(events)


# Staged games. Each is consistent with itself, so nothing but the rule in its name can give it away.

# Tiles 1 to 6 are red square, orange circle and so on; 7 is a red circle, 8 a red square, and 9 is END.
BOARD = {"staged": [*zip(COLORS, SHAPES, strict=True), ("red", "circle"), ("red", "square")]}
STAGED_DECK = [
    Card("Song", 1, False, (Effect("none"),)),
    Card("Whistle", 2, True, (Effect("none"),)),
    Card("Shield", 1, True, (Effect("shield"),)),
    Card("Face", 1, True, (Effect("set_die"),)),
    Card("Naps", 1, False, (Effect("skip", 1, "opponent"), Effect("skip", 1, "opponent"))),
    Card("Nudge", 1, False, (Effect("skip", 1, "last"),)),
    Card("Encore", 1, False, (Effect("extra_roll", 2),)),
    Card("Dash", 1, False, (Effect("move", 30),)),
]
FIRST = "turn 1; roll 1 red square; move 1 0 1; match 1"
SECOND = "turn 2; roll 2 orange circle; move 2 0 2; match 2"
THIRD = "turn 3; roll 3 red star; stay 3"
SONG = f"{FIRST}; draw 1 Song; play 1 Song; discard Song"
WHISTLE = f"{FIRST}; draw 1 Whistle; keep 1 Whistle"
SHIELD = f"{FIRST}; draw 1 Shield; keep 1 Shield"
FACE = f"{FIRST}; draw 1 Face; keep 1 Face"
NAPS = f"{SECOND}; draw 2 Naps; play 2 Naps; aim 2 1"
ENCORE = f"{FIRST}; draw 1 Encore; play 1 Encore; extra_roll 1 2; discard Encore"
WHISTLES = f"{WHISTLE}; {SECOND}; draw 2 Whistle; keep 2 Whistle"

# The game so far, a legal next event, and an illegal one.
STAGED = {
    "only the nearest tile": ("turn 1; roll 1 red circle", "move 1 0 2", "move 1 0 7"),
    "END only when a face is gone": ("turn 1; roll 1 purple star", "move 1 0 6", "move 1 0 9"),
    "a match needs both faces": ("turn 1; roll 1 red circle; move 1 0 1", "turn 2", "match 1"),
    "a card is drawn once": (f"{SONG}; {SECOND}", "draw 2 Dash", "draw 2 Song"),
    "no early reshuffle": (f"{SONG}; {SECOND}", "draw 2 Dash", "reshuffle 1"),
    "an open card is not kept": (f"{FIRST}; draw 1 Song", "play 1 Song", "keep 1 Song"),
    "only cards in the hand": (f"{WHISTLE}; turn 2", "play 1 Whistle", "play 2 Whistle"),
    "one pass, from the roller": (
        f"{WHISTLES}; turn 3; play 2 Whistle; discard Whistle",
        "roll 3 red star",
        "play 1 Whistle",
    ),
    "no other card after the roll": (
        f"{WHISTLES}; {THIRD}; turn 1; roll 1 red star",
        "stay 1",
        "play 1 Whistle",
    ),
    "a shield waits for a threat": (f"{SHIELD}; turn 2", "roll 2 red star", "play 1 Shield"),
    "a dice card waits for the roll": (f"{FACE}; turn 2", "roll 2 red star", "play 1 Face"),
    "only one's own dice": (f"{FACE}; turn 2; roll 2 red star", "stay 2", "play 1 Face"),
    "one die is turned": (
        f"{FACE}; turn 2; roll 2 red star; stay 2; {THIRD}; turn 1; roll 1 red star; play 1 Face",
        "set_die 1 blue star",
        "set_die 1 blue heart",
    ),
    "a shield needs a card": (f"{WHISTLE}; {NAPS}", "skip 1 1", "shield_card 1"),
    "a shield may answer": (f"{SHIELD}; {NAPS}", "shield_card 1", "shield_card 3"),
    "one chance to shield": (f"{SHIELD}; {NAPS}; skip 1 1", "skip 1 1", "shield_card 1"),
    "a shield covers the whole card": (
        f"{SHIELD}; {NAPS}; shield_card 1; play 1 Shield; discard Shield",
        "discard Naps",
        "skip 1 1",
    ),
    "a shielded bump is no match": (
        f"{SHIELD}; turn 2; roll 2 red square; shield_bump 1 2 1; play 1 Shield; discard Shield",
        "turn 3",
        "match 2",
    ),
    "one opponent a card": (f"{SONG}; {NAPS}; skip 1 1", "skip 1 1", "aim 2 3"),
    "a tie goes to the next seat": (f"{FIRST}; draw 1 Nudge; play 1 Nudge", "skip 2 1", "skip 3 1"),
    "an extra roll is taken": (ENCORE, "roll 1 red star", "turn 2"),
    "staying forfeits extra rolls": (
        f"{ENCORE}; roll 1 red star; stay 1",
        "turn 2",
        "roll 1 red star",
    ),
    "a card stops at END": (f"{FIRST}; draw 1 Dash; play 1 Dash", "move 1 1 9", "move 1 1 31"),
}


def staged_events(script):
    events = [{"event": "start", "board": "staged"}]
    for line in script.split("; "):
        kind, *words = line.split()
        values = [int(word) if word.isdigit() else word for word in words]
        events.append({"event": kind, **dict(zip(EVENT_KINDS[kind], values, strict=False))})
    return events


def events_left_unaccepted(script):
    events = staged_events(script)
    # A staged game has no end, so even a legal one draws an objection, just past its last event.
    with pytest.raises(Foul) as foul:
        referee(BOARD, STAGED_DECK, Rules(players=3, go_again=False, endless_turn=40), events)
    return len(events) - foul.value.index


@pytest.mark.parametrize("rule", STAGED)
def test_a_staged_game_is_stopped_at_the_illegal_event(rule):
    so_far, legal, illegal = STAGED[rule]
    assert events_left_unaccepted(f"{so_far}; {legal}") == 0
    assert events_left_unaccepted(f"{so_far}; {illegal}") == 1


def test_a_game_is_given_up_only_in_a_long_turn():
    counters = dict.fromkeys(COUNTERS, 0) | {"rolls": 1}
    end = {"winners": [], "unfinished": True, "turns": 1, "rounds": 1, "minutes": 0.5, "counters": counters}
    events = [*staged_events("turn 1; roll 1 red star"), {"event": "end", **end}]
    referee(BOARD, [], Rules(endless_turn=2), events)
    with pytest.raises(Foul):
        referee(BOARD, [], Rules(endless_turn=3), events)
