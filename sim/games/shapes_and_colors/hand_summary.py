"""A bot is asked before every roll whether it will play a secret card, and nearly always passes.

So it sums up its hand whenever that changes, and can then tell at once that no card is worth a closer look.
"""

from ... import NO_CARD, apart, inline, rotate_bits
from . import deck
from .appraisal import MAX_RIVALS, Appraiser, sit_down
from .parameters import Design
from .patience import hand_is_full, home_stretch
from .state import GO, ON_SHOW, State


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
    bot.own_moves = bot.aimed_moves = bot.tiles_in_hand = 0
    bot.calm_until = GO if bot.patience == 0 or hand_is_full(state, design) else state.end
    bot.may_steal = False
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        if design.timing[card] & deck.BEFORE_ROLL and design.effects[card]:
            sum_up(state, design, bot, card)


@inline
def sum_up(state: State, design: Design, bot: Appraiser, card: int) -> None:
    """Set an alarm for each way in which the card could fall due, or meet a windfall."""
    effect, amount, target = design.cards.effect[card, 0], design.cards.amount[card, 0], design.cards.target[card, 0]
    if design.effects[card] > 1 or effect in (deck.GO_TO, deck.DRAW, deck.NONE):
        bot.calm_until = GO
    elif effect == deck.STEAL:
        bot.may_steal = True
    elif effect == deck.MOVE and target == deck.SELF:
        bot.own_moves |= rotate_bits(1, amount)
        bot.tiles_in_hand += max(amount, 0)
        bot.calm_until = min(bot.calm_until, state.end - 1 - bot.tiles_in_hand)
    elif effect == deck.MOVE and target == deck.OPPONENT:
        bot.aimed_moves |= rotate_bits(1, amount)
        bot.calm_until = min(bot.calm_until, state.end - 1 - amount)
    elif effect == deck.MOVE:
        bot.calm_until = GO
    if design.best_moment[card] in (deck.LATE, deck.LAST_MOMENT):
        bot.calm_until = min(bot.calm_until, home_stretch(state, design, bot))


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
            alarms |= state.hand_size[bot.opponent[lane]]
    return (alarms != 0) | (max(here, front) >= bot.calm_until) | (state.stage == ON_SHOW)
