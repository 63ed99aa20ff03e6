"""The race in words, for replays."""

from collections.abc import Mapping, Sequence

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

_TRACK = 48


def show(state: State, design: Design, labels: Mapping[str, Sequence[str]]) -> str:
    lines = []
    for seat in range(state.players):
        tile = state.position[seat]
        done = tile * _TRACK // state.end
        hand = ", ".join(labels["cards"][state.hand[seat, slot]] for slot in range(state.hand_size[seat]))
        lines.append(
            f"Seat {seat + 1}  GO {'━' * done}●{'·' * (_TRACK - done)} END {tile:>4}  {hand}".rstrip()
        )
    return "\n".join(lines)
