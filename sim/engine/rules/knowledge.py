"""What a seat knows of the cards in zones, and a fresh deal of all the rest."""

from ..compiler.native import scramble
from ..schema.limits import MAX_CARDS
from .chance import REDEALS
from .moving import add
from .piles import NO_CARD
from .shuffling import shuffle_loose
from .state import GameState
from .zones import NOWHERE, ORDERED, POOL, SEEN, SEEN_BITS, SIZE, VIEWERS, Store, Zone, find, index_of, store_of


def look_at(state: GameState, seat: int, zone: Zone, cards: int = MAX_CARDS) -> None:
    """Let a seat see the cards in a zone, or only so many from the top of an ordered one."""
    store = store_of(state)
    index = index_of(store, zone)
    size = store.facts[index, SIZE]
    assert 0 <= seat < state.players, "look_at() needs a seat at the table, counted from 0"
    assert cards >= size or store.facts[index, ORDERED], "only an ordered zone has top cards to look at"
    for place in range(max(size - cards, 0), size):
        store.cards[index, place] |= 1 << seat


def reveal_card(state: GameState, zone: Zone, card: int) -> None:
    """Show everyone a copy of a card in a zone: the topmost, if it is ordered."""
    store = store_of(state)
    index = index_of(store, zone)
    place = find(store, index, card)
    assert place != NOWHERE, "reveal_card() was given a card that is not in that zone"
    store.cards[index, place] |= store.everyone


def known_card(state: GameState, seat: int, zone: Zone, depth: int) -> int:
    """As `card_at`, but NO_CARD where the seat does not know. If the zone is not ordered, known cards come first."""
    store = store_of(state)
    index = index_of(store, zone)
    for place in range(store.facts[index, SIZE] - 1, -1, -1):
        word = store.cards[index, place]
        known = word >> seat & 1
        if known or store.facts[index, ORDERED]:
            if depth == 0:
                return word >> SEEN_BITS if known else NO_CARD
            depth -= 1
    return NO_CARD


def redeal_zones(state: GameState, seat: int) -> None:
    """Shuffle each pool of cards that the seat does not know, and deal it back into the same places."""
    store = store_of(state)
    for pool in range(store.zones):
        if store.facts[pool, POOL + seat] != pool:  # a pool goes by the index of one of its zones
            continue
        count = 0
        for index in range(store.zones):
            if _is_hidden_in(store, index, seat, pool):
                count = _gather(store, index, seat, count)
        shuffle_loose(store, count, scramble(scramble(state._seed, REDEALS), pool))
        for index in range(store.zones):
            if _is_hidden_in(store, index, seat, pool):
                count = _deal_back(store, index, seat, count)


def _is_hidden_in(store: Store, index: int, seat: int, pool: int) -> bool:
    return store.facts[index, POOL + seat] == pool and not store.facts[index, VIEWERS] >> seat & 1


def _gather(store: Store, index: int, seat: int, count: int) -> int:
    """Add a zone's unknown cards to the `count` in `loose`. Returns how many that makes."""
    for place in range(store.facts[index, SIZE]):
        if not store.cards[index, place] >> seat & 1:
            store.loose[count] = store.cards[index, place] >> SEEN_BITS
            count += 1
    return count


def _deal_back(store: Store, index: int, seat: int, count: int) -> int:
    """Replace a zone's unknown cards with the last of the `count` in `loose`. Returns how many are left."""
    size, viewers = store.facts[index, SIZE], store.facts[index, VIEWERS]
    store.facts[index, SIZE] = 0
    for place in range(size):
        word = store.cards[index, place]
        if word >> seat & 1:
            # Which of a hand's cards a third seat knows can itself be a secret.
            add(store, index, word if store.facts[index, ORDERED] else word & ~SEEN | viewers | 1 << seat)
        else:
            count -= 1
            seen = word & SEEN if store.facts[index, ORDERED] else viewers
            add(store, index, store.loose[count] << SEEN_BITS | seen)
    return count
