"""Counters, statuses and titles, what cards carry, and damage."""

from ...engine.compiler.inlining import apart, inline
from ...engine.compiler.native import note
from ...engine.language import machine as m
from ...engine.language.decoding import Fixed
from ...engine.language.machine import NONE
from ...engine.rules.zones import store_of
from .standing import bonus
from .state import DAMAGED, DEALS_MORE, GAINS_NUMBER, LOSES_NUMBER, RUNS_OUT, THE_TABLE, Design, State

PIERCES = m.CARD  # an event's frame has no card, so that of damage keeps there whether it ignores armor


@inline
def number_of(state: State, design: Design, who: int, number: Fixed) -> int:
    return state.numbers[number, who]


@inline
def set_number(state: State, design: Design, who: int, number: Fixed, value: int) -> None:
    """Within its limits."""
    value = max(design.least[number], min(value, design.most[number]))
    if value != state.numbers[number, who]:
        note(state, "number", who, number, state.numbers[number, who], value)
    state.numbers[number, who] = value


@inline
def add_number(state: State, design: Design, who: int, number: Fixed, amount: int) -> None:
    set_number(state, design, who, number, state.numbers[number, who] + amount)


@apart
def change_aloud(state: State, design: Design, who: int, number: int, amount: int) -> None:
    """As `add_number`, for one that some trigger names."""
    before = state.numbers[number, who]
    add_number(state, design, who, number, amount)
    after = state.numbers[number, who]
    if who != THE_TABLE and after != before:
        if after <= 0 < before and m.is_heard(state, RUNS_OUT, who):
            m.announce(state, RUNS_OUT, who, 0, 0, number)
        event = GAINS_NUMBER if after > before else LOSES_NUMBER
        if m.is_heard(state, event, who):
            m.announce(state, event, who, abs(after - before), 0, number)


def set_title(state: State, design: Design, number: int, seat: int) -> None:
    state.numbers[number, THE_TABLE] = seat + 1
    note(state, "title", THE_TABLE if seat == NONE else seat, number)


def set_status(state: State, design: Design, who: int, number: int, value: int) -> None:
    if state.numbers[number, who] != value:
        if value:
            note(state, "status", who, number)
        else:
            note(state, "status_ends", who, number)
    state.numbers[number, who] = value


def set_trait(state: State, design: Design, who: int, number: int, value: int, first: int) -> None:
    """To a suit, say. Among the names of all such things, that trait's start at `first`."""
    state.numbers[number, who] = value + 1
    note(state, "trait", who, number, 0 if value == NONE else first + value)


def mark_of(state: State, design: Design, copy: int, mark: int) -> int:
    return state.marks.values[copy * design.marks + mark]


def set_mark(state: State, design: Design, copy: int, mark: int, value: int) -> None:
    state.marks.values[copy * design.marks + mark] = max(value, 0)


def role_of(state: State, design: Design, seat: int) -> int:
    return state.role[seat]


@apart
def deal_damage(state: State, design: Design, who: int, whom: int, amount: int, this: int, pierces: int) -> None:
    if this != NONE and amount > 0:
        amount += bonus(state, design, DEALS_MORE, who, store_of(state).row[this])
    if amount > 0 and m.is_heard(state, DAMAGED, whom):
        m.announce(state, DAMAGED, whom, who, amount, this)
        state.script.stack[state.script.frame + PIERCES] = pierces
    elif amount > 0:
        take_damage(state, design, whom, amount, pierces)


@apart
def take_damage(state: State, design: Design, who: int, amount: int, pierces: int) -> None:
    note(state, "damage", who, amount)
    stopped = 0 if design.armor == NONE or pierces else min(amount, state.numbers[design.armor, who])
    if stopped:
        change_aloud(state, design, who, design.armor, -stopped)
    change_aloud(state, design, who, design.health, stopped - amount)


def prevent_damage(state: State, design: Design, amount: int) -> None:
    stack = state.script.stack
    detail = stack[state.script.frame + m.CAUSE] + m.FIRST_DETAIL + 1
    stack[detail] = max(0, stack[detail] - amount)
