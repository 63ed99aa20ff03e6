"""The race in words and pictures, for replays."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ... import Labels
from ...drawing import Mark, box, disc, label, line, polygon, token
from .deck import COLORS, FACES, SHAPES
from .parameters import Design
from .state import State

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
}

_TRACK = 24


def show(state: State, design: Design, labels: Labels) -> str:
    lines = []
    for seat in range(state.players):
        tile = state.position[seat]
        done = tile * _TRACK // state.end
        hand = ", ".join(labels["cards"][state.hand[seat, slot]] for slot in range(state.hand_size[seat]))
        lines.append(f"Seat {seat + 1}  GO {'━' * done}●{'·' * (_TRACK - done)} END {tile:>4}  {hand}".rstrip())
    return "\n".join(lines)


_PAINT = ("#d7301f", "#f28e2b", "#e3c000", "#2e9e4f", "#2b6cd4", "#8e44ad")


def _ring(radii: Sequence[float], corners: int) -> list[tuple[float, float]]:
    angles = [2 * math.pi * corner / corners for corner in range(corners)]
    return [(radii[n % len(radii)] * math.sin(a), -radii[n % len(radii)] * math.cos(a)) for n, a in enumerate(angles)]


_OUTLINES = {
    "square": [(-0.27, -0.27), (0.27, -0.27), (0.27, 0.27), (-0.27, 0.27)],
    "triangle": [(0, -0.34), (0.36, 0.28), (-0.36, 0.28)],
    "diamond": _ring([0.38, 0.3], 4),
    "heart": [(0, 0.34), (-0.35, -0.06), (-0.31, -0.25), (-0.15, -0.31),
              (0, -0.17), (0.15, -0.31), (0.31, -0.25), (0.35, -0.06)],
    "star": _ring([0.4, 0.19], 10),
}  # fmt: skip


def _place(tile: int, end: int) -> tuple[int, int]:
    """The track snakes from the top left."""
    across = max(8, math.ceil(math.sqrt(1.4 * (end + 1))))
    row, column = divmod(tile, across)
    return across - 1 - column if row % 2 else column, row


@lru_cache(maxsize=8)
def _board(looks: tuple[int, ...]) -> list[Mark]:
    end = len(looks) - 1
    marks = [line([_place(tile, end) for tile in range(end + 1)], "#e4e4e4", 0.84)]
    for tile, look in enumerate(looks):
        x, y = _place(tile, end)
        if look < 0:
            marks += [
                box(x - 0.45, y - 0.45, 0.9, 0.9, "#333333"),
                label(x, y, "END" if tile else "GO", 0.36, "#ffffff"),
            ]
            continue
        paint, outline = _PAINT[look // FACES], _OUTLINES.get(SHAPES[look % FACES])
        marks.append(polygon([(x + dx, y + dy) for dx, dy in outline], paint) if outline else disc(x, y, 0.3, paint))
        # The color's initial, for readers who cannot tell the colors apart.
        marks.append(label(x, y + 0.02, COLORS[look // FACES][0].upper(), 0.26, "#ffffff"))
    return marks


def picture(state: State, design: Design, labels: Labels) -> Iterator[Mark]:
    yield from _board(tuple(np.asarray(design.looks)[state.go : state.go + state.end + 1].tolist()))
    for seat in range(state.players):
        x, y = _place(state.position[seat], state.end)
        sharing = [other for other in range(state.players) if state.position[other] == state.position[seat]]
        dx, dy = _ring([0.3], len(sharing))[sharing.index(seat)] if len(sharing) > 1 else (0, 0)
        yield from token(x + dx, y + dy, 0.26 if len(sharing) > 1 else 0.44, seat)
