"""A bot is asked before every roll whether it will play a secret card, and nearly always passes.

So it sums up its hand whenever that changes, and can then tell at once that no card is worth a closer look.
"""

from ... import NO_CARD, inline, rotate_bits
from . import deck
from .appraisal import MAX_RIVALS, Appraiser, sit_down
from .parameters import Design
from .patience import hand_is_full
from .state import GO, ON_SHOW, State


def held_with(state: State, design: Design, effect: int) -> int:
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        for part in range(design.effects[card]):
            if design.cards.effect[card, part] == effect:
                return card
    return NO_CARD


@inline
def review_hand(state: State, design: Design, bot: Appraiser) -> None:
    if not bot.lanes:
        sit_down(state, design, bot)
    bot.hand_seen = state.hand_changes[state.seat]
    bot.die_setter = bot.reroller = NO_CARD
    if state.playable[state.seat] & deck.AFTER_ROLL:
        bot.die_setter, bot.reroller = held_with(state, design, deck.SET_DIE), held_with(state, design, deck.REROLL)
    own_moves = tiles = aimed_move = reach = steals = waits = 0
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        own_moves |= design.alarms[card, deck.OWN_MOVE]
        tiles += design.alarms[card, deck.OWN_TILES]
        reach = max(reach, design.alarms[card, deck.RANGE])
        step = design.alarms[card, deck.AIMED_MOVE]
        # It can watch for only one length of push, so with two it always looks.
        if step and aimed_move and step != aimed_move:
            reach = state.end
        aimed_move = step if step else aimed_move
        steals |= design.alarms[card, deck.STEALS]
        waits |= design.alarms[card, deck.WAITS]
    bot.own_moves, bot.tiles_in_hand, bot.aimed_move, bot.may_steal = own_moves, tiles, aimed_move, steals != 0
    calm_until = state.end - max(1 + reach, 1 + tiles, waits * (state.end - bot.home_stretch))
    bot.calm_until = GO if bot.patience == 0 or hand_is_full(state, design) else calm_until


@inline
def sets_off_an_alarm(state: State, bot: Appraiser, own_moves: int, aimed_move: int, calm_until: int) -> bool:
    """Whether one of the moves would land on a token, a token has passed the calm tiles, or the dice are on show."""
    # These sets of tiles wrap round at 64. That can only raise a false alarm.
    here = front = state.position[state.seat]
    rivals = 0
    for lane in range(MAX_RIVALS):
        if lane + 1 < state.players:
            tile = state.position[bot.opponent[lane]]
            rivals |= 1 << (tile & 63)
            front = max(front, tile)
    landings = rotate_bits(own_moves, here) | (rotate_bits(rivals, aimed_move) if aimed_move else 0)
    return ((rivals | 1 << (here & 63)) & landings != 0) | (front >= calm_until) | (state.stage == ON_SHOW)


@inline
def might_gain(state: State, bot: Appraiser) -> bool:
    """False only if no card in the hand is worth more than waiting."""
    to_steal = 0
    if bot.may_steal:
        for lane in range(MAX_RIVALS):
            to_steal |= state.hand_size[bot.opponent[lane]]
    return (to_steal != 0) | sets_off_an_alarm(state, bot, bot.own_moves, bot.aimed_move, bot.calm_until)


@inline
def might_meet_a_windfall(state: State, design: Design, bot: Appraiser, card: int) -> bool:
    calm_until = state.end - 1 - max(design.alarms[card, deck.RANGE], design.alarms[card, deck.OWN_TILES])
    own_move, aimed_move = design.alarms[card, deck.OWN_MOVE], design.alarms[card, deck.AIMED_MOVE]
    return sets_off_an_alarm(state, bot, own_move, aimed_move, calm_until)
