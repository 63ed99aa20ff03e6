"""Games that are watched, for what they are like to play: noted step by step, played on again, or with slips.

Only verified games can be watched, so that an ordinary game pays nothing for it.
"""

from collections.abc import Sequence

from ..compiler.inlining import apart
from ..compiler.native import copy_words, scramble
from ..rules import hooks
from ..rules.chance import below, fraction
from ..rules.state import GameDesign, GameState, Mind, list_actions
from ..schema.limits import MAX_SEATS
from ..schema.records import Words
from . import job as col
from .audit import clone, determinise
from .job import FOLLOWING, GLIMPSING, KEPT, KEPT_BOTS, LINEUP, LIVE, Job

# A line of notes. After the last step there is one more, where SEAT is the one that may slip if only one does.
SEAT, OPTIONS, TURN, ROUND, TIME, OUT, OVER, WON, SLIPS, PROGRESS = range(10)
SCORE = PROGRESS + MAX_SEATS
LINE = SCORE + MAX_SEATS

_SLIPS, _NOVICE = -101, -102  # sources of chance, among those of `chance.py`


@apart
def stops_here(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], notes: Words, step: int
) -> bool:
    """Before each decision. A followed game stops once kept, its options listed, and a glimpse with its turn."""
    state = states[LIVE]
    if job.watching == GLIMPSING and state.turns > states[KEPT].turns:
        note_the_end(job, state, design, notes)
        return True
    if job.watching != FOLLOWING:
        return False
    _note(job, state, design, notes, state.seat, _list(state, design))
    if step != job.keep_at:
        return False
    clone(job, states[KEPT], state)
    for seat in range(state.players):
        copy_words(bots[KEPT_BOTS + seat], bots[seat], 0, job.mind_words)
        job.kept_order[seat] = job.order[seat]
    return True


@apart
def resume(job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind]) -> None:
    """In place of setting up: the kept game as its deciding seat knows it, with this game's luck to come."""
    state, seed = states[LIVE], states[LIVE]._seed
    determinise(job, state, states[KEPT], design, seed)
    state._steps -= 1  # the loop counts this step again
    for seat in range(state.players):
        job.order[seat] = job.kept_order[seat]
        # What the others remember may not hold in the new deal.
        is_blank = job.forgets and seat != state.seat
        copy_words(bots[seat], bots[LINEUP + job.order[seat] if is_blank else KEPT_BOTS + seat], 0, job.mind_words)
        bots[seat]._seed = scramble(~seed, seat)


@apart
def steer(job: Job, state: GameState, design: GameDesign, action: int, step: int) -> int:
    """The action that is played: the one that is being tried, a slip, or the bot's own."""
    if step == 0:
        job.slipped = 0
        state._max_rounds = min(state._max_rounds, job.last_round)
        if job.is_trying:
            for index in range(_list(state, design)):
                if state.actions[index] == job.tried:
                    return job.tried
    # Keyed by the turn, so that games which differ in one choice have their slips in the same places.
    word = scramble(scramble(scramble(state._seed, _SLIPS), state.turns), state._steps)
    if fraction(word) >= job.slips or (job.one_slips and state.seat != _novice(state)):
        return action
    slip = state.actions[below(scramble(word, 1), _list(state, design))]
    job.slipped += slip != action
    return slip


@apart
def note_the_end(job: Job, state: GameState, design: GameDesign, notes: Words) -> None:
    _note(job, state, design, notes, _novice(state), 0)


def _novice(state: GameState) -> int:
    return below(scramble(state._seed, _NOVICE), state.players)


@apart
def _list(state: GameState, design: GameDesign) -> int:
    return list_actions(state, design)


@apart
def _note(job: Job, state: GameState, design: GameDesign, notes: Words, deciding: int, options: int) -> None:
    """Lines that there is no room for are still counted."""
    at = job.noted * LINE
    job.noted += 1
    if at + LINE > len(notes):
        return
    notes[at + SEAT], notes[at + OPTIONS], notes[at + SLIPS] = deciding, options, job.slipped
    notes[at + TURN], notes[at + ROUND] = state.turns, state._round_number
    notes[at + TIME] = int(state.seconds * col.PER_SECOND + 0.5)
    notes[at + OUT], notes[at + OVER], notes[at + WON] = state._seats_out, state.over, 0
    for seat in range(state.players):
        notes[at + WON] |= int(state.won[seat] != 0) << seat
        notes[at + PROGRESS + seat] = int(hooks.progress(state, design, seat) * col.WHOLE_MARGIN + 0.5)
        notes[at + SCORE + seat] = state.score[seat]
