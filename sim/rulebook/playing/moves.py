"""Bring cards into the game, move them, show them and play them."""

from ...engine.compiler.inlining import apart, inline
from ...engine.compiler.native import note, without_lowest_bit
from ...engine.language import machine as m
from ...engine.language.decoding import Fixed
from ...engine.language.machine import NONE
from ...engine.rules.knowledge import show_copy
from ...engine.rules.moving import (
    draw_run,
    make_copies,
    move_copy,
    move_every,
    move_stack,
    move_top,
    next_to_deal,
    sink,
)
from ...engine.rules.shuffling import shuffle_at
from ...engine.rules.state import NOBODY
from ...engine.rules.zones import (
    BOUGHT,
    DRAWN,
    NO_COPY,
    ORDERED,
    OWNER,
    PLAYED,
    SIZE,
    VIEWERS,
    stack_of,
    store_of,
)
from ...engine.schema.limits import MAX_CARDS
from .finding import DEED_SEAT, DEED_VERB, first_row, has_row, located, rows_in, target_for, zone_of
from .frames import enter
from .numbers import add_number
from .standing import is_heeded, price_of
from .state import BUY, DID, DISCARD, DRAW, MAX_DEEDS, PLAY, PLAYED_BY, THE_TABLE, Design, State

FROM_THE_TOP, TO_THE_BOTTOM, UNCOUNTED, UNPAID = 16, 32, 64, 128  # flags, above a verb
_VERB = FROM_THE_TOP - 1


@apart
def bring_in(state: State, design: Design, zone: int, counts: int, rows: int, shuffled: int) -> None:
    """New copies, as many of each card as one of `design.counts` says."""
    store, index, before = store_of(state), located(state, design, zone), store_of(state).made
    for row in range(store.kinds - 1, -1, -1):
        if design.counts[counts, row] and has_row(design, rows, row):
            make_copies(state, index, row, min(design.counts[counts, row], MAX_CARDS - store.made))
    state.marks.length = store.made * design.marks
    for place in range(before * design.marks, state.marks.length):
        state.marks.values[place] = 0
    note(state, "brought_in", store.made - before, index)
    if shuffled:
        shuffle_at(state, index)


@inline
def _tell(state: State, who: int, verb: int, copy: int, source: int, target: int) -> None:
    """For a replay, and for a person at the table, who reads only what their seat sees."""
    store = store_of(state)
    viewers = store.facts[source, VIEWERS] | store.facts[target, VIEWERS]
    if viewers == store.everyone:
        note(state, "moved", who, verb, store.row[copy], source, target)
    else:
        giver, taker = store.facts[source, OWNER], store.facts[target, OWNER]
        giver = giver if giver != NOBODY and viewers >> giver & 1 else NOBODY
        taker = taker if taker != NOBODY and viewers >> taker & 1 else NOBODY
        note(state, "moved_unseen", who, verb, store.row[copy], source, target, giver, taker)


@inline
def _tell_of_run(state: State, who: int, verb: int, copy: int, count: int, target: int) -> None:
    """So many copies, from this one down."""
    for _ in range(count):
        _tell(state, who, verb, copy, store_of(state).zone[copy], target)
        copy = store_of(state).below[copy]


@apart
def _keep_track(state: State, design: Design, copy: int, who: int, verb: int) -> None:
    """A card that moves drops all that it carries."""
    for mark in range(design.marks):
        state.marks.values[copy * design.marks + mark] = 0
    if design.marks and who != THE_TABLE:
        state.marks.values[copy * design.marks + PLAYED_BY] = who + 1
    deeds = state.deeds
    if design.logs_deeds >> verb & 1 and state.has_begun:
        deeds.length = deeds.length if deeds.turn == state.turns else 0
        deeds.turn, deeds.length = state.turns, min(deeds.length + 1, MAX_DEEDS)
        deeds.values[deeds.length - 1] = verb << DEED_VERB | who << DEED_SEAT | copy


@inline
def carry(state: State, design: Design, copy: int, zone: int, who: int, how: Fixed) -> None:
    """Move one card. `how` is its verb, with any flags."""
    store, verb = store_of(state), how & _VERB
    source, target, row = store.zone[copy], target_for(state, design, zone, copy, who), store.row[copy]
    if not how & UNPAID and (verb == BUY or (verb == PLAY and design.pays_to_play)):
        add_number(state, design, who, design.currency, -price_of(state, design, who, copy))
    _tell(state, who, verb, copy, source, target)
    if how & FROM_THE_TOP and store.facts[source, ORDERED] and store.tops[stack_of(store, source)] == copy:
        move_top(state, source, target)
    else:
        move_copy(state, copy, target)
    if how & TO_THE_BOTTOM:
        sink(store, target)
    taker = store.facts[target, OWNER]
    if verb == PLAY:
        store.tally[row, PLAYED, who] += 1
    elif taker != NOBODY and not how & UNCOUNTED:
        if verb == DRAW:
            store.tally[row, DRAWN, taker] += 1
        elif store.facts[source, OWNER] == NOBODY:
            store.tally[row, BOUGHT, taker] += 1
    if design.marks or design.logs_deeds:
        _keep_track(state, design, copy, who, verb)


def next_card(state: State, design: Design, zone: int, who: int) -> int:
    """The top card, once an empty deck has been made anew. From a zone with no order, it is a random one."""
    return next_to_deal(state, located(state, design, zone), NOBODY if who == THE_TABLE else who)


@inline
def draw_cards(state: State, design: Design, zone: int, to: int, count: int, who: int) -> None:
    """The quick way from an ordered deck to a seat's zone, where no card cares."""
    store, source, target = store_of(state), located(state, design, zone), located(state, design, to)
    left = min(count, store.made)
    while left > 0 and next_to_deal(state, source, who) != NO_COPY:
        # A seat that is barred from a card may have to pass over each.
        run = min(left, store.facts[source, SIZE]) if state._barred[who] == NOBODY else 1
        _tell_of_run(state, who, DRAW, store.tops[stack_of(store, source)], run, target)
        draw_run(state, source, target, run, who)
        left -= run


@inline
def discard_zone(state: State, design: Design, zone: int, to: int, who: int) -> None:
    """The quick way, where no card cares."""
    source, target = located(state, design, zone), located(state, design, to)
    if store_of(state).facts[source, SIZE]:
        note(state, "moved_all", who, DISCARD, store_of(state).facts[source, SIZE], source, target)
        move_every(state, source, target)


@inline
def play_quickly(state: State, design: Design, zone: int, to: int, page: Fixed, who: int) -> None:
    """Play all of some cards that only add to a number, from a zone with no order, where no card cares."""
    store, source, target = store_of(state), located(state, design, zone), located(state, design, to)
    bits = rows_in(state, design, source, page)
    while bits:
        row, bits = first_row(design, page, bits), without_lowest_bit(bits)
        copies = store.copies[source, row]
        _tell_of_run(state, who, PLAY, store.tops[stack_of(store, source, row)], copies, target)
        move_stack(state, source, target, row)
        store.tally[row, PLAYED, who] += copies
        add_number(state, design, who, design.quick[row, 0], copies * design.quick[row, 1])


@inline
def resolve(state: State, design: Design, copy: int, who: int) -> None:
    """Do what a card that has been played says, once other cards have had their say."""
    if is_heeded(state, design, DID + PLAY, who, store_of(state).row[copy]):
        m.announce(state, DID + PLAY, who, copy, 0, 0)
    else:
        start_text(state, design, who, copy, 0)


@inline
def start_text(state: State, design: Design, who: int, copy: int, spared: int) -> None:
    row = store_of(state).row[copy]
    if design.plays[row]:
        state.script.stack[enter(state, design, design.plays[row], row, who, copy) + m.SPARED] = spared
        m.count_step(state, row)


def announce_card(state: State, design: Design, event: int, who: int, copy: int) -> None:
    state.cancelled = False
    if who != THE_TABLE and is_heeded(state, design, event, who, store_of(state).row[copy]):
        m.announce(state, event, who, copy, 0, 0)


def was_cancelled(state: State, design: Design) -> int:
    return int(state.cancelled)


def reveal(state: State, design: Design, copy: int, who: int) -> None:
    store = store_of(state)
    show_copy(state, copy, store.everyone)
    note(state, "revealed", who, store.row[copy], store.zone[copy])


def look(state: State, design: Design, copy: int, who: int) -> None:
    store = store_of(state)
    show_copy(state, copy, 1 << who)
    note(state, "looked", who, store.row[copy], store.zone[copy])


@apart
def shuffle(state: State, design: Design, zone: int) -> None:
    shuffle_at(state, located(state, design, zone))
    note(state, "shuffled", located(state, design, zone))


@apart
def gather(state: State, design: Design, zone: int, box: int) -> None:
    """Every card that has not been put back in the box."""
    target = located(state, design, zone)
    for index in range(store_of(state).zones):
        if index != box:
            move_every(state, index, target)
    for place in range(state.marks.length):
        state.marks.values[place] = 0
    note(state, "gathered", target)


@apart
def swap_zones(state: State, design: Design, zone: int, other: int, spare: int) -> None:
    """By way of a `spare` zone that nobody sees."""
    first, second = located(state, design, zone), located(state, design, other)
    if first != second:
        move_every(state, first, spare)
        move_every(state, second, first)
        move_every(state, spare, second)
        note(state, "swapped", first, second)


@apart
def pass_zones(state: State, design: Design, place: int, step: int, spare: int) -> None:
    """Each seat's cards go to the next seat that is in: to its left for a `step` of 1, and to its right for -1."""
    taker = NONE
    for count in range(state.players):
        seat = (state.players - step * count) % state.players
        if not state._seats_out >> seat & 1:
            zone = zone_of(state, design, seat, place)
            move_every(state, zone, spare if taker == NONE else taker)
            taker = zone
    if taker != NONE:
        move_every(state, spare, taker)
        note(state, "passed", int(step < 0))
