"""Shuffles of zones, keyed by each card's name and copy, by the zone and its seat, and by how often it was shuffled.

So an added card leaves the others in the same order, and one seat's shuffles leave another's alone. Copies are numbered
afresh each time, so the new order tells nothing of the old.
"""

from ..compiler.inlining import apart
from ..compiler.native import scramble
from .chance import PILES
from .state import GameState
from .zones import KEY, ORDERED, SEEN_BITS, SHUFFLES, SIZE, VIEWERS, Store, Zone, index_of, store_of

_ROW = (1 << 9) - 1


def give_keys(store: Store, count: int, seed: int) -> None:
    """Put a random key above each of the first `count` rows in `loose`."""
    for place in range(count):
        store.copies[store.loose[place]] = 0
    for place in range(count):
        card = store.loose[place]
        store.loose[place] = scramble(seed ^ store.names[card], store.copies[card]) & ~_ROW | card
        store.copies[card] += 1


@apart
def shuffle_loose(store: Store, count: int, seed: int) -> None:
    """Shuffle the first `count` rows in `loose`. It is a Shell sort by key, which needs no memory."""
    give_keys(store, count, seed)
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
    for place in range(count):
        store.loose[place] &= _ROW


def _lay_out(state: GameState, index: int) -> int:
    """Copy a zone's rows into `loose`, and return the seed of its next shuffle."""
    store = store_of(state)
    for place in range(store.facts[index, SIZE]):
        store.loose[place] = store.cards[index, place] >> SEEN_BITS
    store.facts[index, SHUFFLES] += 1
    return scramble(scramble(scramble(state._seed, PILES), store.facts[index, KEY]), store.facts[index, SHUFFLES])


def shuffle_at(state: GameState, index: int) -> None:
    store = store_of(state)
    if store.facts[index, ORDERED]:
        shuffle_loose(store, store.facts[index, SIZE], _lay_out(state, index))
        for place in range(store.facts[index, SIZE]):
            store.cards[index, place] = store.loose[place] << SEEN_BITS | store.facts[index, VIEWERS]


def shuffle_zone(state: GameState, zone: Zone) -> None:
    """Shuffle an ordered zone. Those who do not see it no longer know where any card in it is."""
    shuffle_at(state, index_of(store_of(state), zone))


def shuffle_starting_cards(state: GameState) -> None:
    store = store_of(state)
    for index in range(store.zones):
        if store.facts[index, SIZE]:
            shuffle_at(state, index)


def random_card(state: GameState, index: int, unwanted: int) -> int:
    """The card that a shuffle would put on top, passing over `unwanted` if there is another."""
    store = store_of(state)
    give_keys(store, store.facts[index, SIZE], _lay_out(state, index))
    top = store.loose[0]
    for place in range(1, store.facts[index, SIZE]):
        keyed = store.loose[place]
        if keyed & _ROW != unwanted and (keyed > top or top & _ROW == unwanted):
            top = keyed
    return top & _ROW
