"""Items that the effect columns cannot express: a bot has them, and the answers to their questions, tried."""

from .... import apart, bot_pick, is_imagining, list_actions, shortlist
from ....language import HOW_MANY, WHETHER, current_card
from ..items import SCRIPTED
from ..parameters import Design
from ..state import BUY_TO_STORE, BUY_TO_USE, END, USE, State, answer_of, source_of, verb_of
from ..words import WHICH_DESTINATION, WHICH_LANDING, WHICH_SITE, WHICH_SPACE, WHICH_SPOT
from .habits import cheapest_way_out
from .judging import note_beliefs
from .minds import AT_RANDOM_ALWAYS, BY_TRYING, Planner

# By how many steps a tried action must beat the usual one, on how many deals. Longer tries are more a matter of luck.
_MARGIN, _DEALS = 0.25, 2
_LONG_MARGIN, _LONG_DEALS = 1.0, 4
# The most answers that are tried: in the game, and inside the try of an item.
_ANSWERS, _IMAGINED_ANSWERS = 49, 5


@apart
def try_items(state: State, design: Design, bot: Planner, usual: int) -> int:
    """Make sure of the usual action, and shortlist items: at a turn's first decision, and instead of ending it."""
    if state.script.modifiers and not is_legal(state, design, usual):
        # No appraisal knows of every restriction.
        usual = cheapest_way_out(state, design, bot)
    is_first, bot.tried_in = bot.tried_in != state.turns, state.turns
    if is_imagining(bot) or not (is_first or usual == END):
        return usual
    count, spans = list_actions(state, design), 0
    for index in range(count):
        spans = max(spans, span_of(state, design, state.actions[index]))
    # One decision's tries all run as long. Items that last have the first decision in one round, the last in the next.
    turns = spans if (state.turns >> 1 & 1 == 0) == is_first else 1
    choice, seen = usual, 1
    for index in range(count if spans else 0):
        action = state.actions[index]
        span = span_of(state, design, action)
        if bot.new_items == AT_RANDOM_ALWAYS:
            seen += int(span > 0)
            choice = action if span > 0 and bot_pick(bot, seen) == 0 else choice
        elif 0 < span <= turns and action != usual:
            propose(state, design, bot, action, turns, 1.0)
    return choice


def is_legal(state: State, design: Design, action: int) -> bool:
    found = False
    for index in range(list_actions(state, design)):
        found |= state.actions[index] == action
    return found


def span_of(state: State, design: Design, action: int) -> int:
    """The turns over which an action must be tried, or 0 if it need not be. An answer is bought to be stored."""
    verb, source = verb_of(action), source_of(action)
    if verb != USE and verb != BUY_TO_USE and verb != BUY_TO_STORE:
        return 0
    item = state.stored[state.seat, source] if verb == USE else state.ware[source]
    if design.items.effect[item] != SCRIPTED or (verb == BUY_TO_STORE and not design.programs.answers[item]):
        return 0
    return design.lasts[item]


def propose(state: State, design: Design, bot: Planner, action: int, turns: int, doubt: float) -> None:
    if not is_imagining(bot):
        note_beliefs(state, design, bot)
    if turns > 1:
        shortlist(state, bot, action, doubt * _LONG_MARGIN, turns, _LONG_DEALS)
    else:
        shortlist(state, bot, action, doubt * _MARGIN, turns, _DEALS)


def is_about_spaces(state: State) -> bool:
    return state.script.question in (WHICH_SPACE, WHICH_DESTINATION, WHICH_LANDING, WHICH_SPOT, WHICH_SITE)


def spaces_offered(state: State) -> int:
    spaces = 0
    for index in range(state.script.choices if is_about_spaces(state) else 0):
        spaces |= 1 << state.script.options[index]
    return spaces


@apart
def try_answers(state: State, design: Design, bot: Planner, favourite: int, telling: int) -> int:
    """Among spaces, the guess is the `favourite`. Inside a try, only those that are `telling` are tried against it."""
    script = state.script
    if bot.new_items != BY_TRYING:
        return answer_of(script.options[bot_pick(bot, script.choices)])
    guess = script.options[script.choices - 1 if script.question in (WHETHER, HOW_MANY) else 0]
    guess = favourite if is_about_spaces(state) else guess
    item, is_a_walk = current_card(state), script.question == WHICH_DESTINATION
    turns = design.lasts[item] if item >= 0 else 2
    room = _IMAGINED_ANSWERS if is_imagining(bot) else _ANSWERS
    stride = 1 if is_about_spaces(state) else 1 + (script.choices - 1) // room
    for index in range(0, script.choices, stride):
        option = script.options[index]
        passed_over = is_imagining(bot) and is_about_spaces(state) and (is_a_walk or not telling >> option & 1)
        if option != guess and room > 0 and not passed_over:
            room -= 1
            # Where to walk is what a bot knows best, so another space must be clearly better.
            propose(state, design, bot, answer_of(option), turns, 4.0 if is_a_walk else 0.2)
    return answer_of(guess)
