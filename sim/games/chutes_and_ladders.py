"""Chutes and Ladders: spin, climb and slide to square 100. There are no choices, and players never meet."""

from collections.abc import Iterator

from .. import Game, GameDesign, GameState, Ints, Labels, array, counter, end_turn, note, param, roll, win
from ..drawing import Mark, box, label, line, token

MAX_PLAYERS, LAST = 6, 100
LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
CHUTES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
LEADS_TO = [(LADDERS | CHUTES).get(square, square) for square in range(LAST + 1)]


class Design(GameDesign):
    spinner: int = param(6, "The spinner's highest number", low=1, high=LAST)


class State(GameState):
    square: Ints = array(MAX_PLAYERS)
    ladders: int = counter("Ladders climbed")
    chutes: int = counter("Chutes slid down")


def apply(state: State, design: Design, action: int) -> None:
    seat, spin = state.turn, roll(state, design.spinner)
    landing = state.square[seat] + spin
    if landing > LAST:
        note(state, "overshoot", seat, spin)
    else:
        state.square[seat] = square = LEADS_TO[landing]
        state.ladders += square > landing
        state.chutes += square < landing
        note(state, "move", seat, spin, landing)
        if square != landing:
            note(state, "ladder" if square > landing else "chute", seat, square)
        if square == LAST:
            win(state, seat)
    end_turn(state, design)


def progress(state: State, design: Design, seat: int) -> float:
    return state.square[seat] / LAST


def view(state: State, design: Design, labels: Labels, seat: int) -> str:
    return "\n".join(f"Seat {other + 1} is on {state.square[other]}" for other in range(state.players))


def _place(square: int) -> tuple[int, int]:
    """The track snakes up from the bottom left. Square 0 is beside the board."""
    row, column = divmod(square - 1, 10)
    return (9 - column if row % 2 else column, 9 - row) if square else (-1, 9)


def picture(state: State, design: Design, labels: Labels) -> Iterator[Mark]:
    for square in range(LAST + 1):
        x, y = _place(square)
        yield box(x - 0.5, y - 0.5, 1, 1, "#f6f3ea", "#cccccc")
        yield label(x, y - 0.28, str(square), 0.26)
    for jumps, color in ((LADDERS, "#8fcf9f"), (CHUTES, "#eba59b")):
        yield from (line([_place(start), _place(end)], color, 0.12) for start, end in jumps.items())
    for seat in range(state.players):
        x, y = _place(state.square[seat])
        yield from token(x + 0.1 * seat - 0.05 * (state.players - 1), y + 0.15, 0.27, seat)


GAME = Game(
    title="Chutes and Ladders",
    players=(1, MAX_PLAYERS),
    usual_players=2,
    state=State,
    design=Design,
    apply=apply,
    progress=progress,
    events={
        "move": "{seat:seat} spins {spin} and moves to {to}",
        "overshoot": "{seat:seat} spins {spin}, which is too many, and stays",
        "ladder": "{seat:seat} climbs to {to}",
        "chute": "{seat:seat} slides down to {to}",
    },
    picture=picture,
    view=view,
    describe=lambda state, design, labels, action: "spin",
    max_rounds=10_000,
    turn_pace=50_000_000,
)
