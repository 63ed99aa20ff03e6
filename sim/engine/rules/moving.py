"""Cards going from zone to zone, and what each seat learns or loses track of as they go.

Everyone sees that a card moves, and from where to where. Only those who see either zone see which card it is. Where
the others cannot tell, they forget what they knew of the zone that it left: to follow one card would tell too much.
"""

from collections.abc import Callable, Iterable
from typing import Any

from ..compiler.inlining import inline
from ..compiler.native import note
from ..compiler.specialise import reached_from
from .piles import NO_CARD
from .shuffling import random_card, shuffle_at
from .state import NOBODY, GameState, may_use
from .zones import (
    BOUGHT,
    COUNTS,
    DRAWN,
    NO_ZONE,
    NOWHERE,
    ORDERED,
    OWNER,
    PLAYED,
    POOL,
    REFILL,
    SEEN,
    SEEN_BITS,
    SIZE,
    VIEWERS,
    Store,
    Zone,
    find,
    index_of,
    store_of,
)


def add(store: Store, index: int, word: int) -> None:
    """Put a card on top, or in its sorted place.

    Copies in a sorted zone are alike, so a seat only knows how many there are at least. Its bits are gathered on the
    topmost copies, and the topmost is the one to leave: who sees it go cannot tell whether another remains.
    """
    place = store.facts[index, SIZE]
    store.facts[index, SIZE] += 1
    while place and not store.facts[index, ORDERED]:
        other = store.cards[index, place - 1]
        if other >> SEEN_BITS > word >> SEEN_BITS:
            break
        if other >> SEEN_BITS == word >> SEEN_BITS:
            other, word = other | word, other & word
        store.cards[index, place] = other
        place -= 1
    store.cards[index, place] = word


def _sink(store: Store, index: int) -> None:
    """Move the top card to the bottom."""
    word = store.cards[index, store.facts[index, SIZE] - 1]
    for place in range(store.facts[index, SIZE] - 1, 0, -1):
        store.cards[index, place] = store.cards[index, place - 1]
    store.cards[index, 0] = word


def _forget(store: Store, index: int, except_for: int) -> None:
    if except_for != store.everyone:
        for place in range(store.facts[index, SIZE]):
            store.cards[index, place] &= ~SEEN | except_for


def _arrive(state: GameState, source: int, target: int, word: int) -> None:
    """To a seat that does not know the card, the two zones are from now on one pool of unknown cards."""
    store = store_of(state)
    word |= store.facts[target, VIEWERS]
    for seat in range(state.players):
        kept, merged = store.facts[source, POOL + seat], store.facts[target, POOL + seat]
        if kept != merged and not word >> seat & 1:
            for index in range(store.zones):
                if store.facts[index, POOL + seat] == merged:
                    store.facts[index, POOL + seat] = kept
    add(store, target, word)


def _move_from(state: GameState, source: int, target: int, place: int) -> None:
    store = store_of(state)
    word = store.cards[source, place]
    store.facts[source, SIZE] -= 1
    for above in range(place, store.facts[source, SIZE]):
        store.cards[source, above] = store.cards[source, above + 1]
    _arrive(state, source, target, word)


def _move_named(state: GameState, source: int, target: int, card: int) -> None:
    store = store_of(state)
    place = find(store, source, card)
    assert place != NOWHERE, "that card is not in the zone that it is to leave. Ask copies_in() first"
    if store.facts[source, SIZE] > 1:
        # To see where a card lands does not show how deep it lay.
        witnesses = 0 if store.facts[source, ORDERED] else store.facts[target, VIEWERS]
        _forget(store, source, store.facts[source, VIEWERS] | witnesses)
    _move_from(state, source, target, place)


def move_card(state: GameState, source: Zone, target: Zone, card: int, bottom: bool = False) -> None:
    """Move a copy of a card. In an ordered zone it lands on top, or at the `bottom`."""
    store = store_of(state)
    index = index_of(store, target)
    _move_named(state, index_of(store, source), index, card)
    if bottom and store.facts[index, ORDERED]:
        _sink(store, index)


def _move_all(state: GameState, source: int, target: int) -> None:
    store = store_of(state)
    if source == target:
        return
    if store.facts[target, ORDERED] and not store.facts[source, ORDERED] and store.facts[source, SIZE] > 1:
        # They land in the sheet's order, so a known card's place would give its neighbours away.
        _forget(store, source, store.facts[source, VIEWERS])
    for place in range(store.facts[source, SIZE]):
        _arrive(state, source, target, store.cards[source, place])
    store.facts[source, SIZE] = 0


def move_all(state: GameState, source: Zone, target: Zone) -> None:
    """Move every card of a zone onto another, in the order that they lie."""
    store = store_of(state)
    _move_all(state, index_of(store, source), index_of(store, target))


def _refill_if_empty(state: GameState, index: int) -> None:
    store = store_of(state)
    discards = store.facts[index, REFILL]
    if store.facts[index, SIZE] == 0 and discards != NO_ZONE and store.facts[discards, SIZE]:
        _move_all(state, discards, index)
        shuffle_at(state, index)
        note(state, "reshuffle", store.facts[index, SIZE])


def _has_another(store: Store, index: int, card: int) -> bool:
    found = False
    if index != NO_ZONE:
        for place in range(store.facts[index, SIZE]):
            found |= store.cards[index, place] >> SEEN_BITS != card
    return found


@inline
def _top(store: Store, index: int) -> int:
    return store.cards[index, store.facts[index, SIZE] - 1] >> SEEN_BITS


def _pass_over(state: GameState, index: int, seat: int) -> None:
    """Discard or bury each top card that the seat is barred from, if there is any other to give it."""
    store = store_of(state)
    discards, card = store.facts[index, REFILL], _top(store, index)
    if may_use(state, seat, card) or not (_has_another(store, index, card) or _has_another(store, discards, card)):
        return
    while _top(store, index) == card:
        if discards == NO_ZONE:
            _sink(store, index)
        else:
            _move_from(state, index, discards, store.facts[index, SIZE] - 1)
            _refill_if_empty(state, index)


def deal_card(state: GameState, source: Zone, target: Zone) -> int:
    """Move the top card, or a random one from a zone that is not ordered. Returns it, or NO_CARD if there is none."""
    store = store_of(state)
    giver, taker = index_of(store, source), index_of(store, target)
    _refill_if_empty(state, giver)
    if store.facts[giver, SIZE] == 0:
        return NO_CARD
    seat = store.facts[taker, OWNER]
    # Where cards are gained from the table, a bar is on gaining them: a seat still draws those that it started with.
    bars = seat != NOBODY and (store.own_decks != 0 or store.facts[giver, OWNER] != seat)
    if store.facts[giver, ORDERED]:
        if bars:
            _pass_over(state, giver, seat)
        card = _top(store, giver)
        _move_from(state, giver, taker, store.facts[giver, SIZE] - 1)
    else:
        card = random_card(state, giver, state._barred[seat] if bars else NO_CARD)
        _move_named(state, giver, taker, card)
    if seat != NOBODY:
        store.tally[card, DRAWN, seat] += 1
    return card


@inline
def _owner_or_decider(state: GameState, zone: Zone) -> int:
    store = store_of(state)
    owner = store.facts[index_of(store, zone), OWNER]
    return state.seat if owner == NOBODY else owner


def play_card(state: GameState, source: Zone, target: Zone, card: int) -> None:
    """Move a card, and count it as played by the owner of `source`."""
    move_card(state, source, target, card)
    store_of(state).tally[card, PLAYED, _owner_or_decider(state, source)] += 1


def may_buy(state: GameState, seat: int, zone: Zone, card: int) -> bool:
    """Whether a zone has a card for this seat to take."""
    store = store_of(state)
    return may_use(state, seat, card) and find(store, index_of(store, zone), card) != NOWHERE


def buy_card(state: GameState, source: Zone, target: Zone, card: int) -> None:
    """Move a card, and count it as bought by the owner of `target`. The rules take its price."""
    seat = _owner_or_decider(state, target)
    move_card(state, source, target, card)
    assert may_use(state, seat, card), "a seat bought a card that it is barred from. Rules and bots must ask may_buy()"
    store_of(state).tally[card, BOUGHT, seat] += 1


def counts_made_by(rules: Iterable[Callable[..., Any]]) -> tuple[str, ...]:
    """Those of COUNTS that a game's rules can add to."""
    called: set[object] = set(reached_from(rules).copies)
    counting = zip(COUNTS, (buy_card, deal_card, play_card), strict=True)
    return tuple(name for name, function in counting if function in called)
