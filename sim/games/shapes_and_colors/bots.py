"""`farthest`, which looks no further than the next move, and a weighted heuristic with its presets."""

from ... import NO_CARD, NOBODY, Bot, Mind, apart, bot_luck, choose_at_random, inline
from ...language import current_card, current_event
from . import deck
from .appraisal import (
    WIN,
    Appraiser,
    best_destination,
    best_of_many,
    card_worth,
    destination_worth,
    first_aimed_part,
    size_up,
    threat,
)
from .constants import NEAREST
from .deck import AFTER_ROLL, BEFORE_ROLL, FACES, IN_REACTION, IN_WORDS
from .hand_summary import held_with, might_gain, might_meet_a_windfall, review_hand
from .parameters import Design
from .patience import bearable_loss, hand_is_full, has_windfall, is_due, worth_waiting
from .state import (
    AIM_AT,
    MOVE_TO,
    PASS,
    PLAY,
    PLAY_A_SECRET,
    SHIELD_THE_BUMP,
    TURN_DIE,
    WHERE_TO,
    WHICH_FACE,
    WHICH_OPPONENT,
    State,
    seat_after,
)
from .track import (
    NO_TILE,
    bumped_to,
    destination_after,
    farthest_seat,
    is_match,
    next_of_color,
    next_of_face,
    next_of_shape,
)
from .trying import best_under_lasting_cards, can_appraise, try_the_answers, try_the_secrets

NO_ACTION = -1


@inline
def farthest(state: State, design: Design, bot: Appraiser) -> int:
    if state.question == WHERE_TO and not state.playable[state.seat] & AFTER_ROLL and not state.script.modifiers:
        return MOVE_TO + farthest_tile(state, design, state.color, state.shape)
    return farthest_with_cards(state, design, bot)


@inline
def farthest_tile(state: State, design: Design, color: int, shape: int) -> int:
    start = state.position[state.turn]
    tile = max(next_of_color(state, design, start, color), next_of_shape(state, design, start, shape))
    return tile if design.movement == NEAREST else last_destination(state, design, tile, color, shape)


@apart
def last_destination(state: State, design: Design, tile: int, color: int, shape: int) -> int:
    while True:
        further = destination_after(state, design, tile, color, shape)
        if further == NO_TILE:
            return tile
        tile = further


def farthest_face(state: State, design: Design) -> tuple[int, int]:
    best, best_tile = 0, NO_TILE
    for face in range(2 * FACES):
        color, shape = dice_with(state, face)
        tile = farthest_tile(state, design, color, shape)
        if tile > best_tile:
            best, best_tile = face, tile
    return best, best_tile


@apart
def farthest_with_cards(state: State, design: Design, bot: Appraiser) -> int:
    """Play a card at the first chance to gain by it."""
    # It has no weights to set, and appraises cards with these fixed ones.
    bot.progress, bot.spite, bot.focus = 1.0, 0.5 / (state.players - 1), 0.0
    if design.has_other_cards:
        action = choose_by_trying(state, design, bot)
        if action != NO_ACTION:
            return action
    rival = farthest_seat(state, state.seat, 1, state.players - 1)
    if state.question == WHICH_OPPONENT:
        return AIM_AT + rival
    if state.question == WHICH_FACE:
        return TURN_DIE + farthest_face(state, design)[0]
    if state.question == WHERE_TO:
        tile = farthest_tile(state, design, state.color, state.shape)
        setter, reroller = held_with(state, design, deck.SET_DIE), held_with(state, design, deck.REROLL)
        if setter != NO_CARD and farthest_face(state, design)[1] > tile:
            return PLAY + setter
        if reroller != NO_CARD and tile != state.end and not is_match(state, design, tile, state.color, state.shape):
            return PLAY + reroller
        return MOVE_TO + tile
    if state.question == PLAY_A_SECRET:
        for slot in range(state.hand_size[state.seat]):
            card = state.hand[state.seat, slot]
            if is_appraised_before_a_roll(design, card) and card_worth(state, design, bot, card, 0, rival) > 0:
                return PLAY + card
        return PASS
    return shield_if_harmed(state, design, bot, 0.0)


@inline
def is_appraised_before_a_roll(design: Design, card: int) -> bool:
    return design.timing[card] & (BEFORE_ROLL | IN_WORDS) == BEFORE_ROLL


@apart
def choose_by_trying(state: State, design: Design, bot: Appraiser) -> int:
    """For a deck with cards that no columns can express. With NO_ACTION, the appraisal gives the choice to beat."""
    if state.script.question:
        return NO_ACTION if can_appraise(state, design) else try_the_answers(state, design, bot)
    if state.playable[state.seat] & IN_WORDS:
        try_the_secrets(state, design, bot)
    if state.question == WHERE_TO and (state.script.modifiers or state.script.awaited):
        return best_under_lasting_cards(state, design, bot)
    return NO_ACTION


@inline
def dice_with(state: State, face: int) -> tuple[int, int]:
    return (face, state.shape) if face < FACES else (state.color, face - FACES)


def shield_if_harmed(state: State, design: Design, bot: Appraiser, bearable: float) -> int:
    if state.question == SHIELD_THE_BUMP:
        _, _, mover, tile, _ = current_event(state)
        loss = bot.progress * (tile - bumped_to(design, tile, state.position[mover]))
    else:
        loss = threat(state, design, bot)
    if loss > bearable and state.playable[state.seat] & IN_REACTION:
        return PLAY + held_with(state, design, deck.SHIELD)
    return PASS


@inline
def heuristic(state: State, design: Design, bot: Appraiser) -> int:
    if bot.settled_at != state.hand_changes[state.seat]:
        action = take_stock(state, design, bot)
        if action != NO_ACTION:
            return action
    if state.question == WHERE_TO:
        size_up(state, bot)
        tile, worth = best_destination(state, design, bot, state.color, state.shape)
        if state.playable[state.seat] & AFTER_ROLL and worth < WIN / 2:
            card = card_for_the_dice(state, design, bot, worth)
            if card != NO_CARD:
                return PLAY + card
        return MOVE_TO + tile
    if state.question == PLAY_A_SECRET:
        return best_secret(state, design, bot) if might_gain(state, bot) else PASS
    return answer_a_card(state, design, bot)


@apart
def take_stock(state: State, design: Design, bot: Appraiser) -> int:
    """A bot that never slips, with no cards to try, has none of this to do until its hand changes."""
    if bot.slip > 0 and bot_luck(bot) < bot.slip:
        return slip_up(state, design, bot)
    if bot.hand_seen != state.hand_changes[state.seat]:
        review_hand(state, design, bot)
    if design.has_other_cards:
        return choose_by_trying(state, design, bot)
    if bot.slip == 0:
        bot.settled_at = bot.hand_seen
    return NO_ACTION


@apart
def answer_a_card(state: State, design: Design, bot: Appraiser) -> int:
    size_up(state, bot)
    if state.question == WHICH_OPPONENT:
        card = current_card(state)
        return AIM_AT + best_aim(state, design, bot, card, first_aimed_part(design, card))[0]
    if state.question == WHICH_FACE:
        return TURN_DIE + best_face(state, design, bot)[0]
    return shield_if_harmed(state, design, bot, bearable_loss(state, design, bot))


@apart
def slip_up(state: State, design: Design, bot: Mind) -> int:
    return choose_at_random(state, design, bot)


@apart
def best_secret(state: State, design: Design, bot: Appraiser) -> int:
    # A full hand gives up even a card that gains nothing, to make room.
    best, best_worth = PASS, -1e-9 if hand_is_full(state, design) else 0.0
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        if is_appraised_before_a_roll(design, card):
            due = is_due(state, design, bot, card)
            if due or might_meet_a_windfall(state, design, bot, card):
                aim, worth = best_use(state, design, bot, card)
                if worth > best_worth and (due or has_windfall(state, design, bot, card, aim)):
                    best, best_worth = PLAY + card, worth
    return best


@apart
def best_use(state: State, design: Design, bot: Appraiser, card: int) -> tuple[int, float]:
    size_up(state, bot)
    if design.aimed[card]:
        return best_aim(state, design, bot, card, 0)
    return NOBODY, card_worth(state, design, bot, card, 0, NOBODY)


def best_aim(state: State, design: Design, bot: Appraiser, card: int, part: int) -> tuple[int, float]:
    best, best_worth = NOBODY, 0.0
    for steps in range(1, state.players):
        seat = seat_after(state, state.seat, steps)
        worth = card_worth(state, design, bot, card, part, seat)
        if best == NOBODY or worth > best_worth:
            best, best_worth = seat, worth
    return best, best_worth


@apart
def best_face(state: State, design: Design, bot: Appraiser) -> tuple[int, float]:
    start, best, best_worth = state.position[state.seat], 0, -2 * WIN
    for first, kept in ((0, FACES + state.shape), (FACES, state.color)):
        # Where only the nearest tiles count, the other die leads to the same one whatever the face.
        other = next_of_face(state, design, start, kept)
        other_worth = destination_worth(state, design, bot, other, False)
        for face in range(first, first + FACES):
            color, shape = dice_with(state, face)
            if design.movement == NEAREST:
                tile = next_of_face(state, design, start, face)
                worth = destination_worth(state, design, bot, tile, is_match(state, design, tile, color, shape))
                if is_match(state, design, other, color, shape):
                    worth = max(worth, destination_worth(state, design, bot, other, True))
                worth = max(worth, other_worth)
            else:
                worth = best_of_many(state, design, bot, color, shape)[1]
            if worth > best_worth:
                best, best_worth = face, worth
    return best, best_worth


@inline
def card_for_the_dice(state: State, design: Design, bot: Appraiser, worth: float) -> int:
    """A card that would improve on a roll that is worth `worth`, or NO_CARD."""
    waiting = worth_waiting(state, design, bot)
    if bot.die_setter != NO_CARD and best_face(state, design, bot)[1] - worth > waiting:
        return bot.die_setter
    usual = bot.progress * design.roll_tiles[state.variant]
    usual += design.match_chance[state.variant] * bot.match_worth
    # A reroll never gains as much as other cards can, so it is not worth keeping as long.
    return bot.reroller if usual - worth > waiting / 3 else NO_CARD


BOTS = {
    "balanced": Bot(heuristic, Appraiser, about="Weighs progress, matches, bumps and risk, and times its cards."),
    "toddler": Bot(
        heuristic,
        Appraiser,
        about="Likes going far, plays cards at once, and often acts at random.",
        match=0.3,
        bump=0.1,
        risk=0,
        patience=0,
        slip=0.25,
    ),
    "racer": Bot(heuristic, Appraiser, about="Minds only its own progress.", bump=0, risk=0, patience=0.3),
    "bully": Bot(heuristic, Appraiser, about="Hurts opponents whenever it can.", bump=4, risk=0.2, leader=0.2),
    "hoarder": Bot(heuristic, Appraiser, about="Keeps its cards for a big moment or the finish.", patience=8),
    "farthest": Bot(farthest, about="Takes the farthest tile, and plays a card at the first chance to gain."),
}
