"""The one interpreter. It stops whenever a player must decide, and goes on from the state alone.

`Vocabulary.interpreter` makes a copy of this module's functions for each game, with its own in place of the first few.
"""

from typing import Any

from ..compiler.inlining import apart, inline
from ..rules.chance import luck
from ..rules.state import NOBODY, is_out, may_use
from . import instructions as do
from . import machine as m
from .decoding import INTERRUPTED, constant, following, giving, jumping, keep_place, operand
from .machine import NONE

# Keyed chance has this source to itself: a game's own are small numbers.
_CHANCE = -7_001


def call(state: Any, design: Any, operation: int, frame: int, at: int) -> int:
    """As `perform`, for one of the vocabulary's functions."""
    raise NotImplementedError


def conclude(state: Any, design: Any, event: int, cancelled: bool, who: int, a: int, b: int, c: int) -> None:
    """An event's `then`, or its `cancelled`."""
    raise NotImplementedError


def done(state: Any, design: Any, who: int, card: int) -> None:
    """A card has been resolved, and nothing of it lasts."""


def next_held(state: Any, design: Any, who: int, index: int) -> int:
    return NONE


def play_answer(state: Any, design: Any, who: int, card: int) -> None:
    """Take a card from a hand, and start it."""


def takes_effect(state: Any, design: Any, who: int, card: int) -> None:
    """A lasting effect has been set off. A replay may want to say so."""


ASK_ALWAYS = False


@inline
def run(state: Any, design: Any) -> None:
    """Resolve cards and events until none is left, somebody must decide, or the game is over."""
    script = state.script
    while script.top and not script.question and not state.over:
        if script.stack[script.frame + m.NEXT] == m.IN_EVENT:
            attend(state, design)
        else:
            execute(state, design)


@apart
def is_usable(state: Any, design: Any, seat: int, card: int) -> bool:
    """Whether a card's "play only if" holds and its first step can be done. It leaves the state as it was."""
    before = state.script.choices
    m.push_program(state, design, design.programs.usable[card], card, seat, m.PROBE, NONE)
    execute(state, design)
    usable: bool = state.script.choices > before
    state.script.choices = before
    return usable


@apart
def execute(state: Any, design: Any) -> None:
    """Go on with the top frame, and with any program that it starts or returns to. A probe ends with its own frame."""
    script, stack = state.script, state.script.stack
    frame = script.frame
    at = stack[frame + m.NEXT]
    while True:
        operation = design.programs.code[at, m.OPERATION]
        if operation >= do.CALL:
            at = call(state, design, operation, frame, at)
        elif operation != do.END:
            at = perform(state, design, operation, frame, at)
        else:
            is_a_probe, at = stack[frame + m.PLAY] == m.PROBE, INTERRUPTED
            end_frame(state, design)
            if is_a_probe or not script.top:
                return
        if at == INTERRUPTED:
            frame = script.frame
            at = stack[frame + m.NEXT]
            if at == m.IN_EVENT or (script.question | state.over and stack[frame + m.PLAY] != m.PROBE):
                return


@inline
def perform(state: Any, design: Any, operation: int, frame: int, at: int) -> int:
    """Carry out one of the language's own instructions. Returns where to go on, or INTERRUPTED."""
    a, b = operand(state, design, frame, at, 0), operand(state, design, frame, at, 1)
    if operation <= do.WITH_BIT:
        return giving(state, design, frame, at, arithmetic(operation, a, b))
    if operation <= do.IF_BIT:
        return jumping(state, design, frame, at, holds(operation, a, b))
    if operation == do.COUNT:
        giving(state, design, frame, at, a + 1)
        return jumping(state, design, frame, at, a + 1 < b)
    if operation == do.SEAT_AFTER:
        seat = seat_after_you(state, a)
        giving(state, design, frame, at, seat)
        return jumping(state, design, frame, at, is_out(state, seat))
    if operation <= do.SEAT_OPTIONS:
        add_options(state, operation, a, b)
        return following(design, at)
    keep_place(state, design, frame, at)
    if operation < do.LAST:
        result = frame + design.programs.code[at, m.RESULT]
        state.script.stack[result] = manage(state, design, operation, result, a, b)
    else:
        c, d = operand(state, design, frame, at, 2), operand(state, design, frame, at, 3)
        manage_lasting(state, design, operation, a, b, c, d, at + 1 + constant(design, at, 4))
    return INTERRUPTED


@inline
def arithmetic(operation: int, a: int, b: int) -> int:
    if operation == do.ADD:
        return a + b
    if operation == do.SUBTRACT:
        return a - b
    if operation == do.MULTIPLY:
        return max(-do.LARGEST, min(a * b, do.LARGEST))
    if operation == do.DIVIDE:
        return a // b if b > 0 else 0
    if operation == do.WITH_BIT:
        return a | 1 << b
    return min(a, b) if operation == do.LESSER else max(a, b)


@inline
def holds(operation: int, a: int, b: int) -> bool:
    if operation == do.IF_EQUAL:
        return a == b
    if operation == do.IF_UNEQUAL:
        return a != b
    return a < b if operation == do.IF_LESS else a >> b & 1 != 0


@inline
def add_option(state: Any, option: int) -> None:
    assert state.script.choices < m.MAX_OPTIONS, "a card offers more than 4,096 things to choose from"
    state.script.options[state.script.choices] = option
    state.script.choices += 1


@inline
def add_options(state: Any, operation: int, first: int, stop: int) -> None:
    if operation == do.OPTION:
        add_option(state, first)
    elif operation == do.OPTIONS:
        for option in range(first, stop):
            add_option(state, option)
    else:
        for steps in range(first, stop):
            if not is_out(state, seat_after_you(state, steps)):
                add_option(state, seat_after_you(state, steps))


@inline
def seat_after_you(state: Any, steps: int) -> int:
    seat: int = state.script.stack[state.script.frame + m.YOU] + steps
    return seat - state.players if seat >= state.players else seat


@inline
def ask(state: Any, seat: int, question: int, word: int) -> None:
    state.seat, state.script.question, state.script.asked_at = seat, question, word


@inline
def chance(state: Any, design: Any, card: int, count: int) -> int:
    """Keyed by the card and the turn, so that it leaves all other luck alone."""
    script = state.script
    script.chances = script.chances + 1 if script.chances_in == state.turns else 0
    script.chances_in = state.turns
    return int(count * luck(state, _CHANCE, design.programs.key[card], state.turns << 24 | script.chances))


@inline
def manage(state: Any, design: Any, operation: int, result: int, a: int, b: int) -> int:
    script, stack, frame = state.script, state.script.stack, state.script.frame
    card, cause = stack[frame + m.CARD], stack[frame + m.CAUSE]
    if operation == do.ASK and (script.choices > 1 or (ASK_ALWAYS and script.choices == 1 and b == m.WHICH_PLAYER)):
        ask(state, a, b, result)
    elif operation == do.ROLL:
        return 1 + chance(state, design, card, a)
    elif operation <= do.AT_RANDOM:
        choices, script.choices = script.choices, 0
        if choices:
            return int(script.options[chance(state, design, card, choices) if choices > 1 else 0])
    elif operation == do.STEP:
        m.count_step(state, card)
    elif operation == do.TARGET:
        if not stack[frame + m.ASKED] >> a & 1:
            stack[frame + m.ASKED] |= 1 << a
            if m.is_heard(state, m.TARGETED, a):
                m.announce(state, m.TARGETED, a, stack[frame + m.YOU], card, b)
    elif cause != NONE:
        if operation == do.DETAIL:
            return int(stack[cause + a])
        stack[cause + m.STAGE] = m.CANCELLED
    return NONE


@apart
def manage_lasting(state: Any, design: Any, operation: int, a: int, b: int, c: int, d: int, start: int) -> None:
    script, stack, effects, frame = state.script, state.script.stack, state.script.effects, state.script.frame
    newest = script.lasting - m.LASTING_ROW
    if operation == do.LAST:
        row = script.lasting
        if row == m.MAX_LASTING * m.LASTING_ROW:
            m.give_up(state)
            return
        script.lasting += m.LASTING_ROW
        script.numbered += 1
        if stack[frame + m.PLAY] == m.PASSING:
            stack[frame + m.PLAY] = script.numbered
        for word in range(m.LASTING_ROW):
            effects[row + word] = stack[frame + word - m.SAVED] if m.SAVED <= word < m.SAVED + script.top - frame else 0
        effects[row + m.NUMBER], effects[row + m.EVENTS], effects[row + m.MODIFIER] = script.numbered, a, b
        effects[row + m.SEAT], effects[row + m.USES], effects[row + m.SAVED + m.NEXT] = c, d, start
        effects[row + m.CLOCK] = NOBODY
        m.listen(state)
    elif operation == do.UNTIL:
        effects[newest + m.CLOCK], effects[newest + m.TURNS_LEFT] = state.turn if a == NONE else a, b
        effects[newest + m.ENDING] = m.AT_END if c == m.WAITING and a != state.turn else c
    elif operation == do.WITH_VALUES:
        effects[newest + m.FIRST_VALUE], effects[newest + m.FIRST_VALUE + 1] = a, b
        effects[newest + m.FIRST_VALUE + 2] = c
    else:
        if operation == do.FIRE:
            m.count_step(state, stack[frame + m.CARD])
            takes_effect(state, design, stack[frame + m.YOU], stack[frame + m.CARD])
        for row in range(0, script.lasting, m.LASTING_ROW):
            if operation == do.DISCARD and effects[row + m.SAVED + m.PLAY] == stack[frame + m.PLAY]:
                effects[row + m.USES] = 0
            elif operation == do.FIRE and effects[row + m.NUMBER] == stack[stack[frame + m.CAUSE] + m.CURSOR]:
                effects[row + m.USES] -= int(effects[row + m.USES] > 0)


@inline
def end_frame(state: Any, design: Any) -> None:
    stack, frame = state.script.stack, state.script.frame
    m.pop(state)
    if stack[frame + m.PLAY] == m.PASSING:
        done(state, design, stack[frame + m.YOU], stack[frame + m.CARD])
    elif stack[frame + m.PLAY] != m.PROBE:
        clear_away(state, design)


@apart
def clear_away(state: Any, design: Any) -> None:
    """Remove the effects that have run out. A card is done with its last, unless it is still being resolved."""
    script, effects = state.script, state.script.effects
    for row in range(script.lasting - m.LASTING_ROW, -1, -m.LASTING_ROW):
        play = effects[row + m.SAVED + m.PLAY]
        if effects[row + m.USES] or is_running(state, play):
            continue
        seat, card = effects[row + m.SAVED + m.YOU], effects[row + m.SAVED + m.CARD]
        script.lasting -= m.LASTING_ROW
        for word in range(row, script.lasting):
            effects[word] = effects[word + m.LASTING_ROW]
        others = 0
        for other in range(0, script.lasting, m.LASTING_ROW):
            others += int(effects[other + m.SAVED + m.PLAY] == play)
        m.listen(state)
        if not others:
            done(state, design, seat, card)


@inline
def is_running(state: Any, play: int) -> bool:
    stack, frame, above = state.script.stack, state.script.frame, state.script.top
    while above:
        if stack[frame + m.NEXT] != m.IN_EVENT and stack[frame + m.PLAY] == play:
            return True
        frame, above = stack[frame + m.BELOW], frame
    return False


@apart
def attend(state: Any, design: Any) -> None:
    """Go on with the event on top: first the effects that wait for it, oldest first, and then answers from hands."""
    script, stack, frame = state.script, state.script.stack, state.script.frame
    stage = stack[frame + m.STAGE]
    if stage == m.TRIGGERING:
        if not start_trigger(state, design, frame):
            stack[frame + m.STAGE], stack[frame + m.CURSOR], stack[frame + m.NEWEST] = m.POLLING, 0, 0
        return
    if stage == m.CANCELLED or stack[frame + m.CURSOR] == state.players:
        end_event(state, design, frame)
        return
    # CURSOR counts seats, from the one whom it happens to. NEWEST counts through a hand, and then takes the answer.
    seat, card = (stack[frame + m.YOU] + stack[frame + m.CURSOR]) % state.players, stack[frame + m.NEWEST]
    if stage == m.ASKING and card != NONE:
        stack[frame + m.STAGE] = m.ANSWERED
        play_answer(state, design, seat, card)
    elif stage != m.POLLING or not poll(state, design, frame, seat):
        if stage == m.POLLING and script.choices:
            add_option(state, NONE)
            stack[frame + m.STAGE] = m.ASKING
            ask(state, seat, m.WHICH_ANSWER, frame + m.NEWEST)
        else:
            stack[frame + m.STAGE], stack[frame + m.NEWEST] = m.POLLING, 0
            stack[frame + m.CURSOR] += int(stage != m.ANSWERED)


@inline
def start_trigger(state: Any, design: Any, frame: int) -> bool:
    script, stack, effects = state.script, state.script.stack, state.script.effects
    for row in range(0, script.lasting, m.LASTING_ROW):
        is_new = stack[frame + m.CURSOR] < effects[row + m.NUMBER] <= stack[frame + m.NEWEST]
        waits = effects[row + m.EVENTS] >> stack[frame + m.WHAT] & 1 and m.is_awake(state, row)
        if is_new and waits and effects[row + m.SEAT] in (NOBODY, stack[frame + m.YOU]):
            stack[frame + m.CURSOR], saved = effects[row + m.NUMBER], row + m.SAVED
            card, seat, play = effects[saved + m.CARD], effects[saved + m.YOU], effects[saved + m.PLAY]
            new = m.push_program(state, design, effects[saved + m.NEXT], card, seat, play, frame)
            for word in range(m.FIRST_REGISTER, script.top - new):
                stack[new + word] = effects[saved + word]
            return True
    return False


@inline
def poll(state: Any, design: Any, frame: int, seat: int) -> bool:
    """Start to find out whether the seat's next card answers the event. False when there are no more."""
    script, stack = state.script, state.script.stack
    event = stack[frame + m.WHAT]
    wanted = 1 << m.MAX_EVENTS + event | int(seat == stack[frame + m.YOU]) << event
    while script.answers[seat] & wanted and not is_out(state, seat):
        card = next_held(state, design, seat, stack[frame + m.NEWEST])
        if card == NONE:
            break
        stack[frame + m.NEWEST] += 1
        is_new = card >= 0 and design.programs.answers[card] & wanted != 0 and may_use(state, seat, card)
        for index in range(script.choices):
            is_new &= script.options[index] != card
        if is_new:
            m.push_program(state, design, design.programs.answer[card], card, seat, m.PROBE, frame)
            return True
    return False


@inline
def end_event(state: Any, design: Any, frame: int) -> None:
    script, stack = state.script, state.script.stack
    event, who, cancelled = stack[frame + m.WHAT], stack[frame + m.YOU], stack[frame + m.STAGE] == m.CANCELLED
    a, b, c = stack[frame + m.FIRST_DETAIL], stack[frame + m.FIRST_DETAIL + 1], stack[frame + m.FIRST_DETAIL + 2]
    m.pop(state)
    if event == m.TURN_ENDS:
        m.end_of_turn(state, who)
    elif event == m.TARGETED and cancelled:
        stack[script.frame + m.SPARED] |= 1 << who
    if script.lasting:
        clear_away(state, design)
    conclude(state, design, event, cancelled, who, a, b, c)
