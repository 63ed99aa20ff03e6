"""The cheapest way to a bot's goal, walking and building, and the spaces where a new piece would shorten it.

The search spreads out from the goals, a whole set of spaces for each step of cost. A route may cross a space by the
exits that it has, or pay to fix it and then take any. Nobody can fix the piece that they stand on.
"""

from .... import inline, lowest_bit
from ..grid import COLUMN_A, COLUMN_G, EAST, EVERYWHERE, LEVELS, NORTH, PROTECTED, SIDE, SOUTH, WEST, beside
from ..items import DEVOLVE, ROTATE
from ..maze import enterable, links, one_step, pieces
from ..parameters import FIXED_PATTERN, KEYS, Design
from ..state import EMPTY, State
from .habits import errand
from .key_odds import add_places_to_search, value_corner_pieces, weigh_odds
from .minds import DEAREST_FIX, GOAL_SPAN, HORIZON, MAX_SITES, RINGS, Planner

FAR_OFF = 1000
# A site is this many steps' walk away at most: no placement reaches further.
_NEAR = 3
# When not every key is needed, a known key is worth this many steps more than the best place to search.
_KNOWN_KEY = 12


def price_fixes(design: Design, bot: Planner) -> None:
    for level in range(LEVELS + 1):
        piece = bot.building - 1 + bot.rebuilding * (design.cover[level] - 1)
        cost = min(int(1.5 + piece * design.dearness), DEAREST_FIX)
        bot.fix[level] = cost if design.cover[level] else DEAREST_FIX


@inline
def follow_plan(state: State, design: Design, bot: Planner) -> None:
    """Bring the goals and the route up to date, and find what it costs from where the bot stands."""
    seat, here = state.seat, 1 << state.position[state.seat]
    wanted = errand(state, seat)
    # A key is picked up only by a move that ends on it, so one underfoot means stepping off first.
    wanted = beside(here) if wanted & here else wanted
    aim = wanted if wanted else ~(state.clues[seat] << 32 | state.turns << 2 | state.delivered[seat])
    if aim != bot.aim:
        bot.avoided *= int(wanted == 0 and bot.aim < 0)
        bot.aim, bot.planned_for = aim, EMPTY
        weigh_odds(state, design, bot)
        set_goals(state, design, bot, wanted)
    if bot.planned_for != state.changes or not bot.standing[bot.horizon] & here:
        plan(state, design, bot)
        value_corner_pieces(state, bot)
        if bot.horizon == HORIZON and bot.avoided:
            bot.avoided = 0
            plan(state, design, bot)
    bot.cost = bot.horizon
    while bot.cost and bot.standing[bot.cost - 1] & here:
        bot.cost -= 1


def set_goals(state: State, design: Design, bot: Planner, wanted: int) -> None:
    for cost in range(GOAL_SPAN):
        bot.goals[cost] = wanted
    if wanted == 0 or (design.keys_to_win < KEYS and state.carrying[state.seat] == EMPTY):
        add_places_to_search(bot, _KNOWN_KEY if wanted else 0)
        for cost in range(1, GOAL_SPAN):
            bot.goals[cost] |= bot.goals[cost - 1]


@inline
def fixable(state: State, design: Design, bot: Planner, level: int) -> int:
    spaces = state.at_level[level] & ~bot.avoided
    if design.cover[level]:
        return spaces
    return spaces & ~PROTECTED if level and design.effects_sold & (1 << ROTATE | 1 << DEVOLVE) else 0


def plan(state: State, design: Design, bot: Planner) -> None:
    spread(state, design, bot, 1 << state.position[state.seat], HORIZON)


@inline
def spread(state: State, design: Design, bot: Planner, here: int, horizon: int) -> None:
    """From the goals, until it comes `here` or to the horizon."""
    ways, board = state.with_exit, pieces(state)
    north, east, south, west = ways[NORTH], ways[EAST], ways[SOUTH], ways[WEST]
    level_0, level_1 = fixable(state, design, bot, 0), fixable(state, design, bot, 1)
    level_2, level_3 = fixable(state, design, bot, 2), fixable(state, design, bot, 3)
    level_4, level_5 = fixable(state, design, bot, 4), fixable(state, design, bot, 5)
    open_spaces = enterable(state, design, state.seat) | ~bot.avoided | here
    up = right = down = left = cost = 0
    while True:
        goals, now = bot.goals[min(cost, GOAL_SPAN - 1)], DEAREST_FIX + cost
        bot.leaving[cost, NORTH], bot.leaving[cost, EAST] = up, right
        bot.leaving[cost, SOUTH], bot.leaving[cost, WEST] = down, left
        bot.touched[now] = goals | up | right | down | left
        standing = (goals & board | up & north | right & east | down & south | left & west) & open_spaces
        bot.standing[cost] = standing
        if standing & here or cost == horizon:
            break
        fixed = bot.touched[now - bot.fix[0]] & level_0 | bot.touched[now - bot.fix[1]] & level_1
        fixed |= bot.touched[now - bot.fix[2]] & level_2 | bot.touched[now - bot.fix[3]] & level_3
        fixed |= bot.touched[now - bot.fix[4]] & level_4 | bot.touched[now - bot.fix[5]] & level_5
        up, down = (standing & south | fixed) << SIDE & EVERYWHERE, (standing & north | fixed) >> SIDE
        right, left = (standing & west | fixed & ~COLUMN_A) >> 1, (standing & east | fixed & ~COLUMN_G) << 1
        cost += 1
    bot.horizon, bot.planned_for = cost, state.changes


@inline
def look_around(state: State, design: Design, bot: Planner) -> None:
    """Find where the bot can walk, what each length of walk gains, and the sites."""
    (right, down), here = links(state), 1 << state.position[state.seat]
    open_spaces = enterable(state, design, state.seat) | here
    reached, rings = here, 0
    bot.ring[0] = here
    while rings < min(max(design.longest_move, _NEAR), RINGS):
        further = one_step(reached, right, down) & open_spaces
        if further == reached:
            break
        rings += 1
        bot.ring[rings] = reached = further
    bot.rings = rings
    find_sites(state, bot)
    bot.shunned = blind_spots(design, bot) if design.placement == FIXED_PATTERN else 0
    cost = bot.cost
    for steps in range(1, rings + 1):
        while cost and bot.standing[cost - 1] & bot.ring[steps] & ~bot.shunned:
            cost -= 1
        bot.walk_gain[steps] = bot.cost - cost


def blind_spots(design: Design, bot: Planner) -> int:
    """Spaces next to a site from which no site is within reach, as the fixed pattern leaves out left and right."""
    sighted = 0
    for site in range(bot.sites):
        sighted |= design.pattern[bot.site[site]]
    return beside(bot.site_spaces) & ~sighted & ~bot.goals[0]


@inline
def doors(state: State, spaces: int) -> tuple[int, int, int, int]:
    """The spaces into which these open from the north, east, south and west."""
    ways = state.with_exit
    from_north, from_south = (spaces & ways[SOUTH]) << SIDE, (spaces & ways[NORTH]) >> SIDE
    return from_north, (spaces & ways[WEST]) >> 1, from_south, (spaces & ways[EAST]) << 1


@inline
def find_sites(state: State, bot: Planner) -> None:
    sites = 0
    for steps in range(min(bot.rings, _NEAR) + 1):
        north, east, south, west = doors(state, bot.ring[steps])
        sites |= (north | east | south | west) & bot.touched[DEAREST_FIX + bot.cost - steps - 2]
    sites &= ~bot.ring[0] & ~(PROTECTED & state.at_level[LEVELS])
    bot.site_spaces = bot.sites = 0
    while sites and bot.sites < MAX_SITES:
        survey_site(state, bot, lowest_bit(sites))
        sites &= sites - 1


@inline
def survey_site(state: State, bot: Planner, space: int) -> None:
    site, near = bot.sites, min(bot.rings, _NEAR)
    arrival = FAR_OFF
    for way in range(4):
        bot.site_entry[site, way], bot.site_gain[site, way] = FAR_OFF, 0
    for steps in range(near, -1, -1):
        arrival = steps if bot.ring[steps] >> space & 1 else arrival
        opening = doors(state, bot.ring[steps])
        for way in range(4):
            bot.site_entry[site, way] = steps + 1 if opening[way] >> space & 1 else bot.site_entry[site, way]
    as_goal = as_it_is = 0
    for cost in range(max(0, bot.cost - DEAREST_FIX - _NEAR - 1), bot.cost):
        as_goal += bot.goals[min(cost, GOAL_SPAN - 1)] >> space & 1
        as_it_is += bot.standing[cost] >> space & 1
        for way in range(4):
            bot.site_gain[site, way] += bot.leaving[cost, way] >> space & 1
    # A way in or out that may itself lead through the old piece would vanish with it.
    for way in range(4):
        gain, entry = bot.site_gain[site, way], bot.site_entry[site, way]
        bot.site_gain[site, way] = max(as_goal, gain if gain >= as_it_is - 1 else 0)
        bot.site_entry[site, way] = entry if entry <= arrival + 1 else FAR_OFF
    bot.site[site] = space
    bot.site_spaces |= 1 << space
    bot.sites += 1


@inline
def steps_saved(bot: Planner, site: int, exits: int) -> int:
    """By a piece with these exits on a site."""
    entry, gain = FAR_OFF, 0
    for way in range(4):
        entry = min(entry, bot.site_entry[site, way] if exits >> way & 1 else FAR_OFF)
        gain = max(gain, bot.site_gain[site, way] if exits >> way & 1 else 0)
    return gain - entry
