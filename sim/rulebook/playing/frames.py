"""Start programs, leave them early, and keep lists of cards on the stack above a frame."""

from ...engine.compiler.inlining import apart, inline
from ...engine.language import machine as m
from ...engine.language.decoding import Fixed
from ...engine.language.machine import NONE
from ...engine.rules.zones import store_of
from .state import THE_RULES, THIS, Design, State

_ZONE_SHIFT = 16
_COPY = (1 << _ZONE_SHIFT) - 1


@inline
def enter(state: State, design: Design, program: int, row: int, seat: int, this: int) -> int:
    """Put a program on top of all that is being resolved. Returns its frame."""
    frame = m.push(state, design.lengths[program], design.starts[program], row, seat)
    stack = state.script.stack
    stack[frame + m.PLAY], stack[frame + m.CAUSE], stack[frame + m.ZERO] = m.PASSING, NONE, 0
    stack[frame + m.ASKED], stack[frame + m.SPARED], stack[frame + THIS] = 1 << seat, 0, this
    return frame


@inline
def you(state: State) -> int:
    return state.script.stack[state.script.frame + m.YOU]


@inline
def start_phase(state: State, design: Design, program: Fixed, seat: int) -> None:
    enter(state, design, program, THE_RULES, seat, program)


@apart
def leave_phase(state: State, design: Design, program: int) -> None:
    """Drop all that is being resolved within a phase, and go on from its end. Outside it, nothing happens."""
    script, stack = state.script, state.script.stack
    frame, above = script.frame, script.top
    while above:
        is_rules = stack[frame + m.CARD] == THE_RULES and stack[frame + m.CAUSE] == NONE
        if is_rules and stack[frame + THIS] == program:
            script.frame, script.top = frame, above
            stack[frame + m.NEXT] = design.exits[program]
            break
        frame, above = stack[frame + m.BELOW], frame


@inline
def new_list(state: State, design: Design, room: int) -> int:
    """A list is its length, and then each card with the zone that it was in. It lasts as long as its frame."""
    script = state.script
    room = max(0, min(room, store_of(state).made))
    if script.top + room + 4 * m.MAX_FRAME > m.STACK_WORDS - _COPY // 8:
        m.give_up(state)
        script.stack[script.top] = 0
        return script.top
    script.stack[script.top] = 0
    script.top += 1 + room
    return script.top - 1 - room


@inline
def append(state: State, design: Design, cards: int, copy: int) -> None:
    stack = state.script.stack
    stack[cards] += 1
    stack[cards + stack[cards]] = copy | store_of(state).zone[copy] << _ZONE_SHIFT


@inline
def close_list(state: State, cards: int) -> int:
    """Give back the room that the newest list has not used."""
    state.script.top = min(state.script.top, cards + 1 + state.script.stack[cards])
    return cards


@inline
def next_list(state: State, design: Design) -> int:
    """Where the next list will be, for `drop_list` to give back all that are made from now on."""
    return state.script.top


@inline
def drop_list(state: State, design: Design, cards: int) -> None:
    state.script.top = state.script.top if cards == NONE else cards


@inline
def list_length(state: State, design: Design, cards: int) -> int:
    return 0 if cards == NONE else state.script.stack[cards]


@inline
def listed(state: State, cards: int, index: int) -> int:
    return state.script.stack[cards + 1 + index] & _COPY


@inline
def still_listed(state: State, design: Design, cards: int, index: int) -> int:
    """A card of a list, or NONE if it has moved since."""
    entry = state.script.stack[cards + 1 + index]
    return entry & _COPY if store_of(state).zone[entry & _COPY] == entry >> _ZONE_SHIFT else NONE


def unlist(state: State, design: Design, cards: int, copy: int) -> None:
    """Take a card off a list, keeping the others in order."""
    stack, kept = state.script.stack, 0
    for index in range(stack[cards]):
        if listed(state, cards, index) != copy:
            kept += 1
            stack[cards + kept] = stack[cards + 1 + index]
    stack[cards] = kept


def is_listed(state: State, design: Design, copy: int, cards: int) -> int:
    found = 0
    for index in range(list_length(state, design, cards)):
        found |= int(listed(state, cards, index) == copy)
    return found
