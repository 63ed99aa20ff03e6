"""What every game's state, design and bots start from."""

from typing import Any

from ..compiler.inlining import inline
from ..schema.fields import Field, Floats, Ints, array
from ..schema.limits import MAX_ACTIONS, MAX_SEATS, MAX_SHORTLIST
from . import hooks
from .bars import is_barred_in

NOBODY = -1
FINISHED, CUT_OFF = 1, 2
HEEDED, IGNORED = 1, 2  # what becomes of the shortlist of a bot that plays in a copy of the game
GAME_STREAMS = 16
STORY_ROUNDS = 4096
NEW_ROUND = "_new_round"  # a note that replays count, and do not tell
# Streams of chance are far-apart stretches of one sequence.
_STREAM_STARTS = tuple((stream << 40) + 1 for stream in range(MAX_SEATS + GAME_STREAMS))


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
    _shortlist: Ints = _workspace(MAX_SHORTLIST)
    _tried_as: Ints = _workspace(MAX_SHORTLIST)
    _shortlist_costs: Floats = _workspace(MAX_SHORTLIST)
    _shortlist_slack: Floats = _workspace(MAX_SHORTLIST)
    _shortlist_turns: Ints = _workspace(MAX_SHORTLIST)
    _shortlist_deals: Ints = _workspace(MAX_SHORTLIST)
    _usual_worths: Floats = _workspace(MAX_SHORTLIST)  # on each deal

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
    _lists: int  # which of the seated bots it is, and so whose lists it follows
    _seed: int
    _draws: int
    _playouts: int  # 0 for a bot that does not search
    _depth: int
    _exploration: float
    _guided: bool  # whether its own choices are better than random, and so a guide to a search
    _imagining: int  # 0 in the game itself, and otherwise HEEDED or IGNORED
    _shortlisted: int
    _undecided: bool  # whether it called `shortlist` at its last decision in a try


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
def may_use(state: GameState, seat: int, row: int) -> bool:
    """False if an experiment bars this seat from a card or item, to measure what that is worth."""
    return not is_barred_in(state._barred[seat], row)
