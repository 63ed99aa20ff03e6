"""Each of two players shows one of three signs, unseen by the other. `lesson` says how that is won."""

from tabletune.sim import Bot, Game, GameDesign, GameState, Ints, Mind, array, finish, offer, param, pick, roll, win

LESSONS = ("mix", "lowest", "together", "gamble", "crash")
MIX, LOWEST, TOGETHER, GAMBLE, CRASH = range(len(LESSONS))


class Design(GameDesign):
    lesson: int = param("mix", "How the game is won", choices=LESSONS)


class State(GameState):
    sign: Ints = array(2)


def legal(state, design):
    for sign in range(3):
        offer(state, sign)


def settle(state, design, seat):
    own, other = state.sign[seat], state.sign[1 - seat]
    if design.lesson == MIX:
        state.score[seat] = int((own - other) % 3 == 1)
    elif design.lesson == GAMBLE and own == 0:  # scores most, but seldom
        state.score[seat] = 20 if roll(state, 4) == 4 else 0
    else:
        state.score[seat] = own


def apply(state, design, action):
    assert design.lesson != CRASH or action < 2, "nobody expected the third sign"
    state.sign[state.seat] = action
    if state.seat == 0:
        state.seat = 1
        return
    for seat in range(2):
        settle(state, design, seat)
    for seat in range(2):
        lead = state.score[seat] - state.score[1 - seat]
        if design.lesson == TOGETHER:
            if state.sign[0] == 2 and state.sign[1] == 1:
                win(state, seat)
        elif lead < 0 if design.lesson == LOWEST else lead > 0:
            win(state, seat)
    finish(state)


def redeal(state, design, seat):
    if seat == 1:
        state.sign[0] = pick(state, 0, 3)


class Habit(Mind):
    sign: int = param(0, "The sign that it always shows", low=0, high=2)


def always(state, design, bot):
    return bot.sign


GAME = Game(
    title="Lessons",
    state=State,
    design=Design,
    legal=legal,
    apply=apply,
    redeal=redeal,
    scored=True,
    bots={name: Bot(always, Habit, sign=sign) for sign, name in enumerate(("rock", "paper", "scissors"))},
    learner={"games": 8000},
)
