"""Hiding, revealing, carrying and delivering keys."""

from ... import inline, lowest_bit, note, pick, win
from .grid import CENTRE
from .parameters import Design
from .state import EMPTY, State, round_of

REDEALS = 0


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
def search(state: State, spaces: int) -> None:
    seat = state.turn
    state.searched[seat] |= spaces
    found = state.keys[seat] & spaces & ~state.revealed[seat]
    state.revealed[seat] |= found
    while found:
        note(state, "reveal", seat, lowest_bit(found))
        found &= found - 1


@inline
def waiting_keys(state: State, seat: int) -> int:
    """Those that are revealed, and still lie on the board."""
    return state.revealed[seat] & ~state.taken[seat]


def arrive(state: State, design: Design, space: int) -> None:
    """End a move."""
    seat = state.turn
    state.position[seat] = space
    state.visited[space] += 1
    search(state, 1 << space)
    if space == CENTRE and state.carrying[seat] != EMPTY:
        deliver(state, design)
    if waiting_keys(state, seat) >> space & 1 and state.carrying[seat] == EMPTY and not state.over:
        state.taken[seat] |= 1 << space
        state.carrying[seat] = space
        note(state, "pick_up", seat, space)
        if space == CENTRE:
            deliver(state, design)


def deliver(state: State, design: Design) -> None:
    seat = state.turn
    state.deliveries[state.delivered[seat]] += 1
    state.delivery_round[state.delivered[seat]] += round_of(state.turns)
    state.keys_delivered[state.carrying[seat]] += 1
    state.key_round[state.carrying[seat]] += round_of(state.turns)
    state.carrying[seat] = EMPTY
    state.delivered[seat] += 1
    state.income += design.income_per_key
    note(state, "deliver", seat, state.delivered[seat], state.income)
    if state.delivered[seat] == design.keys_to_win:
        win(state, seat)


def redeal(state: State, design: Design, seat: int) -> None:
    """A seat's keys could be in any hiding that fits what it has seen. It knows the other's: it hid them."""
    if not state.keys[seat]:
        return
    searched, revealed, fitting = state.searched[seat], state.revealed[seat], 0
    for number in range(design.hidings):
        fitting += int(design.hiding[number] & searched == revealed)
    skipped, number = pick(state, REDEALS, fitting), -1
    while skipped >= 0:
        number += 1
        skipped -= int(design.hiding[number] & searched == revealed)
    count_hidden(state, state.keys[seat], -1)
    state.keys[seat] = design.hiding[number]
    count_hidden(state, state.keys[seat], 1)
