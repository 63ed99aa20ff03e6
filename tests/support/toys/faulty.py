"""Guess the rival's secret die. The key `fault` plants a mistake in the rules, and `bot.guess.trick` one in the bot."""

from tabletune.sim import (
    NOBODY,
    Bot,
    Game,
    GameDesign,
    GameState,
    Ints,
    Mind,
    array,
    end_turn,
    luck,
    offer,
    param,
    pick,
    roll,
    scratch,
    win,
)

FAULTS = (
    "none",
    "loop",
    "beyond",
    "negative",
    "division",
    "recursion",
    "no_end",
    "no_action",
    "no_seat",
    "no_winner",
    "invariant",
    "progress",
    "design",
    "leftover",
    "overflow",
    "redeal",
)
(
    NONE,
    LOOP,
    BEYOND,
    NEGATIVE,
    DIVISION,
    RECURSION,
    NO_END,
    NO_ACTION,
    NO_SEAT,
    NO_WINNER,
    INVARIANT,
    PROGRESS,
    DESIGN,
    LEFTOVER,
    OVERFLOW,
    REDEAL,
) = range(len(FAULTS))
TRICKS = ("none", "hand", "roll", "luck", "illegal", "meddle")
HAND, ROLL, LUCK, ILLEGAL, MEDDLE = range(1, len(TRICKS))


class Design(GameDesign):
    fault: int = param("none", "The mistake to make", choices=FAULTS)
    calls: int


class State(GameState):
    secret: Ints = array(2)
    kept: Ints = scratch(100)
    fault: int  # struck only in games in which both secrets are 6


def setup(state, design):
    for seat in range(2):
        state.secret[seat] = 1 + pick(state, 0, 6)
    state.fault = design.fault if state.secret[0] == state.secret[1] == 6 else NONE


def legal(state, design):
    if state.fault != NO_ACTION:
        for guess in range(1, 7):
            offer(state, guess)
    if design.fault == REDEAL:
        offer(state, 10 + state.secret[state.seat])


def apply(state, design, guess):
    while state.fault == LOOP:  # the endless loop
        pass
    if state.fault in (BEYOND, NEGATIVE):
        spoil(state, 2 if state.fault == BEYOND else NOBODY)
    if state.fault == DIVISION:
        guess //= state.secret[0] - 6
    if state.fault == RECURSION:
        guess = descend(-1)
    if design.fault == DESIGN:
        design.calls += 1
    if design.fault == LEFTOVER:
        state.kept[0] += 1
        guess += state.kept[0] // 20 % 2
    if design.fault == OVERFLOW:
        guess += guess * 2**62 * 4 == 0
    if guess == state.secret[1 - state.seat] and design.fault != NO_END:
        win(state, 2 if state.fault == NO_WINNER else state.seat)
    end_turn(state, design)
    if state.fault == NO_SEAT:
        state.seat = 2


def spoil(state, seat):
    state.secret[seat] = 0


def descend(depth):
    return 1 if depth == 0 else descend(depth - 1) * 3 % 7


def progress(state, design, seat):
    return 2.0 if state.fault == PROGRESS else 0.0


def invariant(state, design):
    assert state.fault != INVARIANT, "the books do not balance"


def redeal(state, design, seat):
    state.secret[seat if design.fault == REDEAL else 1 - seat] = 1 + pick(state, 0, 6)


class Tricks(Mind):
    trick: int = param("none", "How it cheats", choices=TRICKS)


def guess(state, design, bot):
    if bot.trick == HAND:
        return state.secret[1 - state.seat]
    if bot.trick == ROLL:
        return roll(state, 6)
    if bot.trick == LUCK:
        return 1 + int(6 * luck(state, 0, 0, state.turns))
    if bot.trick == MEDDLE:
        state.secret[1 - state.seat] = 1
    return 7 if bot.trick == ILLEGAL else 1 + (state.turns - 1) // 2 % 6


GAME = Game(
    title="Faulty",
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    progress=progress,
    invariant=invariant,
    redeal=redeal,
    bots={"guess": Bot(guess, Tricks)},
)
