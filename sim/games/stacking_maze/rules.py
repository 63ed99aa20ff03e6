"""The hiding, and then each turn: income, the clock, shopping, reveals and the restock."""

import math

from ... import count_bits, end_turn, inline, luck, note, offer
from .effects import offer_uses, use
from .grid import BOTTOM, EVERYWHERE, SPACES, TOP, beside, fits
from .keys import hide, search
from .maze import lay
from .parameters import KEYS, Design
from .shop import (
    CLOCK,
    buy,
    decay,
    earn,
    free_slot,
    must_buy,
    on_sale,
    purse_limit,
    restock,
    run_down_reservations,
    storable,
)
from .state import (
    BUY_TO_STORE,
    BUY_TO_USE,
    DISCARD,
    EMPTY,
    END,
    HIDE,
    USE,
    State,
    action_of,
    detail_of,
    source_of,
    target_of,
    verb_of,
)


def setup(state: State, design: Design) -> None:
    state.at_level[0] = EVERYWHERE
    for space in range(SPACES):
        if design.start_level[space]:
            lay(state, space, design.start_level[space], design.start_exits[space])
    state.position[0], state.position[1] = TOP, BOTTOM
    state.income = design.first_income
    state.vacant = (1 << design.places) - 1
    for seat in range(2):
        state.slots[seat], state.nets[seat] = design.first_slots, design.nets


def legal(state: State, design: Design) -> None:
    seat = state.seat
    if state.hidings_made < 2:
        for number in range(design.hidings):
            offer(state, action_of(HIDE, 0, number))
        return
    for place in range(design.places if state.purchases < design.purchases_per_turn else 0):
        item, price = state.ware[place], state.price[place]
        if on_sale(state, place) and price <= state.purse[seat]:
            offer_uses(state, design, action_of(BUY_TO_USE, place, 0), item, state.ware_exits[place], price)
            if free_slot(state) != EMPTY and storable(design, item):
                offer(state, action_of(BUY_TO_STORE, place, 0))
    # With nothing offered so far, no purchase is legal and a duty to buy is waived.
    if not must_buy(state, design) or state.offered == 0:
        offer(state, END)
    for slot in range(state.slots[seat]):
        if state.stored[seat, slot] != EMPTY:
            item, exits = state.stored[seat, slot], state.stored_exits[seat, slot]
            offer_uses(state, design, action_of(USE, slot, 0), item, exits, 0)
            if design.may_discard:
                offer(state, action_of(DISCARD, slot, 0))


def apply(state: State, design: Design, action: int) -> None:
    seat, verb, source = state.turn, verb_of(action), source_of(action)
    if verb == END:
        state.idle_turns += int(not state.acted)
        if must_buy(state, design):
            state.waived_purchases += 1
            note(state, "waive", seat)
        close_turn(state, design)
        open_turn(state, design)
    elif verb == HIDE:
        hide(state, design.hiding[detail_of(action)])
        state.seat = 1 - state.seat
        if state.hidings_made == 2:
            open_shop(state, design)
    elif verb == DISCARD:
        note(state, "discard", seat, state.stored[seat, source], source + 1)
        state.stored[seat, source] = EMPTY
    else:
        state.acted = True
        if verb == USE:
            item, state.stored[seat, source] = state.stored[seat, source], EMPTY
            note(state, "use", seat, item, source + 1)
        else:
            item = state.ware[source]
            buy(state, design, source)
        if verb == BUY_TO_STORE:
            store(state, item, state.ware_exits[source])
        else:
            use(state, design, item, target_of(action))


@inline
def progress(state: State, design: Design, seat: int) -> float:
    return (state.delivered[seat] + 0.5 * (state.carrying[seat] != EMPTY)) / design.keys_to_win


def invariant(state: State, design: Design) -> None:
    assert state.coins_earned == state.coins_spent + state.coins_lost + state.coins_held, "coins were lost or made"
    assert state.coins_held == state.purse[0] + state.purse[1], "the purses do not hold what is counted"
    for seat in range(2):
        assert 0 <= state.purse[seat] <= purse_limit(state, design), "a purse is overdrawn or over its limit"
        assert state.level[state.position[seat]] > 0, "a player stands on no piece"
        assert state.hidings_made < 2 or count_bits(state.keys[seat]) == KEYS, "a key was lost or made"
        assert state.revealed[seat] == state.keys[seat] & state.searched[seat], "a key was missed or imagined"
    for space in range(SPACES):
        assert fits(state.exits[space]) >> space & 1, "an exit points off the board"


def open_shop(state: State, design: Design) -> None:
    restock(state, design, state.turns)
    if design.bonus:
        lost = earn(state, design, 1, design.bonus)
        note(state, "bonus", 1, design.bonus, lost, state.purse[1])
    open_turn(state, design)


@inline
def store(state: State, item: int, exits: int) -> None:
    slot = free_slot(state)
    state.stored[state.turn, slot], state.stored_exits[state.turn, slot] = item, exits
    note(state, "store", state.turn, item, slot + 1)


def open_turn(state: State, design: Design) -> None:
    """Go on to the next turn that is not lost to the clock."""
    while not state.over:
        seat = state.turn
        coins = state.income * (1 + 2 * state.inheritance_due[seat])
        lost = earn(state, design, seat, coins)
        note(state, "income", seat, coins, lost, state.purse[seat])
        state.inheritance_due[seat] = state.purchases = 0
        state.acted = False
        if think(state, design):
            return
        state.turns_lost += 1
        note(state, "timeout", seat)
        close_turn(state, design)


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
    search(state, here | beside(here))
    run_down_reservations(state)
    restock(state, design, state.turns + 1)
    if seat == 1:
        decay(state, design)
    end_turn(state, design)
