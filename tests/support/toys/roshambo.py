"""Rock, paper, scissors. Both choose within one turn, and neither sees the other's choice."""

from tabletune.sim import Bot, Game, GameState, Ints, Mind, array, finish, offer, param, pick, win

SIGNS = ("rock", "paper", "scissors")


class State(GameState):
    sign: Ints = array(2)


def legal(state, design):
    for sign in range(3):
        offer(state, sign)


def apply(state, design, action):
    state.sign[state.seat] = action
    if state.seat == 0:
        state.seat = 1
    elif state.sign[0] == state.sign[1]:
        finish(state)
    else:
        win(state, 0 if (state.sign[0] - state.sign[1]) % 3 == 1 else 1)


def redeal(state, design, seat):
    state.sign[1 - seat] = pick(state, 0, 3)


class Habit(Mind):
    sign: int = param("rock", "The sign that it always shows", choices=SIGNS)


def always(state, design, bot):
    return bot.sign


BOTS = {sign: Bot(always, Habit, sign=sign) for sign in SIGNS}
GAME = Game(title="Roshambo", state=State, legal=legal, apply=apply, redeal=redeal, bots=BOTS)
