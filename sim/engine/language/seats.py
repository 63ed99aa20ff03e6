"""The words that every game has: where players sit and stand, and the engine's own events."""

from typing import Any

from ..rules import hooks
from ..rules.state import is_out
from ..schema.limits import MAX_SEATS
from .machine import NONE, SPARED, TARGETED, TURN_ENDS, TURN_STARTS, USES_WORD, announce, is_heard
from .words import Amount, Event, Idiom, Kind, Named, Property, Test, Word

# Beside the seats that a card spares, this bit says that the designer's word now being used was cancelled.
WORD_CANCELLED = MAX_SEATS


def seat_count(state: Any, design: Any) -> int:
    return int(state.players)


def is_other(state: Any, design: Any, player: int, who: int) -> bool:
    return player != who


def is_not(state: Any, design: Any, player: int, whom: int) -> bool:
    return player != whom


def is_ahead(state: Any, design: Any, player: int, whom: int) -> bool:
    return hooks.progress(state, design, player) > hooks.progress(state, design, whom)


def is_behind(state: Any, design: Any, player: int, whom: int) -> bool:
    return is_ahead(state, design, whom, player)


def farthest(state: Any, design: Any, you: int, direction: int, seats: int) -> int:
    """Among the `seats` that follow `you`, who is farthest ahead (1) or behind (-1). A tie goes to the first."""
    best, record = NONE, 0.0
    for steps in range(1, seats + 1):
        seat = (you + steps) % state.players
        way = direction * hooks.progress(state, design, seat)
        if not is_out(state, seat) and (best == NONE or way > record):
            best, record = seat, way
    return best


def leader(state: Any, design: Any, you: int) -> int:
    return farthest(state, design, you, 1, state.players)


def last(state: Any, design: Any, you: int) -> int:
    return farthest(state, design, you, -1, state.players)


def leading_opponent(state: Any, design: Any, you: int) -> int:
    return farthest(state, design, you, 1, state.players - 1)


def is_first(state: Any, design: Any, player: int) -> bool:
    return not is_ahead(state, design, leader(state, design, player), player)


def is_last(state: Any, design: Any, player: int) -> bool:
    return not is_ahead(state, design, player, last(state, design, player))


def nearest(state: Any, design: Any, whom: int, direction: int) -> int:
    here, best, record = hooks.progress(state, design, whom), NONE, 0.0
    for steps in range(1, state.players):
        seat = (whom + steps) % state.players
        gap = direction * (hooks.progress(state, design, seat) - here)
        if gap > 0 and not is_out(state, seat) and (best == NONE or gap < record):
            best, record = seat, gap
    return best


def just_ahead(state: Any, design: Any, whom: int) -> int:
    return nearest(state, design, whom, 1)


def just_behind(state: Any, design: Any, whom: int) -> int:
    return nearest(state, design, whom, -1)


def neighbor(state: Any, seat: int, direction: int) -> int:
    for steps in range(1, state.players):
        other: int = (seat + state.players + direction * steps) % state.players
        if not is_out(state, other):
            return other
    return NONE


def on_the_left(state: Any, design: Any, whose: int) -> int:
    return neighbor(state, whose, 1)


def on_the_right(state: Any, design: Any, whose: int) -> int:
    return neighbor(state, whose, -1)


def the_opponent(state: Any, design: Any, you: int) -> int:
    return 1 - you


def whose_turn(state: Any, design: Any) -> int:
    return int(state.turn)


def is_turn_of(state: Any, design: Any, whose: int) -> bool:
    return bool(state.turn == whose)


def use_word(state: Any, design: Any, who: int, amount: int = 0, which: int = 0) -> int:
    state.script.stack[state.script.frame + SPARED] &= ~(1 << WORD_CANCELLED)
    if is_heard(state, USES_WORD, who):
        announce(state, USES_WORD, who, amount, 0, which)
    return 0


def cancel_word(state: Any, design: Any) -> None:
    state.script.stack[state.script.frame + SPARED] |= 1 << WORD_CANCELLED


PLAYER = Kind("player", count=seat_count, question="Which player?")
OTHER = Property("player", is_other)
EXCEPT = Property("player", is_not, after="(other than|except|except for|apart from) {whom}")
LEADER = Named(
    "player",
    [
        "the leader",
        "the (leading|first place) player",
        "the (player|person) (in the lead|in first [place]|in front|farthest (ahead|along))",
        "the (player|person) [who is] (closest|nearest) to (winning|[the] (finish [line]|end))",
        "the (current leader|front runner|frontrunner)",
    ],
    leader,
)
LAST = Named(
    "player",
    [
        "the player in last place",
        "the (last|last place|trailing) player",
        "the (player|person) (in last|at the back|farthest (behind|back))",
    ],
    last,
)
THE_OPPONENT = Named("player", (), the_opponent)
STARTS_TURN = Event(TURN_STARTS, "(start~|begin) (a|your|their) turn")
ENDS_TURN = Event(TURN_ENDS, "(end~|finish) (a|your|their) turn")
_AFFECT = "(target|affect)"
_TARGETED = "(targeted|affected)"
IS_TARGETED = Event(
    TARGETED,
    [
        "is~ targeted [by a card of {by:player}]",
        f"(is|be) {_TARGETED} [by (a card|{{by:whose}} card|a card of {{by:player}})]",
        "(is|be) the target of (a card|{by:whose} card)",
        f"(a card|{{by:whose}} card) [would] {_AFFECT} {{who}}",
        "a card is (played|used) (on|against) {who}",
        f"{{by:player}} (play|use) a card (on|against|that {_AFFECT}) {{who}}",
        "{by:player} target {who} [with a card]",
    ],
    details={"by": "player"},
    cancellable=True,
    cannot=[
        "be targeted [by a card of {by:player}]",
        f"be ({_TARGETED} by|the target of) ([a|any] card|{{by:whose}} card)",
    ],
)
COIN = Kind("side", "side of a coin", names=["heads", "tails"])

_NEXT_TO = "[just|directly|immediately|right]"
SEAT_WORDS: list[Word] = [
    PLAYER,
    OTHER,
    EXCEPT,
    LEADER,
    LAST,
    THE_OPPONENT,
    Named("player", ["the leading opponent", "the opponent (in the lead|farthest ahead)"], leading_opponent),
    Named(
        "player",
        [
            "the nearest player ahead of {whom}",
            f"the [next|nearest|closest] player {_NEXT_TO} (ahead of|in front of) {{whom}}",
        ],
        just_ahead,
    ),
    Named(
        "player",
        ["the nearest player behind {whom}", f"the [next|nearest|closest] player {_NEXT_TO} behind {{whom}}"],
        just_behind,
    ),
    Named("player", "the (player|opponent|person) (to|on) {whose} left", on_the_left),
    Named("player", "the (player|opponent|person) (to|on) {whose} right", on_the_right),
    Named("player", "the (active player|current player|player whose turn it is)", whose_turn),
    Idiom("the (next|nearest|closest) player ahead", "the nearest player ahead of you", type="player"),
    Idiom("the (next|nearest|closest) player behind", "the nearest player behind you", type="player"),
    Idiom(
        "the player (closest|nearest) (ahead of|in front of) {whom}",
        "the nearest player ahead of {whom}",
        type="player",
    ),
    Idiom("the player (closest|nearest) behind {whom}", "the nearest player behind {whom}", type="player"),
    Idiom("player ahead", "player ahead of you", type="counted"),
    Idiom("player behind", "player behind you", type="counted"),
    Idiom("everyone but {whom}", "everyone except {whom}", type="player"),
    Idiom("the (player|person) (who|that) is [the] farthest (ahead|along)", "the leader", type="player"),
    Idiom("the (player|person) (who|that) is [the] farthest (behind|back)", "the last player", type="player"),
    Idiom("the (player|person) (who|that) is (winning|in the lead|in first [place])", "the leader", type="player"),
    Idiom("the (player|person) (who|that) is (last|in last [place])", "the last player", type="player"),
    Idiom("leader|first place", "the leader", type="subject"),
    Idiom("last place|last player", "the last player", type="subject"),
    Property("player", is_ahead, after="(ahead of|in front of) {whom}"),
    Property("player", is_behind, after="behind {whom}"),
    Property(
        "player",
        is_first,
        does=[
            "is~ first or tied for first",
            "is (first|the leader|leading|winning|in the lead|in first [place]|in front|[the] farthest "
            "(ahead|along)|ahead of everyone [else])",
        ],
    ),
    Property(
        "player",
        is_last,
        does=[
            "is~ last or tied for last",
            "is (last|in last [place]|the last player|[the] farthest (behind|back)|dead last|at the back)",
        ],
    ),
    Test("it is {whose} turn", is_turn_of),
    Amount("the number of seats", seat_count, each="player (in the game|at the table)"),
    COIN,
    Idiom("(flip|toss) a coin", "choose a random side of a coin"),
    STARTS_TURN,
    ENDS_TURN,
    IS_TARGETED,
    # A designer's definitions bring the phrases for these.
    Amount((), use_word),
    Event(USES_WORD, (), cancelled=cancel_word),
]
