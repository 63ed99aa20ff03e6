"""A race to 30 with three tricks, each of which shows its worth only when it is tried in the right way.

A turn is one action. `WALK` goes as far as a die. `WISH` asks which of five doors, and only one is any good.
`TRIP` gains nothing, but costs the rival two turns. `GAMBLE` pays only if a hidden coin is heads.
"""

from tabletune.sim import (
    Bot,
    Floats,
    Game,
    GameDesign,
    GameState,
    Ints,
    Mind,
    array,
    counter,
    end_turn,
    inline,
    is_imagining,
    offer,
    param,
    pick,
    roll,
    shortlist,
    win,
)

WALK, WISH, TRIP, GAMBLE, DOOR = range(5)
GOAL, DOORS, GOOD_DOOR = 30, 5, 3


class Design(GameDesign):
    wish: int = param(0, "Steps behind the good door", low=0, high=30)
    trip: int = param(0, "Turns that a trip costs", low=0, high=5)
    stake: int = param(0, "Steps that heads pays", low=0, high=30)
    endless: bool = param(False, "Whether every door leads to the doors again")


class State(GameState):
    heads: int
    at_the_doors: bool
    skips: Ints = array(2)
    gambles: int = counter("Gambles")
    gambles_won: int = counter("Gambles won", over="gambles")


class Trier(Mind):
    turns: int = param(1, "Turns that it plays on for", low=0, high=10)
    deals: int = param(4, "Deals of each try", low=1, high=100)
    cost: float = param(0.0, "What a trick must gain", low=0, high=100)
    slack: float = param(1000.0, "How far a trick may fall behind before it is dropped", low=0, high=1000)
    wishful: bool = param(False, "Whether it tries a trip as if it were a wish")
    peeks: bool = param(False, "Whether it looks at the coin")
    cheats: bool = param(False, "Whether it shortlists an action that is not legal")
    gains: Floats = array(DOOR)


def setup(state, design):
    state.heads = pick(state, 0, 2)


def redeal(state, design, seat):
    state.heads = pick(state, 0, 2)


def legal(state, design):
    for action in range(DOOR, DOOR + DOORS) if state.at_the_doors else range(DOOR):
        offer(state, action)


def apply(state, design, action):
    seat = state.turn
    state.at_the_doors = action == WISH or (action >= DOOR and design.endless)
    if state.at_the_doors:
        return
    if action == WALK:
        state.score[seat] += roll(state, 6)
    elif action == DOOR + GOOD_DOOR:
        state.score[seat] += design.wish
    elif action == TRIP:
        state.skips[1 - seat] += design.trip
    elif action == GAMBLE:
        state.score[seat] += design.stake * state.heads
        state.gambles += 1
        state.gambles_won += state.heads
    state.heads = pick(state, 0, 2)
    if state.score[seat] >= GOAL:
        win(state, seat)
    end_turn(state, design)
    while state.skips[state.turn] and not state.over:
        state.skips[state.turn] -= 1
        end_turn(state, design)


def progress(state, design, seat):
    return min(state.score[seat] / GOAL, 1.0)


def judge(state, design, bot, seat):
    return float(state.score[seat] - state.score[1 - seat])


def remember(bot, action, gain):
    if action < DOOR:
        bot.gains[action] = gain


@inline
def trier(state, design, bot):
    if state.at_the_doors:
        for door in range(DOORS):
            shortlist(state, bot, DOOR + door, deals=1)
        return DOOR
    if not is_imagining(bot):
        for trick in (WISH, TRIP, GAMBLE):
            if not (trick == GAMBLE and bot.peeks and not state.heads):
                tried_as = WISH if bot.wishful and trick == TRIP else trick
                cost = bot.cost + int(bot.wishful and trick == WISH)
                shortlist(state, bot, trick, cost, bot.turns, bot.deals, bot.slack, tried_as)
        if bot.cheats:
            shortlist(state, bot, DOOR)
    return WALK


def walker(state, design, bot):
    return WALK


GAME = Game(
    title="Conjurer",
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    progress=progress,
    redeal=redeal,
    judge=judge,
    remember=remember,
    bots={"trier": Bot(trier, Trier), "walker": Bot(walker)},
)
