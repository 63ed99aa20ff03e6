"""Guess the number in seat 2's safe. It has nothing that is meant for `play`, and gives its secret away all it can."""

from tabletune.sim import Game, GameDesign, GameState, Ints, array, end_turn, note, offer, param, pick, win

NUMBERS = 1000


class Design(GameDesign):
    number: int = param(777, "What is in seat 2's safe", low=100, high=NUMBERS - 1)
    guesses: int = param(3, "Guesses to choose from", low=1, high=NUMBERS)


class State(GameState):
    safe: Ints = array(2)
    last_locked: int  # no bot reads it, so redeal leaves it alone


def setup(state, design):
    state.safe[0] = 555
    state.safe[1] = state.last_locked = design.number
    note(state, "lock", 1, design.number)


def legal(state, design):
    # The order alone would tell whether the number is odd.
    for guess in range(design.guesses):
        offer(state, guess if state.safe[1] % 2 else design.guesses - 1 - guess)


def apply(state, design, guess):
    note(state, "guess", state.seat, guess, state.safe[1 - state.seat])
    if state.turns == 6:
        win(state, 1)
    end_turn(state, design)


def redeal(state, design, seat):
    state.safe[1 - seat] = 100 + pick(state, 0, NUMBERS - 100)


def show(state, design, labels):
    return f"The safes hold {state.safe[0]} and {state.safe[1]}."


GAME = Game(
    title="Safe",
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    redeal=redeal,
    show=show,
    events={"lock": "{who:seat} locks up {number}", "guess": "{who:seat} guesses {guess}, and it is {number}"},
)
