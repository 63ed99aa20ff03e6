"""Which answers to an item's question look best to the planner. It has only those tried."""

from .... import lowest_bit
from ....language import current_card
from ..grid import LINES, SIDE, SPACES, distance
from ..parameters import TO_ALTER, TO_HINDER, TO_SEARCH, TO_STAND, Design
from ..state import State
from ..words import WHICH_DESTINATION, WHICH_EXITS, WHICH_LANDING, WHICH_LINE, WHICH_PLACE, WHICH_SPOT
from .answering import is_about_spaces
from .appraisal import ALL_EXITS, broken_links
from .habits import liking
from .key_odds import weigh_odds
from .minds import Planner
from .rivalry import spoiling_worth
from .route import steps_saved

_ANY_PURPOSE = TO_STAND | TO_ALTER | TO_SEARCH | TO_HINDER
_KEY = 6.0  # steps that it is worth to know of one
_ON_THEIR_WAY = 0.5


def can_rank(state: State) -> bool:
    return is_about_spaces(state) or state.script.question in (WHICH_EXITS, WHICH_LINE, WHICH_PLACE)


def rank_options(state: State, design: Design, bot: Planner) -> None:
    """Fill `bot.promise` with the steps that each option might gain, as far as the item's words tell."""
    question, purposes = state.script.question, design.purposes[current_card(state)] or _ANY_PURPOSE
    purposes = TO_STAND if question == WHICH_DESTINATION else TO_HINDER if question == WHICH_SPOT else purposes
    weigh_odds(state, design, bot)
    for index in range(state.script.choices):
        option = state.script.options[index]
        if question == WHICH_EXITS:
            promise = promise_of_exits(state, design, bot, state.space_in_question, option)
        elif question == WHICH_LINE:
            promise = 0.0
            for space in range(SPACES):
                promise += _KEY * bot.odds[SIDE + space] * (LINES[option] >> space & 1)
        elif question == WHICH_PLACE:
            promise = bot.coin * state.price[option]
        elif question == WHICH_LANDING:
            promise = float(distance(option, lowest_bit(bot.rival_goal))) if bot.rival_goal else 1.0
        else:
            promise = promise_of_space(state, design, bot, option, purposes)
        bot.promise[option] = promise + liking(bot, option + state.turns)


def promise_of_space(state: State, design: Design, bot: Planner, space: int, purposes: int) -> float:
    promise = _KEY * bot.odds[SIDE + space] if purposes & TO_SEARCH else 0.0
    for cost in range(bot.cost if purposes & TO_STAND else 0):
        promise += bot.standing[cost] >> space & 1
    if purposes & TO_ALTER:
        promise += steps_saved_on(bot, space, ALL_EXITS) + harm(state, design, bot, space, 0)
    if purposes & TO_HINDER and bot.rival_route >> space & 1:
        # The sooner they come to it, the surer it is to be in their way.
        promise += _ON_THEIR_WAY + 1 / (1 + distance(space, state.position[1 - state.seat]))
    return promise


def promise_of_exits(state: State, design: Design, bot: Planner, space: int, exits: int) -> float:
    broken = broken_links(state, space, exits)
    return steps_saved_on(bot, space, exits) + (harm(state, design, bot, space, exits) or -bot.caution * broken)


def steps_saved_on(bot: Planner, space: int, exits: int) -> int:
    for site in range(bot.sites):
        if bot.site[site] == space:
            return max(0, steps_saved(bot, site, exits))
    return 0


def harm(state: State, design: Design, bot: Planner, space: int, exits: int) -> float:
    """What it costs the opponent, if the bot's own way is left whole."""
    if bot.spoiling == 0 or not bot.rival_route >> space & 1:
        return 0.0
    return max(0.0, spoiling_worth(state, design, bot, space, exits, state.level[space])) * bot.envy / bot.spoiling
