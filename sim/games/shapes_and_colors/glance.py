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
# Patience runs out over this last part of the board.
_CLOSING = 0.25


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
    bot.own_moves = bot.aimed_moves = 0
    bot.calm_until = bot.swap_gap = state.end
    bot.may_steal = False
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        if design.timing[card] & deck.BEFORE_ROLL:
            sum_up(state, design, bot, card)


@inline
def worth_waiting(state: State, design: Design, bot: Appraiser) -> float:
    """What a card must gain to be played now. It falls to nothing as the race ends, or if the hand is full."""
    if state.hand_size[state.seat] >= design.hand_limit:
        return -1e-9
    roll = design.roll_tiles[state.variant]
    to_go = state.end - max(bot.front, state.position[state.seat]) - roll
    return bot.patience * roll * max(0.0, min(1.0, to_go * state.per_tile / _CLOSING))


@inline
def waits_until(state: State, design: Design, bot: Appraiser, worth: float) -> int:
    """Until somebody reaches this tile, `worth_waiting` is surely above `worth`."""
    roll = design.roll_tiles[state.variant]
    if state.hand_size[state.seat] >= design.hand_limit or worth >= bot.patience * roll:
        return 0
    return int(state.end - roll - _CLOSING * state.end * worth / (bot.patience * roll))


@inline
def sum_up(state: State, design: Design, bot: Appraiser, card: int) -> None:
    effect, amount, target = design.cards.effect[card, 0], design.cards.amount[card, 0], design.cards.target[card, 0]
    roll, against = design.roll_tiles[state.variant], bot.spite + bot.focus
    # The most that it is worth if it bumps nobody and ends nothing, or if no alarm that is set here goes off.
    worth = WIN
    if design.effects[card] == 1 and target <= deck.OPPONENT and bot.bump >= 0:
        if effect == deck.MOVE:
            bot.own_moves |= int(target == deck.SELF) << amount % _WRAP
            bot.aimed_moves |= int(target != deck.SELF) << amount % _WRAP
            bot.calm_until = min(bot.calm_until, state.end - 1 - amount)
            worth = abs(amount) * (bot.progress if target == deck.SELF else against)
        elif effect == deck.SWAP:
            worth = 0.99 * bot.patience * roll
            bot.swap_gap = int(worth / max(bot.progress + against, 0.01))
        elif effect == deck.SKIP:
            worth = against * amount * roll
        elif effect == deck.STEAL:
            bot.may_steal, worth = True, (bot.progress + bot.spite) * roll
    bot.calm_until = min(bot.calm_until, waits_until(state, design, bot, worth))


@inline
def might_gain(state: State, bot: Appraiser) -> bool:
    """False only if no card in the hand is worth more than waiting."""
    here, tokens, gaps, to_rob = state.position[state.seat], 0, 0, 0
    for seat in range(min(state.players, MAX_PLAYERS)):
        tokens |= _TWICE << state.position[seat] % _WRAP
    if bot.aimed_moves | bot.may_steal:
        for seat in range(min(state.players, MAX_PLAYERS)):
            gaps |= tokens >> state.position[seat] % _WRAP & -int(seat != state.seat)
            to_rob |= state.hand_size[seat] * int(state.position[seat] == bot.front)
    alarms = tokens >> here % _WRAP & bot.own_moves | gaps & bot.aimed_moves | to_rob * bot.may_steal
    return (alarms != 0) | (max(here, bot.front) >= bot.calm_until) | (bot.front - here > bot.swap_gap)
