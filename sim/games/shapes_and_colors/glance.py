"""A bot is asked before every roll whether it will play a secret card, and nearly always passes.

So it sums up its hand whenever that changes, and can then tell at a glance that no card is worth a closer look.
"""

from ... import NO_CARD, apart, inline, rotate_bits
from . import deck
from .appraisal import MAX_RIVALS, WIN, Appraiser, sit_down
from .parameters import MAX_PLAYERS, Design
from .state import State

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
    if not bot.lanes:
        sit_down(state, design, bot)
    bot.hand_seen = state.hand_changes[state.seat]
    bot.die_setter = bot.reroller = NO_CARD
    if state.playable[state.seat] & deck.AFTER_ROLL:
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
    lead = 0
    for seat in range(MAX_PLAYERS):
        lead = max(lead, state.position[seat])
    to_go = state.end - lead - roll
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
            bot.own_moves |= rotate_bits(int(target == deck.SELF), amount)
            bot.aimed_moves |= rotate_bits(int(target != deck.SELF), amount)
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
    # These sets of tiles wrap round at 64. That can only raise a false alarm.
    here, front = state.position[state.seat], 0
    tokens, landings = 1 << (here & 63), rotate_bits(bot.own_moves, here)
    for lane in range(MAX_RIVALS):
        if lane + 1 < state.players:
            tile = state.position[bot.opponent[lane]]
            tokens |= 1 << (tile & 63)
            landings |= rotate_bits(bot.aimed_moves, tile)
            front = max(front, tile)
    alarms = tokens & landings
    if bot.may_steal:
        for lane in range(MAX_RIVALS):
            seat = bot.opponent[lane]
            alarms |= state.hand_size[seat] & -int(state.position[seat] == front)
    return (alarms != 0) | (max(here, front) >= bot.calm_until) | (front - here > bot.swap_gap)
