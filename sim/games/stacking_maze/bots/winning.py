"""A win in this very turn, by any moves and at most one piece or Rotate, held or on sale.

The search tries the moves in every order, and follows all the spaces where each could end at once, as a set.
"""

from .... import apart, count_bits, inline, lowest_bit
from ..effects import ways_to_lay
from ..grid import CENTRE, COLUMN_G, EVERYWHERE, SIDE, beside, fits, turned, within_steps
from ..items import JUMP, PIECE, ROTATE
from ..maze import (
    connecting,
    enterable,
    in_reach_of,
    links,
    one_step,
    pieces,
    stackable,
    steps_between,
    turnable,
    walk,
    ways_if,
)
from ..parameters import Design
from ..shop import on_sale, purchases_left
from ..state import BUY_TO_USE, EMPTY, END, USE, State, action_of, laid, unlaid, verb_of
from .habits import is_a_move
from .key_odds import known_keys
from .minds import Planner

# A shop with dozens of free moves has too many orders to try. Past this, it plays on as usual.
MOST_TRIES = 20_000
BEFORE, AFTER = range(2)  # the piece is laid
_ANY_NUMBER = 1 << 20
_HOME = 1 << CENTRE
_NO_WALLS = (EVERYWHERE & ~COLUMN_G, EVERYWHERE >> SIDE)


@inline
def winning_action(state: State, design: Design, bot: Planner) -> int:
    """The first action of a sure win, or END. The rest is found again at the next decision."""
    bot.keys_known = known_keys(state, design)
    if count_bits(bot.keys_known) + int(state.carrying[state.seat] != EMPTY) < deliveries_due(state, design):
        return END
    return search_for_win(state, design, bot)


@inline
def deliveries_due(state: State, design: Design) -> int:
    return design.keys_to_win - state.delivered[state.seat]


@apart
def search_for_win(state: State, design: Design, bot: Planner) -> int:
    bot.coins_left, bot.purchases_left = state.purse[state.seat], purchases_left(state, design, state.seat)
    least = least_steps(state, design, bot, _NO_WALLS[0], _NO_WALLS[1])
    steps = most_steps(state, design, bot.coins_left, bot.purchases_left)
    if steps < least:
        return END
    list_means(state, design, bot)
    bot.tries, bot.laying_spots = 0, 0
    bot.right[BEFORE], bot.down[BEFORE] = links(state)
    bot.pieces[BEFORE] = pieces(state)
    action = END
    if bot.may_jump or least_steps(state, design, bot, bot.right[BEFORE], bot.down[BEFORE]) <= steps:
        action = winning_move(state, design, bot, BEFORE)
    # A piece that helps is one that the walk crosses, on its way from here and on to D4.
    crossable = fringe(bot, 1 << state.position[state.seat], steps) & fringe(bot, _HOME, steps)
    for means in range(bot.means if crossable else 0):
        if action == END and not is_a_move(design, bot.means_item[means]) and is_available(bot, means):
            spend(bot, means, 1)
            bot.steps_left = most_steps(state, design, bot.coins_left, bot.purchases_left)
            if bot.steps_left >= least:
                action = win_by_changing(state, design, bot, means, crossable & ~(1 << state.position[1 - state.seat]))
            spend(bot, means, -1)
    return action


def list_means(state: State, design: Design, bot: Planner) -> None:
    """The moves, pieces and Rotates that the seat holds or can pay for."""
    seat = state.seat
    bot.means, bot.may_jump = 0, False
    for slot in range(state.slots[seat]):
        if state.stored[seat, slot] != EMPTY:
            add_means(design, bot, action_of(USE, slot, 0), state.stored[seat, slot], state.stored_exits[seat, slot], 0)
    for place in range(design.places if bot.purchases_left else 0):
        if state.price[place] <= bot.coins_left and on_sale(state, design, place):
            action = action_of(BUY_TO_USE, place, 0)
            add_means(design, bot, action, state.ware[place], state.ware_exits[place], state.price[place])


@inline
def add_means(design: Design, bot: Planner, action: int, item: int, exits: int, price: int) -> None:
    effect, means = design.items.effect[item], bot.means
    if effect in (PIECE, ROTATE) or is_a_move(design, item):
        bot.means_action[means], bot.means_item[means] = action, item
        bot.means_exits[means], bot.means_price[means] = exits, price
        bot.spent[means], bot.twin[means] = 0, EMPTY
        for other in range(means):
            if bot.means_item[other] == item and bot.means_exits[other] == exits and bot.means_price[other] <= price:
                bot.twin[means] = other
        bot.may_jump |= effect == JUMP
        bot.means += 1


@inline
def is_available(bot: Planner, means: int) -> bool:
    """Of two that are alike, the dearer is of use only once the other is spent."""
    if bot.spent[means] or (bot.twin[means] != EMPTY and not bot.spent[bot.twin[means]]):
        return False
    return verb_of(bot.means_action[means]) == USE or (
        bot.purchases_left > 0 and bot.means_price[means] <= bot.coins_left
    )


@inline
def spend(bot: Planner, means: int, times: int) -> None:
    """-1 times takes it back."""
    bot.spent[means] += times
    bot.coins_left -= times * bot.means_price[means]
    if verb_of(bot.means_action[means]) == BUY_TO_USE:
        bot.purchases_left -= times


def most_steps(state: State, design: Design, coins: int, purchases: int) -> int:
    """No choice of moves goes further: all those held, and the best rate on sale for every coin and purchase."""
    held = on_offer = longest = for_coins = 0
    for slot in range(state.slots[state.seat]):
        item = state.stored[state.seat, slot]
        if item != EMPTY and is_a_move(design, item):
            held += design.items.amount[item]
    for place in range(design.places if purchases else 0):
        item, price = state.ware[place], state.price[place]
        if on_sale(state, design, place) and is_a_move(design, item) and price <= coins:
            steps = design.items.amount[item]
            on_offer, longest = on_offer + steps, max(longest, steps)
            for_coins = max(for_coins, steps * coins // price if price else _ANY_NUMBER)
    return held + min(on_offer, longest * purchases, for_coins)


def least_steps(state: State, design: Design, bot: Planner, right: int, down: int) -> int:
    """No win along these links is shorter."""
    here, keys = 1 << state.position[state.seat], bot.keys_known
    if state.carrying[state.seat] == EMPTY:
        return steps_between(here, keys, right, down) + steps_between(keys, _HOME, right, down)
    steps = steps_between(here, _HOME, right, down)
    if deliveries_due(state, design) > 1:
        steps += 2 * steps_between(_HOME, keys, right, down)
    return steps


@inline
def fringe(bot: Planner, spaces: int, steps: int) -> int:
    """All that so many steps from these spaces could enter, given one new piece."""
    if bot.may_jump:
        return EVERYWHERE
    for _ in range(min(steps - 1, SIDE * SIDE)):
        spaces = one_step(spaces, bot.right[BEFORE], bot.down[BEFORE])
    return spaces | beside(spaces)


def win_by_changing(state: State, design: Design, bot: Planner, means: int, spaces: int) -> int:
    """Try a piece or a Rotate, which is already paid for, on each of these spaces."""
    item, exits, action = bot.means_item[means], bot.means_exits[means], END
    if design.items.effect[item] == PIECE:
        for _ in range(ways_to_lay(design, exits)):
            sites = spaces & stackable(state, design.items.amount[item]) & connecting(state, exits) & fits(exits)
            while sites and action == END:
                space = lowest_bit(sites)
                sites &= sites - 1
                action = win_with_exits(
                    state, design, bot, means, laid(space, exits), in_reach_of(state, design, space)
                )
            exits = turned(exits)
        return action
    spaces &= turnable(state)
    while spaces and action == END:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        exits = turned(state.exits[space])
        while exits != state.exits[space] and action == END:
            if fits(exits) >> space & 1:
                action = win_with_exits(state, design, bot, means, laid(space, exits), EVERYWHERE & ~(1 << space))
            exits = turned(exits)
    return action


@apart
def win_with_exits(state: State, design: Design, bot: Planner, means: int, target: int, spots: int) -> int:
    """The change can be made before any move or between two, from any of the `spots`."""
    space, exits = unlaid(target)
    if not bot.may_jump:
        # The walk may cross the old piece first, and the new one later.
        north, east, south, west = ways_if(state, 1 << space, exits | state.exits[space])
        if least_steps(state, design, bot, east & west >> 1, south & north >> SIDE) > bot.steps_left:
            return END
    north, east, south, west = ways_if(state, 1 << space, exits)
    bot.right[AFTER], bot.down[AFTER] = east & west >> 1, south & north >> SIDE
    bot.pieces[AFTER], bot.laying_spots = pieces(state) | 1 << space, spots
    if spots >> state.position[state.seat] & 1 and winning_move(state, design, bot, AFTER) != END:
        return bot.means_action[means] + target
    return winning_move(state, design, bot, BEFORE)


@apart
def winning_move(state: State, design: Design, bot: Planner, board: int) -> int:
    here, carrying = 1 << state.position[state.seat], int(state.carrying[state.seat] != EMPTY)
    due, action = deliveries_due(state, design), END
    for means in range(bot.means):
        if action == END and is_a_move(design, bot.means_item[means]) and is_available(bot, means):
            spend(bot, means, 1)
            ends = ends_of_move(state, design, bot, means, here, board) & ~here
            if can_win(state, design, bot, ends, bot.keys_known, carrying, due, board):
                while ends and action == END:
                    bot.tries = 0
                    if can_win(state, design, bot, ends & -ends, bot.keys_known, carrying, due, board):
                        action = bot.means_action[means] + lowest_bit(ends)
                    ends &= ends - 1
            spend(bot, means, -1)
    return action


@inline
def ends_of_move(state: State, design: Design, bot: Planner, means: int, starts: int, board: int) -> int:
    item, open_spaces = bot.means_item[means], enterable(state, design, state.seat)
    if design.items.effect[item] == JUMP:
        return within_steps(starts, design.items.amount[item]) & bot.pieces[board] & open_spaces
    exact = design.exact_moves != 0
    return walk(exact, starts, design.items.amount[item], bot.right[board], bot.down[board], open_spaces)


def can_win(
    state: State, design: Design, bot: Planner, ends: int, keys: int, carrying: int, due: int, board: int
) -> bool:
    """Whether the moves that are left can make the deliveries that are `due`, after a move to any of these `ends`."""
    bot.tries += 1
    if ends == 0 or bot.tries > MOST_TRIES:
        return False
    stops = ends & (_HOME if carrying else keys)
    ends &= ~stops
    while stops:
        stop = stops & -stops
        stops &= stops - 1
        if carrying and due == 1:
            return True
        # Deliver, or pick up. On D4 the one may follow the other.
        if can_win(state, design, bot, stop, keys if carrying else keys & ~stop, 1 - carrying, due - carrying, board):
            return True
    if board == BEFORE and can_win(state, design, bot, ends & bot.laying_spots, keys, carrying, due, board + 1):
        return True
    for means in range(bot.means if ends else 0):
        if is_a_move(design, bot.means_item[means]) and is_available(bot, means):
            spend(bot, means, 1)
            further = ends_of_move(state, design, bot, means, ends, board)
            won = can_win(state, design, bot, further, keys, carrying, due, board)
            spend(bot, means, -1)
            if won:
                return True
    return False
