"""Connect Four: drop discs into seven columns, and be the first with four in a line."""

from collections.abc import Iterator

from .. import Game, GameDesign, GameState, Ints, Labels, array, end_turn, finish, inline, note, offer, win
from ..drawing import SEAT_COLORS, Mark, box, disc

COLUMNS, ROWS = 7, 6
# A set of cells is one number with a bit for each, counted up each column in turn. A spare bit above
# every column stays empty, so that no line runs on from the top of one into the foot of the next.
UP, RIGHT = 1, ROWS + 1


class State(GameState):
    discs: Ints = array(2)  # each seat's cells
    height: Ints = array(COLUMNS)


@inline
def cell(column: int, row: int) -> int:
    return 1 << (column * RIGHT + row * UP)


@inline
def four_along(cells: int, direction: int) -> int:
    """The cells that begin a line of four in one direction."""
    pairs = cells & (cells >> direction)
    return pairs & (pairs >> 2 * direction)


@inline
def has_four(cells: int) -> bool:
    straight = four_along(cells, UP) | four_along(cells, RIGHT)
    diagonal = four_along(cells, RIGHT + UP) | four_along(cells, RIGHT - UP)
    return (straight | diagonal) != 0


@inline
def legal(state: State, design: GameDesign) -> None:
    for column in range(COLUMNS):
        if state.height[column] < ROWS:
            offer(state, column)


@inline
def apply(state: State, design: GameDesign, column: int) -> None:
    seat = state.turn
    state.discs[seat] |= cell(column, state.height[column])
    state.height[column] += 1
    note(state, "drop", seat, column + 1)
    if has_four(state.discs[seat]):
        win(state, seat)
    elif state.turns == COLUMNS * ROWS:
        finish(state)
    else:
        end_turn(state, design)


def _rows(state: State, looks: tuple[str, ...]) -> Iterator[list[str]]:
    """From the top down, how each cell looks: as seat 1's, as seat 2's, or empty."""
    for row in reversed(range(ROWS)):
        cells = [cell(column, row) for column in range(COLUMNS)]
        yield [looks[0 if state.discs[0] & bit else 1 if state.discs[1] & bit else 2] for bit in cells]


def show(state: State, design: GameDesign, labels: Labels) -> str:
    return "\n".join(" ".join(row) for row in _rows(state, ("X", "O", ".")))


def view(state: State, design: GameDesign, labels: Labels, seat: int) -> str:
    numbers = " ".join(str(column + 1) for column in range(COLUMNS))
    return f"{show(state, design, labels)}\n{numbers}    You are {'XO'[seat]}."


def picture(state: State, design: GameDesign, labels: Labels) -> Iterator[Mark]:
    yield box(-0.6, -0.6, COLUMNS + 0.2, ROWS + 0.2, "#d9d9d9")
    for y, row in enumerate(_rows(state, (*SEAT_COLORS[:2], "#ffffff"))):
        yield from (disc(x, y, 0.42, color) for x, color in enumerate(row))


GAME = Game(
    title="Connect Four",
    state=State,
    legal=legal,
    apply=apply,
    events={"drop": "{seat:seat} drops a disc in column {column}"},
    show=show,
    picture=picture,
    view=view,
    describe=lambda state, design, labels, column: f"drop a disc in column {column + 1}",
    turn_pace=40_000_000,
)
