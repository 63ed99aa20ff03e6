"""What the table at the end of a try is worth: the steps that each player has yet to go, less what they own."""

from .... import count_bits, lowest_bit
from ..grid import CENTRE, EVERYWHERE, LEVELS, SIDE, SPACES, beside, distance
from ..keys import waiting_keys
from ..parameters import KEYS, Design
from ..shop import income_of, purse_limit
from ..state import EMPTY, HINTS, State
from .appraisal import worth_held
from .key_odds import weigh_odds, weigh_prospects
from .minds import DEAREST_FIX, GOAL_SPAN, Planner
from .route import fixable, price_fixes, spread

# All in steps of walking.
_WIN = 25.0  # and a trip for each key that the loser lacks
_FARTHEST = 32  # a way that costs more counts as this
_TRIP = 20.0  # to a key and back, usually
_STOP = 2.5  # picking a key up, or delivering it
_FINDING = 8.0  # learning where a key is
_SLOT = 1.0  # for each key still to deliver
_PACE = 3.0  # a turn
_USUAL_BUILDING, _USUAL_REBUILDING, _USUAL_CURIOSITY = 2.5, 1.3, 17.0


def note_beliefs(state: State, design: Design, bot: Planner) -> None:
    """Tries are judged by the odds as they were before. Otherwise a search would be judged by its luck."""
    if bot.fix[0] == 0:
        # A bot that plans no route has no weights for it.
        bot.building, bot.rebuilding, bot.curiosity = _USUAL_BUILDING, _USUAL_REBUILDING, _USUAL_CURIOSITY
        price_fixes(design, bot)
    weigh_odds(state, design, bot)
    best = weigh_prospects(bot)
    for space in range(SPACES):
        bot.belief[space] = bot.odds[SIDE + space]
        bot.doubt[space] = bot.curiosity * (1 - bot.prospect[space] / best)
    bot.found_before = state.revealed[state.seat]
    bot.coin_in_tries = bot.prudence / design.step_price / (1 + bot.stuck / 4)


def judge(state: State, design: Design, bot: Planner, seat: int) -> float:
    if state.won[seat] or state.won[1 - seat]:
        # Not so much that one lucky deal would swamp the others.
        winner = seat if state.won[seat] else 1 - seat
        lead = _WIN + _TRIP * (design.keys_to_win - state.delivered[1 - winner])
        return lead if winner == seat else -lead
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
        if seen & EVERYWHERE == EVERYWHERE:
            break


def steps_to_go(state: State, design: Design, bot: Planner, seat: int, is_own: bool) -> float:
    """Each key is a trip from D4 and back. The next starts from where the player stands."""
    waiting, sure = waiting_keys(state, seat), bot.found_before | state.dropped[seat]
    if not is_own:
        # It hid their keys, so it knows where their search must lead.
        sure = waiting = waiting | state.keys[seat] & ~state.taken[seat]
    out = back = keys = 0.0
    for space in range(SPACES):
        chance = float(waiting >> space & 1) if sure >> space & 1 or not is_own else bot.belief[space]
        out, back, keys = out + chance * bot.way[0, space], back + chance * distance(space, CENTRE), keys + chance
    trips, keys = out + back + 2 * _STOP * keys, max(keys, 1e-9)
    later = design.keys_to_win - state.delivered[seat] - 1
    if state.carrying[seat] != EMPTY:
        return later * trips / keys + bot.way[1, CENTRE] + _STOP
    least = 1e9
    for space in range(SPACES):
        if waiting >> space & 1:
            home = distance(space, CENTRE) + 2 * _STOP
            others = (
                (trips - bot.way[0, space] - home) / (keys - 1) if sure >> space & 1 and keys > 1.5 else trips / keys
            )
            # A key underfoot means stepping off, and on again.
            least = min(least, (bot.way[1, space] or 2) + home + later * others)
        elif not waiting & sure:
            # As the planner searches, or else a try would be praised merely for keeping it from its plan.
            least = min(least, bot.way[1, space] + bot.doubt[space] + back / keys + 2 * _STOP + later * trips / keys)
    return least


def keys_learnt(state: State, bot: Planner, seat: int) -> float:
    """The keys that it could expect to find where it has looked since, and the doubt that hints have lifted."""
    here = 1 << state.position[seat]
    keys = 0.5 * count_bits(waiting_keys(state, seat) & ~bot.found_before & ~(here | beside(here)))
    keys += expected_on(bot, state.searched[seat])
    for number in range(HINTS if state.clues[seat] else 0):
        hint = state.hints[seat, number]
        if hint and not hint & bot.found_before:
            keys += max(0.0, 1 - expected_on(bot, hint))
    return min(keys, KEYS)


def expected_on(bot: Planner, spaces: int) -> float:
    keys = 0.0
    while spaces:
        keys += bot.belief[lowest_bit(spaces)]
        spaces &= spaces - 1
    return keys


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
