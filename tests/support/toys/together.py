"""Each player rolls once. All win if anybody rolls a 6, and otherwise all lose."""

from tabletune.sim import Game, GameState, end_turn, finish, roll, win


def apply(state, design, action):
    if roll(state, 6) == 6:
        for seat in range(state.players):
            win(state, seat)
    elif state.turns == state.players:
        finish(state)
    end_turn(state, design)


GAME = Game(title="Together", players=(1, 8), usual_players=3, state=GameState, apply=apply)
