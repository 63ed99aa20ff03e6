"""What an item is worth to the planner now, with its best target, or kept for later. Never by its name."""

from .... import apart, count_bits, inline, lowest_bit
from ..effects import may_inherit, ways_to_lay
from ..grid import DARK, EAST, NORTH, SIDE, SOUTH, WEST, fits, turned
from ..items import COINS, DEVOLVE, INHERITANCE, JUMP, MOVE, PIECE, ROTATE, SCRIPTED, SLOT, STEAL_COINS
from ..maze import alterable, jumpable, links, placeable
from ..modifiers import CANNOT_USE, is_forbidden, steps_allowed
from ..parameters import ONCE_PER_GAME, Design
from ..shop import purse_limit
from ..state import EMPTY, NO_TARGET, State, laid
from .habits import any_of, liking
from .minds import Planner
from .rivalry import spoiling_worth
from .route import steps_saved

ALL_EXITS = 15
# With the last key this near to D4, nothing that pays off later is of use.
_HOME_STRAIGHT = 4
# Few walks are longer, so a longer move is seldom worth more in store.
_USUAL_WALK = 4
# Steps that it is worth to hold an item that is judged by trying it, and one that answers the opponent.
_KEEPING, _KEEPING_AN_ANSWER = 0.3, 1.5


@inline
def appraise(state: State, design: Design, bot: Planner, item: int, exits: int, price: int) -> tuple[float, int]:
    """The worth of using an item now, and its target. With NO_TARGET, it has no use."""
    effect, amount = design.items.effect[item], design.items.amount[item]
    if effect == PIECE:
        return best_placing(state, design, bot, amount, exits)
    if is_forbidden(state, design, CANNOT_USE, state.seat, item):
        return 0.0, NO_TARGET
    if effect == MOVE:
        amount = steps_allowed(state, state.seat, amount)
        return best_exact_walk(bot, amount) if design.exact_moves else best_walk(bot, min(amount, bot.rings))
    return appraise_ability(state, design, bot, effect, amount, price)


@inline
def best_walk(bot: Planner, steps: int) -> tuple[float, int]:
    gain = bot.walk_gain[steps]
    if gain:
        return float(gain), any_of(bot, bot.standing[bot.cost - gain] & bot.ring[steps] & ~bot.shunned)
    # From a blind spot, a step back brings the site within reach.
    way_out = bot.ring[min(steps, 1)] & ~bot.shunned if bot.ring[0] & bot.shunned else 0
    return (1.0, any_of(bot, way_out)) if way_out else (0.0, NO_TARGET)


@apart
def best_exact_walk(bot: Planner, steps: int) -> tuple[float, int]:
    """Doubling back wastes steps two at a time, so the move's length settles the color on which it ends."""
    here = bot.ring[0]
    color = DARK if (here & DARK != 0) == (steps % 2 == 0) else ~DARK
    ends = bot.ring[min(steps, bot.rings)] & color & ~here & ~bot.shunned
    gain, target = best_end(bot, ends)
    if target == NO_TARGET and here & bot.shunned and ends & bot.ring[min(2, bot.rings)]:
        return 1.0, any_of(bot, ends & bot.ring[min(2, bot.rings)])
    return gain, target


def best_end(bot: Planner, spaces: int) -> tuple[float, int]:
    cost = bot.cost
    while cost and bot.standing[cost - 1] & spaces:
        cost -= 1
    return float(bot.cost - cost), any_of(bot, bot.standing[cost] & spaces) if cost < bot.cost else NO_TARGET


@inline
def broken_links(state: State, space: int, exits: int) -> int:
    right, down = links(state)
    linked = (right >> space & 1) << EAST | (right << 1 >> space & 1) << WEST
    linked |= (down >> space & 1) << SOUTH | (down << SIDE >> space & 1) << NORTH
    return count_bits(linked & ~exits)


@inline
def change_worth(state: State, design: Design, bot: Planner, spaces: int, exits: int, level: int) -> tuple[float, int]:
    """The best of these spaces to give these exits, for the bot's own route or against the opponent's."""
    best, target = 0.0, NO_TARGET
    for site in range(bot.sites if spaces & bot.site_spaces else 0):
        space, saved = bot.site[site], steps_saved(bot, site, exits)
        if spaces >> space & 1 and saved > 0:
            worth = saved + bot.openness * (count_bits(exits) - 2) - bot.caution * broken_links(state, space, exits)
            # A small worth stays: a piece that shortens the route is better than waiting for ever.
            worth = max(worth, 0.25) + liking(bot, laid(space, exits))
            if worth > best:
                best, target = worth, laid(space, exits)
    spaces &= bot.rival_route if bot.spoiling > 0 else 0
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        if not broken_links(state, space, exits):
            continue
        worth = spoiling_worth(state, design, bot, space, exits, max(level, state.level[space]))
        worth += liking(bot, laid(space, exits)) if worth > 0 else 0.0
        if worth > best:
            best, target = worth, laid(space, exits)
    return best, target


@inline
def best_placing(state: State, design: Design, bot: Planner, level: int, exits: int) -> tuple[float, int]:
    best, target = 0.0, NO_TARGET
    if not bot.levels_wanted >> level & 1:
        return best, target
    for _ in range(ways_to_lay(design, exits)):
        worth, where = change_worth(
            state, design, bot, placeable(state, design, state.seat, level, exits), exits, level
        )
        if worth > best:
            best, target = worth, where
        exits = turned(exits)
    return best, target


def best_rotation(state: State, design: Design, bot: Planner) -> tuple[float, int]:
    best, target = 0.0, NO_TARGET
    spaces = alterable(state) & (bot.site_spaces | bot.rival_route)
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        exits = turned(state.exits[space])
        while exits != state.exits[space]:
            worth, where = change_worth(state, design, bot, fits(exits) & 1 << space, exits, 0)
            if worth > best:
                best, target = worth, where
            exits = turned(exits)
    return best, target


@inline
def best_devolving(state: State, bot: Planner) -> tuple[float, int]:
    """A high piece in the way becomes one that a cheap piece can cover."""
    best, target = 0.0, NO_TARGET
    for site in range(bot.sites):
        space = bot.site[site]
        if (alterable(state) & ~state.at_level[1]) >> space & 1:
            saved = min(steps_saved(bot, site, ALL_EXITS), bot.fix[state.level[space]]) - bot.fix[1]
            if saved > 0 and saved + liking(bot, space) > best:
                best, target = saved + liking(bot, space), space
    return best, target


@inline
def keys_to_fetch(state: State, design: Design) -> int:
    return design.keys_to_win - state.delivered[state.seat] - int(state.carrying[state.seat] != EMPTY)


@inline
def is_nearly_home(state: State, design: Design, bot: Planner) -> bool:
    return keys_to_fetch(state, design) == 0 and bot.cost <= _HOME_STRAIGHT


@inline
def appraise_ability(
    state: State, design: Design, bot: Planner, effect: int, amount: int, price: int
) -> tuple[float, int]:
    seat = state.seat
    if effect == ROTATE:
        return best_rotation(state, design, bot)
    if effect == DEVOLVE:
        return best_devolving(state, bot)
    if effect == JUMP:
        return best_end(bot, jumpable(state, design, state.seat, amount) & ~bot.shunned)
    room = purse_limit(state, design, state.seat) - state.purse[seat] + price
    if effect == SLOT and state.slots[seat] < design.most_slots:
        return bot.room * keys_to_fetch(state, design) / max(state.slots[seat], 1), 0
    if effect == INHERITANCE and may_inherit(state, design, seat) and not is_nearly_home(state, design, bot):
        coins = bot.investing * max(0, min(2 * state.income, room - state.income))
        # If there is only one, it would bring more once income has risen.
        if design.inheritance_limit == ONCE_PER_GAME:
            coins -= design.income_per_key * max(0, keys_to_fetch(state, design) - 1)
        return bot.coin * coins, 0
    if effect == COINS and room > 0:
        return bot.coin * min(amount, room), 0
    if effect == STEAL_COINS and state.purse[1 - seat] > 0:
        coins = min(amount, state.purse[1 - seat])
        return bot.coin * (min(coins, room) + min(1.0, bot.denying) * coins), 0
    return 0.0, NO_TARGET


@inline
def worth_later(design: Design, bot: Planner, item: int, exits: int) -> float:
    effect, amount = design.items.effect[item], design.items.amount[item]
    if effect == PIECE:
        # Low pieces with many exits soon find a place.
        worth = bot.storing * bot.fix[0] * count_bits(exits) / 4
        return worth + bot.corner_worth[exits] if amount <= 2 else worth / amount
    if effect <= JUMP:
        return bot.storing * min(amount, _USUAL_WALK)
    return bot.storing * bot.fix[1] / 2 if effect == ROTATE else 0.0


@inline
def worth_held(design: Design, bot: Planner, item: int, exits: int) -> float:
    """Of an item in a slot. One that is judged by trying is never bought for this worth alone."""
    if design.items.effect[item] != SCRIPTED:
        return worth_later(design, bot, item, exits)
    return _KEEPING_AN_ANSWER if design.programs.answers[item] else _KEEPING
