"""The features of the actions on offer. Actions that share a part share a feature, and so learn from each other."""

import math
from collections.abc import Sequence

from ..compiler.inlining import apart, inline
from ..compiler.native import scramble
from ..loop.audit import determinise
from ..loop.job import LIVE, SHADOW, Job
from ..rules import hooks
from ..rules.actions import count_parts, is_named, part_of, verb_of
from ..rules.state import FINISHED, GameDesign, GameState
from .network import add_term
from .records import CARD, IGNORED, MAX_TERMS, MAX_TRIED, SEAT, Brief, Net, Trace
from .seeing import places_on, tell
from .traits import describe_card

_ASKED, _QUESTION, _PART, _NUMBER, _ADVISED, _ENDING, _ADVANCE = range(101, 108)
# A guide's choice starts out so much likelier, in logs, than all others together.
_TRUST = 2.0
_FOR_A_WIN = 4.0  # and one that won when it was tried, than any other
_LARGE = 1 << 12  # a bare number may hold fields of bits, and those from here up are taken for its verb


@inline
def _question(action: int) -> int:
    """A named action's verb, with its first part if it has several."""
    if count_parts(action) > 1:
        return scramble(verb_of(action), part_of(action, 0))
    return scramble(_QUESTION, verb_of(action) if is_named(action) else action // _LARGE)


@inline
def _describe_number(trace: Trace, net: Net, action: int) -> None:
    add_term(trace, net, scramble(_NUMBER, action), 1.0, False)
    for shift in range(4, 20, 4):
        if action >> shift > 0:
            add_term(trace, net, scramble(scramble(_NUMBER, action >> shift), shift), 1.0, False)


@inline
def _describe_parts(trace: Trace, net: Net, brief: Brief, state: GameState, action: int) -> None:
    verb, kind = verb_of(action), 0
    while kind < brief.verbs - 1 and brief.verb[kind] != verb:
        kind += 1
    key = verb
    if count_parts(action) == 1:
        add_term(trace, net, scramble(_PART, verb), 1.0, False)
    for index in range(count_parts(action)):
        part, meaning = part_of(action, index), brief.parts[kind, index]
        if meaning == IGNORED:
            continue
        if meaning == SEAT and 0 <= part < state.players:
            part = places_on(state, state.seat, part)
        if meaning == CARD and brief.has_traits and 0 <= part < brief.cards:
            describe_card(trace, net, brief, state, key, part)
        key = scramble(key, part)
        add_term(trace, net, key, 1.0, False)
        if index > 0:
            add_term(trace, net, scramble(scramble(verb + index, _PART), part), 1.0, False)


@apart
def try_options(job: Job, states: Sequence[GameState], design: GameDesign, trace: Trace, deal: int) -> None:
    """Play each on a redealt copy, with the same luck. A network alone is slow to learn just which action wins."""
    state, world = states[LIVE], states[SHADOW]
    trace.tried = state.offered if state.offered <= MAX_TRIED else 0
    for index in range(trace.tried):
        determinise(job, world, state, design, deal)
        before = hooks.progress(world, design, state.seat)
        hooks.apply(world, design, state.actions[index])
        trace.ending[index] = 0 if world.over != FINISHED else 1 if world.won[state.seat] else -1
        gain, step, band = hooks.progress(world, design, state.seat) - before, 1 / 256, 0
        while step <= abs(gain) and band < 8:
            step, band = 2 * step, band + 1
        trace.advance[index] = band if gain > 0 else -band


@inline
def _describe_try(trace: Trace, net: Net, option: int, index: int) -> None:
    if trace.ending[index]:
        add_term(trace, net, scramble(_ENDING, trace.ending[index]), 1.0, False)
        trace.logit[option] += _FOR_A_WIN * max(trace.ending[index], 0)
    elif trace.advance[index]:
        add_term(trace, net, scramble(_ADVANCE, trace.advance[index]), 1.0, False)


@apart
def describe_options(trace: Trace, net: Net, brief: Brief, state: GameState, advised: int, is_guided: bool) -> None:
    """End the newest decision's inputs with what is asked, and list its options."""
    first, count, question = trace.first_option[trace.decisions], state.offered, 0
    for index in range(count):
        last, question = question, _question(state.actions[index])
        if question != last:
            tell(trace, net, scramble(question, _ASKED), 1)
    trace.most_terms = MAX_TERMS
    for index in range(count):
        option, action = first + index, state.actions[index]
        trace.action[option], trace.logit[option] = action, 0.0
        trace.first_feature[option] = trace.terms
        if count_parts(action):
            _describe_parts(trace, net, brief, state, action)
        elif is_named(action):
            add_term(trace, net, scramble(_PART, action), 1.0, False)
        else:
            _describe_number(trace, net, action)
        if is_guided and action == advised:
            add_term(trace, net, scramble(_ADVISED, 0), 1.0, False)
            trace.logit[option] = _TRUST + math.log(count - 1)
        if index < trace.tried:
            _describe_try(trace, net, option, index)
        trace.last_feature[option] = trace.terms
    trace.first_option[trace.decisions + 1] = first + count
