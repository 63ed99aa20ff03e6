"""A token's move, with all that cards may have to say about it, and the dice that lead to one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import NOBODY, apart, inline, note
from ...language import (
    NONE,
    announce,
    is_heard,
    is_modified,
    is_resolving,
    modifier_least,
    modifier_value,
    next_modifier,
)
from .constants import (
    ANY,
    AT_MOST,
    BARRED_COLOR,
    BARRED_SHAPE,
    BUMPED,
    COLOR_DIE,
    LANDS,
    NEXT,
    ONE_DIE,
    SHAPE_DIE,
    WILD_TILE,
)
from .deck import FACES
from .state import GO, MATCHED, MOVED, State
from .track import NO_TILE, count_setback, is_match, land, victim_on

if TYPE_CHECKING:
    from .parameters import Design


@inline
def show_dice(state: State, design: Design, dice: int) -> None:
    state.color, state.shape = dice // FACES, dice % FACES
    state.rolls += 1
    state.seconds += design.seconds_per_roll
    note(state, "roll", state.turn, state.color, state.shape)


@inline
def move_token(state: State, design: Design, seat: int, tile: int) -> bool:
    """Move, unless a card may answer the bump: then this is False, and `bump_after_all` makes the move."""
    victim = victim_on(state, design, tile)
    if victim != NOBODY and is_heard(state, BUMPED, victim):
        announce(state, BUMPED, victim, seat, tile, 0)
        return False
    arrive(state, design, seat, tile, victim)
    return True


@inline
def arrive(state: State, design: Design, seat: int, tile: int, victim: int) -> None:
    start = state.position[seat]
    land(state, design, seat, tile, victim)
    if is_heard(state, LANDS, seat):
        announce(state, LANDS, seat, tile, abs(tile - start), 0)


def bump_after_all(state: State, design: Design, by: int, space: int) -> None:
    # With no card being resolved, the move is the roller's own.
    if not is_resolving(state) and state.stage == MOVED and matches_the_dice(state, design, space):
        state.stage = MATCHED
    if space != state.position[by]:
        count_setback(state, state.position[by] - space)
        # An answer that did not cancel the bump may have moved its victim.
        arrive(state, design, by, space, victim_on(state, design, space))


@inline
def matches_the_dice(state: State, design: Design, tile: int) -> bool:
    if state.script.modifiers:
        return matches_with_modifiers(state, design, tile)
    return is_match(state, design, tile, state.color, state.shape)


@apart
def is_named_by(state: State, modifier: int, seat: int, value: int) -> bool:
    effect = next_modifier(state, modifier, seat, NONE)
    while effect != NONE and modifier_value(state, effect, 0) != value:
        effect = next_modifier(state, modifier, seat, effect)
    return effect != NONE


@inline
def has_color(state: State, design: Design, space: int, color: int) -> bool:
    looks = design.looks[state.go + space]
    wild = state.script.modifiers >> WILD_TILE & 1 and is_named_by(state, WILD_TILE, NOBODY, space)
    return looks >= 0 and (looks // FACES == color or bool(wild))


@inline
def has_shape(state: State, design: Design, space: int, shape: int) -> bool:
    looks = design.looks[state.go + space]
    return looks >= 0 and looks % FACES == shape


@apart
def matches_with_modifiers(state: State, design: Design, tile: int) -> bool:
    both = has_color(state, design, tile, state.color) and has_shape(state, design, tile, state.shape)
    return both and not is_modified(state, ONE_DIE, state.turn)


@apart
def is_barred(state: State, design: Design, seat: int, tile: int) -> bool:
    looks = design.looks[state.go + tile]
    if looks < 0:
        return False
    return is_named_by(state, BARRED_COLOR, seat, looks // FACES) or is_named_by(
        state, BARRED_SHAPE, seat, looks % FACES
    )


@apart
def modified_destination_after(state: State, design: Design, after: int) -> int:
    """As `destination_after`, while lasting cards change the rules. It walks the track, since no table knows them."""
    seat = state.turn
    start = state.position[seat]
    seeks_color = not is_named_by(state, ONE_DIE, seat, SHAPE_DIE)
    seeks_shape = not is_named_by(state, ONE_DIE, seat, COLOR_DIE)
    colors = shapes = matches = 0
    for tile in range(start + 1, min(state.end, start + modifier_least(state, AT_MOST, seat, state.end)) + 1):
        color = seeks_color and has_color(state, design, tile, state.color)
        shape = seeks_shape and has_shape(state, design, tile, state.shape)
        leads_here = (color and not colors) or (shape and not shapes) or (design.movement == ANY and (color or shape))
        leads_here |= design.movement == NEXT and color and shape and not matches
        leads_here |= tile == state.end and ((seeks_color and not colors) or (seeks_shape and not shapes))
        if leads_here and tile > max(after, GO) and not is_barred(state, design, seat, tile):
            return tile
        colors, shapes, matches = colors + int(color), shapes + int(shape), matches + int(color and shape)
    return NO_TILE
