"""A game for one whose length its keys decide, so that the right answer is known and few games show it."""

from tabletune.sim import Game, GameDesign, GameState, InputError, end_turn, offer, param, win


class Design(GameDesign):
    laps: int = param(6, "Turns that the game takes", low=1, high=50)
    detour: int = param(0, "More turns, which the game refuses beyond 4", low=0, high=9)
    left: bool = param(False, "Half of a short cut")
    right: bool = param(False, "The other half")
    paint: int = param(3, "Does nothing", low=0, high=9)


class State(GameState):
    done: int


def prepare(design, inputs):
    if design.detour > 4:
        raise InputError("The detour leaves the board.")


def legal(state, design):
    offer(state, 0)


def apply(state, design, action):
    state.done += 1
    if state.done >= (1 if design.left and design.right else design.laps + design.detour):
        win(state, 0)
    else:
        end_turn(state, design)


GAME = Game(title="Lock", players=(1, 1), state=State, design=Design, prepare=prepare, legal=legal, apply=apply)
