"""What a seat knows of the cards in zones, how it loses track of them, and a fresh deal of all the rest."""

from ..compiler.inlining import apart, inline
from ..compiler.native import scramble
from ..schema.limits import MAX_CARDS
from .chance import REDEALS
from .piles import NO_CARD
from .shuffling import give_keys, line_up
from .state import NOBODY, GameState
from .zones import (
    MERGED,
    NO_COPY,
    ORDERED,
    OUTSIDERS,
    OWNER,
    POOL,
    SIZE,
    VIEWERS,
    Store,
    Zone,
    copy_of,
    first_copy,
    index_of,
    next_copy,
    put,
    store_of,
    take_all,
)


@inline
def show_copy(state: GameState, copy: int, seats: int) -> None:
    """`seats` has a bit for each that sees it."""
    store = store_of(state)
    store.seen[copy] |= seats
    store.facts[store.zone[copy], OUTSIDERS] |= seats & ~store.facts[store.zone[copy], VIEWERS]


def look_at(state: GameState, seat: int, zone: Zone, cards: int = MAX_CARDS) -> None:
    """Let a seat see the cards in a zone, or only so many from the top of an ordered one."""
    store = store_of(state)
    index = index_of(store, zone)
    size = store.facts[index, SIZE]
    assert 0 <= seat < state.players, "look_at() needs a seat at the table, counted from 0"
    assert cards >= size or store.facts[index, ORDERED], "only an ordered zone has top cards to look at"
    if not store.facts[index, VIEWERS] >> seat & 1:
        copy = first_copy(store, index)
        for _ in range(min(cards, size)):
            show_copy(state, copy, 1 << seat)
            copy = next_copy(store, copy)


def reveal_card(state: GameState, zone: Zone, card: int) -> None:
    """Show everyone a copy of a card in a zone: the topmost, if it is ordered."""
    store = store_of(state)
    index = index_of(store, zone)
    copy = copy_of(store, index, card)
    assert copy != NO_COPY, "reveal_card() was given a card that is not in that zone"
    if not store.facts[index, ORDERED]:
        _gather_bits(store, copy)
    show_copy(state, copy, store.everyone)


def known_card(state: GameState, seat: int, zone: Zone, depth: int) -> int:
    """As `card_at`, but NO_CARD where the seat does not know. If the zone is not ordered, known cards come first."""
    store = store_of(state)
    index = index_of(store, zone)
    copy = first_copy(store, index)
    while copy != NO_COPY:
        known = store.seen[copy] >> seat & 1
        if known or store.facts[index, ORDERED]:
            if depth == 0:
                return store.row[copy] if known else NO_CARD
            depth -= 1
        copy = next_copy(store, copy)
    return NO_CARD


@inline
def forget(store: Store, index: int, witnesses: int) -> None:
    """All but the zone's viewers and `witnesses` forget what they knew of its cards."""
    if store.facts[index, OUTSIDERS] & ~witnesses:
        store.facts[index, OUTSIDERS] &= witnesses
        copy = first_copy(store, index)
        while copy != NO_COPY:
            store.seen[copy] &= store.facts[index, VIEWERS] | witnesses
            copy = next_copy(store, copy)


def _gather_bits(store: Store, copy: int) -> None:
    """Make this the copy that each seat knows, of any that it knows in the stack.

    Copies in a zone that is not ordered are alike, so a seat only knows how many there are at least. Who sees one go
    cannot tell whether it was the one that they knew.
    """
    other = copy_of(store, store.zone[copy], store.row[copy])
    while other != NO_COPY:
        passed = store.seen[other] & ~store.seen[copy]
        store.seen[other] ^= passed
        store.seen[copy] |= passed
        other = store.below[other]


@apart
def lose_track(store: Store, copy: int, target: int) -> None:
    """Before a copy is picked out of its zone: those who cannot tell which it is no longer know what stays."""
    source = store.zone[copy]
    if store.facts[source, SIZE] == 1:
        return
    # To see where a card lands does not show how deep it lay.
    forget(store, source, 0 if store.facts[source, ORDERED] else store.facts[target, VIEWERS])
    if store.facts[source, OUTSIDERS]:
        _gather_bits(store, copy)


@apart
def merge_pools(state: GameState, source: int, target: int, seen: int) -> None:
    """To a seat that does not know a card that went between them, two zones are one pool of unknown cards."""
    store, for_all = store_of(state), True
    for seat in range(state.players):
        kept, merged = store.facts[source, POOL + seat], store.facts[target, POOL + seat]
        if kept == merged or store.facts[target, VIEWERS] >> seat & 1:
            continue
        if seen >> seat & 1:
            for_all = False
            continue
        for index in range(store.zones):
            if store.facts[index, POOL + seat] == merged:
                store.facts[index, POOL + seat] = kept
    if for_all:
        store.facts[target, MERGED] = source


def redeal_zones(state: GameState, seat: int) -> None:
    """Shuffle the rows of each pool of copies that the seat does not know. Every copy stays in its place."""
    store = store_of(state)
    for pool in range(store.zones):
        if store.facts[pool, POOL + seat] != pool:  # a pool goes by the index of one of its zones
            continue
        count = 0
        for index in range(store.zones):
            if _is_hidden_in(store, index, seat, pool):
                count = _gather(store, index, seat, count)
        if count == 0:
            continue
        give_keys(store, count, scramble(scramble(state._seed, REDEALS), pool))
        line_up(store, count)
        for place in range(count):
            store.loose[place] = store.row[store.lined_up[place]]
        count = 0
        for index in range(store.zones - 1, -1, -1):
            if _is_hidden_in(store, index, seat, pool):
                count = _deal_back(store, index, seat, count)
    for index in range(store.zones):
        if not store.facts[index, ORDERED] and not store.facts[index, VIEWERS] >> seat & 1:
            _restack(store, index, seat)


@inline
def _is_hidden_in(store: Store, index: int, seat: int, pool: int) -> bool:
    return store.facts[index, POOL + seat] == pool and not store.facts[index, VIEWERS] >> seat & 1


def _gather(store: Store, index: int, seat: int, count: int) -> int:
    """Add a zone's unknown copies to the `count` in `loose`. Returns how many that makes."""
    copy = first_copy(store, index)
    while copy != NO_COPY:
        if not store.seen[copy] >> seat & 1:
            store.loose[count] = copy
            count += 1
        copy = next_copy(store, copy)
    return count


def _deal_back(store: Store, index: int, seat: int, dealt: int) -> int:
    """Give a zone's unknown copies the rows in `loose`, after the first `dealt`. Returns how many are then dealt."""
    copy, owner = first_copy(store, index), store.facts[index, OWNER]
    while copy != NO_COPY:
        following = next_copy(store, copy)  # a walk goes by the row that a copy had
        if not store.seen[copy] >> seat & 1:
            if owner != NOBODY:
                store.owned[owner, store.row[copy]] -= 1
                store.owned[owner, store.loose[dealt]] += 1
            store.row[copy] = store.loose[dealt]
            dealt += 1
        copy = following
    return dealt


def _restack(store: Store, index: int, seat: int) -> None:
    """Put each copy on the stack of its new row. Which of a hand's cards a third seat knows can itself be a secret."""
    for place in range(take_all(store, index)):
        copy = store.loose[place]
        store.seen[copy] &= store.facts[index, VIEWERS] | 1 << seat
        store.facts[index, OUTSIDERS] |= store.seen[copy] & 1 << seat
        put(store, index, copy)
