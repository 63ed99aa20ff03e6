"""Spaces and exits. A set of spaces is a bitboard: bit 0 is A1, bit 1 is B1, and bit 48 is G7."""

from ... import count_bits, inline

SIDE = 7
SPACES = SIDE * SIDE
SPACE_NAMES = tuple(f"{column}{row}" for row in range(1, SIDE + 1) for column in "ABCDEFG")
CENTRE = SPACE_NAMES.index("D4")
TOP, BOTTOM = SPACE_NAMES.index("D1"), SPACE_NAMES.index("D7")
LEVELS = 5

# A piece's exits are a bit for each of these directions.
NORTH, EAST, SOUTH, WEST = range(4)
EXIT_NAMES = tuple("".join(name for way, name in enumerate("NESW") if exits >> way & 1) for exits in range(16))
SHAPES = tuple(exits for exits in range(16) if count_bits(exits) >= 2)

EVERYWHERE = (1 << SPACES) - 1
ROW_1 = (1 << SIDE) - 1
ROW_7 = ROW_1 << SPACES - SIDE
COLUMN_A = sum(1 << SIDE * row for row in range(SIDE))
COLUMN_G = COLUMN_A << SIDE - 1
CORNERS = (ROW_1 | ROW_7) & (COLUMN_A | COLUMN_G)
# The rows, and then the columns.
LINES = tuple(ROW_1 << SIDE * row for row in range(SIDE)) + tuple(COLUMN_A << column for column in range(SIDE))
LINE_NAMES = (*(f"row {row}" for row in range(1, SIDE + 1)), *(f"column {column}" for column in "ABCDEFG"))
# As on a chessboard, every step changes color.
DARK = sum(1 << space for space in range(0, SPACES, 2))
PROTECTED = 1 << CENTRE | 1 << TOP | 1 << BOTTOM


@inline
def beside(spaces: int) -> int:
    """The spaces next to any of these."""
    across = (spaces & ~COLUMN_G) << 1 | (spaces & ~COLUMN_A) >> 1
    return (spaces >> SIDE | spaces << SIDE | across) & EVERYWHERE


@inline
def within_steps(spaces: int, steps: int) -> int:
    """Walls or not."""
    for _ in range(min(steps, 2 * SIDE)):
        spaces |= beside(spaces)
    return spaces


@inline
def by_exit(exits: int, north: int, east: int, south: int, west: int) -> int:
    """Of four sets of spaces, one for each direction, the union of those that a piece has exits for."""
    upright = north & -(exits >> NORTH & 1) | south & -(exits >> SOUTH & 1)
    return upright | east & -(exits >> EAST & 1) | west & -(exits >> WEST & 1)


@inline
def fits(exits: int) -> int:
    """The spaces on which no exit points off the board."""
    return EVERYWHERE & ~by_exit(exits, ROW_1, COLUMN_G, ROW_7, COLUMN_A)


@inline
def turned(exits: int) -> int:
    """A quarter turn clockwise."""
    return (exits << 1 | exits >> 3) & 15


@inline
def turnings(exits: int) -> int:
    """In how many different ways a piece can lie."""
    return 1 if turned(exits) == exits else 2 if turned(turned(exits)) == exits else 4


@inline
def distance(a: int, b: int) -> int:
    return abs(a // SIDE - b // SIDE) + abs(a % SIDE - b % SIDE)
