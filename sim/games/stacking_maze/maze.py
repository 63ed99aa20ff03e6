"""Pieces on the board: where they may go, and where they let a player walk."""

from ... import inline
from .grid import CENTRE, EAST, EVERYWHERE, NORTH, PROTECTED, SIDE, SOUTH, WEST, beside, by_exit, fits
from .parameters import ADJACENT_PIECES, Design
from .state import State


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
def within_reach(state: State, design: Design) -> int:
    """The spaces near enough for the deciding seat to build on, with nobody on them."""
    here = state.position[state.seat]
    if design.placement != ADJACENT_PIECES:
        return design.pattern[here] & ~occupied(state)
    near = beside(1 << here)
    return (near | beside(near & pieces(state))) & ~occupied(state)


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
def placeable(state: State, design: Design, level: int, exits: int) -> int:
    return stackable(state, level) & within_reach(state, design) & connecting(state, exits) & fits(exits)


@inline
def alterable(state: State) -> int:
    """The pieces that Rotate and Devolve can touch."""
    return pieces(state) & ~occupied(state) & ~PROTECTED


@inline
def enterable(state: State, design: Design, seat: int) -> int:
    return ~(design.blocking << state.position[1 - seat]) | 1 << CENTRE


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
def one_step(spaces: int, right: int, down: int) -> int:
    """These spaces, and those one step from them along the links."""
    return spaces | (spaces & right) << 1 | spaces >> 1 & right | (spaces & down) << SIDE | spaces >> SIDE & down


@inline
def walkable(state: State, design: Design, steps: int) -> int:
    """Where the deciding seat can end a walk of up to so many steps."""
    (right, down), start = links(state), 1 << state.position[state.seat]
    reached, before = start, 0
    while steps and reached != before:
        reached, before = one_step(reached, right, down) & (enterable(state, design, state.seat) | start), reached
        steps -= 1
    return reached & ~start


def jumpable(state: State, design: Design, steps: int) -> int:
    reached = start = 1 << state.position[state.seat]
    for _ in range(min(steps, 2 * SIDE)):
        reached |= beside(reached)
    return reached & pieces(state) & enterable(state, design, state.seat) & ~start
