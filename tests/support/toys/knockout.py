"""Seats go out by a script. Each entry is a turn's number, and the seat that goes out in it."""

from tabletune.sim import (
    Game,
    GameDesign,
    GameState,
    Ints,
    counter,
    end_turn,
    highest_score_wins,
    join_team,
    knock_out,
    param,
    pass_turn,
)

NEVER = (0, 0)
SCRIPTS = {
    "own_turns": [(4, 3), (7, 2), (23, 1), NEVER],
    "before_their_turns": [(1, 1), (4, 3), (6, 2), NEVER],
    "all_at_once": [(1, 3), (2, 2), (4, 1), (4, 0)],
    "teams": [(1, 1), (2, 0), (5, 3), NEVER],
    "together": [(1, 0), (2, 1), (3, 2), (6, 3)],
    "on_points": [(4, 3), NEVER, NEVER, NEVER],
    "passed_to": [(1, 1), NEVER, NEVER, NEVER],
    "in_setup": [NEVER, NEVER, NEVER, NEVER],
}
FALLS = list(SCRIPTS.values())
TEAMS, TOGETHER, ON_POINTS, PASSED_TO, IN_SETUP = range(3, 8)


class Design(GameDesign):
    script: int = param("own_turns", "Who goes out when", choices=tuple(SCRIPTS))


class State(GameState):
    taken: Ints = counter("Turns taken", per="seats")


def setup(state, design):
    for seat in range(4):
        state.score[seat] = seat
        if design.script in (TEAMS, TOGETHER):
            join_team(state, seat, seat % 2 if design.script == TEAMS else 0)
    if design.script == IN_SETUP:
        knock_out(state, 0)


def apply(state, design, action):
    state.taken[state.seat] += 1
    for turn, seat in FALLS[design.script]:
        if turn == state.turns:
            knock_out(state, seat)
    if design.script == ON_POINTS and state.turns == 10:
        highest_score_wins(state)
    if design.script == PASSED_TO:
        pass_turn(state, design, 1)
    end_turn(state, design)


def progress(state, design, seat):
    return state.score[seat] / 10


GAME = Game(
    title="Knockout",
    players=(4, 4),
    state=State,
    design=Design,
    setup=setup,
    apply=apply,
    progress=progress,
    labels={"seats": ("a", "b", "c", "d")},
)
