"""What every game's state, design and bots start from, and how rules end turns and games."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..compiler.native import count_bits, lowest_bit, note
from ..schema.limits import MAX_ACTIONS, MAX_SEATS
from ..schema.records import Field, Floats, Ints, array
from . import hooks

F = TypeVar("F", bound=Callable[..., Any])

NOBODY = -1
FINISHED, CUT_OFF = 1, 2
GAME_STREAMS = 16
STORY_ROUNDS = 4096
NEW_ROUND = "_new_round"  # a note that replays count, and do not tell
# Streams of chance are far-apart stretches of one sequence.
_STREAM_STARTS = tuple((stream << 40) + 1 for stream in range(MAX_SEATS + GAME_STREAMS))


def inline(function: F) -> F:
    """Compile a function into each of its callers. Only speed changes."""
    function.__dict__["inline"] = True
    return function


def apart(function: F) -> F:
    """Never compile a function into its callers, so that rare work does not crowd a busy loop."""
    # The second stops the vectoriser, which makes a loop over a few seats several times slower.
    function.__dict__["apart"] = ("noinline", "noimplicitfloat")
    return function


def in_bulk(function: F) -> F:
    """As `apart`, but for a long loop, which gains by being vectorised."""
    function.__dict__["apart"] = ("noinline",)
    return function


def _workspace(length: int) -> Any:
    """An array that is neither reset between games nor copied with the state."""
    return Field((length,), reset=False, copied=False)


def scratch(*shape: int | str) -> Any:
    """An array that keeps the last game's contents, for rules that always write before they read."""
    return Field(shape, reset=False)


class GameState:
    """Base of a game's state. Seats count from 0 in rules, and from 1 in all that a designer reads."""

    players: int
    turn: int  # whose turn it is
    seat: int  # whose decision it is: `turn`, unless the rules set another
    turns: int = 1
    seconds: float  # table time, which the rules add to
    over: int
    variant: int  # which board or scenario this game drew
    role: Ints = array(MAX_SEATS)
    score: Ints = array(MAX_SEATS)
    won: Ints = array(MAX_SEATS)
    place: Ints = array(MAX_SEATS)  # 1 is best; left at 0, it follows from won, score and progress
    offered: int
    actions: Ints = _workspace(MAX_ACTIONS)

    _seed: int
    _draws: Ints = array(len(_STREAM_STARTS), start=_STREAM_STARTS)  # where each stream has got to
    _dice: Ints = array(MAX_SEATS)  # the random word for each seat's next roll
    _barred: Ints = array(MAX_SEATS, start=NOBODY)
    _steps: int
    _max_steps: int
    _max_turns: int
    _max_rounds: int
    _round_number: int = 1
    _round_length: int  # the seats that are still in
    _round_ends: int  # the number of this round's last turn
    # Kept only in a game that calls knock_out.
    _seats_out: int  # a bit for each seat
    _had_a_turn: int  # in this round, a bit for each seat
    _went_out_in_place: Ints = array(MAX_SEATS)  # 0 for a seat that is in
    _ended_by_knockout: int  # the place of the seat whose going out ended the game, or 0
    _teams: Ints = array(MAX_SEATS, start=NOBODY)
    _leader: int  # the last sole leader's bit
    _lead_changes: int
    _ahead_at_half: int  # a bit for each seat
    _progress: Floats = scratch(MAX_SEATS)  # at the end
    # Kept only when whole rows are asked for.
    _story: bool
    _deficit: Floats = array(MAX_SEATS)
    _leaders: Ints = _workspace(STORY_ROUNDS)


class GameDesign:
    """Base of a game's design: its parameters, its sheets, and tables built from them. Rules only read it."""


class Mind:
    """Base of a bot's weights, and of the memory that it keeps for its seat through one game."""

    _policy: int
    _barred: int
    _seed: int
    _draws: int
    _playouts: int  # 0 for a bot that does not search
    _depth: int
    _exploration: float
    _guided: bool  # whether its own choices are better than random, and so a guide to a search


@inline
def offer(state: GameState, action: int) -> None:
    """In `legal`: add an action to those that the deciding seat may take."""
    assert action == int(action), "an action is a whole number, and offer() would lose a fraction. Divide with //"
    state.actions[state.offered] = action
    state.offered += 1


@inline
def list_actions(state: GameState, design: GameDesign) -> int:
    """For bots: fill `state.actions` with the legal actions, and return how many there are."""
    state.offered = 0
    hooks.legal(state, design)
    return state.offered


@inline
def is_out(state: GameState, seat: int) -> bool:
    """Whether `knock_out` has put a seat out of the game."""
    assert 0 <= seat < state.players, "knock_out() and is_out() need a seat at the table, counted from 0"
    return state._seats_out >> seat & 1 != 0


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


@inline
def may_use(state: GameState, seat: int, row: int) -> bool:
    """False if an experiment bars this seat from a card or item, to measure what that is worth."""
    return state._barred[seat] != row


@inline
def _best_progress(state: GameState, design: GameDesign) -> float:
    best = 0.0
    for seat in range(hooks.seats(state)):
        best = max(hooks.progress(state, design, seat), best)
    return best


@inline
def _seats_at(state: GameState, design: GameDesign, progress: float) -> int:
    """A bit for each seat that has come so far."""
    seats = 0
    for seat in range(hooks.seats(state)):
        seats |= int(hooks.progress(state, design, seat) >= progress) << seat
    return seats


@inline
def watch_lead(state: GameState, design: GameDesign) -> None:
    best = _best_progress(state, design)
    leaders = _seats_at(state, design, best)
    # Who leads is a toss-up that a processor cannot predict, so this is arithmetic rather than branches.
    sole = -int(count_bits(leaders) == 1)
    state._lead_changes += int(leaders & sole != 0) & int(state._leader & ~leaders != 0)
    state._leader = leaders & sole | state._leader & ~sole
    if state._story:
        _note_the_standings(state, design, lowest_bit(leaders) if sole else NOBODY, best)


def _note_the_standings(state: GameState, design: GameDesign, leader: int, best: float) -> None:
    state._leaders[min(state._round_number - 1, STORY_ROUNDS - 1)] = leader
    for seat in range(state.players):
        state._deficit[seat] = max(state._deficit[seat], best - hooks.progress(state, design, seat))


@inline
def watch_half_way(state: GameState, design: GameDesign) -> None:
    if not state._ahead_at_half:
        best = _best_progress(state, design)
        if best >= 0.5:
            state._ahead_at_half = _seats_at(state, design, best)
