"""Each player rolls once, and the best score wins. Ties share the win. A Giant adds 1."""

from tabletune.sim import Game, GameState, end_turn, highest_score_wins, roll

ROLES = ("Dwarf", "Giant")


def apply(state, design, action):
    state.score[state.turn] = roll(state, 6) + state.role[state.turn]
    if state.turns == state.players:
        highest_score_wins(state)
    end_turn(state, design)


GAME = Game(title="High roll", players=(2, 8), state=GameState, apply=apply, scored=True, roles=ROLES)
