"""How bots play the cards that no columns can express: they try them on redealt copies, and judge the table after."""

from ... import apart, inline, is_imagining, list_actions, shortlist
from ...language import NONE, TARGETED, WHICH_ANSWER, current_card, current_event, is_repeating
from .appraisal import CARD_IN_ROLLS, Appraiser, destination_worth, home_stretch, size_up
from .constants import BUMPED, LANDS, MATCHES
from .deck import IN_WORDS
from .moves import matches_the_dice
from .parameters import Design
from .patience import leading_tile, worth_waiting
from .state import AIM_AT, PASS, PLAY, STAY, State
from .track import farthest_seat

_DEALS = 4
_MOST_TRIED = 12
# In rolls: what a try must gain over the usual choice, lest luck alone decide.
_MARGIN = 0.15


def judge(state: State, design: Design, bot: Appraiser, seat: int) -> float:
    """In tiles, with the bot's own weights. A win counts as two boards, so that one lucky try does not swamp all."""
    if state.over:
        return 2.0 * state.end * (1 if state.won[seat] else -1)
    worth, front = 0.0, 0.0
    for other in range(state.players):
        standing = standing_of(state, design, other)
        if other == seat:
            worth += bot.progress * standing
        else:
            worth, front = worth - bot.spite * standing, max(front, standing)
    # Measured from the middle of the board, to lie between a win and a loss.
    return worth - bot.focus * front - (bot.progress - bot.spite * (state.players - 1) - bot.focus) * state.end / 2


@inline
def standing_of(state: State, design: Design, seat: int) -> float:
    rolls = state.extra_rolls[seat] + state.extra_turns[seat] - state.skips[seat]
    return state.position[seat] + design.roll_tiles[state.variant] * (rolls + CARD_IN_ROLLS * state.hand_size[seat])


@inline
def is_in_words(design: Design, card: int) -> bool:
    return design.timing[card] & IN_WORDS != 0


@inline
def turns_to_try(state: State, design: Design, card: int) -> int:
    """A card that lasts shows its worth only in the turns to come."""
    return 2 * state.players + 1 if design.lasts[card] else 1


def can_appraise(state: State, design: Design) -> bool:
    """Whether a card's question is one that the columns can ask, about cards that they can express."""
    if state.script.question != WHICH_ANSWER:
        return not is_in_words(design, current_card(state))
    event, _, _, card, _ = current_event(state)
    known = event == BUMPED or (event == TARGETED and not is_in_words(design, card))
    for index in range(state.script.choices):
        known &= state.script.options[index] == NONE or not is_in_words(design, state.script.options[index])
    return known


@apart
def try_the_answers(state: State, design: Design, bot: Appraiser) -> int:
    """Shortlist the answers to a card's question, and return a guess for where there is no time to try them."""
    count = list_actions(state, design)
    guess, turns, cost = state.actions[count - 1], 1, 0.0
    if state.script.question == WHICH_ANSWER:
        event, who, _, card, _ = current_event(state)
        guess = guess if event == BUMPED and who == state.seat else PASS
        turns = turns_to_try(state, design, card) if event == TARGETED else 1
        cost = worth_waiting(state, design, bot) / 3
    else:
        turns = turns_to_try(state, design, current_card(state))
    rival = AIM_AT + farthest_seat(state, state.seat, 1, state.players - 1)
    for index in range(count):
        guess = rival if state.actions[index] == rival else guess
    if is_repeating(state):
        return guess  # tries at each link of a chain that never ends would take hours
    # Of many tiles it tries a few, evenly spread.
    tried = min(count, _MOST_TRIED)
    for step in range(tried if count > 1 else 0):
        action = state.actions[step * (count - 1) // (tried - 1)]
        shortlist(state, bot, action, 0.0 if action == PASS else cost, turns, _DEALS)
    return guess


@apart
def try_the_secrets(state: State, design: Design, bot: Appraiser) -> None:
    """A card is weighed on the bot's own turn, and on a rival's only when the race nears its end."""
    closing = leading_tile(state) >= home_stretch(state, design, bot)
    if is_imagining(bot) or not (state.seat == state.turn or closing):
        return
    roll = design.roll_tiles[state.variant]
    # `judge` counts a card in the hand for something, which is all that it should count for once patience runs out.
    cost = max(worth_waiting(state, design, bot) / 3, _MARGIN * roll) - bot.progress * CARD_IN_ROLLS * roll * int(
        closing
    )
    for index in range(list_actions(state, design)):
        card = state.actions[index] - PLAY
        if 0 <= card < design.cards.rows and is_in_words(design, card):
            shortlist(state, bot, PLAY + card, cost, turns_to_try(state, design, card), _DEALS)


@apart
def best_under_lasting_cards(state: State, design: Design, bot: Appraiser) -> int:
    """Lasting cards may change where a roll leads, and what comes of landing there."""
    size_up(state, bot)
    count = list_actions(state, design)
    best, best_worth = STAY, 0.0
    for index in range(count):
        tile = state.actions[index]
        if tile < STAY:
            worth = destination_worth(state, design, bot, tile, matches_the_dice(state, design, tile))
            if best == STAY or worth >= best_worth:
                best, best_worth = tile, worth
    if state.script.awaited & (1 << LANDS | 1 << BUMPED | 1 << MATCHES):
        for index in range(min(count, _MOST_TRIED)):
            if state.actions[index] < STAY and state.actions[index] != best:
                shortlist(state, bot, state.actions[index], 2 * _MARGIN * design.roll_tiles[state.variant], 1, _DEALS)
    return best
