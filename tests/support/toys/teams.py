"""Seats 1 and 3 play against 2 and 4. Each rolls in turn, and the first 6 wins for its team."""

from tabletune.sim import Game, GameState, end_turn, roll, win


def apply(state, design, action):
    if roll(state, 6) == 6:
        win(state, state.turn)
        win(state, (state.turn + 2) % 4)
    end_turn(state, design)


GAME = Game(title="Teams", players=(4, 4), state=GameState, apply=apply)
