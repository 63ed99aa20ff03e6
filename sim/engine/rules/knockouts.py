"""Seats that are put out of a game, and the last seat or team standing."""

from ..compiler.inlining import inline
from ..compiler.native import count_bits, note
from .state import CUT_OFF, FINISHED, GameState, is_out


@inline
def join_team(state: GameState, seat: int, team: int) -> None:
    """In `setup`: put a seat in a team, numbered from 0. The last team standing wins, with all its members."""
    assert 0 <= seat < state.players, "join_team() needs a seat at the table, counted from 0"
    assert team >= 0, "join_team() needs a team's number, counted from 0"
    state._teams[seat] = team


def knock_out(state: GameState, seat: int) -> None:
    """Put a seat out of the game. It has no more turns, and is placed below all who outlast it."""
    if is_out(state, seat) or state.over == CUT_OFF or (state.over and not state._ended_by_knockout):
        return
    # A seat that falls in the action that ended the game ties with the one whose fall ended it.
    state._went_out_in_place[seat] = state._ended_by_knockout or state._round_length
    state._seats_out |= 1 << seat
    state._round_length -= 1
    if seat != state.turn and not state._had_a_turn >> seat & 1:
        state._round_ends = max(state._round_ends - 1, state.turns)
    note(state, "knocked_out", seat)
    if _is_decided(state):
        state.over, state._ended_by_knockout = FINISHED, state._went_out_in_place[seat]
        for other in range(state.players):
            state.won[other] = _team_of(state, other) & ~state._seats_out != 0


def _team_of(state: GameState, seat: int) -> int:
    """A bit for the seat, and for each of its partners."""
    members = 1 << seat
    for other in range(state.players):
        if state._teams[seat] >= 0 and state._teams[other] == state._teams[seat]:
            members |= 1 << other
    return members


def _is_decided(state: GameState) -> bool:
    """Whether nobody is left, or one team alone. A table that is all one team has no rival to outlast."""
    for seat in range(state.players):
        if not is_out(state, seat):
            team = _team_of(state, seat)
            return count_bits(team) < state.players and count_bits(team | state._seats_out) == state.players
    return True
