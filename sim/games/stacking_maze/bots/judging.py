"""What the table at the end of a try is worth: the steps that each player has yet to go, less what they own."""

from .... import count_bits, lowest_bit
from ..grid import CENTRE, LEVELS, SIDE, SPACES, beside, distance
from ..keys import waiting_keys
from ..parameters import KEYS, Design
from ..shop import income_of, purse_limit
from ..state import EMPTY, HINTS, State
from .appraisal import worth_held
from .key_odds import weigh_odds
from .minds import DEAREST_FIX, GOAL_SPAN, Planner
from .route import fixable, price_fixes, spread

# All in steps of walking.
_WIN = 200.0
_FARTHEST = 48  # a way that costs more counts as this
_STOP = 2.5  # picking a key up, or delivering it
_FINDING = 6.0  # learning where a key is
_DOUBT = 8.0  # heading for the least likely space, rather than the likeliest
_SLOT = 1.0  # for each key still to deliver
_PACE = 3.0  # a turn
_USUAL_BUILDING, _USUAL_REBUILDING = 2.5, 1.3


def note_beliefs(state: State, design: Design, bot: Planner) -> None:
    """Tries are judged by the odds as they were before. Otherwise a search would be judged by its luck."""
    weigh_odds(state, design, bot)
    for space in range(SPACES):
        bot.belief[space] = bot.odds[SIDE + space]
    bot.found_before = state.revealed[state.seat]
    bot.coin_in_tries = bot.prudence / design.step_price / (1 + bot.stuck / 4)


def judge(state: State, design: Design, bot: Planner, seat: int) -> float:
    if state.won[seat] or state.won[1 - seat]:
        return _WIN if state.won[seat] else -_WIN
    if bot.fix[0] == 0:
        # A bot that plans no route has no weights for it.
        bot.building, bot.rebuilding = _USUAL_BUILDING, _USUAL_REBUILDING
        price_fixes(design, bot)
    survey(state, design, bot, CENTRE, 0)
    survey(state, design, bot, state.position[seat], 1)
    ours = steps_to_go(state, design, bot, seat, True) - _FINDING * keys_learnt(state, bot, seat)
    survey(state, design, bot, state.position[1 - seat], 1)
    theirs = steps_to_go(state, design, bot, 1 - seat, False)
    turns_left = max(0.0, min(ours, theirs)) / _PACE
    ours -= wealth(state, design, bot, seat, turns_left)
    theirs -= wealth(state, design, bot, 1 - seat, turns_left)
    return bot.envy * theirs - ours


def survey(state: State, design: Design, bot: Planner, source: int, row: int) -> None:
    """Fill a row of `bot.way` with what it costs to walk and build between a space and each other."""
    for cost in range(GOAL_SPAN):
        bot.goals[cost] = 1 << source
    bot.avoided = 0
    spread(state, design, bot, 0, _FARTHEST)
    for space in range(SPACES):
        bot.way[row, space] = _FARTHEST
    seen = 0
    for cost in range(_FARTHEST):
        reached = bot.standing[cost]
        for level in range(LEVELS + 1):
            reached |= bot.touched[DEAREST_FIX + cost - bot.fix[level]] & fixable(state, design, bot, level)
        reached, seen = reached & ~seen, seen | reached
        while reached:
            bot.way[row, lowest_bit(reached)] = cost
            reached &= reached - 1


def steps_to_go(state: State, design: Design, bot: Planner, seat: int, is_own: bool) -> float:
    """Each key is a trip from D4 and back. A player who is on the way to one has made part of its trip."""
    known = waiting_keys(state, seat)
    if not is_own:
        known |= state.keys[seat] & ~state.taken[seat]
    likeliest = 1e-9
    for space in range(SPACES):
        likeliest = max(likeliest, bot.belief[space])
    is_searching = is_own and known & (bot.found_before | state.dropped[seat]) == 0
    trips = keys = 0.0
    detour = float(_FARTHEST)
    for space in range(SPACES):
        chance = float(known >> space & 1)
        if is_own and not (bot.found_before | state.dropped[seat]) >> space & 1:
            chance = bot.belief[space]
        trips += chance * (bot.way[0, space] + distance(space, CENTRE) + 2 * _STOP)
        keys += chance
        if known >> space & 1:
            # A key underfoot means stepping off, and on again.
            detour = min(detour, (bot.way[1, space] or 2) - bot.way[0, space])
        elif is_searching and chance > 0:
            detour = min(detour, bot.way[1, space] - bot.way[0, space] + _DOUBT * (1 - chance / likeliest))
    to_fetch = design.keys_to_win - state.delivered[seat]
    if state.carrying[seat] != EMPTY:
        return (to_fetch - 1) * trips / max(keys, 1e-9) + bot.way[1, CENTRE] + _STOP
    return to_fetch * trips / max(keys, 1e-9) + detour


def keys_learnt(state: State, bot: Planner, seat: int) -> float:
    """The keys that it could expect to find where it has looked since, and half of those found from afar."""
    hinted, here = 0, 1 << state.position[seat]
    for number in range(HINTS):
        hinted |= state.hints[seat, number]
    keys = 0.5 * count_bits(waiting_keys(state, seat) & ~bot.found_before & ~(here | beside(here)))
    for space in range(SPACES):
        keys += bot.belief[space] * max(float(state.searched[seat] >> space & 1), 0.5 * (hinted >> space & 1))
    return min(keys, KEYS)


def wealth(state: State, design: Design, bot: Planner, seat: int, turns_left: float) -> float:
    purse, income = state.purse[seat], income_of(state, design, seat)
    # The fuller the purse, the less another coin adds.
    coins = purse * (1 - purse / (2 * max(1, purse_limit(state, design, seat))))
    coins += state.extra_income[seat] * turns_left + 2 * income * state.inheritance_due[seat]
    coins += income * (state.extra_turns[seat] - state.turns_to_skip[seat])
    worth = bot.coin_in_tries * coins
    for slot in range(state.slots[seat]):
        worth += _SLOT * (design.keys_to_win - state.delivered[seat]) / (2 * slot + 1)
        if state.stored[seat, slot] != EMPTY:
            worth += worth_held(design, bot, state.stored[seat, slot], state.stored_exits[seat, slot])
    return worth
