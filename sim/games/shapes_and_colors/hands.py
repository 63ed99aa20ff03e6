"""Secret cards in hand."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import draw_among, inline, put_back
from ...language import hold_answers
from .deck import BEFORE_ROLL
from .state import State

if TYPE_CHECKING:
    from .parameters import Design


def keep(state: State, design: Design, seat: int, card: int) -> None:
    state.hand[seat, state.hand_size[seat]] = card
    state.hand_size[seat] += 1
    state.held[card] += 1
    sort_out(
        state,
        seat,
        state.playable[seat] | design.timing[card],
        state.script.answers[seat] | design.programs.answers[card],
    )


def give_up(state: State, design: Design, seat: int, card: int) -> None:
    kept, timing, answers, found = 0, 0, 0, False
    for slot in range(state.hand_size[seat]):
        held = state.hand[seat, slot]
        if held == card and not found:
            found = True
        else:
            state.hand[seat, kept] = held
            timing |= design.timing[held]
            answers |= design.programs.answers[held]
            kept += 1
    state.hand_size[seat] = kept
    state.held[card] -= 1
    sort_out(state, seat, timing, answers)


@inline
def sort_out(state: State, seat: int, timing: int, answers: int) -> None:
    state.playable[seat] = timing
    hold_answers(state, seat, answers)
    holder = (1 << state.players | 1) << seat
    state.holders = state.holders & ~holder | holder * int(timing & BEFORE_ROLL != 0)
    state.hand_changes[seat] += 1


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
            hold_answers(state, other, 0)
            for _ in range(size):
                keep(state, design, other, draw_among(state, state.deck, design.cards.secret))
