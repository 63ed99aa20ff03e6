"""The features of the actions on offer. Actions that share a part share a feature, and so learn from each other."""

import math
from collections.abc import Sequence

from ..compiler.inlining import apart, inline
from ..compiler.native import lowest_bit, rotate_bits, scramble, word_of
from ..loop.audit import clone, determinise
from ..loop.job import BEFORE, LIVE, SHADOW, Job
from ..rules import hooks
from ..rules.actions import count_parts, is_named, part_of, verb_of
from ..rules.chance import below
from ..rules.state import FINISHED, GameDesign, GameState
from .network import add_term
from .records import (
    CARD,
    FLAGS,
    FRACTIONAL,
    IGNORED,
    KEY,
    MAX_CHANGES,
    MAX_TERMS,
    MAX_TRIED,
    OFFSET,
    SAMPLED,
    SEAT,
    STRIDE,
    Brief,
    Net,
    Trace,
)
from .seeing import MAY_BE_BITS, places_on, tell
from .sets import describe_set
from .traits import describe_card

_ASKED, _QUESTION, _PART, _NUMBER, _ADVISED, _ENDING, _ADVANCE, _HARM = range(101, 109)
# A guide's choice starts out so much likelier, in logs, than all others together. Among sampled ones, as likely.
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
        if meaning == CARD and brief.has_sets and 0 <= part < brief.cards and brief.is_collected[part]:
            describe_set(trace, net, state, key, part)
        if index > 0:
            add_term(trace, net, scramble(scramble(verb + index, _PART), part), 1.0, False)


@apart
def try_options(
    job: Job, states: Sequence[GameState], design: GameDesign, brief: Brief, trace: Trace, deal: int
) -> None:
    """Play each on a redealt copy, with the same luck. A network alone is slow to learn just which action wins."""
    state, world = states[LIVE], states[SHADOW]
    if trace.is_sampled:
        _note_changes(job, states, design, brief, trace, deal)
    trace.tried = state.offered if state.offered <= MAX_TRIED else 0
    for index in range(trace.tried):
        determinise(job, world, state, design, deal)
        before, theirs = hooks.progress(world, design, state.seat), _leading_rival(world, design, state.seat)
        hooks.apply(world, design, state.actions[index])
        trace.ending[index] = 0 if world.over != FINISHED else 1 if world.won[state.seat] else -1
        trace.advance[index] = _band(hooks.progress(world, design, state.seat) - before)
        trace.harm[index] = _band(theirs - _leading_rival(world, design, state.seat))


@inline
def _band(gain: float) -> int:
    step, band = 1 / 256, 0
    while step <= abs(gain) and band < 8:
        step, band = 2 * step, band + 1
    return band if gain > 0 else -band


@inline
def _leading_rival(state: GameState, design: GameDesign, seat: int) -> float:
    best = 0.0
    for other in range(state.players):
        if other != seat:
            best = max(best, hooks.progress(state, design, other))
    return best


@apart
def sample_options(state: GameState, advised: int, seed: int) -> None:
    """Leave only a few of the actions on offer, a guide's among them."""
    for index in range(SAMPLED):
        other = index + below(scramble(seed, index), state.offered - index)
        state.actions[index], state.actions[other] = state.actions[other], state.actions[index]
    for index in range(SAMPLED, state.offered):
        if state.actions[index] == advised:
            state.actions[0] = advised
    state.offered = SAMPLED


@apart
def _note_changes(
    job: Job, states: Sequence[GameState], design: GameDesign, brief: Brief, trace: Trace, deal: int
) -> None:
    """The watched numbers that each option would change, and what to. A large one may be a set of bits."""
    state, world, before = states[LIVE], states[SHADOW], states[BEFORE]
    determinise(job, before, state, design, deal)
    for index in range(state.offered):
        clone(job, world, before)
        hooks.apply(world, design, state.actions[index])
        count = 0
        for watched in range(brief.watching):
            stride = brief.watched[watched, STRIDE]
            for seat in range(state.players if stride else 1):
                at = brief.watched[watched, OFFSET] + stride * seat
                word, key = word_of(world, at), scramble(brief.watched[watched, KEY], seat)
                if word == word_of(before, at) or brief.watched[watched, FLAGS] & FRACTIONAL:
                    continue
                bits = word if abs(word) >= MAY_BE_BITS else 1
                while bits != 0 and count < MAX_CHANGES:
                    bit = lowest_bit(bits)
                    bits ^= rotate_bits(1, bit)
                    trace.change[index, count] = scramble(key, MAY_BE_BITS + bit if abs(word) >= MAY_BE_BITS else word)
                    count += 1
        trace.changes[index] = count


@inline
def _describe_try(trace: Trace, net: Net, option: int, index: int) -> None:
    if trace.ending[index]:
        add_term(trace, net, scramble(_ENDING, trace.ending[index]), 1.0, False)
        trace.logit[option] += _FOR_A_WIN * max(trace.ending[index], 0)
    elif trace.advance[index]:
        add_term(trace, net, scramble(_ADVANCE, trace.advance[index]), 1.0, False)
    if trace.harm[index]:
        add_term(trace, net, scramble(_HARM, trace.harm[index]), 1.0, False)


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
        elif not (trace.is_sampled and trace.changes[index]):  # one number of so many would seldom be met again
            _describe_number(trace, net, action)
        for change in range(trace.changes[index] if trace.is_sampled else 0):
            add_term(trace, net, trace.change[index, change], 1.0, False)
        if is_guided and action == advised:
            add_term(trace, net, scramble(_ADVISED, int(trace.is_sampled)), 1.0, False)
            trace.logit[option] = math.log(count - 1) + trace.trust + (0.0 if trace.is_sampled else _TRUST)
        if index < trace.tried:
            _describe_try(trace, net, option, index)
        trace.last_feature[option] = trace.terms
    trace.first_option[trace.decisions + 1] = first + count
