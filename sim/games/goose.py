"""The Game of the Goose: a race to square 63 with two dice, as the mCRL2 project's model has it."""

from .. import Game, GameDesign, GameState, Ints, Labels, array, counter, end_turn, finish, note, roll, win

MAX_PLAYERS = 6
START, BRIDGE, INN, WELL, MAZE, PRISON, DEATH, HOME = 0, 6, 19, 31, 42, 52, 58, 63
GEESE = (5, 9, 14, 18, 23, 27, 32, 36, 41, 45, 50, 54, 59)
IS_GOOSE = [square in GEESE for square in range(HOME + 1)]
LEADS_TO = [{BRIDGE: 12, MAZE: 30, DEATH: START}.get(square, square) for square in range(HOME + 1)]


class State(GameState):
    square: Ints = array(MAX_PLAYERS)
    resting: Ints = array(MAX_PLAYERS)  # owes the inn a turn
    turns_lost: int = counter("Turns spent at the inn, in the well or in prison")
    sent_back: int = counter("Throws undone because the square was occupied")


def apply(state: State, design: GameDesign, action: int) -> None:
    seat, square = state.turn, state.square[state.turn]
    if state.resting[seat] or (is_trap(square) and not has_another(state, square)):
        state.resting[seat] = False
        state.turns_lost += 1
        note(state, "wait", seat, square)
    else:
        throw(state, seat)
    if state.players == 2 and is_trap(state.square[0]) and state.square[0] + state.square[1] == WELL + PRISON:
        finish(state)  # nobody is left to free either of them
    end_turn(state, design)


def throw(state: State, seat: int) -> None:
    first, second = roll(state, 6), roll(state, 6)
    square = destination(state.square[seat], first, second)
    note(state, "throw", seat, first, second, square)
    if has_another(state, square) and not is_trap(square):
        state.sent_back += 1
        note(state, "occupied", seat, state.square[seat])
        return
    state.square[seat] = square
    state.resting[seat] = square == INN
    if square == HOME:
        win(state, seat)


def destination(square: int, first: int, second: int) -> int:
    step = first + second
    if square == START and step == 9:  # the geese would otherwise carry it all the way home
        return 53 if first in (4, 5) else 26
    while True:
        square += step
        if square > HOME:
            square, step = 2 * HOME - square, -step
        if not IS_GOOSE[square]:
            return LEADS_TO[square]


def is_trap(square: int) -> bool:
    return square in (WELL, PRISON)


def has_another(state: State, square: int) -> bool:
    """Whether anyone but the player whose turn it is stands there."""
    found = False
    for seat in range(state.players):
        found |= seat != state.turn and state.square[seat] == square
    return found


def progress(state: State, design: GameDesign, seat: int) -> float:
    return state.square[seat] / HOME


def show(state: State, design: GameDesign, labels: Labels) -> str:
    squares = [state.square[seat] for seat in range(state.players)]
    return "\n".join(f"Seat {seat}  {'━' * at}●{'·' * (HOME - at)} {at:>2}" for seat, at in enumerate(squares, 1))


GAME = Game(
    title="Game of the Goose",
    players=(2, MAX_PLAYERS),
    state=State,
    apply=apply,
    progress=progress,
    events={
        "throw": "{seat:seat} throws {first} and {second}, which leads to {to}",
        "occupied": "That square is taken, so {seat:seat} returns to {to}",
        "wait": "{seat:seat} waits on {square}",
    },
    show=show,
    describe=lambda state, design, labels, action: "take your turn",
    max_rounds=1_000,
    turn_pace=30_000_000,
)
