"""The questions that cards put to players, as the race's own actions."""

from ... import inline, may_use, note, offer
from ...language import (
    NONE,
    TARGETED,
    WHETHER,
    WHICH_ANSWER,
    WHICH_OPTION,
    WHICH_PLAYER,
    current_event,
    give_answer,
)
from .constants import BUMPED
from .deck import CONDITIONAL, IN_WORDS, ON_OWN_TURN
from .parameters import Design
from .state import (
    A_CARDS_CHOICE,
    AIM_AT,
    ANSWER_AN_EVENT,
    CHOOSE,
    DETAIL,
    PASS,
    PLAY,
    SHIELD_THE_BUMP,
    SHIELD_THE_CARD,
    TURN_DIE,
    WHICH_FACE,
    WHICH_OPPONENT,
    State,
)
from .words import VOCABULARY, is_usable

A_FACE, A_COLOR, A_SHAPE, A_CARD = map(VOCABULARY.question, ("face", "color", "shape", "card"))


def offer_secrets(state: State, design: Design, timing: int) -> None:
    """Offer each kind of card that the deciding seat could play now, once."""
    for slot in range(state.hand_size[state.seat]):
        card = state.hand[state.seat, slot]
        earlier = 0
        while state.hand[state.seat, earlier] != card:
            earlier += 1
        if earlier == slot and design.timing[card] & timing and may_play(state, design, card):
            offer(state, PLAY + card)


@inline
def may_play(state: State, design: Design, card: int) -> bool:
    if design.timing[card] & ON_OWN_TURN and state.seat != state.turn:
        return False
    if design.timing[card] & CONDITIONAL and not is_usable(state, design, state.seat, card):
        return False
    return may_use(state, state.seat, card)


@inline
def put_the_question(state: State) -> None:
    asked = state.script.question
    if asked == WHICH_ANSWER:
        event, who, _, _, _ = current_event(state)
        state.question = ANSWER_AN_EVENT
        if who == state.seat and event in (BUMPED, TARGETED):
            state.question = SHIELD_THE_BUMP if event == BUMPED else SHIELD_THE_CARD
    elif asked == WHICH_PLAYER:
        state.question = WHICH_OPPONENT
    else:
        state.question = WHICH_FACE if asked == A_FACE else A_CARDS_CHOICE


def offer_answers(state: State) -> None:
    verb = AIM_AT if state.question == WHICH_OPPONENT else TURN_DIE if state.question == WHICH_FACE else CHOOSE
    if state.script.question == WHICH_ANSWER:
        verb = PLAY
        offer(state, PASS)
    for index in range(state.script.choices):
        if state.script.options[index] != NONE:
            offer(state, verb + state.script.options[index])


@inline
def answer_a_card(state: State, design: Design, question: int, action: int) -> None:
    seat, option, asked = state.seat, action & DETAIL, state.script.question
    if action == PASS:
        option = NONE
    elif asked == WHICH_ANSWER and not design.timing[option] & IN_WORDS:
        if question == SHIELD_THE_CARD:
            note(state, "shield_card", seat)
        else:
            _, _, mover, tile, _ = current_event(state)
            note(state, "shield_bump", seat, mover, tile)
    elif asked == WHICH_PLAYER:
        note(state, "aim", seat, option)
    elif asked == WHETHER:
        note(state, "decide", seat, option)
    elif asked == A_COLOR:
        note(state, "name_color", seat, option)
    elif asked == A_SHAPE:
        note(state, "name_shape", seat, option)
    elif asked == WHICH_OPTION:
        note(state, "option", seat, option + 1)
    give_answer(state, option)
