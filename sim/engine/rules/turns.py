"""How rules end turns and games."""

from ..compiler.inlining import inline
from ..compiler.native import note
from . import hooks
from .lead import watch_half_way, watch_lead
from .state import CUT_OFF, FINISHED, NEW_ROUND, GameDesign, GameState, is_out


@inline
def end_turn(state: GameState, design: GameDesign) -> None:
    """Pass play to the next seat that is still in."""
    seat = state.turn + 1 if state.turn + 1 < hooks.seats(state) else 0
    while hooks.has_knockouts() and not state.over and is_out(state, seat):
        seat = (seat + 1) % state.players
    pass_turn(state, design, seat)


@inline
def pass_turn(state: GameState, design: GameDesign, seat: int) -> None:
    """End this turn and begin one for `seat`."""
    if state.over:
        return
    assert seat == int(seat), "pass_turn() needs a whole number for a seat"
    if hooks.has_knockouts():
        assert not state._seats_out >> int(seat) & 1, "pass_turn() was given a seat that is out. Ask is_out() first"
        state._had_a_turn |= 1 << state.turn
    watch_half_way(state, design)
    if state.turns == state._round_ends:
        if state._round_number >= state._max_rounds:
            state.over = CUT_OFF
            return
        watch_lead(state, design)
        state._round_number += 1
        state._round_ends += state._round_length
        if hooks.has_knockouts():
            state._had_a_turn = 0
        note(state, NEW_ROUND)
    state.turns += 1
    state.turn = state.seat = seat
    state._steps = 0
    note(state, "turn", seat)


@inline
def keep_going(state: GameState) -> bool:
    """Count a step of this turn. False once the game is over, or cut off because the turn will not end."""
    state._steps += 1
    if state._steps > state._max_steps and not state.over:
        state.over = CUT_OFF
    return not state.over


@inline
def finish(state: GameState) -> None:
    """End the game. If nobody has won, it is a draw, or a loss for a co-operative table."""
    if not state.over:
        state.over = FINISHED


@inline
def win(state: GameState, seat: int) -> None:
    """End the game with `seat` as a winner. Call it for each seat that shares the win."""
    assert 0 <= seat < state.players, "win() needs a seat at the table, counted from 0"
    if state.over != CUT_OFF:
        state.won[seat] = 1
        state.over = FINISHED


def highest_score_wins(state: GameState) -> None:
    """End the game. Of the seats that are still in, those that tie for the best score share the win."""
    best = -(1 << 62)
    for seat in range(state.players):
        if not is_out(state, seat):
            best = max(best, state.score[seat])
    for seat in range(state.players):
        if state.score[seat] == best and not is_out(state, seat):
            win(state, seat)
