"""A turn: secret cards, the roll, the move, and a card for a match."""

from ... import apart, end_turn, inline, lowest_bit, note, offer, pass_turn, roll
from ...language import TURN_ENDS, TURN_STARTS, announce, is_heard, is_resolving
from .cards import draw_card, play_secret
from .constants import ANY_TIME, MATCHES, ROLLS
from .deck import AFTER_ROLL, BEFORE_ROLL, FACES
from .moves import matches_the_dice, modified_destination_after, move_token, show_dice
from .parameters import Design
from .questions import answer_a_card, offer_answers, offer_secrets, put_the_question
from .state import (
    GO,
    JUST_ROLLED,
    MATCHED,
    MOVE_TO,
    MOVED,
    NOTHING,
    ON_SHOW,
    PASS,
    PLAY,
    PLAY_A_SECRET,
    ROLLED,
    STAY,
    TO_DRAW,
    TO_ROLL,
    TURN_BEGUN,
    TURN_OVER,
    WHERE_TO,
    State,
    ask,
    seat_after,
)
from .track import NO_TILE, destination_after, put
from .words import run


def setup(state: State, design: Design) -> None:
    state.go, state.end = design.go_of[state.variant], design.end_of[state.variant]
    # A shade over 1/END, so that rounding never leaves the half-way tile just short of a half.
    state.per_tile = (1 + 1e-12) / state.end
    state.one_pass = (1 << state.players) - 1 if design.secret_timing == ANY_TIME else 1
    if design.head_start:
        give_head_starts(state, design)
    roll_dice(state, design)


@apart
def give_head_starts(state: State, design: Design) -> None:
    for seat in range(1, state.players):
        put(state, seat, seat * design.head_start)
        note(state, "head_start", seat, state.position[seat])


def legal(state: State, design: Design) -> None:
    if state.question == WHERE_TO:
        tile = next_destination(state, design, state.position[state.turn])
        while tile != NO_TILE:
            offer(state, MOVE_TO + tile)
            tile = next_destination(state, design, tile)
        offer(state, STAY)
        offer_secrets(state, design, AFTER_ROLL)
    elif state.question == PLAY_A_SECRET:
        offer(state, PASS)
        offer_secrets(state, design, BEFORE_ROLL)
    else:
        offer_answers(state)


@inline
def next_destination(state: State, design: Design, tile: int) -> int:
    if state.script.modifiers:
        return modified_destination_after(state, design, tile)
    return destination_after(state, design, tile, state.color, state.shape)


@inline
def apply(state: State, design: Design, action: int) -> None:
    question, state.question = state.question, NOTHING
    if action < STAY:
        state.stage = MOVED
        tile = action - MOVE_TO
        if move_token(state, design, state.turn, tile):
            if matches_the_dice(state, design, tile):
                state.stage = MATCHED
                if not is_resolving(state):
                    reward_a_match(state, design)
            if not is_resolving(state):
                next_roll(state, design)
    elif action == PASS and question == PLAY_A_SECRET:
        state.to_poll &= state.to_poll - 1
        poll_or_go_on(state, design)
    else:
        answer(state, design, question, action)
    if state.question == NOTHING and not state.over:
        play_on(state, design)


@inline
def progress(state: State, design: Design, seat: int) -> float:
    return state.way[seat]


def invariant(state: State, design: Design) -> None:
    cards = state.deck.left + state.deck.discarded + state.in_play
    for seat in range(state.players):
        tile = state.position[seat]
        assert GO <= tile <= state.end, "a token is off the board"
        assert (tile == state.end) == (state.won[seat] == 1), "reaching END must win"
        assert state.hand_size[seat] <= design.hand_limit, "a hand is over the limit"
        for other in range(seat):
            assert not design.bump or tile == GO or tile != state.position[other], "two tokens share a tile"
        cards += state.hand_size[seat]
    for card in range(design.cards.rows):
        cards -= design.cards.count[card]
    assert cards == 0, "a card was lost or made"


@apart
def answer(state: State, design: Design, question: int, action: int) -> None:
    """Any action but the two commonest: a move, and playing no card before a roll."""
    if question not in (WHERE_TO, PLAY_A_SECRET):
        answer_a_card(state, design, question, action)
    elif action == STAY:
        state.stage = MOVED
        state.extra_rolls[state.seat] = 0
        state.stays += 1
        note(state, "stay", state.seat)
    else:
        play_secret(state, design, state.seat, action - PLAY)


@apart
def play_on(state: State, design: Design) -> None:
    """Go on to the next decision. Cards come first, and then the stage of the turn that they interrupted."""
    while state.question == NOTHING and not state.over:
        if is_resolving(state):
            run(state, design)
            if state.script.question:
                put_the_question(state)
        elif state.stage in (MATCHED, TO_DRAW):
            reward_a_match(state, design)
        elif state.stage in (ROLLED, JUST_ROLLED):
            answer_the_dice(state, design)
        elif state.stage in (TO_ROLL, ON_SHOW):
            poll_or_go_on(state, design)
        elif state.stage == TURN_BEGUN:
            prepare_to_roll(state, design)
        else:
            next_roll(state, design)


@inline
def reward_a_match(state: State, design: Design) -> None:
    if state.stage == MATCHED:
        state.matches += 1
        state.goes_again = design.go_again
        note(state, "match", state.turn)
        if waits_for_cards(state, MATCHES, TO_DRAW):
            return
    state.stage = MOVED
    if design.use_cards:
        draw_card(state, design, state.turn)


@inline
def waits_for_cards(state: State, event: int, stage: int) -> bool:
    """If any card cares about what the roller has just done, `play_on` takes the turn up again at `stage`."""
    if not is_heard(state, event, state.turn):
        return False
    state.stage = stage
    announce(state, event, state.turn, state.color, state.shape, 0)
    return True


@inline
def next_roll(state: State, design: Design) -> None:
    """After a move: another roll, for a match or from a card, or the next turn."""
    if state.over:
        return
    if state.goes_again:
        state.goes_again = False
    elif state.extra_rolls[state.turn] and state.stage != TURN_OVER:
        state.extra_rolls[state.turn] -= 1
    else:
        if state.stage != TURN_OVER and waits_for_cards(state, TURN_ENDS, TURN_OVER):
            return
        next_turn(state, design)
        if state.over or waits_for_cards(state, TURN_STARTS, TURN_BEGUN):
            return
    prepare_to_roll(state, design)


@inline
def prepare_to_roll(state: State, design: Design) -> None:
    state.stage, state.to_poll = TO_ROLL, state.one_pass << state.turn
    if not poll(state):
        roll_dice(state, design)


@inline
def next_turn(state: State, design: Design) -> None:
    while True:
        if state.order_changed:
            pass_turn_in_changed_order(state, design)
        else:
            end_turn(state, design)
        if state.over or not state.skips[state.turn]:
            return
        state.skips[state.turn] -= 1
        note(state, "skipped", state.turn)


@apart
def pass_turn_in_changed_order(state: State, design: Design) -> None:
    if state.extra_turns[state.turn]:
        state.extra_turns[state.turn] -= 1
        pass_turn(state, design, state.turn)
    else:
        pass_turn(state, design, seat_after(state, state.turn, state.players - 1 if state.reversed else 1))


@inline
def poll(state: State) -> bool:
    """Ask the next seat for a secret card, if any is left to ask.

    Secret cards get one pass, in turn order from the roller. Seats with nothing to play are not asked.
    """
    if not state.to_poll & state.holders:
        return False
    seat = lowest_bit(state.to_poll & state.holders)
    state.to_poll &= -1 << seat
    ask(state, seat_after(state, 0, seat), PLAY_A_SECRET)
    return True


@inline
def poll_or_go_on(state: State, design: Design) -> None:
    if poll(state):
        return
    if state.stage == TO_ROLL:
        roll_dice(state, design)
    else:
        ask_where_to(state)


@inline
def roll_dice(state: State, design: Design) -> None:
    show_dice(state, design, roll(state, FACES * FACES) - 1)
    if not waits_for_cards(state, ROLLS, JUST_ROLLED):
        answer_the_dice(state, design)


@inline
def answer_the_dice(state: State, design: Design) -> None:
    """The dice have been rolled, or changed by a card."""
    if design.secrets_after_roll:
        state.stage, state.to_poll = ON_SHOW, state.one_pass << state.turn
        if poll(state):
            return
    ask_where_to(state)


@inline
def ask_where_to(state: State) -> None:
    state.stage = ROLLED
    ask(state, state.turn, WHERE_TO)
