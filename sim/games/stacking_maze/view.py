"""The maze in words and pictures, for replays."""

from collections.abc import Iterator
from itertools import zip_longest

from ... import Labels
from ...drawing import SEAT_COLORS, Mark, box, disc, label, line, polygon, token
from .grid import CENTRE, EAST, NORTH, SIDE, SOUTH, SPACES, WEST
from .parameters import Design
from .state import EMPTY, State

EVENTS = {
    "hide": "{seat:seat} hides the other's keys on {first:spaces}, {second:spaces} and {third:spaces}",
    "stock": "Place {place} is stocked with {item:items} at {price}",
    "stock_piece": "Place {place} is stocked with {item:items} {exits:exits} at {price}",
    "bonus": "{seat:seat} starts with {coins} coins ({lost} lost to the limit) and holds {purse}",
    "income": "{seat:seat} collects {coins} ({lost} lost to the limit) and holds {purse}",
    "think": "{seat:seat} takes {seconds} seconds and {nets} safety net(s)",
    "timeout": "{seat:seat} runs out of time, and loses the turn",
    "buy": "{seat:seat} buys {item:items} from place {place} for {price}",
    "store": "{seat:seat} stores {item:items} in slot {slot}",
    "use": "{seat:seat} uses {item:items} from slot {slot}",
    "discard": "{seat:seat} discards {item:items} from slot {slot}",
    "build": "{seat:seat} builds a level-{level} {exits:exits} on {space:spaces}",
    "move": "{seat:seat} walks from {start:spaces} to {to:spaces}",
    "jump": "{seat:seat} jumps from {start:spaces} to {to:spaces}",
    "rotate": "{seat:seat} turns {space:spaces} to {exits:exits}",
    "devolve": "{seat:seat} makes {space:spaces} level 1",
    "slot": "{seat:seat} now has {slots} slots",
    "inheritance": "{seat:seat} is due an inheritance",
    "reserve": "{seat:seat} reserves {item:items} in place {place}, now at {price}",
    "coins": "{seat:seat} gains {coins} ({lost} lost to the limit) and holds {purse}",
    "steal_coins": "{seat:seat} steals {coins} ({lost} lost to the limit) and holds {purse}",
    "reveal": "{seat:seat} finds a key on {space:spaces}",
    "pick_up": "{seat:seat} picks up the key on {space:spaces}",
    "deliver": "{seat:seat} delivers key {keys}, and income is now {income}",
    "waive": "{seat:seat} can buy nothing, so the duty to buy is waived",
    "release": "{item:items} in place {place} is no longer reserved",
    "decay": "{item:items} in place {place} drops to {price}",
}

# By exits, as bits for N, E, S and W.
_PIECES = "···└·│┌├·┘─┴┐┤┬┼"
_LEVELS = " ₁₂₃₄₅"
_LEGEND = "@ seat 1, & seat 2; their keys are A and B once found, a and b before"
_CELL = 5


def _lying(state: State, seat: int) -> int:
    return state.keys[seat] & ~state.taken[seat]


def _cell(state: State, space: int) -> tuple[str, str]:
    """Two lines of text. The second has what stands or lies on the space, and any exit to the south."""
    exits = state.exits[space]
    west, east = ("─" if exits >> way & 1 else " " for way in (WEST, EAST))
    here = [mark if state.position[seat] == space else " " for seat, mark in enumerate("@&")]
    keys = [
        (mark.upper() if state.revealed[seat] >> space & 1 else mark) if _lying(state, seat) >> space & 1 else " "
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


def _beside(state: State, design: Design, labels: Labels) -> Iterator[str]:
    yield f"Income {state.income}"
    for seat in range(2):
        hand = " and one in hand" * int(state.carrying[seat] != EMPTY)
        slots = [(state.stored[seat, slot], state.stored_exits[seat, slot]) for slot in range(state.slots[seat])]
        stored = " ".join("[ ]" if item == EMPTY else f"[{_item(labels, item, exits)}]" for item, exits in slots)
        yield f"Seat {seat + 1}: {state.purse[seat]} coins, {state.delivered[seat]} key(s){hand} {stored}"
    shelves: dict[int, list[str]] = {}
    for place in range(design.places):
        holder = "".join(f" (seat {seat + 1}'s)" for seat in range(2) if state.reservations[seat] >> place & 1)
        ware = "-"
        if not state.vacant >> place & 1:
            ware = f"{_item(labels, state.ware[place], state.ware_exits[place])} at {state.price[place]}{holder}"
        shelves.setdefault(design.shelf_at[place], []).append(ware)
    yield "Shop"
    yield from ("  " + ", ".join(wares) for wares in shelves.values())


def show(state: State, design: Design, labels: Labels) -> str:
    pairs = zip_longest(_board(state), _beside(state, design, labels), fillvalue="")
    return "\n".join([*(f"{left:<{SIDE * _CELL + 4}}{right}".rstrip() for left, right in pairs), _LEGEND])


# The rulebook's colors for the levels, paled. The level is written on each piece too.
_PAINT = ("#f4f4f4", "#c6dbef", "#c7e9c0", "#fff3b0", "#fdd0a2", "#f4b0a8")
_WAYS = {NORTH: (0, -0.5), EAST: (0.5, 0), SOUTH: (0, 0.5), WEST: (-0.5, 0)}


def picture(state: State, design: Design, labels: Labels) -> Iterator[Mark]:
    for index in range(SIDE):
        yield label(index, -0.75, "ABCDEFG"[index], 0.3)
        yield label(-0.75, index, str(index + 1), 0.3)
    for space in range(SPACES):
        y, x = divmod(space, SIDE)
        yield box(x - 0.5, y - 0.5, 1, 1, _PAINT[state.level[space]], "#ffffff")
        for way, (dx, dy) in _WAYS.items():
            if state.exits[space] >> way & 1:
                yield line([(x - dx / 7, y - dy / 7), (x + dx, y + dy)], "#555555", 0.14)
        if state.level[space]:
            yield label(x + 0.34, y + 0.33, str(state.level[space]), 0.22)
    yield disc(CENTRE % SIDE, CENTRE // SIDE, 0.2, "#ffffff", "#555555")
    for seat in range(2):
        for space in (space for space in range(SPACES) if _lying(state, seat) >> space & 1):
            y, column = divmod(space, SIDE)
            yield from _key(column + 0.6 * seat - 0.3, y - 0.3, seat, state.revealed[seat] >> space & 1)
    for seat in range(2):
        y, column = divmod(state.position[seat], SIDE)
        across = column + (0.4 * seat - 0.2) * (state.position[0] == state.position[1])
        yield from token(across, y, 0.25, seat)
        if state.carrying[seat] != EMPTY:
            yield from _key(across - 0.26, y + 0.26, seat, True)


def _key(x: float, y: float, seat: int, revealed: int) -> Iterator[Mark]:
    """A diamond in its seeker's color, hollow until it is revealed."""
    corners = [(x, y - 0.19), (x + 0.19, y), (x, y + 0.19), (x - 0.19, y)]
    yield polygon(corners, SEAT_COLORS[seat] if revealed else "#ffffff", SEAT_COLORS[seat])
    yield label(x, y, str(seat + 1), 0.18, "#ffffff" if revealed else SEAT_COLORS[seat])
