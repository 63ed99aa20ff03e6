"""An item's question: a bot has the likeliest answers tried."""

from .... import apart, bot_pick, is_imagining, shortlist
from ....language import HOW_MANY, NONE, WHETHER, current_card, is_repeating
from ..parameters import Design
from ..state import State, answer_of
from ..words import WHICH_DESTINATION, WHICH_LANDING, WHICH_SITE, WHICH_SPACE, WHICH_SPOT
from .judging import note_beliefs
from .minds import BY_TRYING, Planner
from .trying import CHANCY_DEALS, CHANCY_MARGIN, SLACK

# How many answers are tried: in the game, and within a try of the item.
_MANY, _FEW = 12, 3
_FEWEST_UNRANKED = 4
_MARGIN = 0.05  # steps by which another answer must beat the likeliest
_NO_PROMISE = 1e-6
_TAKEN = -1e9


def is_about_spaces(state: State) -> bool:
    return state.script.question in (WHICH_SPACE, WHICH_DESTINATION, WHICH_LANDING, WHICH_SPOT, WHICH_SITE)


def spaces_offered(state: State) -> int:
    spaces = 0
    for index in range(state.script.choices if is_about_spaces(state) else 0):
        spaces |= 1 << state.script.options[index]
    return spaces


@apart
def try_answers(state: State, design: Design, bot: Planner, ranked: bool) -> int:
    """If the options are `ranked` in `bot.promise`, only the best few are tried."""
    script, item, imagining = state.script, current_card(state), is_imagining(bot)
    if bot.new_items != BY_TRYING:
        return answer_of(script.options[bot_pick(bot, script.choices)])
    if is_repeating(state):  # tries at each link of a chain that never ends would take hours
        return answer_of(most_promising(state, bot) if ranked else evenly_spread(state, 0, 1))
    if not imagining:
        note_beliefs(state, design, bot)
    turns = 2 if item == NONE else design.lasts[item]
    is_chancy = turns > 1 or design.is_chancy[item] != 0
    deals, margin = (CHANCY_DEALS, CHANCY_MARGIN) if is_chancy else (1, _MARGIN)
    room = _FEW if imagining else _MANY
    if not ranked:
        room = max(room, _FEWEST_UNRANKED)
    elif is_chancy or script.question == WHICH_DESTINATION:
        # Here the ranking knows about as much as a try could tell.
        room = 1 if imagining else _FEW
    count, guess = min(room, script.choices), 0
    for rank in range(count):
        option = most_promising(state, bot) if ranked else evenly_spread(state, rank, count)
        if ranked:
            if imagining and rank > 0 and bot.promise[option] < _NO_PROMISE:
                break
            bot.promise[option] = _TAKEN
        guess = option if rank == 0 else guess
        shortlist(state, bot, answer_of(option), margin * (rank > 0), turns, deals, SLACK, answer_of(option))
    return answer_of(guess)


def most_promising(state: State, bot: Planner) -> int:
    best = state.script.options[0]
    for index in range(state.script.choices):
        option = state.script.options[index]
        best = option if bot.promise[option] > bot.promise[best] else best
    return best


def evenly_spread(state: State, rank: int, count: int) -> int:
    """One of `count` options, from yes or the most downward."""
    last = state.script.choices - 1
    index = rank * last // max(1, count - 1)
    return state.script.options[last - index if state.script.question in (WHETHER, HOW_MANY) else index]
