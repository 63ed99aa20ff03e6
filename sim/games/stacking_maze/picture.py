"""The maze drawn for the replay viewer: the board, the players beside it, and the shop and a legend below."""

import math
from collections.abc import Iterator

from ... import Labels
from ...drawing import SEAT_COLORS, Mark, box, disc, label, line, polygon, token
from .grid import CENTRE, EAST, LEVELS, NORTH, SIDE, SOUTH, SPACES, WEST
from .items import PIECE
from .keys import waiting_keys
from .parameters import Design
from .state import EMPTY, State
from .view import keys_in_words, lying_keys, purse_in_words, stored_items
from .wording import counted

# The rulebook's colors for the levels, paled. The level is written on each piece too.
_PAINT = ("#f4f4f4", "#c6dbef", "#c7e9c0", "#fff3b0", "#fdd0a2", "#f4b0a8")
_WAYS = {NORTH: (0, -0.5), EAST: (0.5, 0), SOUTH: (0, 0.5), WEST: (-0.5, 0)}
_PATH, _FAINT, _WHITE = "#555555", "#6b6b6b", "#ffffff"

# Lengths are in spaces of the board.
_TEXT, _LINE = 0.4, 0.6
_LEFT, _PANEL = -0.9, 7.0
_CARD_WIDTH, _CARD_HEIGHT, _CARDS_IN_A_ROW = 2.7, 1.2, 5


def picture(state: State, design: Design, labels: Labels) -> Iterator[Mark]:
    # The layout rests on the design alone, so that nothing shifts from one step to the next.
    panel_height = _LINE * (3 + design.most_slots)
    shop_top = max(SIDE, 2 * panel_height + 0.2)
    legend_top = shop_top + 0.9 + _CARD_HEIGHT * math.ceil(design.places / _CARDS_IN_A_ROW)
    yield from _legend(legend_top)
    yield from _board(state)
    yield label(_PANEL, -0.75, f"Income: {counted(state.income, 'coin')} a turn", _TEXT, align="left")
    for seat in range(2):
        yield from _player(state, design, labels, seat, 0.1 + seat * panel_height)
    yield from _shop(state, design, labels, shop_top)
    yield from _keys_and_players(state)


def _piece(x: float, y: float, size: float, level: int, exits: int) -> Iterator[Mark]:
    yield box(x - size / 2, y - size / 2, size, size, _PAINT[level], _WHITE)
    for way, (dx, dy) in _WAYS.items():
        if exits >> way & 1:
            yield line([(x - size * dx / 7, y - size * dy / 7), (x + size * dx, y + size * dy)], _PATH, 0.14 * size)


def _key(x: float, y: float, seat: int, revealed: bool) -> Iterator[Mark]:
    """A key in its seeker's color, hollow until it is revealed."""
    color = SEAT_COLORS[seat]
    fill = color if revealed else _WHITE
    blade = [(0, -0.05), (0.3, -0.05), (0.3, 0.16), (0.2, 0.16), (0.2, 0.05), (0, 0.05)]
    yield polygon([(x + dx, y + dy) for dx, dy in blade], fill, color)
    yield disc(x - 0.06, y, 0.16, fill, color)
    yield label(x - 0.06, y, str(seat + 1), 0.24, _WHITE if revealed else color)


def _goal(x: float, y: float) -> Mark:
    return disc(x, y, 0.2, _WHITE, _PATH)


def _board(state: State) -> Iterator[Mark]:
    for index in range(SIDE):
        yield label(index, -0.8, "ABCDEFG"[index], _TEXT)
        yield label(-0.8, index, str(index + 1), _TEXT)
    for space in range(SPACES):
        y, x = divmod(space, SIDE)
        yield from _piece(x, y, 1, state.level[space], state.exits[space])
        if state.level[space]:
            yield label(x + 0.33, y + 0.31, str(state.level[space]), 0.3)
    yield _goal(CENTRE % SIDE, CENTRE // SIDE)


def _keys_and_players(state: State) -> Iterator[Mark]:
    for seat in range(2):
        for space in range(SPACES):
            if lying_keys(state, seat) >> space & 1:
                y, x = divmod(space, SIDE)
                yield from _key(x - 0.26, y - 0.3 + 0.6 * seat, seat, bool(waiting_keys(state, seat) >> space & 1))
    for seat in range(2):
        y, column = divmod(state.position[seat], SIDE)
        across = column + 0.5 * seat - 0.25 if state.position[0] == state.position[1] else column
        yield from token(across, y, 0.27, seat)
        if state.carrying[seat] != EMPTY:
            yield from _key(across + 0.14, y - 0.33, seat, True)


def _item(design: Design, labels: Labels, item: int, exits: int, x: float, y: float, letters: int) -> Iterator[Mark]:
    """An item's name from x on, after its shape if it is a piece."""
    if design.items.effect[item] == PIECE:
        yield from _piece(x + 0.25, y, 0.5, design.items.amount[item], exits)
        x, letters = x + 0.6, letters - 2
    name = labels["items"][item]
    yield label(x, y, name if len(name) <= letters else name[: letters - 1] + "…", _TEXT, align="left")


def _player(state: State, design: Design, labels: Labels, seat: int, top: float) -> Iterator[Mark]:
    yield from token(_PANEL + 0.27, top, 0.27, seat)
    yield label(_PANEL + 0.7, top, f"Seat {seat + 1}: {purse_in_words(state, design, seat)}", _TEXT, align="left")
    yield label(_PANEL, top + _LINE, keys_in_words(state, design, seat), _TEXT, align="left")
    for slot, (item, exits) in enumerate(stored_items(state, seat)):
        y = top + _LINE * (2 + slot)
        yield label(_PANEL, y, f"Slot {slot + 1}:", _TEXT, _FAINT, "left")
        if item == EMPTY:
            yield label(_PANEL + 1.7, y, "empty", _TEXT, _FAINT, "left")
        else:
            yield from _item(design, labels, item, exits, _PANEL + 1.7, y, 15)


def _shop(state: State, design: Design, labels: Labels, top: float) -> Iterator[Mark]:
    yield label(_LEFT, top + 0.05, "Shop, by place", _TEXT, align="left")
    for place in range(design.places):
        row, column = divmod(place, _CARDS_IN_A_ROW)
        x, y = _LEFT + column * _CARD_WIDTH, top + 0.4 + row * _CARD_HEIGHT
        holders = [seat for seat in range(2) if state.reservations[seat] >> place & 1]
        yield _card(x, y, _CARD_WIDTH - 0.1, _CARD_HEIGHT - 0.1, SEAT_COLORS[holders[0]] if holders else "#d0d0d0")
        yield label(x + _CARD_WIDTH - 0.18, y + 0.85, str(place + 1), 0.3, _FAINT, "right")
        if state.vacant >> place & 1:
            continue
        yield from _item(design, labels, state.ware[place], state.ware_exits[place], x + 0.1, y + 0.33, 11)
        yield label(x + 0.1, y + 0.83, counted(state.price[place], "coin"), _TEXT, align="left")
        for seat in holders:
            yield from token(x + 1.93, y + 0.83, 0.18, seat)


def _card(x: float, y: float, width: float, height: float, edge: str) -> Mark:
    return box(x, y, width, height, _WHITE, edge)


def _legend(top: float) -> Iterator[Mark]:
    def entry(column: int, row: int, text: str) -> Mark:
        return label(_LEFT + 0.75 + 6.75 * column, top + _LINE * row, text, _TEXT, align="left")

    left, right = _LEFT + 0.27, _LEFT + 7.02
    yield from _key(left - 0.05, top, 0, False)
    yield entry(0, 0, "Seat 1's key, still hidden")
    yield from _key(left - 0.05, top + _LINE, 0, True)
    yield entry(0, 1, "Seat 1's key, found")
    yield _goal(left, top + 2 * _LINE)
    yield entry(0, 2, "Keys are delivered here")
    yield from token(right, top, 0.27, 0)
    yield entry(1, 0, "Seat 1")
    yield _card(right - 0.3, top + _LINE - 0.25, 0.6, 0.5, SEAT_COLORS[0])
    yield from token(right, top + _LINE, 0.18, 0)
    yield entry(1, 1, "Reserved by seat 1")
    for level in range(1, LEVELS + 1):
        x = right + 0.55 * (level - 1)
        yield from _piece(x, top + 2 * _LINE, 0.55, level, 0)
        yield label(x, top + 2 * _LINE, str(level), 0.3)
    yield label(right + 0.55 * LEVELS, top + 2 * _LINE, "A piece's level", _TEXT, align="left")
