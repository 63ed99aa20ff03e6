"""Drawing, keeping and playing cards. The language's interpreter resolves them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import NO_CARD, apart, discard, draw, inline, may_use, note
from ...language import NONE, announce, is_heard, start_card
from .constants import DRAWS, MAX_PLAYERS, PLAYS
from .deck import AT_ONCE
from .hands import give_up, keep
from .state import State

if TYPE_CHECKING:
    from .parameters import Design

# Rerolls have their own streams, one a seat, so that a reroll leaves that seat's later rolls as they were.
REROLLS, STEALS, DISCARDS = 0, MAX_PLAYERS, MAX_PLAYERS + 1


@inline
def draw_card(state: State, design: Design, who: int) -> None:
    if is_heard(state, DRAWS, who):
        announce(state, DRAWS, who, 0, 0, 0)
    else:
        take_top_card(state, design, who)


@apart
def take_top_card(state: State, design: Design, who: int) -> None:
    card = draw(state, state.deck)
    if card == NO_CARD:
        return
    state.reshuffles = state.deck.reshuffles
    state.cards_drawn += 1
    state.drawn[card] += 1
    state.seconds += design.seconds_per_card
    note(state, "draw", who, card)
    receive(state, design, who, card)


@inline
def receive(state: State, design: Design, seat: int, card: int) -> None:
    """An open card is played at once. A secret one is kept, unless the hand is full."""
    usable = may_use(state, seat, card)
    if usable and design.cards.secret[card]:
        if state.hand_size[seat] < design.hand_limit:
            keep(state, design, seat, card)
            note(state, "keep", seat, card)
            return
        state.forced_plays += 1
        usable = design.timing[card] & AT_ONCE != 0
    if usable:
        lay_down(state, seat, card)
        start_card(state, design, seat, card)
    else:
        put_on_discards(state, card)


@apart
def play_secret(state: State, design: Design, who: int, card: int) -> None:
    give_up(state, design, who, card)
    lay_down(state, who, card)
    if is_heard(state, PLAYS, who):
        announce(state, PLAYS, who, card, 0, 0)
    else:
        start_card(state, design, who, card)


@inline
def lay_down(state: State, seat: int, card: int) -> None:
    state.in_play += 1
    state.played[card] += 1
    note(state, "play", seat, card)


def begin(state: State, design: Design, who: int, card: int) -> None:
    start_card(state, design, who, card)


def take_effect(state: State, design: Design, who: int, card: int) -> None:
    note(state, "effect", card, who)


@inline
def finish_with(state: State, design: Design, who: int, card: int) -> None:
    state.in_play -= 1
    put_on_discards(state, card)


@inline
def put_on_discards(state: State, card: int) -> None:
    discard(state.deck, card)
    note(state, "discard", card)


def next_held(state: State, design: Design, who: int, index: int) -> int:
    return state.hand[who, index] if index < state.hand_size[who] else NONE
