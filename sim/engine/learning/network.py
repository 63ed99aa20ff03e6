"""The network's arithmetic, the same for every game.

The hidden layer is the sum of the inputs' rows, cut off at zero. An action's logit is its product with the sum of the
rows of that action's features, and its product with one more row gives the value of the position.
"""

import math

from ..compiler.inlining import in_bulk, inline
from ..compiler.vectors import Vector, dot, plus, row_of, set_row, where_positive, zeros
from .records import MAX_NOVEL, NO_OPTION, NO_ROW, ROW_BITS, SLOTS, Brief, Net, Trace

VALUE_ROW = 0
_LARGEST_INPUT = 3.0
_LASTING = 5.0  # such a decision is one of many in a game, and would be drowned by the rest
# A whim that keeps failing would sink without end, so below this log of its chance it is pushed back up.
_LOWEST, _BUOYANCY = -7.0, 0.01


@inline
def first_slot(tag: int) -> int:
    return tag >> 33 & SLOTS - 1


@inline
def _row_for(net: Net, tag: int) -> int:
    slot = first_slot(tag)
    while net.slots[slot] != 0:
        if net.slots[slot] >> ROW_BITS == tag:
            return net.slots[slot] & (1 << ROW_BITS) - 1
        slot = slot + 1 & SLOTS - 1
    return NO_ROW


def add_term(trace: Trace, net: Net, key: int, amount: float, is_input: bool) -> None:
    """A feature that the net has never met counts for nothing. It is noted, so that training can give it a row."""
    row = _row_for(net, key >> ROW_BITS)
    if row == NO_ROW:
        if trace.novelties < MAX_NOVEL:
            trace.novel[trace.novelties, 0], trace.novel[trace.novelties, 1] = key >> ROW_BITS, int(is_input)
            trace.novelties += 1
    elif trace.terms < trace.most_terms:
        trace.row[trace.terms], trace.amount[trace.terms] = row, amount
        trace.terms += 1


@inline
def _scaled(trace: Trace, net: Net, term: int) -> float:
    return max(-_LARGEST_INPUT, min(trace.amount[term] * net.scales[trace.row[term]], _LARGEST_INPUT))


@inline
def _features(trace: Trace, net: Net, option: int) -> Vector:
    total = zeros()
    for term in range(trace.first_feature[option], trace.last_feature[option]):
        total = plus(total, row_of(net.weights, trace.row[term]), trace.amount[term])
    return total


@in_bulk
def weigh(trace: Trace, net: Net, sharpness: float, is_margin: bool) -> None:
    """Give the newest decision its value, and each of its options a chance. `logit` holds what they start from."""
    decision = trace.decisions
    first, last = trace.first_option[decision], trace.first_option[decision + 1]
    hidden = zeros()
    for term in range(trace.first_input[decision], trace.first_feature[first]):
        hidden = plus(hidden, row_of(net.weights, trace.row[term]), _scaled(trace, net, term))
    hidden = where_positive(hidden, hidden)
    set_row(trace.hidden, decision, hidden)
    odds = dot(hidden, row_of(net.weights, VALUE_ROW))
    trace.value[decision] = 0.5 + 0.25 * odds if is_margin else 1 / (1 + math.exp(min(-odds, 50.0)))
    top, total = -math.inf, 0.0
    for option in range(first, last):
        trace.logit[option] = sharpness * (trace.logit[option] + dot(hidden, _features(trace, net, option)))
        top = max(top, trace.logit[option])
    for option in range(first, last):
        trace.chance[option] = math.exp(trace.logit[option] - top)
        total += trace.chance[option]
    top += math.log(total)
    for option in range(first, last):
        trace.chance[option] /= total
        trace.logit[option] -= top


@inline
def _add_to_gradient(trace: Trace, row: int, vector: Vector, factor: float, amount: float) -> None:
    set_row(trace.gradient, row, plus(row_of(trace.gradient, row), vector, factor))
    trace.sizes[row, 0] += 1
    trace.sizes[row, 1] += amount * amount


@in_bulk
def pull_towards(trace: Trace, net: Net, magnet: Net, decision: int, weight: float) -> None:
    """The magnet has the net's rows, with weights that trail its own. Without that pull, bluffs go round in circles."""
    first, last = trace.first_option[decision], trace.first_option[decision + 1]
    hidden, usual = zeros(), 0.0
    for term in range(trace.first_input[decision], trace.first_feature[first]):
        hidden = plus(hidden, row_of(magnet.weights, trace.row[term]), _scaled(trace, net, term))
    hidden = where_positive(hidden, hidden)
    for option in range(first, last):
        now = dot(row_of(trace.hidden, decision), _features(trace, net, option))
        trace.pulled[option] = dot(hidden, _features(trace, magnet, option)) - now
        usual += trace.chance[option] * trace.pulled[option]
    for option in range(first, last):
        trace.pulled[option] = weight * trace.chance[option] * (trace.pulled[option] - usual)


@in_bulk
def learn_from(trace: Trace, net: Net, brief: Brief, decision: int) -> None:
    """Actor-critic. A seat's decisions come last first, and `returns` starts as its reward."""
    first, last = trace.first_option[decision], trace.first_option[decision + 1]
    seat, hidden = trace.seat[decision], row_of(trace.hidden, decision)
    advantage = trace.returns[seat] - trace.value[decision]
    trace.returns[seat] -= (1 - brief.foresight) * advantage
    if trace.is_lasting[decision]:
        advantage = _LASTING * (trace.rewards[seat] - trace.value[decision])
    entropy = 0.0
    for option in range(first, last):
        entropy -= trace.chance[option] * trace.logit[option]
    _add_to_gradient(trace, VALUE_ROW, hidden, advantage, 1.0)
    blame = plus(zeros(), row_of(net.weights, VALUE_ROW), advantage)
    whim = trace.whim[decision]
    lift = 0.0 if whim == NO_OPTION else 2 * _BUOYANCY * max(_LOWEST - trace.logit[whim], 0.0)
    for option in range(first, last):
        # The pushes must add up to nothing, or what all options share would grow without end.
        chance = trace.chance[option]
        push = advantage * (int(option == trace.chosen[decision]) - chance)
        push -= brief.entropy * chance * (trace.logit[option] + entropy)
        push += lift * (int(option == whim) - chance)
        if brief.pull:
            push += trace.pulled[option]
        if abs(push) > 1e-9:  # less is no lesson, and would slow the processor with numbers too small for it
            blame = plus(blame, _features(trace, net, option), push)
            for term in range(trace.first_feature[option], trace.last_feature[option]):
                _add_to_gradient(trace, trace.row[term], hidden, push * trace.amount[term], 1.0)
    blame = where_positive(hidden, blame)
    for term in range(trace.first_input[decision], trace.first_feature[first]):
        _add_to_gradient(trace, trace.row[term], blame, _scaled(trace, net, term), trace.amount[term])
