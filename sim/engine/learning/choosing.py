"""The learner's decision, in the place where the loop asks a bot."""

from collections.abc import Sequence
from typing import Any

from ..compiler.inlining import apart, inline
from ..compiler.native import observe, scramble
from ..loop.audit import determinise
from ..loop.job import FRESH, GAME, LIVE, SHADOW, Job
from ..rules import hooks
from ..rules.bars import NO_BARS
from ..rules.chance import REDEALS, bot_luck, bot_pick, fraction
from ..rules.game import Function
from ..rules.state import GameDesign, GameState, Mind, list_actions
from ..schema.limits import MAX_ACTIONS
from .network import weigh
from .options import describe_options, sample_options, try_options
from .records import (
    FOLLOWS,
    MAX_DECISIONS,
    MAX_INPUTS,
    MAX_OPTIONS,
    MAX_TERMS,
    MAX_WEIGHED,
    MOST_FEATURES,
    NO_NET,
    NO_OPTION,
    Brief,
    Net,
    Trace,
)
from .seeing import see_numbers, see_zones
from .sets import see_sets
from .traits import see_traits

NETS, BRIEFS, TRACES = 2, 3, 4  # among a kernel's buffers
_FANCIED = 0.1  # of all actions, by a seat that has whims
_MOST_TRUST_IF_UNSKILLED = 3.0  # with more, it would make no mistakes at all


def learner_or(otherwise: Function, audited: bool) -> Function:
    """Around the way in which any other bot is asked. A learner's guide is asked in that way too."""

    @inline
    def decide(job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], buffers: Any) -> Any:
        brief, trace, state = buffers[BRIEFS][0], buffers[TRACES][0], states[LIVE]
        bot, net, usual = bots[state.seat], brief.net[job.order[state.seat]], 0
        if net == NO_NET or bot._guided:
            usual = otherwise(job, states, design, bots, (buffers[0], buffers[1]))
        if net == NO_NET:
            return usual
        net += observe(buffers[1], GAME) % brief.trainings[job.order[state.seat]]
        if audited:
            _audit(job, trace, buffers[NETS][net], brief, states, design)
        return _choose(job, states, design, bot, trace, buffers[NETS][net], brief, usual)

    return decide


def _see(
    trace: Trace, net: Net, brief: Brief, state: GameState, numbers: GameState, fresh: GameState, design: GameDesign
) -> None:
    trace.terms = trace.first_input[trace.decisions]
    trace.most_terms = trace.terms + MAX_INPUTS
    see_numbers(trace, net, brief, numbers, fresh, design, state.seat)
    see_zones(trace, net, brief, state, state.seat)
    if brief.has_traits:
        see_traits(trace, net, brief, state)
    if brief.has_sets:
        see_sets(trace, net, brief, state)


def _audit(job: Job, trace: Trace, net: Net, brief: Brief, states: Sequence[GameState], design: GameDesign) -> None:
    """In a redealt copy the learner must see just the same."""
    determinise(
        job, states[SHADOW], states[LIVE], design, scramble(scramble(states[LIVE]._seed, REDEALS), job.recorded)
    )
    seen = 0
    for which in (LIVE, SHADOW):
        _see(trace, net, brief, states[which], states[SHADOW if brief.redeals else which], states[FRESH], design)
        digest = 0
        for term in range(trace.first_input[trace.decisions], trace.terms):
            digest = scramble(scramble(digest, trace.row[term]), int(min(trace.amount[term], 1e9) * 1000))
        seen ^= digest
    assert seen == 0, "the learner peeks: its inputs changed when what its seat cannot see was redealt"


@apart
def _choose(
    job: Job,
    states: Sequence[GameState],
    design: GameDesign,
    bot: Mind,
    trace: Trace,
    net: Net,
    brief: Brief,
    advised: int,
) -> int:
    state = numbers = states[LIVE]
    place, count = job.order[state.seat], list_actions(state, design)
    if count == 0 and brief.practice and state._barred[state.seat] != NO_BARS:  # our doing, and no fault of the rules
        state._barred[state.seat] = NO_BARS
        count = list_actions(state, design)
    assert count > 0, "legal() offered no action, but the game is not over"
    if count == 1:
        return state.actions[0]
    trace.is_sampled = count > MAX_WEIGHED and brief.samples
    if net.holds:
        advised = _after_holds(job, states, design, net, advised, bot._seed)
    trace.trust = net.trust[int(trace.is_sampled)]
    if brief.sharpness[place] < 1:
        trace.trust = min(trace.trust, _MOST_TRUST_IF_UNSKILLED)
    if trace.trust >= FOLLOWS:
        return advised
    deal = scramble(bot._seed, -1 - bot_pick(bot, 1 << 30))
    if brief.redeals:
        numbers = states[SHADOW]
        determinise(job, numbers, state, design, deal)
    _see(trace, net, brief, state, numbers, states[FRESH], design)
    if trace.is_sampled:
        trace.has_sampled = True
        sample_options(state, advised, deal)
    try_options(job, states, design, brief, trace, deal)
    describe_options(trace, net, brief, state, advised, bot._guided != 0)
    weigh(trace, net, net.sharpness * brief.sharpness[place], brief.for_the_margin != 0)
    decision = trace.decisions
    trace.whim[decision] = _on_a_whim(trace, state.seat) if trace.whims_left[state.seat] else NO_OPTION
    option, luck = trace.first_option[decision], bot_luck(bot)
    while option + 1 < trace.first_option[decision + 1] and luck > trace.chance[option]:
        luck -= trace.chance[option]
        option += 1
    trace.whims_left[state.seat] -= int(option == trace.whim[decision])
    if brief.learns[place] and _has_room(trace):
        trace.seat[decision], trace.chosen[decision] = state.seat, option
        # What a choice among so many does is too fine for the value of the next position to show.
        trace.is_lasting[decision] = trace.is_sampled
        trace.decisions += 1
        trace.first_input[trace.decisions] = trace.terms
    return trace.action[option]


@inline
def _after_holds(job: Job, states: Sequence[GameState], design: GameDesign, net: Net, advised: int, deal: int) -> int:
    state, world = states[LIVE], states[SHADOW]
    for hold in range(net.holds):
        if advised == net.held[hold]:
            determinise(job, world, state, design, deal)  # progress may count what is hidden
            leader = 0.0
            for seat in range(state.players):
                leader = max(leader, hooks.progress(world, design, seat))
            for index in range(state.offered if leader < net.until[hold] else 0):
                if state.actions[index] == net.instead[hold]:
                    return net.instead[hold]
    return advised


def _on_a_whim(trace: Trace, seat: int) -> int:
    """In practice a seat may fancy a few actions for a whole game, however ill it thinks of them.

    One that is on offer gets an even chance. So it finds what pays only when done twice, or beside something else.
    """
    first, last = trace.first_option[trace.decisions], trace.first_option[trace.decisions + 1]
    whim, strongest = NO_OPTION, 0.0
    for option in range(first, last):
        word = scramble(trace.whim_seed[seat], trace.action[option])
        if fraction(word) < _FANCIED and trace.chance[option] < 0.5:
            strength = fraction(scramble(word, trace.decisions))
            if strength > strongest:
                whim, strongest = option, strength
    if whim != NO_OPTION:
        rest = 0.5 / (1 - trace.chance[whim])
        for option in range(first, last):
            trace.chance[option] = 0.5 if option == whim else rest * trace.chance[option]
    return whim


@inline
def _has_room(trace: Trace) -> bool:
    """For the largest decision that could follow. The rest of a very long game teaches nothing."""
    following = trace.decisions + 1
    return (
        following < MAX_DECISIONS
        and trace.terms + MAX_INPUTS + MOST_FEATURES * MAX_ACTIONS <= MAX_TERMS
        and trace.first_option[following] + MAX_ACTIONS <= MAX_OPTIONS
    )
