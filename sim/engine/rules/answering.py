"""Put waiting questions to their seats, and resume the rules with the answers."""

from ..compiler.native import scramble
from . import hooks
from .actions import DECLINE, count_parts, is_withheld, pack, part_of
from .chance import REDEALS, below
from .choices import (
    ANSWER,
    CHOICE,
    HIGH,
    KIND,
    LOW,
    MAY,
    NO_PART,
    PLAYER,
    SEAT,
    TIMES,
    UNANSWERED,
    VERB,
    ZONE,
    next_question,
    questions_of,
)
from .knowledge import look_at
from .state import GameDesign, GameState, is_out, offer
from .turns import keep_going
from .zones import NO_COPY, NO_ZONE, first_copy, index_of, next_kind, store_of

_DROPPED = 1  # in place of the answer of a seat that is out


def show_zone(state: GameState, zone: int) -> None:
    """A seat sees the cards that it chooses among."""
    look_at(state, state.seat, zone)


def offer_zone(state: GameState, design: GameDesign, place: int) -> None:
    questions, store = questions_of(state), store_of(state)
    choice, index = questions.stack[place, CHOICE], index_of(store, questions.stack[place, ZONE])
    copy = first_copy(store, index)
    while copy != NO_COPY:
        card = store.row[copy]
        if not is_withheld(state, index, card) and hooks.allows(state, design, choice, state.seat, card):
            offer(state, pack(questions.declared[choice, VERB], card))
        copy = next_kind(store, copy)


def offer_answers(state: GameState, design: GameDesign, place: int) -> None:
    questions = questions_of(state)
    choice = questions.stack[place, CHOICE]
    verb, kind = questions.declared[choice, VERB], questions.declared[choice, KIND]
    state.offered = 0
    if questions.stack[place, ZONE] != NO_ZONE:
        offer_zone(state, design, place)
    else:
        for option in range(questions.stack[place, LOW], questions.stack[place, HIGH] + 1):
            if kind == PLAYER and is_out(state, option):
                continue
            if hooks.allows(state, design, choice, state.seat, option):
                offer(state, verb if kind == NO_PART else pack(verb, option))
    if questions.stack[place, MAY] or state.offered == 0:
        offer(state, DECLINE)


def _needs_its_seat(state: GameState, design: GameDesign, place: int) -> bool:
    """Whether a question leaves its seat anything to decide. If not, it is answered here."""
    questions = questions_of(state)
    has_part = questions.declared[questions.stack[place, CHOICE], KIND] != NO_PART
    if is_out(state, state.seat) and (has_part or questions.stack[place, MAY] != 0):
        questions.stack[place, ANSWER] = _DROPPED
        return False
    if questions.stack[place, ZONE] != NO_ZONE:
        show_zone(state, questions.stack[place, ZONE])
    offer_answers(state, design, place)
    if state.offered == 1:
        questions.stack[place, ANSWER] = state.actions[0]
    return state.offered > 1


def _resume(state: GameState, design: GameDesign) -> None:
    """Carry out the top question's answer. If it is to be asked again, it stays under any that this one asks."""
    questions = questions_of(state)
    top = questions.count - 1
    choice, answer = questions.stack[top, CHOICE], questions.stack[top, ANSWER]
    questions.stack[top, TIMES] -= 1
    questions.stack[top, ANSWER] = UNANSWERED
    declined, dropped = answer == DECLINE, answer == _DROPPED
    if declined or dropped or questions.stack[top, TIMES] == 0:
        questions.count -= 1
    questions.older = questions.count
    if declined:
        hooks.otherwise(state, design, choice, state.seat, 0)
    elif not dropped:
        hooks.then(state, design, choice, state.seat, part_of(answer, 0) if count_parts(answer) else 0)


def settle(state: GameState, design: GameDesign) -> None:
    """Go on until a seat has something to decide. With no question left, that is the seat whose turn it is."""
    questions = questions_of(state)
    if questions.count == 0:
        return
    while questions.count and not state.over:
        place = next_question(questions)
        state.seat = questions.stack[place, SEAT]
        if questions.stack[place, ANSWER] == UNANSWERED:
            if _needs_its_seat(state, design, place):
                return
        elif keep_going(state):
            _resume(state, design)
    questions.count = questions.older = 0
    state.seat = state.turn


def redeal_answers(state: GameState, design: GameDesign, seat: int) -> None:
    """Replace each secret answer of another seat with any that it might have given."""
    questions, deciding = questions_of(state), state.seat
    for place in range(questions.count):
        answer = questions.stack[place, ANSWER]
        if questions.stack[place, SEAT] != seat and answer != UNANSWERED and answer != _DROPPED:
            state.seat = questions.stack[place, SEAT]
            offer_answers(state, design, place)
            word = scramble(scramble(state._seed, REDEALS), -1 - place)
            questions.stack[place, ANSWER] = state.actions[below(word, state.offered)]
    state.seat, state.offered = deciding, 0
