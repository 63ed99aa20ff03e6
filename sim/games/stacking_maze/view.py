"""The maze as text, for replays."""

from collections.abc import Iterator
from itertools import zip_longest

from ... import Labels
from .grid import EAST, SIDE, SOUTH, WEST
from .parameters import Design
from .state import EMPTY, State
from .wording import counted

# By exits, as bits for N, E, S and W.
_PIECES = "···└·│┌├·┘─┴┐┤┬┼"
_LEVELS = " ₁₂₃₄₅"
_LEGEND = (
    "@ seat 1, & seat 2. Their keys are a and b while hidden, A and B once found, and are delivered to D4.\n"
    "Lines are a piece's exits, its small number is its level, and · is an empty space."
)
_CELL = 5


def lying_keys(state: State, seat: int) -> int:
    return state.keys[seat] & ~state.taken[seat]


def _cell(state: State, space: int) -> tuple[str, str]:
    """Two lines of text. The second has what stands or lies on the space, and any exit to the south."""
    exits = state.exits[space]
    west, east = ("─" if exits >> way & 1 else " " for way in (WEST, EAST))
    here = [mark if state.position[seat] == space else " " for seat, mark in enumerate("@&")]
    keys = [
        (mark.upper() if state.revealed[seat] >> space & 1 else mark) if lying_keys(state, seat) >> space & 1 else " "
        for seat, mark in enumerate("ab")
    ]
    top = (here[0].strip() or west) + west + _PIECES[exits] + (here[1].strip() or east) + east
    return top, keys[0] + keys[1] + ("│" if exits >> SOUTH & 1 else " ") + _LEVELS[state.level[space]] + " "


def _board(state: State) -> Iterator[str]:
    yield "  " + "".join(column.center(_CELL) for column in "ABCDEFG")
    for row in range(SIDE):
        cells = [_cell(state, SIDE * row + column) for column in range(SIDE)]
        yield f"{row + 1} " + "".join(top for top, _ in cells)
        yield "  " + "".join(bottom for _, bottom in cells)


def _item(labels: Labels, item: int, exits: int) -> str:
    return labels["items"][item] + (f" {_PIECES[exits]}" if exits else "")


def stored_items(state: State, seat: int) -> list[tuple[int, int]]:
    return [(state.stored[seat, slot], state.stored_exits[seat, slot]) for slot in range(state.slots[seat])]


def keys_in_words(state: State, design: Design, seat: int) -> str:
    home = f"{state.delivered[seat]} of {counted(design.keys_to_win, 'key')} home"
    return home if state.carrying[seat] == EMPTY else f"{home}, 1 in hand"


def _beside(state: State, design: Design, labels: Labels) -> Iterator[str]:
    yield f"Income: {counted(state.income, 'coin')} a turn"
    for seat in range(2):
        slots = [
            "[empty slot]" if item == EMPTY else f"[{_item(labels, item, exits)}]"
            for item, exits in stored_items(state, seat)
        ]
        purse = counted(state.purse[seat], "coin")
        yield f"Seat {seat + 1}: {purse}, {keys_in_words(state, design, seat)} {' '.join(slots)}"
    shelves: dict[int, list[str]] = {}
    for place in range(design.places):
        holder = "".join(
            f" (reserved by seat {seat + 1})" for seat in range(2) if state.reservations[seat] >> place & 1
        )
        ware = "nothing"
        if not state.vacant >> place & 1:
            ware = f"{_item(labels, state.ware[place], state.ware_exits[place])} at {state.price[place]}{holder}"
        shelves.setdefault(design.shelf_at[place], []).append(ware)
    yield "Shop, by place, with prices in coins"
    for first, wares in shelves.items():
        places = f"{first + 1}-{first + len(wares)}" if len(wares) > 1 else str(first + 1)
        yield f"{places:>6}: {', '.join(wares)}"


def show(state: State, design: Design, labels: Labels) -> str:
    pairs = zip_longest(_board(state), _beside(state, design, labels), fillvalue="")
    return "\n".join([*(f"{left:<{SIDE * _CELL + 4}}{right}".rstrip() for left, right in pairs), _LEGEND])
