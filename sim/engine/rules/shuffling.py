"""Shuffles of zones, keyed by each card's name and copy, by the zone and its seat, and by how often it was shuffled.

So an added card leaves the others in the same order, and one seat's shuffles leave another's alone. Copies are numbered
afresh each time, so the new order tells nothing of the old.
"""

from ..compiler.inlining import apart, inline
from ..compiler.native import scramble
from ..schema.limits import MAX_CARDS
from .chance import PILES
from .state import GameState
from .zones import (
    KEY,
    NO_COPY,
    ORDERED,
    OUTSIDERS,
    SHUFFLES,
    SIZE,
    VIEWERS,
    Store,
    Zone,
    first_copy,
    index_of,
    next_kind,
    stack_of,
    store_of,
    take_all,
)

COPY = (1 << MAX_CARDS.bit_length()) - 1  # the bits of a keyed word that hold its copy


@inline
def _give_keys(store: Store, count: int, seed: int) -> None:
    """Put a random key above each of the first `count` copies in `loose`."""
    for place in range(count):
        store.numbered[store.row[store.loose[place]]] = 0
    for place in range(count):
        copy = store.loose[place]
        card = store.row[copy]
        store.loose[place] = scramble(seed ^ store.names[card], store.numbered[card]) & ~COPY | copy
        store.numbered[card] += 1


@apart
def shuffle_loose(store: Store, count: int, seed: int) -> None:
    """Shuffle the first `count` copies in `loose`, which keep their keys. It is a Shell sort, which needs no memory."""
    _give_keys(store, count, seed)
    gap = 1
    while gap < count // 9:
        gap = 3 * gap + 1
    while gap:
        for start in range(gap, count):
            keyed, place = store.loose[start], start
            while place >= gap and store.loose[place - gap] > keyed:
                store.loose[place] = store.loose[place - gap]
                place -= gap
            store.loose[place] = keyed
        gap //= 3


@inline
def _next_seed(state: GameState, index: int) -> int:
    store = store_of(state)
    store.facts[index, SHUFFLES] += 1
    return scramble(scramble(scramble(state._seed, PILES), store.facts[index, KEY]), store.facts[index, SHUFFLES])


def shuffle_under(state: GameState, index: int, count: int) -> None:
    """Shuffle the first `count` copies in `loose`, and put them under those of an ordered zone."""
    store = store_of(state)
    shuffle_loose(store, count, _next_seed(state, index))
    top, viewers = NO_COPY, store.facts[index, VIEWERS]
    for place in range(count):
        copy = store.loose[place] & COPY
        store.below[copy], store.zone[copy], store.seen[copy] = top, index, viewers
        top = copy
    last = store.tops[stack_of(store, index)]
    if last == NO_COPY:
        store.tops[stack_of(store, index)], store.facts[index, OUTSIDERS] = top, 0
    else:
        while store.below[last] != NO_COPY:
            last = store.below[last]
        store.below[last] = top
    store.facts[index, SIZE] += count


def shuffle_at(state: GameState, index: int) -> None:
    store = store_of(state)
    if store.facts[index, ORDERED]:
        shuffle_under(state, index, take_all(store, index))


def shuffle_zone(state: GameState, zone: Zone) -> None:
    """Shuffle an ordered zone. Those who do not see it no longer know where any card in it is."""
    shuffle_at(state, index_of(store_of(state), zone))


def shuffle_starting_cards(state: GameState) -> None:
    store = store_of(state)
    for index in range(store.zones):
        if store.facts[index, SIZE]:
            shuffle_at(state, index)


@apart
def random_card(state: GameState, index: int, unwanted: int) -> int:
    """The card of an unordered zone that a shuffle would put on top, passing over `unwanted` if there is another."""
    store = store_of(state)
    seed, copy = _next_seed(state, index), first_copy(store, index)
    top, highest = unwanted, 0
    while copy != NO_COPY:
        card = store.row[copy]
        for number in range(0 if card == unwanted else store.copies[index, card]):
            key = scramble(seed ^ store.names[card], number)
            if key > highest or top == unwanted:
                top, highest = card, key
        copy = next_kind(store, copy)
    return top
