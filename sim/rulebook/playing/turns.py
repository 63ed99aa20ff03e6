"""Turns, rounds, who is ahead, and how a game ends."""

from ...engine.compiler.inlining import apart, inline
from ...engine.compiler.native import note
from ...engine.language import machine as m
from ...engine.language.decoding import Fixed
from ...engine.language.machine import NONE
from ...engine.rules.knockouts import knock_out
from ...engine.rules.turns import finish, keep_going, pass_turn
from .finding import worth_owned
from .frames import start_phase
from .state import (
    EXTRA_TURNS,
    FIRST_PLAYER,
    KNOCKED_OUT,
    LOST_TURNS,
    OUT_OF_ROUND,
    REVERSED,
    ROUND,
    THE_TABLE,
    TURNS_TAKEN,
    Design,
    State,
)

_JUST_BEGUN = 0.001  # so that there is a leader even before the end is any nearer


@inline
def is_in(state: State, seat: int) -> bool:
    return not state._seats_out >> seat & 1 and not state.numbers[OUT_OF_ROUND, seat]


@inline
def first_player(state: State, design: Design) -> int:
    return max(state.numbers[FIRST_PLAYER, THE_TABLE] - 1, 0)


@inline
def _beside(state: State, seat: int) -> int:
    if state.numbers[REVERSED, THE_TABLE]:
        return seat - 1 if seat else state.players - 1
    return seat + 1 if seat + 1 < state.players else 0


def player_from(state: State, design: Design, seat: int) -> int:
    """Who goes now, if it is this seat's turn: the first from there who is in and has no turn to lose."""
    idle = 0
    while idle < state.players:
        if not is_in(state, seat):
            idle += 1
        elif state.numbers[LOST_TURNS, seat]:
            state.numbers[LOST_TURNS, seat] -= 1
            note(state, "turn_lost", seat)
            idle = 0
        else:
            return seat
        seat = _beside(state, seat)
    return NONE


@inline
def player_after(state: State, design: Design, seat: int) -> int:
    if state.numbers[EXTRA_TURNS, seat] and is_in(state, seat):
        state.numbers[EXTRA_TURNS, seat] -= 1
        return seat
    seat = _beside(state, seat)
    return seat if is_in(state, seat) and not state.numbers[LOST_TURNS, seat] else player_from(state, design, seat)


def seat_from(state: State, design: Design, seat: int, steps: int) -> int:
    """So many places on in the order of play, or NONE if that seat is out of the game."""
    seat = (seat + (state.players - steps if state.numbers[REVERSED, THE_TABLE] else steps)) % state.players
    return NONE if state._seats_out >> seat & 1 else seat


@inline
def closes_a_lap(state: State, design: Design, seat: int, following: int) -> int:
    """Whether play comes round to the first player, or past them, between these two turns."""
    seat, following = seat - first_player(state, design), following - first_player(state, design)
    seat, following = seat + state.players * int(seat < 0), following + state.players * int(following < 0)
    if state.numbers[REVERSED, THE_TABLE]:
        return int(seat != 0 and (following == 0 or following > seat))
    return int(following < seat or state._round_length == 1)


@inline
def begin_turn(state: State, design: Design, seat: int) -> None:
    if state._seats_out >> seat & 1:
        return
    if state.has_begun:
        pass_turn(state, design, seat)
    else:
        state.has_begun, state.turn = True, seat
        if not state.decisions:  # or else a replay has opened with it
            note(state, "turn", seat)
    state.numbers[TURNS_TAKEN, seat] += 1
    state.seconds += design.turn_seconds


@inline
def take_turn(state: State, design: Design, seat: int, program: Fixed) -> None:
    begin_turn(state, design, seat)
    if not state.over:
        start_phase(state, design, program, seat)


@apart
def begin_round(state: State, design: Design, is_told: int) -> None:
    state.numbers[ROUND, THE_TABLE] += 1
    for seat in range(state.players):
        state.numbers[OUT_OF_ROUND, seat] = 0
    if is_told:
        note(state, "round", state.numbers[ROUND, THE_TABLE])


def announce_plainly(state: State, design: Design, event: int, who: int) -> None:
    if m.is_heard(state, event, who):
        m.announce(state, event, who, 0, 0, 0)


@inline
def go_round(state: State, design: Design, line: Fixed) -> None:
    """A loop of the rules starts again."""
    state.loop = line
    keep_going(state)


def reach(state: State, design: Design, sentence: int) -> None:
    state.reached[sentence] = 1


def are_partners(state: State, design: Design, player: int, whom: int) -> int:
    return int(design.teams != 0 and player % design.teams == whom % design.teams)


@inline
def set_standing(state: State, design: Design, seat: int, amount: int, sign: int) -> None:
    state.score[seat], state.standing[seat] = amount, amount * sign


@inline
def rank_by_points(state: State, design: Design, number: Fixed, page: Fixed, sign: Fixed) -> None:
    """As `set_standing` for every seat, where the amount is a counter and what the seat's cards are always worth."""
    for seat in range(state.players):
        set_standing(state, design, seat, state.numbers[number, seat] + worth_owned(state, design, seat, page), sign)


@inline
def gauge(state: State, design: Design, index: Fixed, seat: int, value: int, target: int) -> None:
    """Part of an ending holds once `value` is at `target`. How far it has come tells how near the end is."""
    start = state.gauge_starts[index, seat]
    if not state.has_begun:
        state.gauge_starts[index, seat] = value
    elif start != target:
        state.elapsed = max(state.elapsed, min((value - start) / (target - start), 1.0))


@inline
def compare_standings(state: State, design: Design) -> None:
    """Progress is how near the end is, less a seat's share of the way that it is behind."""
    if design.teams:
        _add_up_teams(state, design)
    best, worst = state.standing[0], state.standing[0]
    for seat in range(1, state.players):
        best, worst = max(best, state.standing[seat]), min(worst, state.standing[seat])
    elapsed, scale = max(state.elapsed, _JUST_BEGUN), 1 / max(abs(best), abs(worst), best - worst, 1)
    for seat in range(state.players):
        state.way[seat] = elapsed * max(1 - (best - state.standing[seat]) * scale, 0.0)


@apart
def _add_up_teams(state: State, design: Design) -> None:
    for team in range(min(design.teams, state.players)):
        total = 0
        for seat in range(team, state.players, design.teams):
            total += state.standing[seat]
        for seat in range(team, state.players, design.teams):
            state.standing[seat] = total


@inline
def progress(state: State, design: Design, seat: int) -> float:
    return state.way[seat]


@apart
def end_game(state: State, design: Design) -> None:
    """Start the final scoring, on top of whatever was going on."""
    if not state.is_ending:
        state.is_ending, state.elapsed = True, 1.0
        note(state, "game_ends")
        start_phase(state, design, design.final_scoring, first_player(state, design))


def is_ending(state: State, design: Design) -> int:
    return int(state.is_ending)


def last_round(state: State, design: Design, now: int) -> int:
    """Whether the game will end with this round. With `now`, it will."""
    state.last_round |= now
    return state.last_round


@apart
def keep_the_best(state: State, design: Design) -> None:
    """Of those who may still win, all but the best by `standing` are beaten."""
    best = -(1 << 62)
    state.beaten |= state._seats_out
    for seat in range(state.players):
        best = best if state.beaten >> seat & 1 else max(best, state.standing[seat])
    for seat in range(state.players):
        state.beaten |= int(state.standing[seat] < best) << seat


def set_tie_break(state: State, design: Design, seat: int, amount: int) -> None:
    state.standing[seat] = amount
    if design.teams and seat == state.players - 1:
        _add_up_teams(state, design)


@apart
def name_winner(state: State, design: Design, seat: int) -> None:
    """With their partners. The game goes on until `conclude_game`, so that several can win."""
    for other in range(state.players):
        if other == seat or are_partners(state, design, other, seat):
            state.won[other] = 1


@apart
def conclude_game(state: State, design: Design, by_standing: int, needs_a_winner: int) -> None:
    winners = 0
    for seat in range(state.players):
        if by_standing and not state.beaten >> seat & 1:
            name_winner(state, design, seat)
        winners += state.won[seat]
    if winners or not needs_a_winner:
        _bring_to_the_end(state, design)
        finish(state)


def _bring_to_the_end(state: State, design: Design) -> None:
    for seat in range(state.players):
        state.way[seat] = min(state.way[seat] / max(state.elapsed, _JUST_BEGUN), 1.0)


@apart
def put_out(state: State, design: Design, seat: int) -> None:
    was_in = not state._seats_out >> seat & 1
    knock_out(state, seat)
    if state.over:
        _bring_to_the_end(state, design)
    elif was_in:
        announce_plainly(state, design, KNOCKED_OUT, seat)
