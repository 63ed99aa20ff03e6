"""When a bot plays a secret card.

What a card does to tiles and turns is there to be had later too, and is safer then: a bump would undo it. So a card
is held until it is due, unless a windfall turns up first: a bump, END, or a change in what the dice on show will do.
"""

from ... import apart, inline
from . import deck
from .appraisal import WIN, Appraiser, bump_worth, change_in_the_roll, target_of
from .constants import MAX_PLAYERS
from .parameters import Design
from .state import ON_SHOW, State
from .track import card_destination, farthest_seat

# Patience with a shield, or a card for the dice, runs out over this last part of the board.
_CLOSING = 0.25


@inline
def hand_is_full(state: State, design: Design) -> bool:
    return state.hand_size[state.seat] >= design.hand_limit


@inline
def leading_tile(state: State) -> int:
    lead = 0
    for seat in range(MAX_PLAYERS):
        lead = max(lead, state.position[seat])
    return lead


@inline
def worth_waiting(state: State, design: Design, bot: Appraiser) -> float:
    """What a card that needs an occasion must gain. It falls to nothing as the race ends, or if the hand is full."""
    if hand_is_full(state, design):
        return 0.0
    roll = design.roll_tiles[state.variant]
    to_go = state.end - leading_tile(state) - roll
    return bot.patience * roll * max(0.0, min(1.0, to_go * state.per_tile / _CLOSING))


def bearable_loss(state: State, design: Design, bot: Appraiser) -> float:
    """The most that the bot will lose rather than spend a shield."""
    if design.has_last_moment_card and not hand_is_full(state, design):
        return bot.patience * design.roll_tiles[state.variant]
    return worth_waiting(state, design, bot)


def is_due(state: State, design: Design, bot: Appraiser, card: int) -> bool:
    """Whether nothing is to be gained by holding the card any longer."""
    moment = design.best_moment[card]
    if bot.patience == 0 or moment == deck.EARLY:
        return True
    if moment != deck.LAST_MOMENT and hand_is_full(state, design):
        return True
    if moment == deck.TO_WIN:
        return state.position[state.seat] + bot.tiles_in_hand >= state.end
    if design.secrets_after_roll and state.stage != ON_SHOW:
        return False  # it can see the dice first
    if moment == deck.LATE:
        return leading_tile(state) >= bot.home_stretch
    # A rival's roll is the last chance to stop them. On its own roll, the bot can use their place at once.
    rival = farthest_seat(state, state.seat, 1, state.players - 1) if state.turn == state.seat else state.turn
    return state.position[rival] >= bot.home_stretch


@apart
def has_windfall(state: State, design: Design, bot: Appraiser, card: int, chosen: int) -> bool:
    """Whether the card, aimed at `chosen`, gains enough that it would not gain later."""
    windfall = 0.0
    for part in range(design.effects[card]):
        kind = design.cards.target[card, part]
        for done in range(state.players - 1 if kind == deck.OTHERS else 1):
            target = target_of(state, kind, state.seat, chosen, done)
            windfall += change_in_the_roll(state, design, bot, card, part, state.seat, target)
            if design.cards.effect[card, part] <= deck.TO_GO:
                start = state.position[target]
                tile = card_destination(state, design, start, card, part)
                if tile == state.end:
                    return target == state.seat
                windfall += bump_worth(state, design, bot, target, start, tile)
    if design.best_moment[card] == deck.LAST_MOMENT:
        return windfall > WIN / 2
    return windfall > bot.patience * design.roll_tiles[state.variant]
