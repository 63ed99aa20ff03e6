"""Find, count and list cards.

A `rows` argument is the number of one of the design's sets. A `page` is as much of a set as fits in one word, so that
its function needs no loop over words: for a long sheet, the assembler calls it once for each.
"""

from ...engine.compiler.inlining import apart, inline
from ...engine.compiler.native import count_bits, lowest_bit, without_lowest_bit
from ...engine.language.decoding import Fixed
from ...engine.language.machine import NONE
from ...engine.rules.moving import refill_under
from ...engine.rules.state import NOBODY
from ...engine.rules.zones import NO_COPY, OWNER, SIZE, first_copy, next_copy, store_of
from .frames import append, close_list, list_length, listed, new_list, still_listed, you
from .state import BITS, OWNERS, PLAYED_BY, WORD, YOURS, Design, State

EVERY_ROW = 0  # the first set
DEED_SEAT, DEED_VERB = 16, 24  # where they are in an entry of `state.deeds`


@inline
def zone_of(state: State, design: Design, seat: int, place: Fixed) -> int:
    return design.table_zones + seat * store_of(state).per_seat + place


@inline
def located(state: State, design: Design, zone: int) -> int:
    return zone if zone >= 0 else zone_of(state, design, you(state), YOURS - zone)


@inline
def target_for(state: State, design: Design, zone: int, copy: int, who: int) -> int:
    """As `located`, where a zone may be that of the card's owner."""
    if zone > OWNERS:
        return located(state, design, zone)
    owner = owner_of(state, design, copy)
    return zone_of(state, design, who if owner == NOBODY else owner, OWNERS - zone)


@inline
def owner_of(state: State, design: Design, copy: int) -> int:
    store = store_of(state)
    return store.facts[store.zone[copy], OWNER]


def zone_now(state: State, design: Design, copy: int) -> int:
    return store_of(state).zone[copy]


def played_by(state: State, design: Design, copy: int) -> int:
    return state.marks.values[copy * design.marks + PLAYED_BY] - 1


@inline
def has_row(design: Design, rows: int, row: int) -> int:
    return design.sets[rows, row >> 6] >> (row & 63) & 1


@inline
def is_among(state: State, design: Design, copy: int, rows: Fixed) -> int:
    return has_row(design, rows, store_of(state).row[copy])


def is_in(state: State, design: Design, copy: int, zone: int) -> int:
    return int(store_of(state).zone[copy] == located(state, design, zone))


@inline
def cell_of(state: State, design: Design, copy: int, column: Fixed) -> int:
    return design.cells[column, store_of(state).row[copy]]


@inline
def rows_in(state: State, design: Design, index: int, page: int) -> int:
    """A bit for each row of a page that a zone with no order has."""
    return store_of(state).present[index, design.pages[page, WORD]] & design.pages[page, BITS]


@inline
def first_row(design: Design, page: int, bits: int) -> int:
    return design.pages[page, WORD] * 64 + lowest_bit(bits)


@inline
def size_of_zone(state: State, design: Design, zone: int) -> int:
    return store_of(state).facts[located(state, design, zone), SIZE]


@inline
def count_in(state: State, design: Design, zone: int, page: Fixed) -> int:
    """In a zone with no order."""
    index = located(state, design, zone)
    bits, count = rows_in(state, design, index, page), 0
    while bits:
        count += store_of(state).copies[index, first_row(design, page, bits)]
        bits = without_lowest_bit(bits)
    return count


@apart
def count_in_order(state: State, design: Design, zone: int, rows: Fixed) -> int:
    store, count = store_of(state), 0
    copy = first_copy(store, located(state, design, zone))
    while copy != NO_COPY:
        count += has_row(design, rows, store.row[copy])
        copy = next_copy(store, copy)
    return count


@inline
def count_owned(state: State, design: Design, seat: int, page: Fixed) -> int:
    bits, count = design.pages[page, BITS], 0
    while bits:
        count += store_of(state).owned[seat, first_row(design, page, bits)]
        bits = without_lowest_bit(bits)
    return count


@inline
def worth_owned(state: State, design: Design, seat: int, page: Fixed) -> int:
    bits, total = design.pages[page, BITS], 0
    while bits:
        row = first_row(design, page, bits)
        total += store_of(state).owned[seat, row] * design.worth[row]
        bits = without_lowest_bit(bits)
    return total


@inline
def empty_piles(state: State, design: Design, zone: int, page: Fixed) -> int:
    """A pile is all the copies of one card in the supply. A card that was left out has none."""
    stocked = design.stocked[design.pages[page, WORD]] & design.pages[page, BITS]
    return count_bits(stocked & ~rows_in(state, design, zone, page))


def _add_zone(state: State, design: Design, cards: int, index: int, rows: int) -> None:
    store = store_of(state)
    copy = first_copy(store, index)
    while copy != NO_COPY:
        if has_row(design, rows, store.row[copy]):
            append(state, design, cards, copy)
        copy = next_copy(store, copy)


@apart
def list_zone(state: State, design: Design, zone: int, rows: int) -> int:
    """From the top if it is ordered, and otherwise in the sheet's order."""
    cards = new_list(state, design, size_of_zone(state, design, zone))
    _add_zone(state, design, cards, located(state, design, zone), rows)
    return close_list(state, cards)


@apart
def list_place(state: State, design: Design, place: int, rows: int) -> int:
    """The cards in every seat's zone of one name."""
    cards = new_list(state, design, store_of(state).made)
    for seat in range(state.players):
        _add_zone(state, design, cards, zone_of(state, design, seat, place), rows)
    return close_list(state, cards)


@apart
def list_owned(state: State, design: Design, seat: int, rows: int) -> int:
    store = store_of(state)
    cards = new_list(state, design, store.made)
    for place in range(store.per_seat):
        _add_zone(state, design, cards, zone_of(state, design, seat, place), rows)
    return close_list(state, cards)


@apart
def list_again(state: State, design: Design, earlier: int, rows: int, unmoved: int) -> int:
    cards = new_list(state, design, list_length(state, design, earlier))
    for index in range(list_length(state, design, earlier)):
        copy = still_listed(state, design, earlier, index) if unmoved else listed(state, earlier, index)
        if copy != NONE and is_among(state, design, copy, rows):
            append(state, design, cards, copy)
    return close_list(state, cards)


@apart
def list_deeds(state: State, design: Design, seat: int, verb: int, rows: int) -> int:
    """The cards that a seat has played, say, in this turn."""
    deeds = state.deeds
    cards = new_list(state, design, deeds.length)
    for index in range(deeds.length if deeds.turn == state.turns else 0):
        copy = deeds.values[index] & (1 << DEED_SEAT) - 1
        is_theirs = deeds.values[index] == verb << DEED_VERB | seat << DEED_SEAT | copy
        if is_theirs and is_among(state, design, copy, rows) and state.script.stack[cards] < store_of(state).made:
            append(state, design, cards, copy)
    return close_list(state, cards)


@apart
def list_end(state: State, design: Design, zone: int, count: int, bottom: int, refills: int) -> int:
    """The top or bottom cards of an ordered zone, from that end."""
    store, index = store_of(state), located(state, design, zone)
    if refills and not bottom and store.facts[index, SIZE] < count:
        refill_under(state, index)
    cards, stack = list_zone(state, design, index, EVERY_ROW), state.script.stack
    for place in range(stack[cards] // 2 if bottom else 0):
        low, high = cards + 1 + place, cards + stack[cards] - place
        stack[low], stack[high] = stack[high], stack[low]
    stack[cards] = max(0, min(stack[cards], count))
    return close_list(state, cards)


def end_card(state: State, design: Design, zone: int, bottom: int) -> int:
    store = store_of(state)
    copy = first_copy(store, located(state, design, zone))
    while bottom and copy != NO_COPY and next_copy(store, copy) != NO_COPY:
        copy = next_copy(store, copy)
    return copy


@apart
def count_alike(state: State, design: Design, cards: int, column: int, how: int) -> int:
    """Of a column's values among some cards: how many differ (0), the most that are alike (1), the longest run (2)."""
    best = 0
    for index in range(list_length(state, design, cards)):
        value = cell_of(state, design, listed(state, cards, index), column)
        if how == 0:
            best += int(value != NONE and _count_value(state, design, cards, column, value, index) == 0)
        elif how == 1:
            best = max(best, _count_value(state, design, cards, column, value, list_length(state, design, cards)))
        else:
            run = 1
            while _count_value(state, design, cards, column, value + run, list_length(state, design, cards)):
                run += 1
            best = max(best, run)
    return best


def _count_value(state: State, design: Design, cards: int, column: int, value: int, among: int) -> int:
    count = 0
    for index in range(among):
        count += int(value != NONE and cell_of(state, design, listed(state, cards, index), column) == value)
    return count
