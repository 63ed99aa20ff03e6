"""Hiding, revealing, carrying and delivering keys."""

import numpy as np

from ... import apart, count_bits, in_bulk, inline, lowest_bit, note, pick, win
from ...language import announce, is_heard
from .grid import CENTRE, SPACES
from .parameters import KEYS, Design
from .state import DELIVERS, EMPTY, FINDS, HINTS, PICKS_UP, State, round_of

# Streams of chance.
REDEALS, KEY_SHOWN = range(2)
# A redeal closes in on a hiding by counting so many at a time.
_STRIDES = (256, 32, 1)


@inline
def tell(state: State, event: int, seat: int, first: int, second: int) -> None:
    """Give items their say on something that has happened, if any cares."""
    if is_heard(state, event, seat):
        announce(state, event, seat, first, second, 0)


def hide(state: State, hiding: int) -> None:
    state.keys[1 - state.seat] = hiding
    state.hidings_made += 1
    count_hidden(state, hiding, 1)
    second = hiding & hiding - 1
    note(state, "hide", state.seat, lowest_bit(hiding), lowest_bit(second), lowest_bit(second & second - 1))


def count_hidden(state: State, spaces: int, change: int) -> None:
    while spaces:
        state.keys_hidden[lowest_bit(spaces)] += change
        spaces &= spaces - 1


@inline
def search(state: State, seat: int, spaces: int) -> None:
    state.searched[seat] |= spaces
    found = state.keys[seat] & spaces & ~state.revealed[seat]
    state.revealed[seat] |= found
    while found:
        note(state, "reveal", seat, lowest_bit(found))
        tell(state, FINDS, seat, lowest_bit(found), 0)
        found &= found - 1


@inline
def waiting_keys(state: State, seat: int) -> int:
    """Those that are revealed, and still lie on the board."""
    return state.revealed[seat] & ~state.taken[seat] | state.dropped[seat]


def arrive(state: State, design: Design, seat: int, space: int) -> None:
    """End a move."""
    state.position[seat] = space
    state.visited[space] += 1
    search(state, seat, 1 << space)
    if space == CENTRE and state.carrying[seat] != EMPTY:
        deliver(state, design, seat)
    if waiting_keys(state, seat) >> space & 1 and state.carrying[seat] == EMPTY and not state.over:
        state.carrying[seat] = recover_key(state, seat, space) if state.dropped[seat] >> space & 1 else space
        state.taken[seat] |= 1 << state.carrying[seat]
        note(state, "pick_up", seat, space)
        tell(state, PICKS_UP, seat, space, 0)
        if space == CENTRE:
            deliver(state, design, seat)


def drop_key(state: State, design: Design, who: int) -> None:
    key, space = 0, state.position[who]
    while state.dropped_on[who, key] != EMPTY:
        key += 1
    state.dropped_on[who, key], state.dropped_from[who, key] = space, state.carrying[who]
    state.dropped[who] |= 1 << space
    state.carrying[who] = EMPTY
    state.changes += 1
    note(state, "drop", who, space)


@apart
def recover_key(state: State, seat: int, space: int) -> int:
    """Take up one of the keys that were dropped on a space, and return where it was hidden."""
    hidden_on, state.dropped[seat] = EMPTY, 0
    for key in range(KEYS):
        if state.dropped_on[seat, key] == space and hidden_on == EMPTY:
            hidden_on, state.dropped_on[seat, key] = state.dropped_from[seat, key], EMPTY
        elif state.dropped_on[seat, key] != EMPTY:
            state.dropped[seat] |= 1 << state.dropped_on[seat, key]
    return hidden_on


@inline
def keys_unfound(state: State, seat: int) -> int:
    return KEYS - count_bits(state.revealed[seat])


def deliver(state: State, design: Design, seat: int) -> None:
    state.deliveries[state.delivered[seat]] += 1
    state.delivery_round[state.delivered[seat]] += round_of(state.turns)
    state.keys_delivered[state.carrying[seat]] += 1
    state.key_round[state.carrying[seat]] += round_of(state.turns)
    state.carrying[seat] = EMPTY
    state.delivered[seat] += 1
    state.income += design.income_per_key
    note(state, "deliver", seat, state.delivered[seat], state.income)
    tell(state, DELIVERS, seat, 0, 0)
    if state.delivered[seat] == design.keys_to_win:
        win(state, seat)


@inline
def count_possible(state: State, design: Design, seat: int, first: int, last: int) -> int:
    """How many of the hidings from `first` up to `last` fit all that a seat has learnt."""
    searched, revealed, count = state.searched[seat], state.revealed[seat], 0
    for number in range(first, last):
        # Unsigned, since a test for an index that counts from the end would keep the loop from being vectorised.
        count += int(design.hiding[np.uint64(number)] & searched == revealed)  # type: ignore[index]
    for number in range(first, last if count and state.clues[seat] else 0):
        if design.hiding[number] & searched == revealed:
            count -= int(not fits_hints(state, seat, design.hiding[number]))
    return count


@apart
def fits_hints(state: State, seat: int, hiding: int) -> bool:
    fitting = True
    for number in range(HINTS):
        fitting &= state.hints[seat, number] == 0 or state.hints[seat, number] & hiding != 0
    return fitting


@in_bulk
def redeal(state: State, design: Design, seat: int) -> None:
    """A seat's keys could be in any hiding that fits what it has seen. It knows the other's: it hid them."""
    if not state.keys[seat]:
        return
    for mark in range(state.marks):
        if state.secret_marks[1 - seat] >> mark & 1:
            state.mark[mark] = pick(state, REDEALS, SPACES)
    skipped, number = pick(state, REDEALS, count_possible(state, design, seat, 0, design.hidings)), 0
    for stride in _STRIDES:
        while True:
            fitting = count_possible(state, design, seat, number, min(number + stride, design.hidings))
            if fitting > skipped:
                break
            skipped, number = skipped - fitting, number + stride
    count_hidden(state, state.keys[seat], -1)
    state.keys[seat] = design.hiding[number]
    count_hidden(state, state.keys[seat], 1)
