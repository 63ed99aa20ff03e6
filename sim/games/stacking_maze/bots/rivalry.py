"""What the opponent needs, and what a change to the maze would cost them."""

from .... import inline
from ..grid import CENTRE, EAST, NORTH, SIDE, SOUTH, WEST
from ..items import MOVE
from ..maze import links, one_step
from ..parameters import Design
from ..state import EMPTY, State
from .habits import errand
from .minds import Planner

NO_WAY = 100
# How much more a blow is worth when the opponent carries the key that would win.
_LAST_CHANCE = 3


@inline
def steps_between(start: int, goals: int, right: int, down: int) -> int:
    reached, before, steps = start, 0, 0
    while not reached & goals:
        if reached == before:
            return NO_WAY
        reached, before = one_step(reached, right, down), reached
        steps += 1
    return steps


@inline
def urgency(state: State, design: Design) -> int:
    rival = 1 - state.seat
    return _LAST_CHANCE if state.carrying[rival] != EMPTY and state.delivered[rival] + 1 == design.keys_to_win else 1


@inline
def watch_rival(state: State, design: Design, bot: Planner) -> None:
    moment = state.turns + state.changes  # both only rise
    if bot.watched != moment:
        bot.watched, bot.rival_route, bot.rival_place = moment, 0, EMPTY
        if errand(state, 1 - state.seat) and bot.spoiling + bot.denying > 0:
            trace_rival(state, design, bot)


def trace_rival(state: State, design: Design, bot: Planner) -> None:
    """Find the spaces of the opponent's shortest walks, if they have a way to walk."""
    (right, down), rival = links(state), 1 - state.seat
    start, goals = 1 << state.position[rival], errand(state, rival)
    bot.rival_steps = steps = steps_between(start, goals, right, down)
    if steps == NO_WAY:
        return
    bot.trail[0] = start
    for step in range(steps):
        bot.trail[step + 1] = one_step(bot.trail[step], right, down)
    for step in range(steps, 0, -1):
        goals &= bot.trail[step]
        bot.rival_route |= goals
        goals = one_step(goals, right, down)
    if bot.denying > 0:
        find_needed_move(state, design, bot)


def find_needed_move(state: State, design: Design, bot: Planner) -> None:
    """The move in the shop that suits the opponent best, and how much better it is than the next."""
    best = second = 0.0
    for place in range(design.places):
        item, price = state.ware[place], state.price[place]
        if not state.vacant >> place & 1 and design.items.effect[item] == MOVE:
            worth = min(design.items.amount[item], bot.rival_steps) - 0.6 * price / design.step_price
            if price <= state.purse[1 - state.seat] + state.income:
                bot.rival_place = place if worth > best else bot.rival_place
                best, second = max(best, worth), max(second, min(best, worth))
    bot.rival_need = bot.denying * (best - second) * urgency(state, design)


def spoiling_worth(state: State, design: Design, bot: Planner, space: int, exits: int, level: int) -> float:
    """Of giving a space on the opponent's route other exits, less what that does to the bot's own way."""
    ways, others = state.with_exit, ~(1 << space)
    east, west = ways[EAST] & others | (exits >> EAST & 1) << space, ways[WEST] & others | (exits >> WEST & 1) << space
    south = ways[SOUTH] & others | (exits >> SOUTH & 1) << space
    north = ways[NORTH] & others | (exits >> NORTH & 1) << space
    right, down, rival = east & west >> 1, south & north >> SIDE, 1 - state.seat
    theirs = steps_between(1 << state.position[rival], errand(state, rival), right, down) - bot.rival_steps
    if theirs <= 0:
        return 0.0
    here, goals = 1 << state.position[state.seat], errand(state, state.seat)
    old_right, old_down = links(state)
    ours = 0
    # It needs a way to its key, and one home.
    for wanted in (goals if goals else here, 1 << CENTRE):
        ours = max(ours, steps_between(here, wanted, right, down) - steps_between(here, wanted, old_right, old_down))
    return bot.spoiling * urgency(state, design) * min(theirs, bot.fix[level]) - min(ours, bot.fix[level])
