"""What cards have in common. In a deck of suits and ranks, what is learned of one card serves for those like it."""

from ..compiler.inlining import apart, inline
from ..compiler.native import branch_off, scramble, word_of
from ..rules.state import NOBODY, GameState
from ..rules.zones import NO_COPY, OWNER, SIZE, VIEWERS, Store, first_copy, next_copy, store_of
from ..schema.limits import MAX_SEATS
from .network import add_term
from .records import MAX_TRAITS, Brief, Net, Trace
from .seeing import tell

_CALLED, _RANKED, _HEIGHT, _AGAINST, _OUTSTANDING, _SUITED, _LENGTH = range(201, 208)
_MANY = 4  # cards, beyond which more say nothing new


@inline
def _calls_for(brief: Brief, state: GameState, row: int) -> int:
    """A bit for each number, such as the trump suit, that now names this card's trait."""
    calls = 0
    for index in range(brief.callers):
        word = word_of(state, brief.caller[index, 0] + brief.caller[index, 1] * state.seat)
        calls |= int(word == brief.called[index, row] >= 0) << index
    return calls


@inline
def _is_a_trick(store: Store, index: int, seat: int) -> bool:
    """A few cards that lie open on the table."""
    facts = store.facts
    return facts[index, OWNER] == NOBODY and facts[index, SIZE] <= MAX_SEATS and facts[index, VIEWERS] >> seat & 1 != 0


@apart
def see_traits(trace: Trace, net: Net, brief: Brief, state: GameState) -> None:
    """The seat's own cards and any trick, by their traits. It also counts cards for `describe_card`."""
    store, seat = store_of(state), state.seat
    for row in range(store.kinds):
        trace.unseen[row], trace.suit_length[brief.suit[row]] = store.totals[row], 0
    for index in range(store.zones):
        if not store.facts[index, VIEWERS] >> seat & 1:
            continue
        is_own, name = store.facts[index, OWNER] == seat, index
        if is_own:
            name -= seat * store.per_seat
        is_told, copy = is_own or _is_a_trick(store, index, seat), first_copy(store, index)
        while copy != NO_COPY:
            row, copy = store.row[copy], next_copy(store, copy)
            trace.unseen[row] -= 1
            trace.suit_length[brief.suit[row]] += int(is_own)
            if is_told:
                key = scramble(scramble(_CALLED, name), _calls_for(brief, state, row))
                tell(trace, net, key, 1)
                tell(trace, net, branch_off(key, brief.rank[row]), int(brief.rank[row] > 0))
                tell(trace, net, scramble(scramble(_SUITED, name), brief.suit[row]), int(brief.suit[row] > 0))


@apart
def describe_card(trace: Trace, net: Net, brief: Brief, state: GameState, move: int, row: int) -> None:
    """Features of the option to make a move with a card."""
    for index in range(MAX_TRAITS):
        if brief.traits[row, index]:
            add_term(trace, net, scramble(move, brief.traits[row, index]), 1.0, False)
    if not brief.rank[row]:
        return
    store, calls = store_of(state), _calls_for(brief, state, row)
    key = scramble(scramble(move, _CALLED), calls)
    add_term(trace, net, scramble(scramble(_RANKED, calls), brief.rank[row]), 1.0, False)
    add_term(trace, net, scramble(key, _HEIGHT), brief.height[row], False)
    add_term(trace, net, scramble(scramble(key, _LENGTH), min(trace.suit_length[brief.suit[row]], _MANY)), 1.0, False)
    outstanding = 0
    for other in range(store.kinds):
        outstanding += trace.unseen[other] * int(_beats(brief, other, row))
    add_term(trace, net, scramble(scramble(key, _OUTSTANDING), min(outstanding, _MANY)), 1.0, False)
    for index in range(store.zones - store.per_seat * state.players):
        if store.facts[index, SIZE] and _is_a_trick(store, index, state.seat):
            against = scramble(scramble(key, _AGAINST), _standing(brief, state, index, row) << 8 | index)
            add_term(trace, net, against, 1.0, False)
            add_term(trace, net, scramble(against, _HEIGHT), brief.height[row], False)


@inline
def _beats(brief: Brief, row: int, other: int) -> bool:
    return brief.suit[row] == brief.suit[other] and brief.rank[row] > brief.rank[other]


@inline
def _standing(brief: Brief, state: GameState, index: int, row: int) -> int:
    """Whether a zone has a higher card of the same suit, and what its cards are called for."""
    store, is_beaten, calls = store_of(state), False, 0
    copy = first_copy(store, index)
    while copy != NO_COPY:
        is_beaten |= _beats(brief, store.row[copy], row)
        calls |= _calls_for(brief, state, store.row[copy])
        copy = next_copy(store, copy)
    return calls << 1 | int(is_beaten)
