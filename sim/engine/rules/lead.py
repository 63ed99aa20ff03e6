"""Who is ahead as a game goes on, for lead changes and comebacks."""

from ..compiler.inlining import inline
from ..compiler.native import count_bits, lowest_bit
from . import hooks
from .state import NOBODY, STORY_ROUNDS, GameDesign, GameState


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
