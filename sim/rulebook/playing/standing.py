"""What cards do by being where they are: abilities that wait for an event, and bonuses to prices and damage."""

from ...engine.compiler.inlining import apart, inline
from ...engine.compiler.native import note
from ...engine.language import machine as m
from ...engine.language.machine import NONE
from ...engine.rules.zones import NO_COPY, first_copy, next_copy, store_of
from ...engine.schema.limits import MAX_CARDS
from .finding import DEED_SEAT, DEED_VERB, has_row, zone_of
from .frames import enter
from .state import COSTS_LESS, IN_HAND, IN_RULES, ITSELF, OWNED, THE_RULES, THIS, Design, State

EVENT, ROW, WHERE, PROGRAM = range(4)
WHICH, AMOUNT, ROWS, FIRST_ONLY = 0, 3, 4, 5


@inline
def is_heeded(state: State, design: Design, event: int, who: int, row: int) -> bool:
    return design.heeded[event, row >> 6] >> (row & 63) & 1 != 0 and m.is_heard(state, event, who)


def _next_copy_in(state: State, design: Design, seat: int, row: int, where: int, after: int) -> int:
    """Of a seat's copies of a card that lie there, the lowest from `after` on. Moves in between do not upset that."""
    store, found = store_of(state), NONE
    for place in range(store.per_seat):
        if where == OWNED or place == (design.hand if where == IN_HAND else design.play_area):
            copy = first_copy(store, zone_of(state, design, seat, place))
            while copy != NO_COPY:
                if store.row[copy] == row and copy >= after and (found == NONE or copy < found):
                    found = copy
                copy = next_copy(store, copy)
    return found


@apart
def poll(state: State, design: Design, frame: int, seat: int) -> bool:
    """Start the seat's next ability that waits for this event. The rules' own go after everyone's."""
    store, stack = store_of(state), state.script.stack
    event, who = stack[frame + m.WHAT], stack[frame + m.YOU]
    if not design.standing_events >> event & 1:
        return False
    index, after = divmod(stack[frame + m.NEWEST], MAX_CARDS + 1)
    while index < design.ability_count:
        row, where, copy = design.abilities[index, ROW], design.abilities[index, WHERE], NONE
        if design.abilities[index, EVENT] != event:
            pass
        elif where == IN_RULES:
            copy = 0 if after == 0 and stack[frame + m.CURSOR] == state.players - 1 else NONE
        elif where == ITSELF:
            copy = stack[frame + m.FIRST_DETAIL]
            copy = copy if seat == who and store.row[copy] == row and copy >= after else NONE
        elif store.owned[seat, row] and not state._seats_out >> seat & 1:
            copy = _next_copy_in(state, design, seat, row, where, after)
        if copy != NONE:
            stack[frame + m.NEWEST] = index * (MAX_CARDS + 1) + copy + 1
            program = design.abilities[index, PROGRAM]
            if where == IN_RULES:
                stack[enter(state, design, program, THE_RULES, who, program) + m.CAUSE] = frame
            else:
                stack[enter(state, design, program, row, seat, copy) + m.CAUSE] = frame
            return True
        index, after = index + 1, 0
    return False


def set_off(state: State, design: Design, is_seen: int) -> None:
    """An ability's event has turned out to be the one that it waits for."""
    row = state.script.stack[state.script.frame + m.CARD]
    m.count_step(state, row)
    if is_seen:
        takes_effect(state, design, state.script.stack[state.script.frame + m.YOU], row)


def pass_over_copies(state: State, design: Design) -> None:
    """Who declines to use one copy of a card is not asked about the others."""
    stack = state.script.stack
    cursor = stack[state.script.frame + m.CAUSE] + m.NEWEST
    stack[cursor] = (stack[cursor] // (MAX_CARDS + 1) + 1) * (MAX_CARDS + 1)


def takes_effect(state: State, design: Design, who: int, card: int) -> None:
    if card != THE_RULES:
        note(state, "takes_effect", who, card)


def spare(state: State, design: Design, seat: int) -> None:
    """The card that is being played will not affect a seat."""
    stack = state.script.stack
    stack[stack[state.script.frame + m.CAUSE] + m.FIRST_DETAIL + 1] |= 1 << seat
    note(state, "spared", seat)


@inline
def has_bonuses(state: State, design: Design) -> bool:
    return design.bonus_count | design.discount | state.script.modifiers != 0


@inline
def price_of(state: State, design: Design, who: int, copy: int) -> int:
    row = store_of(state).row[copy]
    if not has_bonuses(state, design):
        return design.price[row]
    less = design.discount * state.marks.values[copy * design.marks + design.discount_mark]
    return max(0, design.price[row] - less - bonus(state, design, COSTS_LESS, who, row))


@apart
def bonus(state: State, design: Design, which: int, who: int, row: int) -> int:
    """The sum of those in force for a seat that go with this card."""
    total, effect = 0, m.next_modifier(state, which, who, NONE)
    while effect != NONE:
        rows, first_only = m.modifier_value(state, effect, 1), m.modifier_value(state, effect, 2)
        total += m.modifier_value(state, effect, 0) * _applies(state, design, which, who, row, rows, first_only)
        effect = m.next_modifier(state, which, who, effect)
    for index in range(design.bonus_count):
        rows, first_only = design.bonuses[index, ROWS], design.bonuses[index, FIRST_ONLY]
        if design.bonuses[index, WHICH] == which and _applies(state, design, which, who, row, rows, first_only):
            giver, where = design.bonuses[index, ROW], design.bonuses[index, WHERE]
            total += design.bonuses[index, AMOUNT] * _copies_at_work(state, design, who, giver, where)
    return total


def _copies_at_work(state: State, design: Design, seat: int, row: int, where: int) -> int:
    if where == IN_RULES:
        return 1
    count, copy = 0, _next_copy_in(state, design, seat, row, where, 0)
    while copy != NONE:
        count, copy = count + 1, _next_copy_in(state, design, seat, row, where, copy + 1)
    return count


def _applies(state: State, design: Design, which: int, who: int, row: int, rows: int, first_only: int) -> int:
    deeds, before = state.deeds, 0
    for index in range(deeds.length if first_only and deeds.turn == state.turns else 0):
        copy = deeds.values[index] & (1 << DEED_SEAT) - 1
        is_theirs = deeds.values[index] == (first_only - 1) << DEED_VERB | who << DEED_SEAT | copy
        before += int(is_theirs) * has_row(design, rows, store_of(state).row[copy])
    # A price is paid before its card is played, and damage is dealt after.
    return has_row(design, rows, row) * int(before <= int(which != COSTS_LESS))


@apart
def stays_in_play(state: State, design: Design, copy: int) -> int:
    """Whether it says so, or some effect of it outlasts this turn."""
    effects, row = state.script.effects, store_of(state).row[copy]
    stays = design.stays[row]
    for effect in range(0, state.script.lasting, m.LASTING_ROW):
        ends_now = effects[effect + m.CLOCK] == state.turn and effects[effect + m.TURNS_LEFT] <= 0
        is_its = effects[effect + m.SAVED + m.CARD] == row and effects[effect + m.SAVED + THIS] == copy
        stays |= int(is_its and effects[effect + m.USES] != 0 and not ends_now)
    return stays
