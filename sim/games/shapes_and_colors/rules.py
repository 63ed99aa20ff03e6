"""A turn: secret cards, the roll, the move, and a card for a match."""

from ... import apart, end_turn, inline, lowest_bit, note, offer, roll
from .cards import draw_card, move_token, play_secret, resolve, show_dice
from .deck import AFTER_ROLL, BEFORE_ROLL, FACES, IN_REACTION
from .hands import offer_secrets
from .parameters import ANY_TIME, Design
from .state import (
    AIM_AT,
    CHOSEN,
    DETAIL,
    GO,
    MOVE_TO,
    MOVED,
    NOTHING,
    ON_SHOW,
    PASS,
    PLAY,
    PLAY_A_SECRET,
    ROLLED,
    SHIELD_THE_BUMP,
    SHIELD_THE_CARD,
    SHIELDED,
    STAY,
    TO_ROLL,
    TURN_DIE,
    WHERE_TO,
    WHICH_FACE,
    WHICH_OPPONENT,
    State,
    ask,
    seat_after,
)
from .track import NO_TILE, count_setback, destination_after, is_match, land


def setup(state: State, design: Design) -> None:
    state.go, state.end = design.go_of[state.variant], design.end_of[state.variant]
    # A shade over 1/END, so that rounding never leaves the half-way tile just short of a half.
    state.per_tile = (1 + 1e-12) / state.end
    state.one_pass = (1 << state.players) - 1 if design.secret_timing == ANY_TIME else 1
    roll_dice(state, design)


def legal(state: State, design: Design) -> None:
    if state.question == WHERE_TO:
        tile = destination_after(state, design, state.position[state.turn], state.color, state.shape)
        while tile != NO_TILE:
            offer(state, MOVE_TO + tile)
            tile = destination_after(state, design, tile, state.color, state.shape)
        offer(state, STAY)
        offer_secrets(state, design, AFTER_ROLL)
    elif state.question == WHICH_OPPONENT:
        for steps in range(1, state.players):
            offer(state, AIM_AT + seat_after(state, state.seat, steps))
    elif state.question == WHICH_FACE:
        for face in range(2 * FACES):
            offer(state, TURN_DIE + face)
    else:
        offer(state, PASS)
        offer_secrets(state, design, BEFORE_ROLL if state.question == PLAY_A_SECRET else IN_REACTION)


@inline
def apply(state: State, design: Design, action: int) -> None:
    question, state.question = state.question, NOTHING
    if action < STAY:
        state.stage = MOVED
        tile = action - MOVE_TO
        if move_token(state, design, state.turn, tile):
            if not is_match(state, design, tile, state.color, state.shape):
                next_roll(state, design)
                return
            reward_a_match(state, design)
    elif action == PASS and question == PLAY_A_SECRET:
        state.to_poll &= state.to_poll - 1
        poll_or_go_on(state, design)
        return
    else:
        answer(state, design, question, action)
    if state.depth:
        resolve(state, design)
    if state.question == NOTHING and not state.over:
        play_on(state, design)


@inline
def progress(state: State, design: Design, seat: int) -> float:
    return state.way[seat]


def invariant(state: State, design: Design) -> None:
    cards = state.deck.left + state.deck.discarded + state.depth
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


@inline
def reward_a_match(state: State, design: Design) -> None:
    state.matches += 1
    state.goes_again = design.go_again
    note(state, "match", state.turn)
    if design.use_cards:
        draw_card(state, design, state.turn)


@apart
def answer(state: State, design: Design, question: int, action: int) -> None:
    """Any action but the two commonest: a move, and playing no card before a roll."""
    seat, detail = state.seat, action & DETAIL
    verb = action - detail
    if verb == STAY:
        state.stage = MOVED
        state.extra_rolls[seat] = 0
        state.stays += 1
        note(state, "stay", seat)
    elif verb == AIM_AT:
        state.resolving[state.depth - 1, CHOSEN] = detail
        note(state, "aim", seat, detail)
    elif verb == TURN_DIE:
        if detail < FACES:
            state.color = detail
        else:
            state.shape = detail - FACES
        note(state, "set_die", seat, state.color, state.shape)
    elif verb == PLAY:
        if question == SHIELD_THE_CARD:
            state.resolving[state.depth - 1, SHIELDED] |= 1 << seat
            note(state, "shield_card", seat)
        elif question == SHIELD_THE_BUMP:
            note(state, "shield_bump", seat, state.mover, state.mover_to)
        play_secret(state, design, seat, detail)
    elif question == SHIELD_THE_BUMP:
        count_setback(state, state.position[state.mover] - state.mover_to)
        land(state, design, state.mover, state.mover_to, seat)
        # With no card being resolved, the move was the roller's own.
        if state.depth == 0 and is_match(state, design, state.mover_to, state.color, state.shape):
            reward_a_match(state, design)


@inline
def play_on(state: State, design: Design) -> None:
    """Go on to the next decision."""
    if state.stage == ROLLED:
        answer_the_dice(state, design)
    elif state.stage != MOVED:
        poll_or_go_on(state, design)
    elif state.goes_again:
        state.goes_again = False
        prepare_to_roll(state, design)
    else:
        next_roll(state, design)


@inline
def next_roll(state: State, design: Design) -> None:
    """After a move that does not go again: an extra roll from a card, or the next turn."""
    if state.over:
        return
    if state.extra_rolls[state.turn]:
        state.extra_rolls[state.turn] -= 1
    else:
        next_turn(state, design)
    if not state.over:
        prepare_to_roll(state, design)


@inline
def prepare_to_roll(state: State, design: Design) -> None:
    state.stage, state.to_poll = TO_ROLL, state.one_pass << state.turn
    if not poll(state):
        roll_dice(state, design)


@inline
def next_turn(state: State, design: Design) -> None:
    while True:
        end_turn(state, design)
        if state.over or not state.skips[state.turn]:
            return
        state.skips[state.turn] -= 1
        note(state, "skipped", state.turn)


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
