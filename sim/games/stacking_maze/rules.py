"""The actions: hiding keys, buying, storing and using items, answering them, and ending the turn."""

from ... import count_bits, end_turn, inline, note, offer
from .effects import offer_uses, use_directly
from .grid import BOTTOM, EVERYWHERE, SPACES, TOP, fits
from .items import SCRIPTED
from .keys import hide
from .maze import lay
from .modifiers import CANNOT_USE, is_forbidden
from .parameters import KEYS, Design
from .scripts import after_buying, answer, borrow, can_be_used, is_quiet, settle, use_through_program
from .shop import (
    buy,
    discard,
    earn,
    free_slot,
    must_buy,
    on_sale,
    purchases_left,
    purse_limit,
    restock,
    storable,
    store,
)
from .state import (
    ANSWER,
    BORROW,
    BUY_TO_STORE,
    BUY_TO_USE,
    DISCARD,
    EMPTY,
    END,
    ENDING,
    HIDE,
    USE,
    State,
    action_of,
    answer_of,
    detail_of,
    option_of,
    source_of,
    target_of,
    verb_of,
)
from .turns import close_turn, open_turn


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
    if state.script.question:
        for index in range(state.script.choices):
            offer(state, answer_of(state.script.options[index]))
        return
    for place in range(design.places if purchases_left(state, design, seat) > 0 else 0):
        item, price = state.ware[place], state.price[place]
        if on_sale(state, design, place) and price <= state.purse[seat]:
            offer_item(state, design, action_of(BUY_TO_USE, place, 0), item, state.ware_exits[place], price)
            if free_slot(state, seat) != EMPTY and storable(design, item):
                offer(state, action_of(BUY_TO_STORE, place, 0))
    # With nothing offered so far, no purchase is legal and a duty to buy is waived.
    if not must_buy(state, design) or state.offered == 0:
        offer(state, END)
    for slot in range(state.slots[seat]):
        if state.stored[seat, slot] != EMPTY:
            item, exits = state.stored[seat, slot], state.stored_exits[seat, slot]
            offer_item(state, design, action_of(USE, slot, 0), item, exits, 0)
            if design.may_discard:
                offer(state, action_of(DISCARD, slot, 0))


@inline
def offer_item(state: State, design: Design, action: int, item: int, exits: int, price: int) -> None:
    if design.items.effect[item] == SCRIPTED:
        if can_be_used(state, design, action, item, exits, price):
            offer(state, action)
    elif not is_forbidden(state, design, CANNOT_USE, state.seat, item):
        offer_uses(state, design, action, item, exits, price)


def apply(state: State, design: Design, action: int) -> None:
    seat, verb = state.turn, verb_of(action)
    if verb == END:
        state.idle_turns += int(not state.acted)
        if must_buy(state, design):
            state.waived_purchases += 1
            note(state, "waive", seat)
        if design.has_scripted:
            state.phase = ENDING
        else:
            close_turn(state, design)
            end_turn(state, design)
            open_turn(state, design)
    elif verb == HIDE:
        hide(state, design.hiding[detail_of(action)])
        state.seat = 1 - state.seat
        if state.hidings_made == 2:
            open_shop(state, design)
        return
    elif verb == DISCARD:
        discard(state, seat, source_of(action))
    elif verb == ANSWER:
        answer(state, option_of(action))
    elif verb == BORROW:
        borrow(state, design, source_of(action))
    else:
        take_item(state, design, action)
    if design.has_scripted:
        settle(state, design)


@inline
def take_item(state: State, design: Design, action: int) -> None:
    """From a slot or the shop, to use it or store it."""
    seat, verb, source = state.turn, verb_of(action), source_of(action)
    state.acted = True
    if verb == USE:
        item, exits = state.stored[seat, source], state.stored_exits[seat, source]
        state.stored[seat, source] = EMPTY
        note(state, "use", seat, item, source + 1)
    else:
        item, exits = state.ware[source], state.ware_exits[source]
        buy(state, design, source)
    if verb == BUY_TO_STORE:
        store(state, seat, item, exits)
    elif design.has_scripted and not is_quiet(state, design, item):
        use_through_program(state, design, item, exits, target_of(action))
    else:
        state.used[item] += 1
        state.items_used[seat] += 1
        use_directly(state, design, item, target_of(action))
    if design.has_scripted and verb != USE:
        after_buying(state, design, item, state.price[source])


@inline
def progress(state: State, design: Design, seat: int) -> float:
    return (state.delivered[seat] + 0.5 * (state.carrying[seat] != EMPTY)) / design.keys_to_win


def invariant(state: State, design: Design) -> None:
    assert state.coins_earned == state.coins_spent + state.coins_lost + state.coins_held, "coins were lost or made"
    assert state.coins_held == state.purse[0] + state.purse[1], "the purses do not hold what is counted"
    for seat in range(2):
        assert 0 <= state.purse[seat] <= purse_limit(state, design, seat), "a purse is overdrawn or over its limit"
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
