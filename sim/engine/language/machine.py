"""The records that programs run in, and what a game's rules call to start and consult them.

A card being resolved is a frame on a stack, and so is an event that cards may answer. An effect that lasts is a row
of a list. All are plain words in the state, so a game can stop at any question, be copied, and go on.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..compiler.inlining import apart, inline
from ..rules.state import CUT_OFF, NOBODY
from ..rules.turns import keep_going
from ..schema.fields import Ints, Span, array
from ..schema.limits import MAX_KINDS, MAX_SEATS
from ..schema.records import fields, layout, offset_of

NONE = -1  # no thing: there was none to choose, or to find
MAX_INSTRUCTIONS = 2**16
MAX_OPTIONS = 4096
MAX_LASTING = 256
MAX_FRAME = 49
STACK_WORDS = 2**17

# An instruction is an operation, the word of the frame that takes its result, how far on the next is, and operands.
OPERANDS = 5
OPERATION, RESULT, STRIDE, FIRST_OPERAND = range(4)
# The operand that says how many to skip instead, if a test holds. That of a call is whether its result is in a range.
JUMP, LOW, HIGH = range(2, OPERANDS)
# An operand is a word of the frame, in its low bits, plus a constant. So reading one takes no branch.
WORD_BITS = 8

# The events that the engine knows. A game numbers its own from FIRST_EVENT.
TURN_STARTS, TURN_ENDS, TARGETED, USES_WORD, FIRST_EVENT = range(5)
MAX_EVENTS = 30
OWN_EVENTS = (1 << MAX_EVENTS) - 1

# What the deciding seat is asked. From WHICH_PLAYER on, there is one for each kind of thing.
NO_QUESTION, WHETHER, WHICH_OPTION, HOW_MANY, WHICH_ANSWER, WHICH_PLAYER = range(6)

# Every frame starts with these words. That of an event has IN_EVENT for its NEXT instruction.
NEXT, BELOW, CARD, YOU = range(4)
IN_EVENT = -1
# A card's frame goes on with these, and then its program's own.
PLAY, CAUSE, ASKED, SPARED, ZERO, FIRST_REGISTER = range(4, 10)
# PLAY numbers a play that left something lasting, which keeps the card on the table. Otherwise it is one of these.
PASSING, PROBE = 0, -1
# An event's frame goes on with these. Its YOU is the player whom it happens to.
WHAT, FIRST_DETAIL, STAGE, CURSOR, NEWEST, EVENT_FRAME = 4, 5, 8, 9, 10, 11
TRIGGERING, POLLING, ASKING, ANSWERED, CANCELLED = range(5)

# A lasting effect is these words, and then a copy of the frame that made it.
NUMBER, EVENTS, MODIFIER, SEAT, USES, CLOCK, TURNS_LEFT, ENDING, FIRST_VALUE = range(9)
SAVED = FIRST_VALUE + 3
LASTING_ROW = SAVED + MAX_FRAME
UNLIMITED = -1
# It ends as a turn of the CLOCK seat starts or ends. WAITING is AT_END, but in force only once this turn is over.
AT_START, AT_END, WAITING = range(3)

_TRAIL = 8
_FEW_REGISTERS = 8


class Programs:
    """In the design: every card's program."""

    entry: Ints = array(MAX_KINDS)
    # These two have a further row, for the sentences of a rules file.
    frame: Ints = array(MAX_KINDS + 1)  # its length
    key: Ints = array(MAX_KINDS + 1)  # for chance
    usable: Ints = array(MAX_KINDS)  # the program that tells whether it can be played
    answer: Ints = array(MAX_KINDS)  # the program that tells whether it answers an event
    # A bit for each event that it answers only if it happens to its holder, and above those, for each other.
    answers: Ints = array(MAX_KINDS)
    prompts: Ints = array(2**15)  # the bytes of what each card asks, for a person who plays
    code: Ints = array(MAX_INSTRUCTIONS, FIRST_OPERAND + OPERANDS)


class Script:
    """In the state: the cards being resolved, the question that they wait on, and the effects that last."""

    # Each of these three lengths is followed by a 0, since a span that grows is measured by two words.
    top: int
    _after_top: int
    lasting: int
    _after_lasting: int
    choices: int
    _after_choices: int

    frame: int  # where the top one starts
    question: int
    asked_at: int  # the word of the stack that takes the answer
    modifiers: int  # a bit for each that some lasting effect has
    awaited: int  # and for each event that one waits for
    numbered: int
    chances: int  # drawn in the turn `chances_in`
    chances_in: int
    steps: int  # taken by cards in the turn `steps_in`
    steps_in: int
    trail: int  # the cards that ran last, 16 bits each, one more than their rows
    older_trail: int
    endless: bool
    listening: Ints = array(MAX_SEATS)  # a bit for each event that some card cares about, if it happens to that seat
    answers: Ints = array(MAX_SEATS)  # as `Programs.answers`, for all that each seat holds
    options: Ints = array(MAX_OPTIONS)
    effects: Ints = array(MAX_LASTING * LASTING_ROW)
    stack: Ints = array(STACK_WORDS)


@dataclass(frozen=True)
class ProgramsSpec:
    def layout(self) -> np.dtype[np.void]:
        return layout(fields(Programs), {})


@dataclass(frozen=True)
class ScriptSpec:
    def layout(self) -> np.dtype[np.void]:
        return layout(fields(Script), {})

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        yield Span(0, offset_of(part, "options"))
        for name, length in (("stack", "top"), ("effects", "lasting"), ("options", "choices")):
            yield Span(offset_of(part, name), 0, reset=False, counted_at=offset_of(part, length))


def programs() -> Any:
    """Declare `programs` in a design."""
    return ProgramsSpec()


def script() -> Any:
    """Declare `script` in a state."""
    return ScriptSpec()


@inline
def is_resolving(state: Any) -> bool:
    return bool(state.script.top != 0)


@inline
def current_card(state: Any) -> int:
    """The card being resolved, or NONE while an event is on top of it."""
    return int(state.script.stack[state.script.frame + CARD])


@inline
def is_alone(state: Any) -> bool:
    """Whether the card being resolved was played with nothing else going on."""
    return bool(state.script.frame == 0)


def is_repeating(state: Any) -> bool:
    """Whether the card being resolved was set off by something that it did itself. Such a chain may never end."""
    stack, frame = state.script.stack, state.script.frame
    card = stack[frame + CARD]
    if card == NONE or stack[frame + CAUSE] == NONE:
        return False
    while frame:
        frame = stack[frame + BELOW]
        if stack[frame + CARD] == card and stack[frame + CAUSE] != NONE:
            return True
    return False


@inline
def cause(state: Any) -> int:
    """The event that the card being resolved answers or was set off by, or NONE."""
    frame = state.script.stack[state.script.frame + CAUSE]
    return NONE if frame == NONE else int(state.script.stack[frame + WHAT])


@inline
def current_event(state: Any) -> tuple[int, int, int, int, int]:
    """While the question is WHICH_ANSWER: the event, whom it happens to, and its details.

    Those of TARGETED are the card's player, the card, and how many of its steps are done.
    """
    stack, frame = state.script.stack, state.script.frame
    first = frame + FIRST_DETAIL
    return stack[frame + WHAT], stack[frame + YOU], stack[first], stack[first + 1], stack[first + 2]


def lasting_cards(state: Any) -> list[tuple[int, int]]:
    """In plain Python: the seat and the card of each play that is still in force, oldest first."""
    effects, rows = state.script.effects, range(SAVED, state.script.lasting, LASTING_ROW)
    plays = {effects[row + PLAY]: (int(effects[row + YOU]), int(effects[row + CARD])) for row in rows}
    return list(plays.values())


@inline
def push(state: Any, length: int, instruction: int, card: int, seat: int) -> int:
    """Start a frame. If there is no room, the game is cut off, and the frame takes the last one's place."""
    script = state.script
    frame: int = script.top
    if frame + 2 * MAX_FRAME > STACK_WORDS:
        give_up(state)
        frame = script.frame
    script.stack[frame + NEXT], script.stack[frame + BELOW] = instruction, script.frame
    script.stack[frame + CARD], script.stack[frame + YOU] = card, seat
    script.frame, script.top = frame, frame + length
    return frame


@inline
def pop(state: Any) -> None:
    script = state.script
    script.top = script.frame
    script.frame = script.stack[script.frame + BELOW]


@inline
def give_up(state: Any) -> None:
    """Cards have set each other off without end."""
    state.script.endless = True
    if not state.over:
        state.over = CUT_OFF


@inline
def count_step(state: Any, card: int) -> None:
    script = state.script
    script.steps = script.steps + 1 if script.steps_in == state.turns else 1
    script.steps_in = state.turns
    script.older_trail = (script.older_trail & (1 << 32) - 1) << 16 | script.trail >> 32
    script.trail = (script.trail & (1 << 32) - 1) << 16 | card + 1
    keep_going(state)


def looping_cards(state: Any) -> list[int]:
    """In plain Python: the rows of the cards that ran last, if cards kept this game from ending."""
    script = state.script
    # The step that is one too many may be a player's, in a turn that cards have kept going.
    took_the_turn = (
        state._steps > state._max_steps and script.steps_in == state.turns and script.steps * 10 > state._steps
    )
    if state.over != CUT_OFF or not (script.endless or took_the_turn):
        return []
    trail = int(script.older_trail) << 48 | int(script.trail)
    return sorted({(trail >> 16 * back & 0xFFFF) - 1 for back in range(_TRAIL)} - {NONE})


@inline
def push_program(state: Any, design: Any, instruction: int, card: int, seat: int, play: int, event: int) -> int:
    frame = push(state, design.programs.frame[card], instruction, card, seat)
    stack = state.script.stack
    stack[frame + PLAY], stack[frame + CAUSE] = play, event
    stack[frame + ASKED], stack[frame + SPARED], stack[frame + ZERO] = 1 << seat, 0, 0
    # Most frames have only a few registers, and a loop of fixed length costs no mispredicted branch.
    for register in range(_FEW_REGISTERS):
        stack[frame + FIRST_REGISTER + register] = NONE
    for word in range(frame + FIRST_REGISTER + _FEW_REGISTERS, state.script.top):
        stack[word] = NONE
    return frame


@inline
def start_card(state: Any, design: Any, seat: int, card: int) -> None:
    """Put a card's program on top of all that is being resolved. `run` then carries it out."""
    script = state.script
    event = NONE
    if script.top and script.stack[script.frame + NEXT] == IN_EVENT and script.stack[script.frame + STAGE] == ANSWERED:
        event = script.frame
    push_program(state, design, design.programs.entry[card], card, seat, PASSING, event)
    count_step(state, card)


@inline
def is_heard(state: Any, event: int, who: int) -> bool:
    """Whether any card cares. If none does, there is no need to announce the event."""
    return bool(state.script.listening[who] >> event & 1)


@apart
def announce(state: Any, event: int, who: int, first: int, second: int, third: int) -> None:
    """Give cards their say on an event, which has up to three details. `run` does that, and then the event's `then`."""
    frame = push(state, EVENT_FRAME, IN_EVENT, NONE, who)
    stack = state.script.stack
    stack[frame + WHAT], stack[frame + STAGE] = event, TRIGGERING
    stack[frame + FIRST_DETAIL], stack[frame + FIRST_DETAIL + 1], stack[frame + FIRST_DETAIL + 2] = first, second, third
    stack[frame + CURSOR], stack[frame + NEWEST] = 0, state.script.numbered
    if event == TURN_STARTS:
        effects = state.script.effects
        for row in range(0, state.script.lasting, LASTING_ROW):
            if effects[row + CLOCK] == who:
                effects[row + TURNS_LEFT] -= 1
                if effects[row + ENDING] == AT_START and effects[row + TURNS_LEFT] <= 0:
                    effects[row + USES] = 0


@inline
def end_of_turn(state: Any, who: int) -> None:
    effects = state.script.effects
    for row in range(0, state.script.lasting, LASTING_ROW):
        if effects[row + CLOCK] == who and effects[row + ENDING] != AT_START:
            effects[row + ENDING] = AT_END
            if effects[row + TURNS_LEFT] <= 0:
                effects[row + USES] = 0


@inline
def hold_answers(state: Any, seat: int, answers: int) -> None:
    """Whenever a hand changes: `answers` has the bits of `design.programs.answers` for every card in it."""
    if state.script.answers[seat] != answers:
        state.script.answers[seat] = answers
        listen(state)


@apart
def listen(state: Any) -> None:
    script = state.script
    anyones = script.modifiers = script.awaited = 0
    for seat in range(state.players):
        anyones |= script.answers[seat] >> MAX_EVENTS
    for row in range(0, script.lasting, LASTING_ROW):
        script.awaited |= script.effects[row + EVENTS]
        if script.effects[row + MODIFIER] != NONE:
            script.modifiers |= 1 << script.effects[row + MODIFIER]
        # The turn's edges are when effects run out, and when those that are used up are cleared away.
        anyones |= script.awaited | 1 << TURN_STARTS | 1 << TURN_ENDS
    for seat in range(state.players):
        script.listening[seat] = anyones | script.answers[seat] & OWN_EVENTS


@inline
def is_awake(state: Any, row: int) -> bool:
    return bool(state.script.effects[row + USES] != 0 and state.script.effects[row + ENDING] != WAITING)


@inline
def is_modified(state: Any, modifier: int, seat: int) -> bool:
    """Whether a modifier is in force for a seat. While no card has made it, this costs one test."""
    return bool(state.script.modifiers >> modifier & 1) and next_modifier(state, modifier, seat, NONE) != NONE


@apart
def next_modifier(state: Any, modifier: int, seat: int, after: int) -> int:
    """The first effect of this kind in force for a seat, or the first `after` another. With no more, it is NONE."""
    effects = state.script.effects
    for row in range(0 if after == NONE else after + LASTING_ROW, state.script.lasting, LASTING_ROW):
        if effects[row + MODIFIER] == modifier and effects[row + SEAT] in (seat, NOBODY) and is_awake(state, row):
            return row
    return NONE


@inline
def modifier_value(state: Any, effect: int, index: int) -> int:
    """One of the `values` of an effect that `next_modifier` found."""
    return int(state.script.effects[effect + FIRST_VALUE + index])


def modifier_total(state: Any, modifier: int, seat: int) -> int:
    """The sum of the first value of each that is in force."""
    total, effect = 0, next_modifier(state, modifier, seat, NONE)
    while effect != NONE:
        total += modifier_value(state, effect, 0)
        effect = next_modifier(state, modifier, seat, effect)
    return total


def modifier_least(state: Any, modifier: int, seat: int, most: int) -> int:
    """The least first value of those in force, or `most`."""
    effect = next_modifier(state, modifier, seat, NONE)
    while effect != NONE:
        most = min(most, modifier_value(state, effect, 0))
        effect = next_modifier(state, modifier, seat, effect)
    return most


@inline
def use_up(state: Any, effect: int) -> None:
    """End an effect that `next_modifier` found."""
    state.script.effects[effect + USES] = 0


@inline
def give_answer(state: Any, option: int) -> None:
    """Settle the pending question with one of `state.script.options`. Then call `run`."""
    script = state.script
    script.stack[script.asked_at] = option
    script.question = script.choices = 0
