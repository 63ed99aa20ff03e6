"""The race in words and pictures, for replays."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ... import NOBODY, Labels, Secret
from ...drawing import Mark, box, disc, label, lead_in, line, polygon, token
from ...language import (
    TARGETED,
    TURN_ENDS,
    TURN_STARTS,
    USES_WORD,
    WHICH_ANSWER,
    current_card,
    current_event,
    lasting_cards,
)
from . import constants
from .deck import COLORS, FACES, SHAPES
from .moves import matches_the_dice
from .parameters import Design
from .questions import A_CARD
from .state import (
    AIM_AT,
    CHOOSE,
    DETAIL,
    GO,
    MOVE_TO,
    ON_SHOW,
    PASS,
    PLAY,
    PLAY_A_SECRET,
    ROLLED,
    SHIELD_THE_BUMP,
    SHIELD_THE_CARD,
    STAY,
    WHERE_TO,
    WHICH_FACE,
    WHICH_OPPONENT,
    State,
)
from .words import VOCABULARY

EVENTS = {
    "skipped": "{seat:seat} loses this turn",
    "roll": "{seat:seat} rolls {color:colors} {shape:shapes}",
    "set_die": "{seat:seat} turns a die: now {color:colors} {shape:shapes}",
    "stay": "{seat:seat} stays",
    "move": "{seat:seat} moves from {start} to {to}",
    "bump": "{seat:seat} is bumped from {start} to {to}",
    "match": "{seat:seat} has a match",
    "draw": "{seat:seat} draws {card:cards}",
    "keep": "{seat:seat} keeps {card:cards} secret",
    "play": "{seat:seat} plays {card:cards}",
    "discard": "{card:cards} is discarded",
    "aim": "{seat:seat} aims at {target:seat}",
    "swap": "{seat:seat} changes places with {target:seat}",
    "skip": "{seat:seat} owes {turns} more skipped turn(s)",
    "steal": "{seat:seat} takes {card:cards} from {target:seat}",
    "extra_roll": "{seat:seat} gets {rolls} extra roll(s)",
    "shield_card": "{seat:seat} shields against that card",
    "shield_bump": "{seat:seat} shields, so {mover:seat} does not reach {tile}",
    "extra_turn": "{seat:seat} gets {turns} extra turn(s)",
    "reverse": "the order of play is reversed",
    "effect": "{card:cards}, played by {seat:seat}, takes effect",
    "decide": "{seat:seat} {decision:decisions}",
    "option": "{seat:seat} takes option {option}",
    "name_color": "{seat:seat} names {color:colors}",
    "name_shape": "{seat:seat} names {shape:shapes}",
    "head_start": "{seat:seat} starts on {tile}",
}

# A card that is not kept is named when it is played or discarded.
SECRETS = {
    "draw": Secret("{seat:seat} draws a card", seen_by=["seat"]),
    "keep": Secret("{seat:seat} keeps it secret", seen_by=["seat"]),
    "steal": Secret("{seat:seat} takes a card from {target:seat}", seen_by=["seat", "target"]),
}

# What a card in a hand may answer, other than a threat to its holder.
_HAPPENINGS = {
    USES_WORD: "is about to do what one of your own words says",
    TURN_STARTS: "starts a turn",
    TURN_ENDS: "ends a turn",
    TARGETED: "is targeted by a card",
    constants.BUMPED: "is about to be bumped",
    constants.LANDS: "has moved",
    constants.ROLLS: "has rolled",
    constants.MATCHES: "has a match",
    constants.PLAYS: "plays a secret card",
    constants.DRAWS: "is about to draw a card",
    constants.SET_BACK: "is about to be moved back",
    constants.LOSES_TURNS: "is about to lose a turn",
}

_TRACK = 24


def _tile_in_words(state: State, design: Design, tile: int) -> str:
    look = design.looks[state.go + tile]
    if look < 0:
        return "GO" if tile == GO else "END"
    return f"tile {tile}, {COLORS[look // FACES]} {SHAPES[look % FACES]}"


def show(state: State, design: Design, labels: Labels) -> str:
    return _track(state, design, labels, NOBODY)


def _track(state: State, design: Design, labels: Labels, viewer: int) -> str:
    """With NOBODY as the viewer, every hand is open."""
    lines = [f"{'':8}{'GO (0)':<{_TRACK // 2}}{f'END ({state.end})':>{_TRACK // 2 + 1}}"]
    for seat in range(state.players):
        tile = state.position[seat]
        done = tile * _TRACK // state.end
        hand = ", ".join(labels["cards"][state.hand[seat, slot]] for slot in range(state.hand_size[seat]))
        if hand and viewer not in (seat, NOBODY):
            hand = "1 secret card" if state.hand_size[seat] == 1 else f"{state.hand_size[seat]} secret cards"
        row = f"Seat {seat + 1}  {'━' * done}●{'·' * (_TRACK - done)}  {_tile_in_words(state, design, tile)}"
        lines.append(f"{row}; holds {hand}" if hand else row)
    lines += [f"In force: {labels['cards'][card]}, played by seat {seat + 1}" for seat, card in lasting_cards(state)]
    return "\n".join(lines)


def seat_view(state: State, design: Design, labels: Labels, seat: int) -> str:
    lines = [_track(state, design, labels, seat)]
    for other in range(state.players):
        if state.skips[other]:
            lines.append(f"Turns that seat {other + 1} must skip: {state.skips[other]}")
        if state.extra_rolls[other]:
            lines.append(f"Extra rolls due to seat {other + 1}: {state.extra_rolls[other]}")
        if state.extra_turns[other]:
            lines.append(f"Extra turns due to seat {other + 1}: {state.extra_turns[other]}")
    if state.seat == seat and not state.over:
        lines.append(_question(state, design, labels))
    return "\n".join(lines)


def _question(state: State, design: Design, labels: Labels) -> str:
    dice = f"The dice show {COLORS[state.color]} {SHAPES[state.shape]}."
    roller = "you" if state.turn == state.seat else f"seat {state.turn + 1}"
    if state.question == WHERE_TO:
        return f"{dice} Where do you go?"
    if state.question == PLAY_A_SECRET:
        if state.stage == ON_SHOW:
            return f"{dice} Play a secret card before the move by {roller}?"
        return f"Play a secret card before the roll by {roller}?"
    if state.script.question == WHICH_ANSWER:
        event, who, first, second, _ = current_event(state)
        if state.question == SHIELD_THE_BUMP:
            return f"Seat {first + 1} is about to bump you. Shield?"
        if state.question == SHIELD_THE_CARD:
            return f"{labels['cards'][second]}: Seat {first + 1} plays it on you. Shield?"
        detail = (
            f" {dice}"
            if event == constants.ROLLS
            else f" It is {labels['cards'][first]}."
            if event == constants.PLAYS
            else ""
        )
        return f"Seat {who + 1} {_HAPPENINGS[event]}.{detail} Answer with a card?"
    asks = {WHICH_OPPONENT: "Who is it aimed at?", WHICH_FACE: f"{dice} Which do you turn?"}
    return f"{labels['cards'][current_card(state)]}: {asks.get(state.question) or VOCABULARY.asking(state, design)[1]}"


def describe(state: State, design: Design, labels: Labels, action: int) -> str:
    detail = action & DETAIL
    verb = action - detail
    if verb == MOVE_TO:
        words = f"move to {_tile_in_words(state, design, detail)}"
        if detail == state.end:
            return words
        if matches_the_dice(state, design, detail):
            words += " (a match)"
        for other in range(state.players):
            if design.bump and state.position[other] == detail:
                words += f", and bump seat {other + 1}"
        return words
    if verb == STAY:
        return "stay"
    if verb == PASS:
        return "play no card"
    if verb == PLAY:
        return f"play {labels['cards'][detail]}"
    if verb == AIM_AT:
        return f"aim at seat {detail + 1}"
    if verb == CHOOSE:
        if state.script.question == A_CARD:
            return str(labels["cards"][detail])
        return VOCABULARY.option_in_words(state, design, detail) or _tile_in_words(state, design, detail)
    return f"turn a die to {(*COLORS, *SHAPES)[detail]}"


_PAINT = ("#d7301f", "#f28e2b", "#e3c000", "#2e9e4f", "#2b6cd4", "#8e44ad")


def _ring(radii: Sequence[float], corners: int) -> list[tuple[float, float]]:
    angles = [2 * math.pi * corner / corners for corner in range(corners)]
    return [(radii[n % len(radii)] * math.sin(a), -radii[n % len(radii)] * math.cos(a)) for n, a in enumerate(angles)]


_OUTLINES = {
    "square": [(-0.27, -0.27), (0.27, -0.27), (0.27, 0.27), (-0.27, 0.27)],
    "triangle": [(0, -0.34), (0.36, 0.28), (-0.36, 0.28)],
    "diamond": _ring([0.38, 0.3], 4),
    "heart": [
        (0, 0.34),
        (-0.35, -0.06),
        (-0.31, -0.25),
        (-0.15, -0.31),
        (0, -0.17),
        (0.15, -0.31),
        (0.31, -0.25),
        (0.35, -0.06),
    ],
    "star": _ring([0.4, 0.19], 10),
}


_ROW = 1.3  # a row of tiles, with their numbers under them
_INK = "#333333"


def _across(end: int) -> int:
    return max(8, math.ceil(math.sqrt(2 * (end + 1))))


def _place(tile: int, end: int) -> tuple[float, float]:
    """The track snakes from the top left."""
    across = _across(end)
    row, column = divmod(tile, across)
    return across - 1 - column if row % 2 else column, row * _ROW


def _shape(x: float, y: float, shape: int, paint: str, scale: float = 1) -> Mark:
    outline = _OUTLINES.get(SHAPES[shape])
    if outline is None:
        return disc(x, y, 0.3 * scale, paint)
    return polygon([(x + dx * scale, y + dy * scale) for dx, dy in outline], paint)


def _initial(x: float, y: float, color: int, size: float) -> Mark:
    """For readers who cannot tell the colors apart."""
    return label(x, y + 0.02, COLORS[color][0].upper(), size, "#ffffff")


@lru_cache(maxsize=8)
def _board(looks: tuple[int, ...]) -> list[Mark]:
    end = len(looks) - 1
    marks = [line([_place(tile, end) for tile in range(end + 1)], "#e4e4e4", 0.84)]
    for tile, look in enumerate(looks):
        x, y = _place(tile, end)
        if look < 0:
            marks += [box(x - 0.45, y - 0.45, 0.9, 0.9, _INK), label(x, y, "END" if tile else "GO", 0.36, "#ffffff")]
        else:
            marks += [_shape(x, y, look % FACES, _PAINT[look // FACES]), _initial(x, y, look // FACES, 0.26)]
        marks.append(label(x, y + 0.63, str(tile), 0.34, "#555555"))
    return marks


def _dice(state: State) -> list[Mark]:
    """Above the board, and larger on a larger one, so that they look the same size."""
    side = _across(state.end) / 16
    y, color_x, shape_x = -0.7 - side / 2, -0.45 + side / 2, -0.45 + 1.7 * side
    caption = f"Seat {state.turn + 1}'s dice: {COLORS[state.color]} {SHAPES[state.shape]}"
    return [
        box(color_x - side / 2, y - side / 2, side, side, _PAINT[state.color], _INK),
        _initial(color_x, y, state.color, side / 2),
        box(shape_x - side / 2, y - side / 2, side, side, "#ffffff", _INK),
        _shape(shape_x, y, state.shape, _INK, side),
        label(shape_x + 0.8 * side, y, caption, side / 2, align="left"),
    ]


def picture(state: State, design: Design, labels: Labels) -> Iterator[Mark]:
    yield from _board(tuple(np.asarray(design.looks)[state.go : state.go + state.end + 1].tolist()))
    for seat in range(state.players):
        x, y = _place(state.position[seat], state.end)
        sharing = [other for other in range(state.players) if state.position[other] == state.position[seat]]
        dx, dy = _ring([0.3], len(sharing))[sharing.index(seat)] if len(sharing) > 1 else (0, 0)
        yield from token(x + dx, y + dy, 0.26 if len(sharing) > 1 else 0.44, seat)
    if state.stage in (ON_SHOW, ROLLED):
        yield from lead_in(_dice(state))
