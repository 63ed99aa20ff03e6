"""Coins, and the shop: stocking, buying, reserving and decay."""

from ... import count_bits, inline, lowest_bit, luck, may_use, note
from .items import MOVEMENT
from .modifiers import CANNOT_BUY, is_forbidden
from .parameters import Design
from .state import EMPTY, State, round_of

# Chance is keyed by the shelf and how often it has been stocked, so that a change to one item leaves the rest alone.
WHICH_ITEM, WHICH_KIND, DECAY, CLOCK = range(4)


@inline
def income_of(state: State, design: Design, who: int) -> int:
    return state.income + state.extra_income[who]


@inline
def purse_limit(state: State, design: Design, seat: int) -> int:
    return design.cap_multiple * income_of(state, design, seat)


@inline
def receive(state: State, design: Design, seat: int, coins: int) -> int:
    """Put coins in a purse, and return how many did not fit."""
    lost = max(0, state.purse[seat] + coins - purse_limit(state, design, seat))
    state.purse[seat] += coins - lost
    state.coins_held += coins - lost
    state.coins_lost += lost
    return lost


@inline
def earn(state: State, design: Design, seat: int, coins: int) -> int:
    state.coins_earned += coins
    return receive(state, design, seat, coins)


@inline
def pay(state: State, seat: int, coins: int) -> None:
    state.purse[seat] -= coins
    state.coins_held -= coins


@inline
def on_sale(state: State, design: Design, place: int) -> bool:
    """Whether the deciding seat could buy what is in a place, if it had the coins."""
    closed = state.vacant | state.reservations[1 - state.seat]
    is_open = not closed >> place & 1 and may_use(state, state.seat, state.ware[place])
    if state.script.modifiers and is_open:
        return not is_forbidden(state, design, CANNOT_BUY, state.seat, state.ware[place])
    return is_open


@inline
def purchases_left(state: State, design: Design, who: int) -> int:
    made = state.purchases if who == state.turn else 0
    return design.purchases_per_turn + state.extra_purchases[who] - made


@inline
def free_slot(state: State, seat: int) -> int:
    for slot in range(state.slots[seat]):
        if state.stored[seat, slot] == EMPTY:
            return slot
    return EMPTY


@inline
def store(state: State, seat: int, item: int, exits: int) -> None:
    slot = free_slot(state, seat)
    state.stored[seat, slot], state.stored_exits[seat, slot] = item, exits
    note(state, "store", seat, item, slot + 1)


@inline
def discard(state: State, seat: int, slot: int) -> None:
    note(state, "discard", seat, state.stored[seat, slot], slot + 1)
    state.stored[seat, slot] = EMPTY


@inline
def storable(design: Design, item: int) -> bool:
    return design.store_moves or design.category[item] != MOVEMENT


@inline
def must_buy(state: State, design: Design) -> bool:
    return state.purchases == 0 and 0 < design.purchase_every <= state.turns_without_buying[state.turn] + 1


@inline
def buy(state: State, design: Design, place: int) -> None:
    seat, item, price = state.turn, state.ware[place], state.price[place]
    state.forced_purchases += int(must_buy(state, design))
    state.purchases += 1
    note(state, "buy", seat, item, place + 1, price)
    sell(state, seat, place, price)


@inline
def sell(state: State, seat: int, place: int, price: int) -> None:
    item = state.ware[place]
    pay(state, seat, price)
    state.vacant |= 1 << place
    state.reservations[seat] &= ~(1 << place)
    state.coins_spent += price
    state.bought[item] += 1
    state.price_paid[item] += price
    state.rounds_on_shelf[item] += round_of(state.turns) - state.on_sale_since[place]


@inline
def lower_price(state: State, place: int, coins: int) -> None:
    state.price[place] = max(state.price[place] - coins, min(state.price[place], 1))


def reservable(state: State, design: Design, seat: int, gone: int) -> int:
    """The places that a seat could reserve, a bit for each, once those in `gone` are bought."""
    held, categories, places = state.reservations[seat] & ~gone, 0, 0
    while held:
        categories |= 1 << design.category[state.ware[lowest_bit(held)]]
        held &= held - 1
    for place in range(design.places):
        if not state.vacant >> place & 1 and not categories >> design.category[state.ware[place]] & 1:
            places |= 1 << place
    return places & ~state.reservations[1 - seat] & ~gone


def reserve(state: State, design: Design, who: int, place: int) -> None:
    state.reservations[who] |= 1 << place
    state.reserved_for[place] = design.reserve_turns
    lower_price(state, place, 1)
    note(state, "reserve", who, state.ware[place], place + 1, state.price[place])


@inline
def run_down_reservations(state: State) -> None:
    held = state.reservations[1 - state.turn]
    while held:
        place = lowest_bit(held)
        held &= held - 1
        state.reserved_for[place] -= 1
        if state.reserved_for[place] == 0:
            state.reservations[1 - state.turn] &= ~(1 << place)
            note(state, "release", state.ware[place], place + 1)


def restock(state: State, design: Design, for_turn: int) -> None:
    vacant = state.vacant
    while vacant:
        place = lowest_bit(vacant)
        vacant &= vacant - 1
        if design.shelf_kinds[design.shelf_at[place]]:
            stock(state, design, place)
            state.on_sale_since[place] = round_of(for_turn)


@inline
def stock(state: State, design: Design, place: int) -> None:
    shelf = design.shelf_at[place]
    state.stockings[shelf] += 1
    state.ticket[place] = ticket = design.shelf_key[shelf] ^ state.stockings[shelf]
    item = draw_item(state, design, shelf, ticket)
    # One number gives both the shape and, from what is left of it, the price.
    chance = luck(state, WHICH_KIND, ticket, 0) * design.shapes[item]
    exits = design.shape[item, int(chance)]
    price = design.items.price[item] + int((chance - int(chance)) * (design.items.price_spread[item] + 1))
    price += design.items.price_per_exit[item] * max(0, count_bits(exits) - 2)
    state.ware[place], state.ware_exits[place] = item, exits
    state.price[place] = design.scaled[design.category[item], price]
    state.vacant &= ~(1 << place)
    state.stocked[item] += 1
    if exits:
        note(state, "stock_piece", place + 1, item, exits, state.price[place])
    else:
        note(state, "stock", place + 1, item, state.price[place])


@inline
def draw_item(state: State, design: Design, shelf: int, ticket: int) -> int:
    """Try the shelf's items at random until one passes by its weight. Another weight then changes few draws."""
    attempt = 0
    while True:
        chance = luck(state, WHICH_ITEM, ticket, attempt) * design.shelf_kinds[shelf]
        item = design.shelved[design.shelf_start[shelf] + int(chance)]
        if chance - int(chance) < design.share[item]:
            return item
        attempt += 1


@inline
def decay(state: State, design: Design) -> None:
    for place in range(design.places if design.decay_step else 0):
        drops = luck(state, DECAY, state.ticket[place], state.turns) < design.decay_chance
        if drops and state.price[place] > 1 and not state.vacant >> place & 1:
            lower_price(state, place, design.decay_step)
            note(state, "decay", state.ware[place], place + 1, state.price[place])
