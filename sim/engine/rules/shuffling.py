"""Shuffles of zones, keyed by each card's name and copy, by the zone and its seat, and by how often it was shuffled.

So an added card leaves the others in the same order, and one seat's shuffles leave another's alone. Copies are numbered
afresh each time, so the new order tells nothing of the old.
"""

from ..compiler.inlining import apart, in_bulk, inline
from ..compiler.native import BLOCK, count_below, lowest_bit, scramble, without_lowest_bit
from ..schema.limits import MAX_CARDS
from .bars import is_barred_in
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
    take_stack,
)

_COPY = (1 << MAX_CARDS.bit_length()) - 1  # the bits of a keyed word that hold its copy
_LAST = (1 << 63) - 1
_BUCKETS = 128  # a key's top 7 bits are its bucket. A zone with more copies than this is lined up by them.


@inline
def _keyed(store: Store, seed: int, card: int, number: int, copy: int) -> int:
    return scramble(seed ^ store.names[card], number) & ~_COPY | copy


@apart
def give_keys(store: Store, count: int, seed: int) -> None:
    """Put a random key above each of the first `count` copies in `loose`."""
    for place in range(count):
        store.numbered[store.row[store.loose[place]]] = 0
    for place in range(count):
        copy = store.loose[place]
        card = store.row[copy]
        store.loose[place] = _keyed(store, seed, card, store.numbered[card], copy)
        store.numbered[card] += 1


@inline
def _take_keyed(store: Store, index: int, seed: int) -> int:
    """As `take_all` and `give_keys`, in one pass, for a zone that is not ordered."""
    count = 0
    store.facts[index, SIZE] = store.facts[index, OUTSIDERS] = 0
    for word in range(store.kinds + 63 >> 6):
        rows, store.present[index, word] = store.present[index, word], 0
        while rows:
            row = word << 6 | lowest_bit(rows)
            rows = without_lowest_bit(rows)
            copies = store.copies[index, row]
            copy, first = take_stack(store, index, row), count
            while count < first + copies:
                store.loose[count] = _keyed(store, seed, row, count - first, copy)
                copy, count = store.below[copy], count + 1
    return count


@apart
def _line_up_many(store: Store, count: int) -> None:
    """Keys are spread evenly, so once they are in buckets an insertion sort has little to do."""
    ends = store.numbered
    for bucket in range(_BUCKETS):
        ends[bucket] = 0
    for place in range(count):
        ends[(store.loose[place] >> 57) + _BUCKETS // 2] += 1
    for bucket in range(1, _BUCKETS):
        ends[bucket] += ends[bucket - 1]
    for place in range(count):
        bucket = (store.loose[place] >> 57) + _BUCKETS // 2
        ends[bucket] -= 1
        store.lined_up[ends[bucket]] = store.loose[place]
    for start in range(count):
        keyed, place = store.lined_up[start], start
        while place > 0 and store.lined_up[place - 1] > keyed:
            store.lined_up[place] = store.lined_up[place - 1]
            place -= 1
        store.lined_up[place] = keyed
    for place in range(count):
        store.lined_up[place] &= _COPY


@in_bulk
def line_up(store: Store, count: int) -> None:
    """Put the first `count` copies in `loose` into `lined_up`, in the order of their keys.

    A copy's place is the number of lower keys. Counting has no branch to mispredict, so for a few it beats a sort.
    """
    if count > _BUCKETS:
        _line_up_many(store, count)
        return
    for place in range(BLOCK):
        store.loose[count + place] = _LAST
    for place in range(count):
        keyed = store.loose[place]
        store.lined_up[count_below(store.loose, (count + BLOCK - 1) // BLOCK, keyed)] = keyed & _COPY


@inline
def _next_seed(state: GameState, index: int) -> int:
    store = store_of(state)
    store.facts[index, SHUFFLES] += 1
    return scramble(scramble(scramble(state._seed, PILES), store.facts[index, KEY]), store.facts[index, SHUFFLES])


@apart
def shuffle_under(state: GameState, source: int, index: int) -> None:
    """Take all of one zone's copies, shuffle them, and put them under those of an ordered zone, which may be itself."""
    store, seed = store_of(state), _next_seed(state, index)
    if store.facts[source, ORDERED]:
        count = take_all(store, source)
        give_keys(store, count, seed)
    else:
        count = _take_keyed(store, source, seed)
    line_up(store, count)
    top, viewers = NO_COPY, store.facts[index, VIEWERS]
    for place in range(count):
        copy = store.lined_up[place]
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
        shuffle_under(state, index, index)


def shuffle_zone(state: GameState, zone: Zone) -> None:
    """Shuffle an ordered zone. Those who do not see it no longer know where any card in it is."""
    shuffle_at(state, index_of(store_of(state), zone))


def shuffle_starting_cards(state: GameState) -> None:
    store = store_of(state)
    for index in range(store.zones):
        if store.facts[index, SIZE]:
            shuffle_at(state, index)


@apart
def random_card(state: GameState, index: int, bars: int) -> int:
    """The card of an unordered zone that a shuffle would put on top, passing over `bars` if there is another."""
    store = store_of(state)
    seed, copy = _next_seed(state, index), first_copy(store, index)
    top, highest, is_found = store.row[copy], 0, False
    while copy != NO_COPY:
        card = store.row[copy]
        for number in range(0 if is_barred_in(bars, card) else store.copies[index, card]):
            key = scramble(seed ^ store.names[card], number)
            if key > highest or not is_found:
                top, highest, is_found = card, key, True
        copy = next_kind(store, copy)
    return top
