"""Where the keys could be, from the hidings that fit what a bot has seen."""

from .... import apart, count_bits, inline, lowest_bit
from ..grid import CENTRE, COLUMN_A, COLUMN_G, CORNERS, EVERYWHERE, SHAPES, SIDE, SPACES, distance, fits
from ..keys import waiting_keys
from ..parameters import FAR_HIDINGS, KEYS, Design
from ..state import HINTS, State
from .minds import BATCH, GOAL_SPAN, Planner

_STEPS_FROM_CENTRE = [float(distance(space, CENTRE)) for space in range(SPACES)]
_USUAL_STEPS = 4  # from D4 to a key that is hidden at random
_CORNERS = [space for space in range(SPACES) if CORNERS >> space & 1]
_CORNER_SHAPES = [exits for corner in _CORNERS for exits in SHAPES if fits(exits) >> corner & 1]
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
        last = last_key_spaces(state, design)
        for space in range(SPACES):
            bot.odds[SIDE + space] = last >> space & 1


@inline
def last_key_spaces(state: State, design: Design) -> int:
    """Where the last key could be, when it alone is still hidden."""
    found = state.revealed[state.seat]
    if count_bits(found) != KEYS - 1:
        return 0
    return design.third[lowest_bit(found), lowest_bit(found & found - 1)] & ~state.searched[state.seat]


@inline
def rule_out(design: Design, bot: Planner, searched: int) -> None:
    """Drop the hidings that use a newly searched space. That is far quicker than counting those that are left."""
    while bot.ruled_out_by != searched:
        empty = lowest_bit(searched & ~bot.ruled_out_by)
        bot.ruled_out_by |= 1 << empty
        unseen = ~bot.ruled_out_by
        for space in range(SPACES):
            bot.ruled_out[space] += count_bits(design.third[empty, space] & unseen)


@inline
def known_keys(state: State, design: Design) -> int:
    """Those that lie revealed, and the last one if only one space is left for it."""
    keys, last = waiting_keys(state, state.seat), last_key_spaces(state, design)
    return keys | last if count_bits(last) == 1 else keys


def weigh_odds(state: State, design: Design, bot: Planner) -> None:
    """The chance of an unrevealed key on each space. The opponent may have hidden them `far`, or anyhow."""
    searched, found = state.searched[state.seat], state.revealed[state.seat]
    if searched == bot.weighed_for and state.clues[state.seat] == bot.clues_weighed:
        return
    bot.weighed_for, bot.clues_weighed = searched, state.clues[state.seat]
    count_hidings(state, design, bot)
    # Never quite certain, or a hiding that it did not expect would leave it nowhere to look.
    anyhow = max(1 - bot.wariness, 1e-6) / design.hidings / (1 + bot.suspicion * _USUAL_STEPS)
    for space in range(SPACES):
        bot.odds[SIDE + space] *= anyhow * (1 + bot.suspicion * _STEPS_FROM_CENTRE[space])
    if state.clues[state.seat]:
        rule_out_by_hints(state, design, bot)
    add_far_hidings(design, bot, state.seat, searched, found)
    total = 1e-30
    for space in range(SPACES):
        total += bot.odds[SIDE + space]
    scale = (KEYS - count_bits(found)) / total
    for space in range(SPACES):
        bot.odds[SIDE + space] *= scale
    if state.clues[state.seat]:
        heed_hints(state, bot)


@apart
def rule_out_by_hints(state: State, design: Design, bot: Planner) -> None:
    for number in range(HINTS):
        hint = state.hints[state.seat, number]
        for rank in range(FAR_HIDINGS if hint and not hint & state.revealed[state.seat] else 0):
            missed = design.hiding[design.far_hiding[state.seat, rank]] & hint == 0
            bot.far_ruled_out[rank // BATCH] |= int(missed) << rank % BATCH


@apart
def heed_hints(state: State, bot: Planner) -> None:
    """Roughly: spaces that hold a key get odds that add up to one, and the other spaces share what is left."""
    hidden = KEYS - count_bits(state.revealed[state.seat])
    for number in range(HINTS):
        hint, inside = state.hints[state.seat, number], 0.0
        for space in range(SPACES):
            inside += bot.odds[SIDE + space] * (hint >> space & 1)
        if 0 < inside < 1 - 1e-9 and not hint & state.revealed[state.seat]:
            for space in range(SPACES):
                bot.odds[SIDE + space] *= 1 / inside if hint >> space & 1 else (hidden - 1) / (hidden - inside)


@inline
def add_far_hidings(design: Design, bot: Planner, seat: int, searched: int, found: int) -> None:
    for batch in range(FAR_HIDINGS // BATCH):
        left = ~bot.far_ruled_out[batch] & (1 << BATCH) - 1
        while left:
            rank = batch * BATCH + lowest_bit(left)
            keys = design.hiding[design.far_hiding[seat, rank]]
            if keys & searched == found:
                keys &= ~found
                while keys:
                    bot.odds[SIDE + lowest_bit(keys)] += bot.wariness * design.far_chance[rank]
                    keys &= keys - 1
            else:
                bot.far_ruled_out[batch] |= left & -left
            left &= left - 1


@inline
def value_corner_pieces(state: State, bot: Planner) -> None:
    """Only one shape fits a corner, so it is worth taking when it shows up, before it is needed."""
    waiting = waiting_keys(state, state.seat)
    for index in range(len(_CORNERS)):
        corner, exits = _CORNERS[index], _CORNER_SHAPES[index]
        chance = 1.0 if waiting >> corner & 1 else bot.odds[SIDE + corner]
        bot.corner_worth[exits] = bot.preparing * chance if state.level[corner] == 0 else 0.0


@inline
def weigh_prospects(bot: Planner) -> float:
    """Work out what ending a turn on each space may reveal, and return the most."""
    for space in range(SPACES):
        at = SIDE + space
        across = bot.odds[at - 1] * _HAS_LEFT[space] + bot.odds[at + 1] * _HAS_RIGHT[space]
        bot.prospect[space] = (1 + bot.pouncing) * bot.odds[at] + bot.odds[at - SIDE] + bot.odds[at + SIDE] + across
    best = 1e-9
    for space in range(SPACES):
        best = max(best, bot.prospect[space])
    return best


def add_places_to_search(bot: Planner, first: int) -> None:
    """Make every space a goal, from cost `first` up: the less that ending a turn there may reveal, the dearer."""
    scale = bot.curiosity / weigh_prospects(bot)
    for space in range(SPACES):
        cost = min(first + int(bot.curiosity + 0.5 - scale * bot.prospect[space]), GOAL_SPAN - 1)
        bot.goals[cost] |= int(bot.prospect[space] > 0) << space
