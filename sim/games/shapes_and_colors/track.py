"""Tokens on the board: where a roll or a card leads, and what landing does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import NOBODY, apart, inline, note, win
from .constants import ANY, BUMP_SWAPS, BUMP_TO_GO, NEXT
from .deck import FACES, GO_TO, MOVE
from .state import GO, State, seat_after

if TYPE_CHECKING:
    from .parameters import Design

NO_TILE = -1


@inline
def next_of_face(state: State, design: Design, tile: int, face: int) -> int:
    return design.ahead[state.go + tile, face >> 2] >> 16 * (face & 3) & 0xFFFF


@inline
def next_of_color(state: State, design: Design, tile: int, color: int) -> int:
    """END stands in where no tile ahead has the color."""
    return next_of_face(state, design, tile, color)


@inline
def next_of_shape(state: State, design: Design, tile: int, shape: int) -> int:
    return next_of_face(state, design, tile, FACES + shape)


@inline
def is_match(state: State, design: Design, tile: int, color: int, shape: int) -> bool:
    return design.looks[state.go + tile] == color * FACES + shape


def next_match(state: State, design: Design, tile: int, color: int, shape: int) -> int:
    while tile < state.end:
        tile = next_of_color(state, design, tile, color)
        if is_match(state, design, tile, color, shape):
            return tile
    return NO_TILE


@inline
def destination_after(state: State, design: Design, tile: int, color: int, shape: int) -> int:
    """The roller's nearest destination beyond `tile`, or NO_TILE. Start from where they stand."""
    start = state.position[state.turn]
    by_color, by_shape = (
        next_of_color(state, design, start, color),
        next_of_shape(state, design, start, shape),
    )
    near, far = min(by_color, by_shape), max(by_color, by_shape)
    if tile < near:
        return near
    if design.movement == ANY and tile < state.end:
        tile = min(next_of_color(state, design, tile, color), next_of_shape(state, design, tile, shape))
        return tile if tile < state.end or far == state.end else NO_TILE
    if tile < far:
        return far
    if design.movement == NEXT and tile == far:
        both = next_match(state, design, start, color, shape)
        return both if both > far else NO_TILE
    return NO_TILE


@inline
def card_destination(state: State, design: Design, start: int, card: int, part: int) -> int:
    """Where a move, go_to or to_go effect takes a token from `start`."""
    effect, amount = design.cards.effect[card, part], design.cards.amount[card, part]
    if effect == MOVE:
        return max(GO, min(start + amount, state.end if design.cards_can_win else state.end - 1))
    if effect != GO_TO:
        return GO
    return seek(state, design, start, amount, design.cards.color[card, part], design.cards.shape[card, part])


def seek(state: State, design: Design, start: int, step: int, color: int, shape: int) -> int:
    """The first tile from `start` with the color and the shape, either of which may be -1 for any."""
    tile = start + step
    while GO < tile < state.end:
        looks = design.looks[state.go + tile]
        if (color < 0 or looks // FACES == color) and (shape < 0 or looks % FACES == shape):
            return tile
        tile += step
    return start


@inline
def is_taken(state: State, tile: int) -> bool:
    """Only for a tile that cannot be shared."""
    return state.position[state.last_on[tile]] == tile


@inline
def put(state: State, seat: int, tile: int) -> None:
    state.position[seat], state.last_on[tile] = tile, seat
    state.way[seat] = min(tile * state.per_tile, 1.0)


@inline
def victim_on(state: State, design: Design, tile: int) -> int:
    """Who would be bumped by a landing on `tile`. Any number may stand on GO."""
    return state.last_on[tile] if is_taken(state, tile) and design.bump and tile != GO else NOBODY


@inline
def land(state: State, design: Design, seat: int, tile: int, victim: int) -> None:
    start = state.position[seat]
    put(state, seat, tile)
    note(state, "move", seat, start, tile)
    if victim != NOBODY:
        bump(state, design, victim, start)
    if tile == state.end:
        win(state, seat)


@apart
def bump(state: State, design: Design, victim: int, mover_start: int) -> None:
    tile = state.position[victim]
    back = bumped_to(design, tile, mover_start)
    while back != GO and is_taken(state, back):
        back -= 1
    put(state, victim, back)
    state.bumps += 1
    state.tiles_lost += max(0, tile - back)
    count_setback(state, tile - back)
    note(state, "bump", victim, tile, back)


@inline
def bumped_to(design: Design, tile: int, mover_start: int) -> int:
    if design.bump_to == BUMP_TO_GO:
        return GO
    return mover_start if design.bump_to == BUMP_SWAPS else max(GO, tile - design.bump_to)


@inline
def count_setback(state: State, tiles: int) -> None:
    state.worst_setback = max(state.worst_setback, tiles)


def farthest_seat(state: State, player: int, direction: int, seats: int) -> int:
    """The leader (direction 1) or the last (-1) among the `seats` seats that follow `player`.

    A tie goes to the first in turn order after the player.
    """
    best = seat_after(state, player, 1)
    for steps in range(2, seats + 1):
        seat = seat_after(state, player, steps)
        best = seat if state.position[seat] * direction > state.position[best] * direction else best
    return best
