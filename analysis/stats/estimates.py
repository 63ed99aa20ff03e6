"""Estimates with 95% intervals, from exact totals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from statistics import NormalDist

CONFIDENCE = 0.95
_FEW = 50


def risk(tests: int) -> float:
    """The chance of missing that each interval may have, for `tests` of them to all hold 95% of the time."""
    return (1 - CONFIDENCE) / max(tests, 1)


@lru_cache
def z_for(tests: int = 1) -> float:
    """Standard errors each side, for `tests` intervals that all hold together 95% of the time."""
    return NormalDist().inv_cdf(1 - risk(tests) / 2)


Z = z_for()


@dataclass(frozen=True)
class Estimate:
    """An end is infinite where the games played cannot bound it."""

    value: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return max(self.high - self.value, self.value - self.low)

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by)

    def to_json(self) -> dict[str, float | None]:
        return {name: end if math.isfinite(end) else None for name, end in vars(self).items()}


def share(value: float, variance: float, count: float, tests: int = 1) -> Estimate:
    """Wilson's interval, with the measured variance of the share so that split wins count as they should.

    With `tests`, here and below, it is the interval to use when so many are looked at together.
    """
    pull = Z * Z / count
    half = math.sqrt(Z * Z * variance + pull * pull / 4)
    low, high = ((value + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    if tests > 1:
        strict_low, strict_high = _clopper_pearson(value, variance, count, tests)
        low, high = min(low, strict_low), max(high, strict_high)
    return Estimate(value, min(value, max(0.0, low)), max(value, min(1.0, high)))


def _clopper_pearson(value: float, variance: float, count: float, tests: int) -> tuple[float, float]:
    """Far out in the tails, Wilson's interval for a rare event misses many times too often. This one is exact."""
    from scipy.special import betaincinv

    # As many plain yes-or-no games as would have this variance.
    games = value * (1 - value) / variance if variance else count
    yes, no, tail = value * games, (1 - value) * games, risk(tests) / 2
    low = float(betaincinv(yes, no + 1, tail)) if yes else 0.0
    high = float(betaincinv(yes + 1, no, 1 - tail)) if no else 1.0
    return low, high


def ranks(games: int, fraction: float, tests: int = 1) -> tuple[int, int]:
    """The places, among `games` in order, of the two that a percentile lies between."""
    if tests > 1:
        from scipy.stats import binom

        low, high = binom.interval(1 - risk(tests), games, fraction)
    else:
        reach = Z * math.sqrt(games * fraction * (1 - fraction))
        low, high = games * fraction - reach, games * fraction + reach
    return math.floor(low), math.ceil(high) + 1


def t_for(freedom: int, tests: int = 1) -> float:
    """As `z_for`, for Student's distribution with so many degrees of freedom."""
    if freedom < _FEW:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, 1 - risk(tests) / 2))
    # Fisher's series in 1/freedom is right to four digits here, and spares a short run the import of SciPy.
    z = z_for(tests)
    first, second = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return z + (first + (second + third / freedom) / freedom) / freedom


def mean(value: float, variance: float, count: int, step: float, tests: int = 1) -> Estimate:
    """Student's interval, given the variance of the mean.

    A little is added for what is too rare to have been seen, so that no events do not give no width.
    `step` is by how much such a game would differ.
    """
    if count < 2:
        return Estimate(value, -math.inf, math.inf)
    unseen = z_for(tests) ** 2 * step / count
    # By exact sums over Poisson counts, adding half of its square keeps a rare event's coverage nearest 95%.
    half = max(unseen, math.sqrt(t_for(count - 1, tests) ** 2 * variance * count / (count - 1) + unseen**2 / 2))
    return Estimate(value, value - half, value + half)


def gap(shares: Sequence[float], squares: Sequence[float], count: int, tests: int = 1) -> Estimate:
    """The largest difference between shares of `count` games, given each one's mean square.

    Noise alone makes the largest difference look large, so each pair's interval is one of a simultaneous
    set. Shared wins only narrow a pair's difference, and are left out of its variance.
    """
    pairs = list(combinations(range(len(shares)), 2))
    z, low, high = z_for(len(pairs) * tests), 0.0, 0.0
    for a, b in pairs:
        difference = abs(shares[a] - shares[b])
        half = z * math.sqrt((max(0.0, squares[a] + squares[b] - difference**2) + z * z / count) / count)
        low, high = max(low, difference - half), max(high, difference + half)
    return Estimate(max(shares) - min(shares), low, min(high, 1.0))
