"""Where the keys could be, from the hidings that fit what a bot has seen."""

from .... import count_bits, inline, lowest_bit
from ..grid import CENTRE, COLUMN_A, COLUMN_G, EVERYWHERE, SIDE, SPACES, distance
from ..parameters import Design
from ..state import State
from .minds import GOAL_SPAN, Planner

_STEPS_FROM_CENTRE = [float(distance(space, CENTRE)) for space in range(SPACES)]
_HAS_LEFT = [float(not COLUMN_A >> space & 1) for space in range(SPACES)]
_HAS_RIGHT = [float(not COLUMN_G >> space & 1) for space in range(SPACES)]


def count_hidings(state: State, design: Design, bot: Planner) -> None:
    """For each space not yet searched, how many of the hidings that still fit have a key there."""
    unseen, found = EVERYWHERE & ~state.searched[state.seat], state.revealed[state.seat]
    if found == 0:
        rule_out(design, bot, state.searched[state.seat])
        for space in range(SPACES):
            bot.odds[SIDE + space] = (design.hidings_on[space] - bot.ruled_out[space]) * (unseen >> space & 1)
    elif count_bits(found) == 1:
        key = lowest_bit(found)
        for space in range(SPACES):
            bot.odds[SIDE + space] = count_bits(design.third[key, space] & unseen) * (unseen >> space & 1)
    else:
        last = design.third[lowest_bit(found), lowest_bit(found & found - 1)] & unseen
        for space in range(SPACES):
            bot.odds[SIDE + space] = last >> space & 1


@inline
def rule_out(design: Design, bot: Planner, searched: int) -> None:
    """Drop the hidings that use a newly searched space. That is far quicker than counting those that are left."""
    while bot.ruled_out_by != searched:
        empty = lowest_bit(searched & ~bot.ruled_out_by)
        bot.ruled_out_by |= 1 << empty
        unseen = ~bot.ruled_out_by
        for space in range(SPACES):
            bot.ruled_out[space] += count_bits(design.third[empty, space] & unseen)


def add_places_to_search(state: State, design: Design, bot: Planner, first: int) -> None:
    """Make every space a goal, from cost `first` up: the less that ending a turn there may reveal, the dearer."""
    count_hidings(state, design, bot)
    for space in range(SPACES):
        bot.odds[SIDE + space] *= 1 + bot.suspicion * _STEPS_FROM_CENTRE[space]
    for space in range(SPACES):
        at = SIDE + space
        across = bot.odds[at - 1] * _HAS_LEFT[space] + bot.odds[at + 1] * _HAS_RIGHT[space]
        bot.prospect[space] = bot.odds[at] + bot.odds[at - SIDE] + bot.odds[at + SIDE] + across
    best = 1e-9
    for space in range(SPACES):
        best = max(best, bot.prospect[space])
    scale = bot.curiosity / best
    for space in range(SPACES):
        cost = min(first + int(bot.curiosity + 0.5 - scale * bot.prospect[space]), GOAL_SPAN - 1)
        bot.goals[cost] |= int(bot.prospect[space] > 0) << space
