"""What the opponent needs, and what a change to the maze would cost them."""

from .... import inline
from ..grid import CENTRE, SIDE, beside
from ..items import MOVE
from ..maze import NO_WAY, links, one_step, steps_between, ways_if
from ..parameters import Design
from ..state import EMPTY, State
from .habits import errand
from .minds import Planner


@inline
def urgency(state: State, design: Design, bot: Planner) -> float:
    rival = 1 - state.seat
    return bot.alarm if state.carrying[rival] != EMPTY and state.delivered[rival] + 1 == design.keys_to_win else 1.0


@inline
def watch_rival(state: State, design: Design, bot: Planner) -> None:
    moment = state.turns + state.changes  # both only rise
    if bot.watched != moment:
        bot.watched, bot.rival_route, bot.rival_place = moment, 0, EMPTY
        if bot.spoiling + bot.denying > 0:
            trace_rival(state, design, bot)


def trace_rival(state: State, design: Design, bot: Planner) -> None:
    """Find the opponent's shortest walks: toward what they want, as far as the maze goes, and back to D4."""
    (right, down), rival = links(state), 1 - state.seat
    further, before, steps = 1 << state.position[rival], 0, 0
    while further != before:
        bot.trail[steps] = before = further
        further = one_step(further, right, down)
        steps += 1
    # It hid their keys, so it knows where their search must lead.
    wanted = errand(state, rival)
    goal = wanted if wanted else state.keys[rival] & ~state.taken[rival]
    while not goal & further:
        goal |= beside(goal)
    bot.rival_goal = goal & further
    bot.rival_steps = trace_back(bot, bot.rival_goal, right, down)
    bot.rival_steps_home = trace_back(bot, 1 << CENTRE, right, down) if further >> CENTRE & 1 else NO_WAY
    if bot.denying > 0 and wanted & further:
        find_needed_move(state, design, bot)


@inline
def trace_back(bot: Planner, goal: int, right: int, down: int) -> int:
    """Add the shortest walks to a goal to the opponent's route, and return their length."""
    steps = 0
    while not bot.trail[steps] & goal:
        steps += 1
    for step in range(steps, 0, -1):
        goal &= bot.trail[step]
        bot.rival_route |= goal
        goal = one_step(goal, right, down)
    return steps


def find_needed_move(state: State, design: Design, bot: Planner) -> None:
    """The move in the shop that suits the opponent best, and how much better it is than the next."""
    best = second = 0.0
    for place in range(design.places):
        item, price = state.ware[place], state.price[place]
        if not state.vacant >> place & 1 and design.items.effect[item] == MOVE:
            steps = min(design.items.amount[item], bot.rival_steps)
            if design.exact_moves:
                steps -= (design.items.amount[item] - steps) % 2
            worth = steps - 0.6 * price / design.step_price
            if price <= state.purse[1 - state.seat] + state.income:
                bot.rival_place = place if worth > best else bot.rival_place
                best, second = max(best, worth), max(second, min(best, worth))
    bot.rival_need = bot.denying * (best - second) * urgency(state, design, bot)


def spoiling_worth(state: State, design: Design, bot: Planner, space: int, exits: int, level: int) -> float:
    """Of giving a space on the opponent's route other exits, less what that does to the bot's own way."""
    north, east, south, west = ways_if(state, 1 << space, exits)
    right, down, rival = east & west >> 1, south & north >> SIDE, 1 - state.seat
    start, mending = 1 << state.position[rival], bot.fix[level]
    onward = min(steps_between(start, bot.rival_goal, right, down) - bot.rival_steps, mending)
    theirs = onward * (1.0 if bot.rival_goal & errand(state, rival) else bot.foresight)
    if bot.rival_steps_home != NO_WAY:
        homeward = min(steps_between(start, 1 << CENTRE, right, down) - bot.rival_steps_home, mending)
        theirs = max(theirs, homeward * bot.foresight)
    if theirs <= 0:
        return 0.0
    here, goals = 1 << state.position[state.seat], errand(state, state.seat)
    old_right, old_down = links(state)
    ours = 0
    # It needs a way to its key, and one home.
    for wanted in (goals if goals else here, 1 << CENTRE):
        ours = max(ours, steps_between(here, wanted, right, down) - steps_between(here, wanted, old_right, old_down))
    return bot.spoiling * urgency(state, design, bot) * theirs - min(ours, mending)
