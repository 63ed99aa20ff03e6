"""Carrying out a move that a text makes, a step at a time while a secret mark may interrupt it."""

from ... import inline, lowest_bit, note
from ...language import NONE, announce, is_heard, is_modified
from .grid import COLUMN_G, EVERYWHERE, SIDE, SPACES, distance
from .keys import arrive, tell
from .maze import enterable, linked_to, links, one_step, pieces, steps_between, walk
from .modifiers import (
    CANNOT_BE_MOVED,
    steps_allowed,
)
from .parameters import Design
from .state import ENTERS_MARK, MOVES, State

# A longer walk leads nowhere new, as long as it is odd or even as before.
_LONGEST = 2 * SPACES


@inline
def steps_for(state: State, who: int, you: int, steps: int) -> int:
    """Limits on moving bind what players do with their own items. Only CANNOT_BE_MOVED stops the other's."""
    if who == you:
        return steps_allowed(state, who, steps)
    return 0 if is_modified(state, CANNOT_BE_MOVED, who) else steps


@inline
def ways_for(state: State, design: Design, who: int, through_walls: bool) -> tuple[int, int]:
    """As `links`, among the pieces that a player may be on."""
    right, down = links(state)
    if through_walls:
        right, down = EVERYWHERE & ~COLUMN_G, EVERYWHERE
    spaces = pieces(state) & (enterable(state, design, who) | 1 << state.position[who])
    return right & spaces & spaces >> 1, down & spaces & spaces >> SIDE


def walk_ends(state: State, design: Design, who: int, steps: int, exact: bool, through_walls: bool) -> int:
    (right, down), start = ways_for(state, design, who, through_walls), 1 << state.position[who]
    steps = min(steps, _LONGEST + steps % 2)
    return walk(exact, start, steps, right, down, enterable(state, design, who)) & ~start


def walk_to(state: State, design: Design, who: int, you: int, space: int, through_walls: bool) -> None:
    """By a shortest way."""
    right, down = ways_for(state, design, who, through_walls)
    steps = steps_between(1 << state.position[who], 1 << space, right, down)
    count_steps(state, who, you, steps)
    if state.marks and is_heard(state, ENTERS_MARK, who):
        state.heading[who], state.through_walls[who] = space, through_walls
        state.steps_taken[who], state.marks_passed[who] = 0, state.marks
        go_on(state, design, who)
    else:
        note(state, "move", who, state.position[who], space)
        end_move(state, design, who, space, steps)


def jump_to(state: State, design: Design, who: int, you: int, space: int) -> None:
    steps = distance(state.position[who], space)
    count_steps(state, who, you, steps)
    note(state, "jump", who, state.position[who], space)
    state.position[who] = state.heading[who] = space
    state.steps_taken[who], state.marks_passed[who] = steps, 0
    go_on(state, design, who)


@inline
def count_steps(state: State, who: int, you: int, steps: int) -> None:
    if who == you:
        state.moved[who] += steps
    else:
        state.changes += 1


def end_move(state: State, design: Design, who: int, space: int, steps: int) -> None:
    state.heading[who] = NONE
    arrive(state, design, who, space)
    tell(state, MOVES, who, space, steps)


def go_on(state: State, design: Design, who: int) -> None:
    """Carry a move on to the next mark, or to its end. An item may have ended it, or closed the way."""
    if state.heading[who] == NONE:
        return
    start, mark = state.position[who], next_mark(state, who)
    while mark == NONE and take_a_step(state, design, who):
        mark = next_mark(state, who)
    if state.position[who] != start:
        note(state, "move", who, start, state.position[who])
    if mark == NONE:
        end_move(state, design, who, state.position[who], state.steps_taken[who])
    else:
        announce(state, ENTERS_MARK, who, mark, 0, 0)


def next_mark(state: State, who: int) -> int:
    while state.marks_passed[who] < state.marks and is_heard(state, ENTERS_MARK, who):
        mark = state.marks_passed[who]
        state.marks_passed[who] += 1
        if state.mark[mark] == state.position[who]:
            return mark
    return NONE


def take_a_step(state: State, design: Design, who: int) -> bool:
    right, down = ways_for(state, design, who, bool(state.through_walls[who]))
    near, nearer, before = linked_to(1 << state.position[who], right, down), 1 << state.heading[who], 0
    while not near & nearer and nearer != before:
        nearer, before = one_step(nearer, right, down), nearer
    if state.heading[who] == state.position[who] or not near & nearer:
        return False
    state.position[who], state.marks_passed[who] = lowest_bit(near & nearer), 0
    state.steps_taken[who] += 1
    return True
