"""A game whose fair prices are known by construction.

Each turn a player is offered one of the wares by lot, and may buy it. It scores its value less its price, and dice add
luck. So a sensible player buys up to a price equal to the value. All start at a gain of a quarter for each coin, and
twice that is too strong, so a fair price runs from two thirds of the value to all of it.
"""

from tabletune.sim import (
    Bot,
    Game,
    GameDesign,
    GameState,
    Ints,
    Mind,
    Sheet,
    column,
    counter,
    end_turn,
    highest_score_wins,
    may_use,
    offer,
    param,
    roll,
    sheet,
)

PASS, BUY = range(2)


class Wares(Sheet):
    value: Ints = column("Points that it gives", required=True, low=0, high=100)
    price: Ints = column("Points that it costs", required=True, low=0, high=100)
    weight: Ints = column("0 takes it off the stall", blank=1, low=0, high=1)


class Design(GameDesign):
    wares: Wares = sheet(Wares, "stall.csv", used="bought", price="price", frequency="weight")
    visits: int = param(12, "Turns for each player", low=1, high=200)
    bonus: int = param(0, "Points that the second player starts with", low=0, high=500)
    die: int = param(40, "Faces of the die that is added to a score each turn", low=1, high=100)
    seconds: float = param(30, "Table time for a turn", key="clock.seconds", low=0, high=600, assumed=True)


class State(GameState):
    on_offer: int
    bought: Ints = counter("Bought", per="wares")


def setup(state, design):
    state.score[1] = design.bonus
    state.on_offer = roll(state, design.wares.rows) - 1


def legal(state, design):
    offer(state, PASS)
    if design.wares.weight[state.on_offer] and may_use(state, state.seat, state.on_offer):
        offer(state, BUY + state.on_offer)


def apply(state, design, action):
    if action != PASS:
        state.bought[state.on_offer] += 1
        state.score[state.seat] += design.wares.value[state.on_offer] - design.wares.price[state.on_offer]
    state.score[state.seat] += roll(state, design.die)
    state.seconds += design.seconds
    state.on_offer = roll(state, design.wares.rows) - 1
    if state.turns == 2 * design.visits:
        highest_score_wins(state)
    end_turn(state, design)


def sensible(state, design, bot: Mind):
    ware = state.on_offer
    is_there = design.wares.weight[ware] and may_use(state, state.seat, ware)
    return BUY + ware if is_there and design.wares.value[ware] >= design.wares.price[ware] else PASS


def eager(state, design, bot: Mind):
    ware = state.on_offer
    return BUY + ware if design.wares.weight[ware] and may_use(state, state.seat, ware) else PASS


GAME = Game(
    title="Stall",
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    scored=True,
    bots={"sensible": Bot(sensible), "eager": Bot(eager)},
    targets={"minutes.p50": (8, 20)},
)
