"""A bot is asked before every roll whether it will play a secret card, and nearly always passes.

So it sums up its hand whenever that changes, and can then tell at a glance that no card is worth a closer look.
"""

from ... import NO_CARD, apart, inline
from . import deck
from .appraisal import CARD_IN_ROLLS, WIN, Appraiser, lanes_for
from .parameters import MAX_PLAYERS, Design
from .state import State

# Sets of tiles and of distances wrap round at this. That can only raise a false alarm.
_WRAP = 32
_TWICE = 1 | 1 << _WRAP


def held_with(state: State, design: Design, effect: int) -> int:
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        for part in range(design.effects[card]):
            if design.cards.effect[card, part] == effect:
                return card
    return NO_CARD


@apart
def review_hand(state: State, design: Design, bot: Appraiser) -> None:
    roll = design.roll_tiles[state.variant]
    bot.hand_seen, bot.lanes = state.hand_changes[state.seat], lanes_for(state.players - 1)
    bot.spite, bot.focus = bot.bump * (1 - bot.leader) / (state.players - 1), bot.bump * bot.leader
    bot.match_worth = bot.match * roll * (design.go_again + CARD_IN_ROLLS * design.use_cards)
    bot.die_setter, bot.reroller = held_with(state, design, deck.SET_DIE), held_with(state, design, deck.REROLL)
    bot.plain_worth = bot.swap_worth = 0.0
    bot.own_moves = bot.aimed_moves = bot.longest_move = 0
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        if design.timing[card] & deck.BEFORE_ROLL:
            bot.plain_worth = max(bot.plain_worth, sum_up(design, bot, card, roll))


@inline
def sum_up(design: Design, bot: Appraiser, card: int, roll: float) -> float:
    """Note a card's moves and swaps. Returns the most that it is worth if it bumps nobody and ends nothing."""
    effect, amount, target = design.cards.effect[card, 0], design.cards.amount[card, 0], design.cards.target[card, 0]
    against = bot.spite + bot.focus
    if design.effects[card] > 1 or target > deck.OPPONENT or bot.bump < 0:
        return WIN
    if effect == deck.MOVE:
        bot.own_moves |= int(target == deck.SELF) << amount % _WRAP
        bot.aimed_moves |= int(target != deck.SELF) << amount % _WRAP
        bot.longest_move = max(bot.longest_move, amount)
        return abs(amount) * (bot.progress if target == deck.SELF else against)
    if effect == deck.SWAP:
        bot.swap_worth = bot.progress + against
        return 0.0
    return against * amount * roll if effect == deck.SKIP else WIN


@inline
def might_gain(state: State, bot: Appraiser, wanted: float) -> bool:
    """False only if no card in the hand is worth more than `wanted`."""
    here, tokens, gaps = state.position[state.seat], 0, 0
    for seat in range(min(state.players, MAX_PLAYERS)):
        tokens |= _TWICE << state.position[seat] % _WRAP
    for seat in range(min(state.players, MAX_PLAYERS)):
        gaps |= tokens >> state.position[seat] % _WRAP
    bumps = tokens >> here % _WRAP & bot.own_moves | gaps & bot.aimed_moves
    ends = max(here, bot.front) + bot.longest_move >= state.end - 1
    return (bumps != 0) | ends | (max(bot.plain_worth, bot.swap_worth * (bot.front - here)) > wanted)
