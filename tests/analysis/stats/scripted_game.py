"""Games for three that follow a script, so that every metric can be worked out on paper."""

import numpy as np

from tabletune.sim import Game, GameDesign, GameState, counter, end_turn, finish, offer, param, win

PASS, AGAIN, SKIP_NEXT, WIN, SHARE_WITH_NEXT, DRAW, LOOP = range(7)

# Each step is the points that the seat gains, of the ten that make full progress, and what happens then.
SCRIPTS = {
    # Seat 1 leads round 1 and is first to half way; round 2 ends in a tie; seat 2 takes the lead and wins.
    "comeback": [(5, PASS), (1, PASS), (0, PASS), (0, PASS), (4, PASS), (2, PASS), (1, PASS), (5, WIN)],
    # Seat 1 goes again twice, seat 2 is skipped, and seat 1 wins on its second turn.
    "runaway": [(2, AGAIN), (2, AGAIN), (2, SKIP_NEXT), (3, PASS), (4, WIN)],
    # Seats 2 and 3 win together.
    "shared": [(1, PASS), (0, PASS), (10, PASS), (0, PASS), (10, SHARE_WITH_NEXT)],
    "draw": [(1, PASS), (2, DRAW)],
    "endless game": [(0, PASS)] * 20,
    "endless turn": [(0, LOOP)],
}
STEPS = np.array([script + [(0, LOOP)] * (20 - len(script)) for script in SCRIPTS.values()])


class Design(GameDesign):
    seconds: float = param(45, "A step's table time", key="clock.seconds", low=0, high=1000)


class State(GameState):
    at: int
    gains: int = counter("Steps that gained points")
    points: int = counter("Points a gain", over="gains")


def legal(state, design):
    offer(state, 0)


def apply(state, design, action):
    points, then = STEPS[state.variant, state.at, 0], STEPS[state.variant, state.at, 1]
    if then == LOOP:
        return
    state.at += 1
    state.score[state.turn] += points
    state.gains += int(points > 0)
    state.points += points
    state.seconds += design.seconds
    if then in (WIN, SHARE_WITH_NEXT):
        win(state, state.turn)
    if then == SHARE_WITH_NEXT:
        win(state, state.turn + 1)
    if then == DRAW:
        finish(state)
    if then == SKIP_NEXT:
        end_turn(state, design)
    if then != AGAIN:
        end_turn(state, design)


def progress(state, design, seat):
    return state.score[seat] / 10


GAME = Game(
    title="Scripts",
    state=State,
    design=Design,
    legal=legal,
    apply=apply,
    progress=progress,
    prepare=lambda design, inputs: list(SCRIPTS),
    scored=True,
    players=(3, 3),
    max_rounds=4,
)
