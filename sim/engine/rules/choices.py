"""Choices: questions that the rules ask of a seat, and the functions that go on once they are answered.

Compiled rules cannot wait in the middle of a function. So asking only puts a question on a stack, and `answering.py`
puts it to its seat after that function has returned.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..compiler.inlining import inline
from ..schema.errors import GameError
from ..schema.fields import Field, Ints, Span
from ..schema.limits import MAX_ACTIONS
from ..schema.records import layout, offset_of
from .actions import Action, count_parts
from .state import NOBODY, GameState, is_out
from .zones import NO_ZONE, OWNER, StoreSpec, Zone, index_of, store_of

EACH_PLAYER, EACH_RIVAL = -2, -3
MAX_QUESTIONS = 100

# The columns of `declared`: what a choice's part is, how many there are of those, and whether it is secret.
VERB, KIND, OPTIONS, SECRET = range(4)
NO_PART, NUMBER, PLAYER, LABEL, CARD = range(5)
# The columns of `stack`.
CHOICE, SEAT, ZONE, LOW, HIGH, TIMES, MAY, ANSWER = range(8)
UNANSWERED = 0


class Choice(Action):
    """An action of one part or none that answers a question, to be listed in the game's `actions`.

    `then(state, design, seat, answer)` carries it out. `allows(state, design, seat, option)` narrows the options.
    `otherwise(state, design, seat)` runs if the seat declines, or has no option. The answers to `secret` choices that
    are asked together stay hidden until the last is given.
    """

    then: Callable[..., Any]
    allows: Callable[..., Any] | None
    otherwise: Callable[..., Any] | None
    secret: bool

    def __new__(
        cls,
        wording: str,
        then: Callable[..., Any],
        *,
        allows: Callable[..., Any] | None = None,
        otherwise: Callable[..., Any] | None = None,
        secret: bool = False,
    ) -> Self:
        choice = super().__new__(cls, wording)
        if len(choice.parts) > 1:
            raise GameError(f'The choice "{wording}" may have only one part. Ask for the others in its function.')
        choice.then, choice.allows, choice.otherwise, choice.secret = then, allows, otherwise, secret
        return choice


class Questions:
    """The record `state._questions`."""

    count: int
    older: int  # how many were waiting when the rules' function began
    choices: int
    declared: Ints
    stack: Ints  # the last is the next


@dataclass(frozen=True)
class QuestionsSpec:
    choices: Sequence[Choice]

    def layout(self) -> np.dtype[np.void]:
        shapes = {"declared": (len(self.choices), SECRET + 1), "stack": (MAX_QUESTIONS, ANSWER + 1)}
        return layout({name: Field(shapes.get(name, ())) for name in Questions.__annotations__}, {})

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        yield Span(0, offset_of(part, "choices") + 1)
        yield Span(offset_of(part, "declared"), len(self.choices) * (SECRET + 1))
        yield Span(offset_of(part, "stack"), MAX_QUESTIONS * (ANSWER + 1), reset=False)

    def fill(self, state: Any, labels: Mapping[str, Sequence[str]], store: StoreSpec | None) -> None:
        kinds = {None: NO_PART, "": NUMBER, "seat": PLAYER}
        if store:
            kinds[store.sheet] = CARD
        state._questions.choices = len(self.choices)
        for index, choice in enumerate(self.choices):
            part = next(iter(choice.parts.values()), None)
            kind = kinds.get(part, LABEL)
            options = {NO_PART: 1, PLAYER: state.players}.get(kind, len(labels.get(part or "", ())))
            state._questions.declared[index] = choice, kind, options, choice.secret


@inline
def questions_of(state: Any) -> Questions:
    questions: Questions = state._questions
    return questions


def _number_of(questions: Questions, choice: int) -> int:
    for index in range(questions.choices):
        if questions.declared[index, VERB] == choice:
            return index
    raise AssertionError("only a Choice that is listed in the game's actions can be asked")


def _push(state: GameState, index: int, seat: int, zone: int, low: int, high: int, times: int, may: bool) -> None:
    """Questions come in the order that one function asked them, and before any that were already waiting."""
    questions = questions_of(state)
    assert questions.count < MAX_QUESTIONS, "100 questions are waiting. Do two choices ask each other for ever?"
    assert times == 1 or not questions.declared[index, SECRET], "a secret choice is asked once at a time"
    stack, at = questions.stack, questions.older
    for place in range(questions.count, at, -1):
        for column in range(ANSWER + 1):
            stack[place, column] = stack[place - 1, column]
    stack[at, CHOICE], stack[at, SEAT], stack[at, ZONE], stack[at, ANSWER] = index, seat, zone, UNANSWERED
    stack[at, LOW], stack[at, HIGH], stack[at, TIMES], stack[at, MAY] = low, high, times, may
    questions.count += 1


def _ask(
    state: GameState, index: int, who: int, zone: int, stride: int, low: int, high: int, times: int, may: bool
) -> None:
    """A seat's zone is `stride` further on than that of the seat before."""
    assert EACH_RIVAL <= who < state.players and who != NOBODY, (
        "a choice is asked of a seat at the table, of EACH_PLAYER or of EACH_RIVAL"
    )
    if times <= 0:
        return
    if who >= 0:
        _push(state, index, who, zone, low, high, times, may)
        return
    for step in range(1 if who == EACH_RIVAL else 0, state.players):
        seat = (state.turn + step) % state.players
        if not is_out(state, seat):
            _push(state, index, seat, zone + seat * stride, low, high, times, may)


def ask(state: GameState, choice: int, seat: int, times: int = 1, may: bool = False) -> None:
    """Ask for a player, one of a list of labels or any card of a sheet; or, with no part, whether to do something."""
    questions = questions_of(state)
    index = _number_of(questions, choice)
    assert questions.declared[index, KIND] != NUMBER, "a choice of a number needs its range. Use ask_number()"
    _ask(state, index, seat, NO_ZONE, 0, 0, questions.declared[index, OPTIONS] - 1, times, may)


def ask_number(state: GameState, choice: int, seat: int, low: int, high: int, may: bool = False) -> None:
    """Ask for a number from `low` to `high`."""
    questions = questions_of(state)
    index = _number_of(questions, choice)
    assert questions.declared[index, KIND] == NUMBER, "ask_number() needs a choice whose part is a number: {amount}"
    assert high - low + 1 < MAX_ACTIONS, "ask_number() was given more numbers than a seat can be offered"
    _ask(state, index, seat, NO_ZONE, 0, low, high, 1, may)


def ask_card(state: GameState, choice: int, seat: int, zone: Zone, times: int = 1, may: bool = False) -> None:
    """Ask for a card in a zone. If several seats are asked, and the zone is a seat's, each chooses from its own."""
    questions, store = questions_of(state), store_of(state)
    index, owner = _number_of(questions, choice), store.facts[index_of(store, zone), OWNER]
    assert questions.declared[index, KIND] == CARD, "ask_card() needs a choice whose part is a card: {card:cards}"
    stride = store.per_seat if seat < 0 and owner != NOBODY else 0
    _ask(state, index, seat, zone - owner * stride, stride, 0, 0, times, may)


def afterwards(state: GameState, choice: int) -> None:
    """Run the function of a choice that has no part, once the questions asked so far are settled."""
    assert count_parts(choice) == 0, "afterwards() needs a choice with no part"
    questions = questions_of(state)
    _push(state, _number_of(questions, choice), state.turn, NO_ZONE, 0, 0, 1, False)
    questions.stack[questions.older, ANSWER] = choice  # there is nothing to ask


def next_question(questions: Questions) -> int:
    """Its place on the stack: the top one, unless that has a secret answer that must wait for others."""
    place = questions.count - 1
    while place >= 0 and questions.declared[questions.stack[place, CHOICE], SECRET]:
        if questions.stack[place, ANSWER] == UNANSWERED:
            return place
        place -= 1
    return questions.count - 1


def choice_asked(state: GameState) -> int:
    """For bots: the Choice that the deciding seat is to answer, or 0 if it has its usual actions."""
    questions = questions_of(state)
    if questions.count == 0:
        return 0
    return questions.declared[questions.stack[next_question(questions), CHOICE], VERB]
