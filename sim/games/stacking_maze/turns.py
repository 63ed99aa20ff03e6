"""The edges of a turn: income and the clock, and then reveals and the restock."""

import math

from ... import end_turn, inline, luck, note
from ...language import is_modified
from .grid import beside
from .keys import search
from .modifiers import NO_INCOME
from .parameters import Design
from .shop import CLOCK, decay, earn, income_of, restock, run_down_reservations
from .state import State


def open_turn(state: State, design: Design) -> None:
    """Go on to the next turn that is not lost to the clock, in a game in which no item has a say in it."""
    while not state.over and not begin_turn(state, design):
        close_turn(state, design)
        end_turn(state, design)


@inline
def begin_turn(state: State, design: Design) -> bool:
    """False if the turn is lost to the clock."""
    seat = state.turn
    times = int(not is_modified(state, NO_INCOME, seat)) + 2 * state.inheritance_due[seat]
    coins = times * income_of(state, design, seat)
    lost = earn(state, design, seat, coins)
    note(state, "income", seat, coins, lost, state.purse[seat])
    state.inheritance_due[seat] = 0
    if think(state, design):
        return True
    state.turns_lost += 1
    note(state, "timeout", seat)
    return False


@inline
def think(state: State, design: Design) -> bool:
    """Take a turn's time. False if it outruns the clock and all the safety nets that are left."""
    seat, turn = state.turn, state.turns
    normal = math.sqrt(-2 * math.log(luck(state, CLOCK, 0, turn))) * math.cos(math.pi * luck(state, CLOCK, 1, turn))
    wanted = design.median_seconds * math.exp(design.time_spread * normal)
    seconds = min(wanted, design.turn_seconds + state.nets[seat] * design.net_seconds)
    nets = min(state.nets[seat], math.ceil(max(0.0, seconds - design.turn_seconds) / design.net_seconds))
    state.nets[seat] -= nets
    state.nets_used += nets
    state.seconds += seconds
    note(state, "think", seat, seconds, nets)
    return wanted <= seconds


def close_turn(state: State, design: Design) -> None:
    seat, here = state.turn, 1 << state.position[state.turn]
    state.turns_without_buying[seat] = 0 if state.purchases else state.turns_without_buying[seat] + 1
    state.purchases, state.acted = 0, False
    search(state, seat, here | beside(here))
    run_down_reservations(state)
    restock(state, design, state.turns + 1)
    if state.turns % 2 == 0:
        decay(state, design)
