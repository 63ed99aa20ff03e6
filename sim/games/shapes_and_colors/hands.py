"""Secret cards in hand."""

from ... import draw_among, inline, may_use, offer, put_back
from .deck import BEFORE_ROLL
from .parameters import Design
from .state import PLAY, State


def keep(state: State, design: Design, seat: int, card: int) -> None:
    state.hand[seat, state.hand_size[seat]] = card
    state.hand_size[seat] += 1
    state.held[card] += 1
    sort_out(state, seat, state.playable[seat] | design.timing[card])


def give_up(state: State, design: Design, seat: int, card: int) -> None:
    kept, timing, found = 0, 0, False
    for slot in range(state.hand_size[seat]):
        held = state.hand[seat, slot]
        if held == card and not found:
            found = True
        else:
            state.hand[seat, kept] = held
            timing |= design.timing[held]
            kept += 1
    state.hand_size[seat] = kept
    state.held[card] -= 1
    sort_out(state, seat, timing)


@inline
def sort_out(state: State, seat: int, timing: int) -> None:
    state.playable[seat] = timing
    holder = (1 << state.players | 1) << seat
    state.holders = state.holders & ~holder | holder * int(timing & BEFORE_ROLL != 0)
    state.hand_changes[seat] += 1


def offer_secrets(state: State, design: Design, timing: int) -> None:
    """Offer each kind of card that the deciding seat could play now, once."""
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        earlier = 0
        while state.hand[state.seat, earlier] != card:
            earlier += 1
        if earlier == slot and design.timing[card] & timing and may_use(state, state.seat, card):
            offer(state, PLAY + card)


def redeal(state: State, design: Design, seat: int) -> None:
    """Other players' hands could be any of the secret cards that `seat` has not seen."""
    for other in range(state.players):
        if other != seat:
            for slot in range(state.hand_size[other]):
                put_back(state.deck, state.hand[other, slot])
    # These counters would give the hands away.
    for card in range(design.cards.rows):
        state.drawn[card] = state.held[card] = 0
    for other in range(state.players):
        if other != seat:
            size = state.hand_size[other]
            state.hand_size[other] = state.playable[other] = 0
            for _ in range(size):
                keep(state, design, other, draw_among(state, state.deck, design.cards.secret))
