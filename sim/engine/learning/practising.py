"""A game played for practice: seats are barred from cards before it, and rewarded and taught after it."""

import math
from collections.abc import Sequence
from typing import Any

from ..compiler.inlining import apart, inline
from ..compiler.native import scramble
from ..loop.job import LIVE, Job
from ..loop.playout import play_out
from ..rules import hooks
from ..rules.bars import NO_BARS, with_bar
from ..rules.chance import below, fraction
from ..rules.state import FINISHED, NOBODY, GameDesign, GameState, Mind
from ..schema.records import Words
from .choosing import BRIEFS, NETS, TRACES
from .network import learn_from, pull_towards
from .records import BAR, PROGRESS_LEAD, REWARD, SCORE_LEAD, WON, Brief, Net, Trace

_BARS = -100  # a source of chance, among those of `chance.py`
_MOST_WHIMS = 6
_MOST_BARS, _ANOTHER_BAR = 3, 0.25


@inline
def play_and_learn(
    job: Job,
    states: Sequence[GameState],
    design: GameDesign,
    bots: Sequence[Mind],
    buffers: Any,
    actions: Words,
    verified: bool,
) -> None:
    brief, trace = buffers[BRIEFS][0], buffers[TRACES][0]
    if brief.practice:
        _begin(job, states[LIVE], bots, brief, trace)
    play_out(job, states, design, bots, buffers, actions, verified)
    if brief.practice:
        _end(job, states[LIVE], design, brief, trace, buffers[NETS])


@apart
def _begin(job: Job, state: GameState, bots: Sequence[Mind], brief: Brief, trace: Trace) -> None:
    trace.decisions = 0
    for seat in range(state.players):
        word = scramble(scramble(state._seed, _BARS), seat)
        if brief.learns[job.order[seat]] and brief.cards and fraction(word) < brief.bar_chance:
            state._barred[seat] = bots[seat]._barred = _bars(brief, scramble(word, 1))
        has_whims = brief.learns[job.order[seat]] and fraction(scramble(word, 2)) < brief.whim_chance
        trace.whims_left[seat] = 1 + below(scramble(word, 3), _MOST_WHIMS) if has_whims else 0
        trace.whim_seed[seat] = scramble(word, 4)


@inline
def _bars(brief: Brief, word: int) -> int:
    bars = NO_BARS
    for index in range(max(1, min(brief.cards // 3, _MOST_BARS))):
        luck, row = fraction(scramble(word, 2 * index)), 0
        while row < brief.cards - 1 and luck > brief.bar_odds[row]:
            row += 1
        bars = with_bar(bars, row)
        if fraction(scramble(word, 2 * index + 1)) > _ANOTHER_BAR:
            break
    return bars


@apart
def _end(job: Job, state: GameState, design: GameDesign, brief: Brief, trace: Trace, nets: Sequence[Net]) -> None:
    winners = barred = 0
    for seat in range(state.players):
        barred |= int(state._barred[seat] != NO_BARS) << seat
        winners += int(state.won[seat] != 0)
        state._progress[seat] = hooks.progress(state, design, seat)
    for seat in range(state.players):
        score, progress = _leads(state, brief, seat)
        lead = brief.lead_weights[0] * score + brief.lead_weights[1] * progress - brief.usual_lead
        won = state.over == FINISHED and state.won[seat] != 0
        if brief.for_the_margin:
            reward = 0.5 + lead / 3 if state.over == FINISHED else 0.0
        else:
            # The lead counts for less where the game did not end, but it is all that there is to go by at first.
            shaped = (0.5 + 0.5 * math.tanh(lead)) * (1.0 if state.over == FINISHED else 0.5)
            reward = brief.shaping * shaped + (1 - brief.shaping) * _share(state, brief, won, winners)
        trace.returns[seat], game, place = reward, trace.games, job.order[seat]
        trace.outcomes[game, place, REWARD], trace.outcomes[game, place, WON] = reward, int(won)
        trace.outcomes[game, place, SCORE_LEAD], trace.outcomes[game, place, PROGRESS_LEAD] = score, progress
        trace.rewards[seat] = reward
        trace.outcomes[game, place, BAR] = state._barred[seat]
    trace.games += 1
    trace.taught += trace.decisions
    for decision in range(trace.decisions - 1, -1, -1):
        if not (brief.keeps_bars_apart and barred and not barred >> trace.seat[decision] & 1):
            if brief.pull:
                pull_towards(trace, nets[0], nets[1], decision, brief.pull)
            learn_from(trace, nets[0], brief, decision)


@inline
def _share(state: GameState, brief: Brief, won: bool, winners: int) -> float:
    if won:
        return 1 / winners if brief.splits_ties else 1.0
    is_a_draw = state.over == FINISHED and winners == 0 and brief.has_rivals != 0
    return 1 / state.players if is_a_draw else 0.0


@inline
def _leads(state: GameState, brief: Brief, seat: int) -> tuple[float, float]:
    """How far a seat's side is ahead of the others, on average, in score and in progress."""
    partners = 0
    for other in range(state.players):
        partners += int(_is_on_its_side(state, brief, seat, other))
    score = progress = 0.0
    for other in range(state.players):
        weight = 1 / partners if _is_on_its_side(state, brief, seat, other) else -1 / (state.players - partners)
        score += weight * state.score[other]
        progress += weight * state._progress[other]
    return score, progress


@inline
def _is_on_its_side(state: GameState, brief: Brief, seat: int, other: int) -> bool:
    if other == seat or not brief.has_rivals:
        return True
    if state._teams[seat] != NOBODY:
        return state._teams[other] == state._teams[seat]
    # Teams that are not declared show in who wins together.
    return not brief.splits_ties and state.over == FINISHED and (state.won[other] != 0) == (state.won[seat] != 0)
