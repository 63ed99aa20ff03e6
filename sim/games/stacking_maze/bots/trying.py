"""Items that the effect columns cannot express: a bot has them tried.

An item is due a try at a turn's first decision and before its end, unless it is resting after a poor one. An item
that moves its user is due whenever the bot lacks a move.
"""

from .... import apart, bot_pick, is_imagining, scramble, shortlist
from ..effects import offer_uses
from ..items import SCRIPTED
from ..modifiers import CANNOT_USE, is_forbidden
from ..parameters import MAX_SLOTS, TO_STAND, Design
from ..scripts import can_be_used
from ..shop import free_slot, income_of, must_buy, on_sale, purchases_left, purse_limit, storable
from ..state import (
    ANSWER,
    BORROW,
    BUY_TO_STORE,
    BUY_TO_USE,
    EMPTY,
    END,
    USE,
    State,
    action_of,
    source_of,
    verb_of,
)
from .habits import cheapest_way_out
from .judging import note_beliefs
from .minds import AT_RANDOM_ALWAYS, Planner

# Turns here are a bot's own.
_LONGEST_REST, _LONGEST_WAIT = 6, 5
_REST_A_STEP = 2.0  # turns without a try, for each step by which an item fell short
_TURNS_A_KEY = 7
# Steps by which an item must beat the usual action, and more for each turn of saving up.
_MARGIN, _WAITING = 0.25, 0.5
# A try that lasts or hangs on luck has more deals and a wider margin. More than this made the bot no stronger.
CHANCY_DEALS, CHANCY_MARGIN, SLACK = 3, 0.5, 2.0


@apart
def try_items(state: State, design: Design, bot: Planner, usual: int) -> int:
    """Make sure of the usual action, and shortlist the items that are due a try."""
    if state.script.modifiers and not is_legal(state, design, usual):
        # No appraisal knows of every restriction.
        usual = cheapest_way_out(state, design, bot)
    is_first, bot.tried_in = bot.tried_in != state.turns, state.turns
    if is_imagining(bot) or bot.sees_a_win:
        return usual
    if is_saving(state, design, bot) and verb_of(usual) in (BUY_TO_USE, BUY_TO_STORE):
        usual, bot.saving_up = cheapest_way_out(state, design, bot) if must_buy(state, design) else END, True
    choice, seen, bot.beyond_means = usual, 1, 0
    for means in range(MAX_SLOTS + design.places * (purchases_left(state, design, state.seat) > 0)):
        item = item_of(state, means)
        if item == EMPTY or design.items.effect[item] != SCRIPTED:
            continue
        is_needed = bot.lacks_a_move and design.purposes[item] & TO_STAND != 0
        if not is_needed and (not (is_first or usual == END) or is_resting(state, bot, means)):
            continue
        action = way_to_play(state, design, means, item)
        if action != END and bot.new_items != AT_RANDOM_ALWAYS:
            propose_item(state, design, bot, usual, action, item)
        elif action != END and price_of(state, action) <= state.purse[state.seat]:
            seen += 1
            choice = action if bot_pick(bot, seen) == 0 else choice
    return choice


@apart
def is_legal(state: State, design: Design, action: int) -> bool:
    """Of an action that would be if no restriction were in force."""
    verb, source = verb_of(action), source_of(action)
    if verb != USE and verb != BUY_TO_USE:
        return True
    item = state.stored[state.seat, source] if verb == USE else state.ware[source]
    exits = state.stored_exits[state.seat, source] if verb == USE else state.ware_exits[source]
    if design.items.effect[item] == SCRIPTED:
        return True  # it came from the list of legal actions
    state.offered, found = 0, False
    if not is_forbidden(state, design, CANNOT_USE, state.seat, item):
        offer_uses(state, design, action_of(verb, source, 0), item, exits, price_of(state, action))
    for index in range(state.offered):
        found |= state.actions[index] == action
    return found


def item_of(state: State, means: int) -> int:
    """`means` counts through the slots, and then the places of the shop."""
    if means < MAX_SLOTS:
        return state.stored[state.seat, means]
    return EMPTY if state.vacant >> means - MAX_SLOTS & 1 else state.ware[means - MAX_SLOTS]


def means_of(action: int) -> int:
    return source_of(action) + (0 if verb_of(action) == USE else MAX_SLOTS)


def price_of(state: State, action: int) -> int:
    return 0 if verb_of(action) == USE else state.price[source_of(action)]


def way_to_play(state: State, design: Design, means: int, item: int) -> int:
    """The action that would be legal if the bot had the coins, or END. An answer is bought to be stored."""
    seat, place = state.seat, means - MAX_SLOTS
    if place < 0:
        action, exits = action_of(USE, means, 0), state.stored_exits[seat, means]
    elif not on_sale(state, design, place):
        return END
    elif design.programs.answers[item]:
        has_room = free_slot(state, seat) != EMPTY and storable(design, item)
        return action_of(BUY_TO_STORE, place, 0) if has_room else END
    else:
        action, exits = action_of(BUY_TO_USE, place, 0), state.ware_exits[place]
    paid = min(price_of(state, action), state.purse[seat])
    return action if can_be_used(state, design, action, item, exits, paid) else END


def outlook_on(state: State, means: int) -> int:
    """It changes with the item, and whenever a key is found, picked up or delivered."""
    which = state.stored[state.seat, means] if means < MAX_SLOTS else state.ticket[means - MAX_SLOTS]
    keys = state.revealed[state.seat] + state.taken[0] + state.taken[1] + state.delivered[0] + state.delivered[1]
    return scramble(which, keys)


def is_resting(state: State, bot: Planner, means: int) -> bool:
    if bot.rests_on[means] != outlook_on(state, means):
        return False
    if bot.wish == means and state.turns <= bot.wish_until:
        return bool(state.price[means - MAX_SLOTS] > state.purse[state.seat])
    return bool(state.turns < bot.rests_until[means])


def is_saving(state: State, design: Design, bot: Planner) -> bool:
    if state.turns > bot.wish_until or not on_sale(state, design, bot.wish - MAX_SLOTS):
        return False
    return is_resting(state, bot, bot.wish)


def propose_item(state: State, design: Design, bot: Planner, usual: int, action: int, item: int) -> None:
    """Shortlist an item, unless it is too dear to save up for."""
    seat, means, price, turns = state.seat, means_of(action), price_of(state, action), design.lasts[item]
    wait = max(0, -((state.purse[seat] - price) // max(1, income_of(state, design, seat))))
    if action == usual or wait > _LONGEST_WAIT or price > purse_limit(state, design, seat):
        return
    if wait > 0 and is_saving(state, design, bot):
        return
    note_beliefs(state, design, bot)
    cost, tried_as = (_MARGIN if turns == 1 else CHANCY_MARGIN), action
    is_immediate = turns == 1 and wait == 0
    if verb_of(action) != USE and not (is_immediate and design.purposes[item] & TO_STAND):
        # To pay would change the rest of the try. A long one would then be mostly a matter of luck, and in a short one
        # an idle item could win just by using up coins that would have gone on clearing a shelf.
        tried_as = action_of(BORROW, source_of(action), 0)
        fullness = (state.purse[seat] - price / 2) / max(1, purse_limit(state, design, seat)) if is_immediate else 0.0
        cost += bot.coin_in_tries * price * (1 - fullness)
    if wait > 0:
        bot.beyond_means |= 1 << source_of(action)
        action, cost = usual, cost + _WAITING * wait
    if design.recurs[item]:
        # The try sees only a part of what it brings, so it bears only that part of the cost.
        keys_left = design.keys_to_win - max(state.delivered[0], state.delivered[1]) - 0.5
        cost = max(CHANCY_MARGIN, cost * min(1.0, turns / 2 / max(1.0, keys_left * _TURNS_A_KEY - wait)))
    bot.rests_on[means], bot.rests_until[means] = outlook_on(state, means), state.turns + turns - 1 + 2 * (wait > 0)
    deals = CHANCY_DEALS if turns > 1 or design.is_chancy[item] else 1
    shortlist(state, bot, action, cost, turns, deals, SLACK, tried_as)


def remember(bot: Planner, action: int, gain: float) -> None:
    """The further an item fell short, the longer before it is tried again. One that is good but dear is saved for."""
    if verb_of(action) == ANSWER:
        return
    means = means_of(action)
    bot.rests_until[means] += 2 * int(min(max(0.0, -gain * _REST_A_STEP), _LONGEST_REST))
    if gain > 0 and verb_of(action) == BORROW and bot.beyond_means >> source_of(action) & 1:
        bot.wish, bot.wish_until = means, bot.tried_in + 2 * (_LONGEST_WAIT + 2)
    elif bot.wish == means:
        bot.wish_until = 0
