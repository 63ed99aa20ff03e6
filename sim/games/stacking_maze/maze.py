"""Pieces on the board: where they may go, and where they let a player walk."""

from ... import inline
from .grid import CENTRE, EAST, EVERYWHERE, NORTH, PROTECTED, SIDE, SOUTH, WEST, beside, by_exit, fits, within_steps
from .modifiers import CANNOT_BUILD, CANNOT_ENTER, LOCKED, barred_spaces, steps_allowed
from .parameters import ADJACENT_PIECES, Design
from .state import State

NO_WAY = 100
# A buried piece is its level and its exits. A space remembers so many of them.
_PIECE_BITS, DEEPEST = 7, 8


@inline
def pieces(state: State) -> int:
    return EVERYWHERE & ~state.at_level[0]


@inline
def occupied(state: State) -> int:
    return 1 << state.position[0] | 1 << state.position[1]


@inline
def lay(state: State, space: int, level: int, exits: int) -> None:
    here = 1 << space
    state.at_level[state.level[space]] &= ~here
    state.at_level[level] |= here
    for way in range(4):
        state.with_exit[way] = state.with_exit[way] & ~here | (exits >> way & 1) << space
    state.level[space], state.exits[space] = level, exits
    state.changes += 1


@inline
def cover(state: State, space: int, level: int, exits: int) -> None:
    """Lay a piece on top of what is there."""
    buried = state.beneath[space] & (1 << _PIECE_BITS * (DEEPEST - 1)) - 1
    state.beneath[space] = buried << _PIECE_BITS | state.level[space] << 4 | state.exits[space]
    lay(state, space, level, exits)


def uncover(state: State, space: int) -> None:
    piece = state.beneath[space] & (1 << _PIECE_BITS) - 1
    state.beneath[space] >>= _PIECE_BITS
    lay(state, space, piece >> 4, piece & 15)


@inline
def in_reach_of(state: State, design: Design, space: int) -> int:
    """The spaces near enough to build on from this one. Reach is mutual."""
    if design.placement != ADJACENT_PIECES:
        return design.pattern[space]
    near = beside(1 << space)
    return (near | beside(near & pieces(state))) & ~(1 << space)


@inline
def within_reach(state: State, design: Design, seat: int) -> int:
    """The spaces near enough for a seat to build on, with nobody on them."""
    barred = occupied(state) | barred_spaces(state, 1 << CANNOT_BUILD | 1 << LOCKED, seat)
    return in_reach_of(state, design, state.position[seat]) & ~barred


@inline
def stackable(state: State, level: int) -> int:
    """The spaces that are one or two levels below `level`."""
    return state.at_level[level - 1] | state.at_level[max(level - 2, 0)]


@inline
def connecting(state: State, exits: int) -> int:
    """The spaces on which a piece with these exits would connect to a neighbour."""
    ways = state.with_exit
    return by_exit(exits, ways[SOUTH] << SIDE, ways[WEST] >> 1, ways[NORTH] >> SIDE, ways[EAST] << 1)


@inline
def placeable(state: State, design: Design, seat: int, level: int, exits: int) -> int:
    return stackable(state, level) & within_reach(state, design, seat) & connecting(state, exits) & fits(exits)


@inline
def turnable(state: State) -> int:
    return pieces(state) & ~PROTECTED


@inline
def alterable(state: State) -> int:
    """The pieces that an item can turn, change or remove."""
    return turnable(state) & ~occupied(state) & ~barred_spaces(state, 1 << LOCKED, state.seat)


@inline
def enterable(state: State, design: Design, seat: int) -> int:
    unblocked = ~(design.blocking << state.position[1 - seat]) | 1 << CENTRE
    return unblocked & ~barred_spaces(state, 1 << CANNOT_ENTER, seat)


@inline
def links(state: State) -> tuple[int, int]:
    """The spaces that are connected to the one on their right, and those connected to the one below."""
    ways = state.with_exit
    return ways[EAST] & ways[WEST] >> 1, ways[SOUTH] & ways[NORTH] >> SIDE


@inline
def ways_if(state: State, changed: int, exits: int) -> tuple[int, int, int, int]:
    """The spaces with an exit north, east, south and west, if the `changed` space had these exits."""
    ways = state.with_exit
    return (
        ways[NORTH] & ~changed | changed * (exits >> NORTH & 1),
        ways[EAST] & ~changed | changed * (exits >> EAST & 1),
        ways[SOUTH] & ~changed | changed * (exits >> SOUTH & 1),
        ways[WEST] & ~changed | changed * (exits >> WEST & 1),
    )


@inline
def linked_to(spaces: int, right: int, down: int) -> int:
    """The spaces one step from these along the links."""
    return (spaces & right) << 1 | spaces >> 1 & right | (spaces & down) << SIDE | spaces >> SIDE & down


@inline
def one_step(spaces: int, right: int, down: int) -> int:
    """These spaces, and those one step from them along the links."""
    return spaces | linked_to(spaces, right, down)


@inline
def walk(exact: bool, starts: int, steps: int, right: int, down: int, open_spaces: int) -> int:
    """Where a move of so many steps from any of these spaces can lead. One that must use them all may double back."""
    reached = starts
    for _ in range(steps):
        further = linked_to(reached, right, down) & open_spaces
        reached = further if exact else reached | further
    return reached


@inline
def steps_between(start: int, goals: int, right: int, down: int) -> int:
    reached, before, steps = start, 0, 0
    while not reached & goals:
        if reached == before:
            return NO_WAY
        reached, before = one_step(reached, right, down), reached
        steps += 1
    return steps


@inline
def walkable(state: State, design: Design, seat: int, steps: int) -> int:
    """Where a seat can end a move of so many steps."""
    (right, down), start = links(state), 1 << state.position[seat]
    steps = steps_allowed(state, seat, steps)
    return walk(design.exact_moves != 0, start, steps, right, down, enterable(state, design, seat)) & ~start


def jumpable(state: State, design: Design, seat: int, steps: int) -> int:
    start = 1 << state.position[seat]
    near = within_steps(start, steps_allowed(state, seat, steps))
    return near & pieces(state) & enterable(state, design, seat) & ~start
