"""The learner's inputs: what the deciding seat knows, with other seats counted from its own. Zeros are left out."""

from ..compiler.inlining import apart, inline
from ..compiler.native import branch_off, float_of, lowest_bit, rotate_bits, scramble, word_of
from ..rules import hooks
from ..rules.bars import count_bars, nth_bar
from ..rules.state import NOBODY, GameDesign, GameState
from ..rules.zones import (
    NO_COPY,
    ORDERED,
    OUTSIDERS,
    OWNER,
    POOL,
    SIZE,
    VIEWERS,
    Store,
    first_copy,
    next_copy,
    store_of,
)
from .network import add_term
from .records import COMPARED, FLAGS, FRACTIONAL, KEY, OFFSET, SECRET, STRIDE, TO_SUBTRAHEND, Brief, Net, Trace

# Each family of inputs has keys of its own.
_TURN, _BARRED, _OUT, _PARTNER, _PROGRESS, _ZONE, _MISSING, _ON_TOP, _OWNED = range(1, 10)
_SIZE, _LEAD = -1, -2
MAY_BE_BITS = 256
_STEPS_OF_PROGRESS = 32
_TOP_CARDS, _DEEPEST = 3, 64
_MIXED, _NONE_YET = -2, -3  # in place of the one owner of all the zones in a pool


@inline
def tell(trace: Trace, net: Net, key: int, amount: float) -> None:
    if amount != 0:
        add_term(trace, net, key, float(amount), True)


def _tell_number(trace: Trace, net: Net, key: int, number: int) -> None:
    """As an amount, and as one of a set of ranges, since it may only be a label. A large one may be a set of bits."""
    if number == 0:
        return
    tell(trace, net, key, number)
    if abs(number) >= MAY_BE_BITS:
        while number != 0:
            bit = lowest_bit(number)
            tell(trace, net, branch_off(key, 100 + bit), 1)
            number ^= rotate_bits(1, bit)
        return
    size, band = abs(number), 0
    while size >= 8:
        size, band = size >> 1, band + 4
    tell(trace, net, branch_off(key, 2 * (band + size) + int(number < 0)), 1)


@inline
def places_on(state: GameState, seat: int, other: int) -> int:
    return other - seat + (state.players if other < seat else 0)


@inline
def zone_from(state: GameState, seat: int, index: int) -> int:
    """The number that a zone would have if this seat were the first."""
    store = store_of(state)
    owner = store.facts[index, OWNER]
    return index if owner == NOBODY else index + (places_on(state, seat, owner) - owner) * store.per_seat


@apart
def see_numbers(
    trace: Trace, net: Net, brief: Brief, state: GameState, fresh: GameState, design: GameDesign, seat: int
) -> None:
    tell(trace, net, scramble(_TURN, -1), 1)  # the bias
    tell(trace, net, scramble(_TURN, seat * 16 + places_on(state, seat, state.turn)), 1)
    _tell_number(trace, net, scramble(_TURN, -2), state._round_number)
    for index in range(count_bars(state._barred[seat])):
        tell(trace, net, scramble(_BARRED, nth_bar(state._barred[seat], index)), 1)
    for other in range(state.players):
        tell(trace, net, scramble(_OUT, places_on(state, seat, other)), state._seats_out >> other & 1)
        is_partner = other != seat and state._teams[seat] != NOBODY and state._teams[other] == state._teams[seat]
        tell(trace, net, scramble(_PARTNER, places_on(state, seat, other)), int(is_partner and not brief.redeals))
        if brief.sees_progress:
            steps = int(hooks.progress(state, design, other) * _STEPS_OF_PROGRESS)
            _tell_number(trace, net, scramble(_PROGRESS, places_on(state, seat, other)), steps)
    for index in range(brief.watching):
        at, stride = brief.watched[index, OFFSET], brief.watched[index, STRIDE]
        key, flags = brief.watched[index, KEY], brief.watched[index, FLAGS]
        if brief.watched[index, TO_SUBTRAHEND]:
            _see_differences(trace, net, brief, state, index, seat)
            continue
        best = -(1 << 61)
        for other in range(state.players if stride else 1):
            word = at + stride * other
            if flags & SECRET and other != seat:
                continue
            if other != seat:
                best = max(best, word_of(state, word))
            if word_of(state, word) == word_of(fresh, word):
                continue
            own_key = scramble(key, places_on(state, seat, other) if stride else 0)
            if flags & FRACTIONAL:
                tell(trace, net, own_key, _finite(float_of(state, word) - float_of(fresh, word)))
            else:
                _tell_number(trace, net, own_key, _change(word_of(state, word), word_of(fresh, word)))
        if flags & COMPARED and state.players > 1:
            _tell_number(trace, net, scramble(key, _LEAD), word_of(state, at + stride * seat) - best)


@inline
def _see_differences(trace: Trace, net: Net, brief: Brief, state: GameState, index: int, seat: int) -> None:
    for other in range(state.players):
        at = brief.watched[index, OFFSET] + brief.watched[index, STRIDE] * other
        difference = word_of(state, at) - word_of(state, at + brief.watched[index, TO_SUBTRAHEND])
        key = scramble(brief.watched[index, KEY], places_on(state, seat, other))
        _tell_number(trace, net, key, difference)
        tell(trace, net, scramble(key, 0), int(difference == 0))


@inline
def _finite(amount: float) -> float:
    return amount if 1e-9 < abs(amount) < 1e18 else 0.0


@inline
def _change(word: int, start: int) -> int:
    """It cannot overflow, and keeps a set of bits as one."""
    return word - start if max(abs(word >> 1), abs(start >> 1)) < 1 << 30 else (word ^ start) & (1 << 63) - 1


@apart
def see_zones(trace: Trace, net: Net, brief: Brief, state: GameState, seat: int) -> None:
    store = store_of(state)
    of_the_table = store.zones - store.per_seat * state.players
    for index in range(store.zones):
        trace.pool_owner[index] = _NONE_YET
    for index in range(store.zones):
        owner, size = store.facts[index, OWNER], store.facts[index, SIZE]
        if size == 0:
            continue
        key = scramble(_ZONE, zone_from(state, seat, index))
        tell(trace, net, branch_off(key, _SIZE), size)
        is_open = store.facts[index, VIEWERS] >> seat & 1
        if not is_open:
            pool = store.facts[index, POOL + seat]
            alone = trace.pool_owner[pool] == _NONE_YET or trace.pool_owner[pool] == owner
            trace.pool_owner[pool] = owner if alone else _MIXED
        if is_open and not store.facts[index, ORDERED]:
            if index < of_the_table and 2 * size > store.made:  # as of a supply, what it lacks says more
                _see_what_is_missing(trace, net, store, index)
            else:
                _see_counts(trace, net, store, index, key)
        elif is_open or store.facts[index, OUTSIDERS] >> seat & 1:
            _see_known_cards(trace, net, store, index, seat, key)
    _see_what_is_owned(trace, net, brief, state, seat)


@inline
def _see_what_is_missing(trace: Trace, net: Net, store: Store, index: int) -> None:
    key = scramble(_MISSING, index)
    for row in range(store.kinds):
        tell(trace, net, branch_off(key, row + 1), store.totals[row] - store.copies[index, row])


@inline
def _see_counts(trace: Trace, net: Net, store: Store, index: int, key: int) -> None:
    for word in range(store.kinds + 63 >> 6):
        rows = store.present[index, word]
        while rows:
            row = word << 6 | lowest_bit(rows)
            rows ^= rotate_bits(1, row)
            tell(trace, net, branch_off(key, row + 1), store.copies[index, row])


@inline
def _see_known_cards(trace: Trace, net: Net, store: Store, index: int, seat: int, key: int) -> None:
    copy, depth, ordered = first_copy(store, index), 0, store.facts[index, ORDERED]
    while copy != NO_COPY and depth < _DEEPEST:
        if store.seen[copy] >> seat & 1:
            tell(trace, net, branch_off(key, store.row[copy] + 1), 1)
            if ordered and depth < _TOP_CARDS:
                tell(trace, net, branch_off(scramble(key, _ON_TOP + depth), store.row[copy] + 1), 1)
        copy, depth = next_copy(store, copy), depth + ordered


@inline
def _see_what_is_owned(trace: Trace, net: Net, brief: Brief, state: GameState, seat: int) -> None:
    """All of a seat's cards together, where they can be counted: its hidden ones are mixed with nobody else's."""
    store, unknown = store_of(state), 0
    for index in range(store.zones):
        owner, is_hidden = store.facts[index, OWNER], not store.facts[index, VIEWERS] >> seat & 1
        if owner != NOBODY and is_hidden and store.facts[index, SIZE]:
            unknown |= int(trace.pool_owner[store.facts[index, POOL + seat]] == _MIXED) << owner
    for owner in range(state.players if store.per_seat > 1 else 0):
        if not unknown >> owner & 1:
            key = scramble(_OWNED, places_on(state, seat, owner))
            for row in range(store.kinds):
                tell(trace, net, branch_off(key, row + 1), store.owned[owner, row])
    if brief.counts_points and not unknown:
        own, best = 0, -(1 << 61)
        for owner in range(state.players):
            points = word_of(state, brief.more_points[0] + brief.more_points[1] * owner) if brief.more_points[1] else 0
            for row in range(store.kinds):
                points += store.owned[owner, row] * brief.points[row]
            own, best = (points, best) if owner == seat else (own, max(best, points))
        _tell_number(trace, net, scramble(_OWNED, _LEAD), own - best if state.players > 1 else own)
