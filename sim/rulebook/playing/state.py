"""The records of a game in words, and the numbers that its programs and its functions agree on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.language import machine
from ...engine.rules.state import GameDesign, GameState, scratch
from ...engine.schema.fields import Floats, Ints, Span, array, counter
from ...engine.schema.limits import MAX_CARDS, MAX_KINDS, MAX_SEATS
from ...engine.schema.params import param
from ...engine.schema.records import fields, layout, offset_of
from ...engine.schema.sheets import Deck, sheet

MAX_NUMBERS, MAX_COLUMNS, MAX_SETS, MAX_PROGRAMS, MAX_MOVES = 64, 40, 4096, 4096, 4096
MAX_MARKS, MAX_GAUGES, MAX_DEEDS, MAX_SENTENCES = 10, 16, 256, 8192
SET_WORDS = (MAX_KINDS + 63) // 64
MAX_PAGES = MAX_SETS * SET_WORDS
WORD, BITS = range(2)  # the columns of `pages`
UNLIMITED = 10**9
RICH = 63  # with up to this much money, what a seat can pay for is looked up

THE_TABLE = MAX_SEATS  # in a seat's place, for a number or a deed that is no player's
THE_RULES = MAX_KINDS  # in a card's place, for a program that is the rules' own
# Every frame keeps here its card's copy, or for the rules, the number of its program.
THIS = machine.FIRST_REGISTER + 1

# The numbers that every game has. Those that its rules declare come after them.
TURNS_TAKEN, OUT_OF_ROUND, EXTRA_TURNS, LOST_TURNS, ROUND, REVERSED, FIRST_PLAYER, FIRST_DECLARED = range(8)
COUNTER, STATUS, TITLE = 0, -1, -2
PLAYED_BY = 0  # a card's first mark: one more than the seat that put it where it is

# What can be done with a card. For the first few, each has an event before it and one after.
VERBS = ("play", "buy", "gain", "draw", "discard", "trash", "reveal", "put", "take", "give", "destroy", "remove")
PLAY, BUY, GAIN, DRAW, DISCARD, TRASH, REVEAL, PUT, TAKE, GIVE, DESTROY, REMOVE = range(len(VERBS))
HEARD_VERBS = PUT
WOULD, DID = machine.FIRST_EVENT, machine.FIRST_EVENT + HEARD_VERBS
DAMAGED, GAINS_NUMBER, LOSES_NUMBER, RUNS_OUT, GAME_ENDS, KNOCKED_OUT = range(DID + HEARD_VERBS, DID + HEARD_VERBS + 6)

# In a program, a zone is its index or else one of these, less its place among a seat's zones.
YOURS, OWNERS = -2, -1002

# Where a card must be for a standing ability or a bonus of its own to work.
IN_HAND, IN_PLAY, OWNED, ITSELF, IN_RULES = range(5)
COSTS_LESS, DEALS_MORE = range(2)


class Marks:
    """What each copy of a card carries: `design.marks` numbers apiece."""

    length: int
    _after_length: int
    values: Ints = array(MAX_CARDS * MAX_MARKS)


class Deeds:
    """What was done with cards in the turn `turn`, if any text asks. Each entry has a verb, a seat and a copy."""

    length: int
    _after_length: int
    turn: int
    values: Ints = array(MAX_DEEDS)


@dataclass(frozen=True)
class _Growing:
    """A record whose `values` are copied only as far as its `length`."""

    cls: type

    def layout(self) -> np.dtype[np.void]:
        return layout(fields(self.cls), {})

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        yield Span(0, offset_of(part, "values"))
        yield Span(offset_of(part, "values"), 0, reset=False, counted_at=offset_of(part, "length"))


def _growing(cls: type) -> Any:
    return _Growing(cls)


class State(GameState):
    script: machine.Script = machine.script()
    numbers: Ints = array("numbers", MAX_SEATS + 1)  # counters, statuses and titles, by seat and then the table's
    marks: Marks = _growing(Marks)
    deeds: Deeds = _growing(Deeds)
    sealed: Ints = array(MAX_SEATS)  # each seat's choice, while all choose at once
    # For bots' lists: a bit for each verb among the options, and for each card's row, less any multiple of 64.
    # Some may be set for options that were dropped.
    verbs_offered: int
    rows_offered: int
    leading_rows: int  # of the first 64, those that the options are known to start with, once each and in order
    cancelled: bool  # whether the last event was
    has_begun: bool  # the first turn
    is_ending: bool
    last_round: int  # once it is known
    loop: int  # the line of the rules' last loop
    stuck: int  # the line that left a player with no move
    standing: Ints = array(MAX_SEATS)  # by what decides the winner: more is better
    beaten: int  # as the winners are found, a bit for each seat that is not one
    way: Floats = array(MAX_SEATS)
    elapsed: float
    gauge_starts: Ints = scratch(MAX_GAUGES, MAX_SEATS)
    decisions: int = counter("Decisions with more than one option")
    reached: Ints = scratch("sentences")  # in any game so far, if the design traces them


class Cards(Deck):
    """The columns that the rules mention are read by `prepare`."""


class Layout(GameDesign):
    """All of a design but its sheet, which each rules file declares in its own way."""

    setup_seconds: float = param(120.0, "Setting up", low=0, high=7200, assumed=True, key="clock.setup_seconds")
    turn_seconds: float = param(8.0, "Each turn", low=0, high=600, assumed=True, key="clock.turn_seconds")
    decision_seconds: float = param(5.0, "Each decision", low=0, high=600, assumed=True, key="clock.decision_seconds")

    programs: machine.Programs = machine.programs()
    starts: Ints = array(MAX_PROGRAMS)  # the first is the game itself
    lengths: Ints = array(MAX_PROGRAMS)  # of their frames
    exits: Ints = array(MAX_PROGRAMS)  # where a phase goes on when it is ended early
    lists: Ints = array(MAX_SEATS)  # each bot's program
    final_scoring: int
    standings: int
    ending_line: int
    expected: int  # while an example is run

    sets: Ints = array(MAX_SETS, SET_WORDS)  # of rows, as bits
    folded: Ints = array(MAX_SETS)  # each set's words, joined into one
    pages: Ints = array(MAX_PAGES, 2)
    cells: Ints = array(MAX_COLUMNS, MAX_KINDS)
    plays: Ints = array(MAX_KINDS)  # each card's program, or 0
    quick: Ints = array(MAX_KINDS, 2)  # for a card that only adds to one number: which, and how much
    price: Ints = array(MAX_KINDS)
    affordable: Ints = array(RICH + 1, SET_WORDS)  # with so much money, at the printed prices
    worth: Ints = array(MAX_KINDS)  # the part of it that is always the same
    counts: Ints = array(MAX_COLUMNS, MAX_KINDS)  # the copies that each sentence of the setup brings in
    stays: Ints = array(MAX_KINDS)  # in play, when the rest are cleared away
    stocked: Ints = array(SET_WORDS)  # the rows of which the supply has any at the start
    heeded: Ints = array(machine.MAX_EVENTS, SET_WORDS)  # the rows for which a card's event is worth announcing

    numbers: int
    first_values: Ints = array(MAX_NUMBERS)
    head_starts: Ints = array(MAX_NUMBERS)  # for each seat after the first
    least: Ints = array(MAX_NUMBERS)
    most: Ints = array(MAX_NUMBERS)
    is_tables: Ints = array(MAX_NUMBERS)
    sorts: Ints = array(
        MAX_NUMBERS
    )  # for showing it: COUNTER, STATUS, TITLE, or where its trait starts among the things
    marks: int
    logs_deeds: int  # a bit for each verb
    teams: int
    own_decks: bool
    currency: int
    pays_to_play: bool
    discount: int  # for each of a mark that a card carries
    discount_mark: int
    armor: int
    health: int
    table_zones: int
    hand: int  # these two as places among a seat's zones
    play_area: int

    # Standing abilities, as (event, row, where, program), and bonuses, as (which, row, where, amount, set, first).
    standing_events: int
    ability_count: int
    abilities: Ints = array(MAX_PROGRAMS, 4)
    bonus_count: int
    bonuses: Ints = array(2 * MAX_KINDS, 6)

    # For each place in the rules or a card that asks a question.
    move_action: Ints = array(MAX_MOVES)
    move_first: Ints = array(MAX_MOVES)  # where its options' names start among the "things"
    move_verb: Ints = array(MAX_MOVES)  # for bots' lists
    move_bars: Ints = array(MAX_MOVES)  # whether a seat that is barred from a card must pass it over here


class Design(Layout):
    cards: Cards = sheet(Cards, "cards.csv", group="deck")
