"""Intervals that allow for how learners differ from one training to the next."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import stdev

from ..stats.estimates import Estimate, t_for, z_for


def _reach(values: Iterable[float], tests: int, by_luck: float = 0) -> float:
    """Half of Student's interval for their mean. Each training played its own games, so their luck is in it too.

    `by_luck` is the half-width from the games alone. Among many tests, Student's tails are so long that they are kept
    for the rest of the spread.
    """
    known = [value for value in values if math.isfinite(value)]
    if len(known) < 2:
        return 0
    error, freedom = stdev(known) / math.sqrt(len(known)), len(known) - 1
    if tests == 1 or not math.isfinite(by_luck):
        return t_for(freedom, tests) * error
    beyond_luck = math.sqrt(max(error**2 - (by_luck / z_for(tests)) ** 2, 0))
    return max(t_for(freedom) * error, math.hypot(by_luck, t_for(freedom, tests) * beyond_luck))


def widened(
    found: Estimate, by_training: Iterable[float], tests: int, lowest: float = -math.inf, highest: float = math.inf
) -> Estimate:
    """A few trainings can agree by luck, so it is never narrower than the interval from the games alone."""
    reach = _reach(by_training, tests, found.half_width)
    low, high = max(lowest, found.value - reach), min(highest, found.value + reach)
    return Estimate(found.value, min(found.low, low), max(found.high, high))


def widened_gap(
    found: Estimate, shares: Sequence[float], by_training: Sequence[Sequence[float]], tests: int
) -> Estimate:
    """For the largest difference between `shares`, which each training gives too. It goes pair by pair."""
    pairs = list(combinations(range(len(shares)), 2))
    gaps = [
        (abs(shares[a] - shares[b]), _reach((its[a] - its[b] for its in by_training), tests * len(pairs)))
        for a, b in pairs
    ]
    low, high = max(0, *(gap - reach for gap, reach in gaps)), min(1, max(gap + reach for gap, reach in gaps))
    return Estimate(found.value, min(found.low, low), max(found.high, high))


def is_mostly_training(found: Estimate | None, as_trained: Estimate | None) -> bool:
    """Student's interval for a few trainings is wider by half even where they do not differ, so it takes twice."""
    return bool(found and as_trained and found.half_width > 2 * as_trained.half_width)
