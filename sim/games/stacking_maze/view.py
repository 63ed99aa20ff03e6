"""The maze as text, for replays and for a person who takes a seat."""

from collections.abc import Iterator
from itertools import zip_longest

from ... import NOBODY, Labels, Secret
from .grid import EAST, EXIT_NAMES, SIDE, SOUTH, SPACE_NAMES, SPACES, WEST
from .items import DEVOLVE, JUMP, MOVE, PIECE, RESERVE, ROTATE
from .keys import waiting_keys
from .parameters import Design
from .questions import answer_in_words, news_for
from .shop import income_of, must_buy
from .state import (
    ANSWER,
    BUY_TO_STORE,
    DISCARD,
    EMPTY,
    END,
    HIDE,
    USE,
    State,
    detail_of,
    option_of,
    source_of,
    target_of,
    unlaid,
    verb_of,
)
from .wording import counted

SECRETS = {
    "hide": Secret("{seat:seat} hides your keys", seen_by=["seat"]),
    "mark": Secret("{seat:seat} secretly marks a space", seen_by=["seat"]),
}

# By exits, as bits for N, E, S and W.
_PIECES = "···└·│┌├·┘─┴┐┤┬┼"
_LEVELS = " ₁₂₃₄₅"
_LEGEND = (
    "@ seat 1, & seat 2. Their keys are a and b while hidden, A and B once found, and are delivered to D4.\n"
    "Lines are a piece's exits, its small number is its level, and · is an empty space."
)
_CELL = 5


def lying_keys(state: State, seat: int) -> int:
    return state.keys[seat] & ~state.taken[seat] | state.dropped[seat]


def _keys_seen(state: State, seat: int, viewer: int) -> int:
    """A seat sees its own keys once they are found. It hid the other's, and NOBODY sees them all."""
    return waiting_keys(state, seat) if seat == viewer else lying_keys(state, seat)


def _cell(state: State, space: int, viewer: int) -> tuple[str, str]:
    """Two lines of text. The second has what stands or lies on the space, and any exit to the south."""
    exits = state.exits[space]
    west, east = ("─" if exits >> way & 1 else " " for way in (WEST, EAST))
    here = [mark if state.position[seat] == space else " " for seat, mark in enumerate("@&")]
    keys = [
        (mark.upper() if waiting_keys(state, seat) >> space & 1 else mark)
        if _keys_seen(state, seat, viewer) >> space & 1
        else " "
        for seat, mark in enumerate("ab")
    ]
    top = (here[0].strip() or west) + west + _PIECES[exits] + (here[1].strip() or east) + east
    return top, keys[0] + keys[1] + ("│" if exits >> SOUTH & 1 else " ") + _LEVELS[state.level[space]] + " "


def _board(state: State, viewer: int) -> Iterator[str]:
    yield "  " + "".join(column.center(_CELL) for column in "ABCDEFG")
    for row in range(SIDE):
        cells = [_cell(state, SIDE * row + column, viewer) for column in range(SIDE)]
        yield f"{row + 1} " + "".join(top for top, _ in cells)
        yield "  " + "".join(bottom for _, bottom in cells)


def _item(labels: Labels, item: int, exits: int) -> str:
    return labels["items"][item] + (f" {_PIECES[exits]}" if exits else "")


def stored_items(state: State, seat: int) -> list[tuple[int, int]]:
    return [(state.stored[seat, slot], state.stored_exits[seat, slot]) for slot in range(state.slots[seat])]


def keys_in_words(state: State, design: Design, seat: int) -> str:
    home = f"{state.delivered[seat]} of {counted(design.keys_to_win, 'key')} home"
    return home if state.carrying[seat] == EMPTY else f"{home}, 1 in hand"


def purse_in_words(state: State, design: Design, seat: int) -> str:
    purse = counted(state.purse[seat], "coin")
    return f"{purse} (income {income_of(state, design, seat)})" if state.extra_income[seat] else purse


def _beside(state: State, design: Design, labels: Labels) -> Iterator[str]:
    yield f"Income: {counted(state.income, 'coin')} a turn"
    for seat in range(2):
        slots = [
            "[empty slot]" if item == EMPTY else f"[{_item(labels, item, exits)}]"
            for item, exits in stored_items(state, seat)
        ]
        purse = purse_in_words(state, design, seat)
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
    return _table(state, design, labels, NOBODY)


def _table(state: State, design: Design, labels: Labels, viewer: int) -> str:
    pairs = zip_longest(_board(state, viewer), _beside(state, design, labels), fillvalue="")
    return "\n".join([*(f"{left:<{SIDE * _CELL + 4}}{right}".rstrip() for left, right in pairs), _LEGEND])


def _spaces(spaces: int) -> list[str]:
    return [SPACE_NAMES[space] for space in range(SPACES) if spaces >> space & 1]


def seat_view(state: State, design: Design, labels: Labels, seat: int) -> str:
    if state.hidings_made < 2:
        # The shop has yet to open.
        return "\n".join([*map(str.rstrip, _board(state, seat)), _LEGEND, "Where do you hide the other's keys?"])
    lines = [_table(state, design, labels, seat)]
    lines.append(f"You are {'@&'[seat]} on {SPACE_NAMES[state.position[seat]]}.")
    if state.searched[seat]:
        lines.append(f"You have searched {' '.join(_spaces(state.searched[seat]))}.")
    lines += news_for(state, design, labels, seat)
    if state.seat == seat and not state.over and not state.script.question and must_buy(state, design):
        lines.append("You must buy in this turn, if you can.")
    return "\n".join(lines)


def describe(state: State, design: Design, labels: Labels, action: int) -> tuple[str, ...]:
    seat, verb, source = state.seat, verb_of(action), source_of(action)
    if verb == END:
        return ("end your turn",)
    if verb == ANSWER:
        return (answer_in_words(state, design, labels, option_of(action)),)
    if verb == HIDE:
        first, second, third = _spaces(design.hiding[detail_of(action)])
        return "hide on", f"{first},", second, f"and {third}"
    if verb in (USE, DISCARD):
        item = state.stored[seat, source]
        stored = f"{_item(labels, item, state.stored_exits[seat, source])} from slot {source + 1}"
        if verb == DISCARD:
            return (f"discard {stored}",)
        return f"use {stored}", *_use(state, design, labels, item, target_of(action))
    item = state.ware[source]
    buy = f"buy {_item(labels, item, state.ware_exits[source])} for {state.price[source]} (place {source + 1})"
    if verb == BUY_TO_STORE:
        return buy, "and store it"
    return buy, *(_use(state, design, labels, item, target_of(action)) or ["and use it"])


def _use(state: State, design: Design, labels: Labels, item: int, target: int) -> tuple[str, ...]:
    """What an item is used on. Nothing, for one that takes no target."""
    effect = design.items.effect[item]
    if effect in (PIECE, ROTATE):
        space, exits = unlaid(target)
        does = "and build on" if effect == PIECE else "and turn"
        return f"{does} {SPACE_NAMES[space]}", f"as {_PIECES[exits]} {EXIT_NAMES[exits]}"
    if effect == RESERVE:
        return (f"and reserve {labels['items'][state.ware[target]]} (place {target + 1})",)
    wordings = {MOVE: "and walk to {}", JUMP: "and jump to {}", DEVOLVE: "and make {} level 1"}
    return (wordings[effect].format(SPACE_NAMES[target]),) if effect in wordings else ()
