"""Cards going from zone to zone, and what each seat learns or loses track of as they go.

Everyone sees that a card moves, and from where to where. Only those who see either zone see which card it is. Where
the others cannot tell, they forget what they knew of the zone that it left: to follow one card would tell too much.

A function for designers takes a `Zone` and a card. The others take a zone's index and a copy.
"""

from collections.abc import Callable, Iterable
from typing import Any

from ..compiler.inlining import apart, inline
from ..compiler.native import lowest_bit, note, rotate_bits, without_lowest_bit
from ..compiler.specialise import reached_from
from .bars import is_barred_in
from .knowledge import forget, lose_track, merge_pools
from .piles import NO_CARD
from .shuffling import random_card, shuffle_under
from .state import NOBODY, GameState, may_use
from .zones import (
    BOUGHT,
    COUNTS,
    DEAL,
    DEAL_FROM,
    DRAWN,
    MERGED,
    NO_COPY,
    NO_ZONE,
    ORDERED,
    OUTSIDERS,
    OWNER,
    PLAYED,
    REFILL,
    SIZE,
    VIEWERS,
    Store,
    Zone,
    add_copies,
    copy_of,
    first_copy,
    index_of,
    lay,
    next_copy,
    put,
    stack_of,
    store_of,
    take,
    take_all,
    take_stack,
)


@inline
def make_copies(state: GameState, index: int, row: int, count: int) -> None:
    """Put new cards on top of a zone, known to all."""
    add_copies(store_of(state), index, row, count)


@inline
def _hand_over(state: GameState, source: int, target: int, copy: int) -> None:
    """Keep account of who knows and who owns a copy that is on its way."""
    store = store_of(state)
    viewers, giver, taker = store.facts[target, VIEWERS], store.facts[source, OWNER], store.facts[target, OWNER]
    seen = store.seen[copy] | viewers
    store.seen[copy] = seen
    if viewers != store.everyone:
        store.facts[target, OUTSIDERS] |= seen ^ viewers
        if store.facts[target, MERGED] != source and seen != store.everyone:
            merge_pools(state, source, target, seen)
    if giver != taker:
        if giver != NOBODY:
            store.owned[giver, store.row[copy]] -= 1
        if taker != NOBODY:
            store.owned[taker, store.row[copy]] += 1


def move_copy(state: GameState, copy: int, target: int) -> None:
    """Move a copy that was picked out of its zone."""
    store = store_of(state)
    source = store.zone[copy]
    if store.facts[source, OUTSIDERS]:
        lose_track(store, copy, target)
    take(store, source, copy)
    _hand_over(state, source, target, copy)
    put(store, target, copy)


@inline
def move_top(state: GameState, source: int, target: int) -> int:
    """Move the top copy of an ordered zone that has one. All see which place it left, so nobody forgets anything."""
    store = store_of(state)
    stack = stack_of(store, source)
    copy = store.tops[stack]
    store.tops[stack] = store.below[copy]
    store.facts[source, SIZE] -= 1
    _hand_over(state, source, target, copy)
    put(store, target, copy)
    return copy


@inline
def draw_run(state: GameState, source: int, target: int, count: int, seat: int) -> None:
    """As so many times `move_top`, with each card counted as drawn. The source must have that many."""
    store = store_of(state)
    viewers, stack = store.facts[target, VIEWERS], stack_of(store, source)
    is_known_way = viewers == store.everyone or store.facts[target, MERGED] == source
    if not is_known_way or store.facts[target, ORDERED] or store.facts[source, OWNER] != store.facts[target, OWNER]:
        _draw_singly(state, source, target, count, seat)
        return
    copy, knowers = store.tops[stack], viewers
    for _ in range(count):
        row, below = store.row[copy], store.below[copy]
        knowers |= store.seen[copy]
        store.seen[copy] |= viewers
        lay(store, target, row, copy)
        store.tally[row, DRAWN, seat] += 1
        copy = below
    store.tops[stack] = copy
    store.facts[source, SIZE] -= count
    store.facts[target, SIZE] += count
    store.facts[target, OUTSIDERS] |= knowers ^ viewers


@apart
def _draw_singly(state: GameState, source: int, target: int, count: int, seat: int) -> None:
    store = store_of(state)
    for _ in range(count):
        store.tally[store.row[move_top(state, source, target)], DRAWN, seat] += 1


@inline
def move_stack(state: GameState, source: int, target: int, row: int) -> None:
    """As `move_copy` for each copy of a card, from the top, out of a zone that is not ordered and has one."""
    store = store_of(state)
    count = store.copies[source, row]
    if store.facts[source, OUTSIDERS] or store.facts[target, ORDERED] or not _is_plain(store, source, target, target):
        _move_singly(state, source, target, row)
        return
    copy, stack = take_stack(store, source, row), stack_of(store, target, row)
    top = store.tops[stack]
    while copy != NO_COPY:
        below = store.below[copy]
        store.below[copy], store.zone[copy], store.seen[copy] = top, target, store.everyone
        top, copy = copy, below
    store.tops[stack] = top
    store.copies[target, row] += count
    store.present[source, row >> 6] ^= rotate_bits(1, row)
    store.present[target, row >> 6] |= rotate_bits(1, row)
    store.facts[source, SIZE] -= count
    store.facts[target, SIZE] += count


@apart
def _move_singly(state: GameState, source: int, target: int, row: int) -> None:
    store = store_of(state)
    for _ in range(store.copies[source, row]):
        move_copy(state, store.tops[stack_of(store, source, row)], target)


def sink(store: Store, index: int) -> None:
    """Move the top card of an ordered zone to the bottom."""
    if store.facts[index, ORDERED] and store.facts[index, SIZE] > 1:
        stack = stack_of(store, index)
        copy = last = store.tops[stack]
        while store.below[last] != NO_COPY:
            last = store.below[last]
        store.tops[stack] = store.below[copy]
        store.below[last], store.below[copy] = copy, NO_COPY


def move_card(state: GameState, source: Zone, target: Zone, card: int, bottom: bool = False) -> None:
    """Move a copy of a card. In an ordered zone it lands on top, or at the `bottom`."""
    store = store_of(state)
    index, copy = index_of(store, target), copy_of(store, index_of(store, source), card)
    assert copy != NO_COPY, "that card is not in the zone that it is to leave. Ask copies_in() first"
    move_copy(state, copy, index)
    if bottom:
        sink(store, index)


@inline
def _is_plain(store: Store, source: int, target: int, open_zone: int) -> bool:
    """Whether cards that go from one zone to the other keep their owner, and are seen by all in `open_zone`."""
    return (
        store.facts[open_zone, VIEWERS] == store.everyone and store.facts[source, OWNER] == store.facts[target, OWNER]
    )


@apart
def move_every(state: GameState, source: int, target: int) -> None:
    store = store_of(state)
    if source == target or store.facts[source, SIZE] == 0:
        return
    if not store.facts[source, ORDERED]:
        if not store.facts[target, ORDERED] and _is_plain(store, source, target, target):
            _pile_on(store, source, target)
            return
        if store.facts[target, ORDERED] and store.facts[source, SIZE] > 1:
            # They land in the sheet's order, so a known card's place would give its neighbours away.
            forget(store, source, 0)
    for place in range(take_all(store, source) - 1, -1, -1):
        _hand_over(state, source, target, store.loose[place])
        put(store, target, store.loose[place])


@inline
def _pile_on(store: Store, source: int, target: int) -> None:
    """Lay each stack on that of its row, where neither zone is ordered and all see the target."""
    everyone = store.everyone
    store.facts[target, SIZE] += store.facts[source, SIZE]
    store.facts[source, SIZE] = store.facts[source, OUTSIDERS] = 0
    for word in range(store.kinds + 63 >> 6):
        rows, store.present[source, word] = store.present[source, word], 0
        store.present[target, word] |= rows
        while rows:
            row = word << 6 | lowest_bit(rows)
            rows = without_lowest_bit(rows)
            store.copies[target, row] += store.copies[source, row]
            top = copy = take_stack(store, source, row)
            store.zone[copy], store.seen[copy] = target, everyone
            while store.below[copy] != NO_COPY:
                copy = store.below[copy]
                store.zone[copy], store.seen[copy] = target, everyone
            stack = stack_of(store, target, row)
            store.below[copy], store.tops[stack] = store.tops[stack], top


def move_all(state: GameState, source: Zone, target: Zone) -> None:
    """Move every card of a zone onto another, in the order that they lie."""
    store = store_of(state)
    move_every(state, index_of(store, source), index_of(store, target))


@apart
def refill_under(state: GameState, index: int) -> None:
    """Shuffle the cards of the zone that refills this one, and put them under any that are left."""
    store = store_of(state)
    discards = store.facts[index, REFILL]
    if discards == NO_ZONE or store.facts[discards, SIZE] == 0:
        return
    note(state, "reshuffle", store.facts[discards, SIZE])
    if not store.facts[index, ORDERED]:
        move_every(state, discards, index)
        return
    if not _is_plain(store, discards, index, discards):
        copy = first_copy(store, discards)
        while copy != NO_COPY:
            _hand_over(state, discards, index, copy)
            copy = next_copy(store, copy)
    shuffle_under(state, discards, index)


def _has_another(store: Store, index: int, bars: int) -> bool:
    copy = NO_COPY if index == NO_ZONE else first_copy(store, index)
    while copy != NO_COPY and is_barred_in(bars, store.row[copy]):
        copy = next_copy(store, copy)
    return copy != NO_COPY


@inline
def _bars(store: Store, index: int, seat: int) -> bool:
    """Where cards are gained from the table, a bar is on gaining them: a seat still draws those it started with."""
    return seat != NOBODY and (store.own_decks != 0 or store.facts[index, OWNER] != seat)


@apart
def _pass_over(state: GameState, index: int, bars: int) -> int:
    """Discard or bury each barred card on top, if there is any other to give. Returns the copy that is then on top."""
    store = store_of(state)
    discards = store.facts[index, REFILL]
    if _has_another(store, index, bars) or _has_another(store, discards, bars):
        while is_barred_in(bars, store.row[first_copy(store, index)]):
            if discards == NO_ZONE:
                sink(store, index)
            else:
                move_top(state, index, discards)
                if store.facts[index, SIZE] == 0:
                    refill_under(state, index)
    return first_copy(store, index)


@inline
def next_to_deal(state: GameState, source: int, seat: int) -> int:
    """The copy that a deal to a seat, or to NOBODY, would give, after any refill. NO_COPY if there is none."""
    store = store_of(state)
    if store.facts[source, SIZE] == 0:
        refill_under(state, source)
        if store.facts[source, SIZE] == 0:
            return NO_COPY
    if not store.facts[source, ORDERED]:
        card = random_card(state, source, state._barred[seat] if _bars(store, source, seat) else NO_CARD)
        return store.tops[stack_of(store, source, card)]
    copy = store.tops[stack_of(store, source)]
    if seat != NOBODY and not may_use(state, seat, store.row[copy]) and _bars(store, source, seat):
        return _pass_over(state, source, state._barred[seat])
    return copy


def deal_copy(state: GameState, source: int, target: int) -> int:
    store = store_of(state)
    seat = store.facts[target, OWNER]
    copy = next_to_deal(state, source, seat)
    if copy == NO_COPY:
        return NO_COPY
    if store.facts[source, ORDERED]:
        move_top(state, source, target)
    else:
        move_copy(state, copy, target)
    if seat != NOBODY:
        store.tally[store.row[copy], DRAWN, seat] += 1
    return copy


def deal_card(state: GameState, source: Zone, target: Zone) -> int:
    """Move the top card, or a random one from a zone that is not ordered. Returns it, or NO_CARD if there is none."""
    store = store_of(state)
    copy = deal_copy(state, index_of(store, source), index_of(store, target))
    return NO_CARD if copy == NO_COPY else store.row[copy]


def deal_starting_cards(state: GameState) -> None:
    store = store_of(state)
    for index in range(store.zones):
        for _ in range(store.facts[index, DEAL]):
            deal_copy(state, store.facts[index, DEAL_FROM], index)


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
    return may_use(state, seat, card) and copy_of(store, index_of(store, zone), card) != NO_COPY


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
