"""`planner`: the action with the best gain toward its goal, less what the coins are worth."""

from .... import apart, bot_luck, inline, lowest_bit
from ..effects import open_to_reserve
from ..grid import CORNERS, LEVELS
from ..items import MAX_PRICE, PIECE, RESERVE
from ..maze import placeable, stackable, within_reach
from ..parameters import Design
from ..shop import free_slot, must_buy, on_sale, purchases_left, purse_limit, storable
from ..state import (
    BUY_TO_STORE,
    BUY_TO_USE,
    DISCARD,
    EMPTY,
    END,
    NO_TARGET,
    USE,
    State,
    action_of,
    laid,
    source_of,
    unlaid,
)
from .answering import try_answers
from .appraisal import appraise, broken_links, is_nearly_home, worth_held, worth_later
from .habits import any_of, cheapest_way_out, choose_hiding, coin_worth, is_a_move, slip_up, take_stock
from .minds import Planner
from .ranking import can_rank, rank_options
from .rivalry import watch_rival
from .route import follow_plan, look_around, price_fixes
from .trying import is_legal, try_items
from .winning import winning_action

NOTHING = -1e9
# After so many turns without progress it tries another route, and after twice as many, anything.
PATIENCE = 4
BRISK = 3  # steps a turn


def planner(state: State, design: Design, bot: Planner) -> int:
    if state.hidings_made < 2:
        return choose_hiding(state, design, bot)
    if state.script.question:
        return answer(state, design, bot)
    action = appraised_action(state, design, bot)
    return try_items(state, design, bot, action) if design.has_scripted else action


@apart
def answer(state: State, design: Design, bot: Planner) -> int:
    ranked = can_rank(state)
    if ranked:
        if bot.turn_seen == 0:
            price_fixes(design, bot)
        size_up(state, design, bot)
        rank_options(state, design, bot)
    return try_answers(state, design, bot, ranked)


@inline
def appraised_action(state: State, design: Design, bot: Planner) -> int:
    if bot.turn_seen != state.turns:
        begin_turn(state, design, bot)
    luck = bot_luck(bot) if bot.slips > 0 else 1.0
    # Only a bot that is meant to slip may pass up a win. One that is merely stuck does not.
    win = winning_action(state, design, bot) if luck >= bot.slip else END
    # The search knows nothing of the restrictions that items in words may have put in force.
    bot.sees_a_win = win != END and (state.script.modifiers == 0 or is_legal(state, design, win))
    if bot.sees_a_win:
        return win
    if luck < bot.slips:
        return slip_up(state, design, bot)
    may_buy, bot.lacks_a_move = purchases_left(state, design, state.seat) > 0, False
    if not may_buy and not has_stored(state):
        return END
    size_up(state, design, bot)
    consider_stored(state, design, bot)
    if may_buy:
        consider_uses(state, design, bot)
        if bot.best_worth <= bot.bar:
            short = save_for_a_dear_move(state, design, bot) or is_far_short(state, bot)
            if must_buy(state, design) or not short:
                consider_side_purchases(state, design, bot)
    if bot.best_worth > bot.bar:
        return bot.best
    if must_buy(state, design):
        return bot.best if bot.best != END else cheapest_way_out(state, design, bot)
    return END


def begin_turn(state: State, design: Design, bot: Planner) -> None:
    if bot.turn_seen == 0:
        price_fixes(design, bot)
    take_stock(state, bot, bot.cost, bot.saving_up != 0)
    if bot.stuck % PATIENCE == 0 < bot.stuck:
        bot.avoided |= bot.site_spaces & ~bot.goals[0] | 1 << state.position[1 - state.seat]
        bot.planned_for = EMPTY
    bot.slips = max(bot.slip, 0.1 if bot.stuck >= 2 * PATIENCE else 0.0)


@inline
def has_stored(state: State) -> bool:
    held = False
    for slot in range(state.slots[state.seat]):
        held |= state.stored[state.seat, slot] != EMPTY
    return held


@inline
def size_up(state: State, design: Design, bot: Planner) -> None:
    follow_plan(state, design, bot)
    look_around(state, design, bot)
    watch_rival(state, design, bot)
    bot.coin = coin_worth(state, design, bot)
    spaces = within_reach(state, design, state.seat) & (bot.site_spaces | (bot.rival_route if bot.spoiling > 0 else 0))
    bot.levels_wanted = 0
    for level in range(1, LEVELS + 1):
        bot.levels_wanted |= int(stackable(state, level) & spaces != 0) << level
    bot.best, bot.best_worth, bot.bar = END, NOTHING, 0.0


@inline
def consider(bot: Planner, action: int, worth: float) -> None:
    bot.best = action if worth > bot.best_worth else bot.best
    bot.best_worth = max(worth, bot.best_worth)


@inline
def consider_stored(state: State, design: Design, bot: Planner) -> None:
    for slot in range(state.slots[state.seat]):
        item, exits = state.stored[state.seat, slot], state.stored_exits[state.seat, slot]
        if item != EMPTY:
            worth, target = appraise_stored(state, design, bot, item, exits)
            # It is paid for, but could have saved a purchase later.
            worth -= min(worth_later(design, bot, item, exits), 0.5 * bot.coin * design.items.price[item])
            if target != NO_TARGET and design.items.amount[item] <= 2 and not CORNERS >> unlaid(target)[0] & 1:
                worth -= bot.corner_worth[exits] / (1 + bot.stuck)
            if target != NO_TARGET and worth > 0:
                consider(bot, action_of(USE, slot, target), worth)


def appraise_stored(state: State, design: Design, bot: Planner, item: int, exits: int) -> tuple[float, int]:
    if design.items.effect[item] == RESERVE:
        return best_reservation(state, design, bot, action_of(USE, 0, 0))
    return appraise(state, design, bot, item, exits, 0)


@inline
def consider_uses(state: State, design: Design, bot: Planner) -> None:
    """Weigh buying each item to use it at once, and note the best that is still too dear."""
    purse, limit = state.purse[state.seat], purse_limit(state, design, state.seat)
    bot.wanted_place, bot.wanted_worth, bot.piece_in_sight = EMPTY, 0.0, False
    bot.fare_action, fare = END, MAX_PRICE + 1
    for place in range(design.places):
        if on_sale(state, design, place):
            item, price = state.ware[place], state.price[place]
            gain, target = appraise(state, design, bot, item, state.ware_exits[place], price)
            if target != NO_TARGET:
                worth = gain - bot.coin * price + (bot.rival_need if place == bot.rival_place else 0.0)
                bot.piece_in_sight |= (worth > 0) & (price <= limit) & (design.items.effect[item] == PIECE)
                if is_a_move(design, item) and price < fare:
                    bot.fare_action, fare = action_of(BUY_TO_USE, place, target), price
                if price <= purse:
                    consider(bot, action_of(BUY_TO_USE, place, target), worth)
                elif price <= limit and worth > bot.wanted_worth:
                    bot.wanted_place, bot.wanted_worth = place, worth
    bot.lacks_a_move = bot.fare_action == END and bot.walk_gain[bot.rings] > 0
    bot.saving_up = bot.wanted_place != EMPTY
    if bot.saving_up:
        bot.bar = bot.saving * bot.wanted_worth


@inline
def save_for_a_dear_move(state: State, design: Design, bot: Planner) -> bool:
    """Overpriced moves can fill their shelf, and then somebody must pay: it buys the cheapest as soon as it can."""
    if bot.fare_action == END:
        return False
    fare = state.price[source_of(bot.fare_action)]
    if fare <= (design.longest_move + 1) * design.step_price or fare > purse_limit(state, design, state.seat):
        return False
    if fare <= state.purse[state.seat]:
        consider(bot, bot.fare_action, bot.bar + 1e-6)
    bot.saving_up, bot.wanted_place = True, source_of(bot.fare_action)
    return True


@inline
def is_far_short(state: State, bot: Planner) -> bool:
    """Whether next turn's income will still not pay for what it wants."""
    return bot.saving_up and state.price[bot.wanted_place] > state.purse[state.seat] + state.income


def consider_side_purchases(state: State, design: Design, bot: Planner) -> None:
    """Purchases that gain no step now: to keep for later, to clear a clogged shelf, or to reserve."""
    slot, keeping, riddance = slot_to_fill(state, design, bot)
    later = not is_nearly_home(state, design, bot)
    # These buy time, and one whose income pays for few steps is short of coins rather than of time.
    coin = bot.coin * max(1.0, BRISK * design.step_price / state.income)
    for place in range(design.places):
        item, exits, price = state.ware[place], state.ware_exits[place], state.price[place]
        if price > state.purse[state.seat] or not on_sale(state, design, place):
            continue
        worth = cycling_worth(state, design, bot, item) - coin * price
        worth += bot.rival_need if place == bot.rival_place else 0.0
        if slot != EMPTY and storable(design, item):
            free = state.stored[state.seat, slot] == EMPTY
            action = action_of(BUY_TO_STORE, place, 0) if free else riddance
            # An item that cannot be thrown away may jam its slot for good.
            jam = 0.0 if design.may_discard else 1.0
            consider(bot, action, worth + later * worth_later(design, bot, item, exits) - keeping - jam)
        if design.items.effect[item] == PIECE and worth > bot.best_worth:
            target = out_of_the_way(state, design, bot, item, exits)
            if target != NO_TARGET:
                consider(bot, action_of(BUY_TO_USE, place, target), worth)
        elif design.items.effect[item] == RESERVE:
            gain, target = best_reservation(state, design, bot, action_of(BUY_TO_USE, place, 0))
            if target != NO_TARGET:
                consider(bot, action_of(BUY_TO_USE, place, target), worth + gain)


def out_of_the_way(state: State, design: Design, bot: Planner, item: int, exits: int) -> int:
    """Where to be rid of a piece: on an empty space off its route, or else on a piece whose links it keeps."""
    spaces = placeable(state, design, state.seat, design.items.amount[item], exits) & ~bot.site_spaces
    if spaces & state.at_level[0]:
        return laid(any_of(bot, spaces & state.at_level[0]), exits)
    harmless = 0
    while spaces:
        if not broken_links(state, lowest_bit(spaces), exits):
            harmless |= spaces & -spaces
        spaces &= spaces - 1
    return laid(any_of(bot, harmless), exits) if harmless else NO_TARGET


@inline
def slot_to_fill(state: State, design: Design, bot: Planner) -> tuple[int, float, int]:
    """A free slot, or else the one whose item would be missed least, with its worth and the action that frees it."""
    best, least, riddance = free_slot(state, state.seat), 0.0, END
    for slot in range(state.slots[state.seat] if best == EMPTY else 0):
        item, exits = state.stored[state.seat, slot], state.stored_exits[state.seat, slot]
        action = action_of(DISCARD, slot, 0)
        if not design.may_discard:
            target = out_of_the_way(state, design, bot, item, exits) if exits else NO_TARGET
            if target == NO_TARGET:
                continue
            action = action_of(USE, slot, target)
        # What has been no help for turns on end is worth less.
        worth = worth_held(design, bot, item, exits) / (1 + bot.stuck)
        if best == EMPTY or worth < least:
            best, least, riddance = slot, worth, action
    return best, least, riddance


@inline
def cycling_worth(state: State, design: Design, bot: Planner, item: int) -> float:
    """A shelf changes only when somebody buys from it."""
    sites = bot.site_spaces & within_reach(state, design, state.seat)
    if bot.piece_in_sight:
        return 0.0
    if bot.lacks_a_move and design.displaces_moves[item]:
        helps = True
    elif design.items.effect[item] == PIECE:
        helps = stackable(state, design.items.amount[item]) & sites != 0
    elif is_a_move(design, item):
        # A step would help, but every move on sale has the wrong length.
        helps = design.exact_moves and bot.rings > 0 and bot.walk_gain[1] > 0 and bot.fare_action == END
    else:
        helps = bot.stuck > 0 and bot.site_spaces & ~state.at_level[0] != 0
    if helps:
        return bot.cycling * (1 + bot.stuck / 2)
    return bot.cycling * bot.stuck / (4 * PATIENCE)


def best_reservation(state: State, design: Design, bot: Planner, action: int) -> tuple[float, int]:
    """Keep the opponent from the move that they need, or from the item that the bot is saving for."""
    places = open_to_reserve(state, design, action)
    best, target = 0.0, NO_TARGET
    if bot.rival_place != EMPTY and places >> bot.rival_place & 1:
        best, target = bot.rival_need, bot.rival_place
    wanted = bot.wanted_place
    if bot.saving_up and places >> wanted & 1:
        # It is a way of waiting for that item, so it is worth what waiting is, and more.
        worth = bot.bar + bot.coin * int(state.price[wanted] > 1) + bot.wanted_worth / 8
        if worth > best:
            best, target = worth, wanted
    return best, target
