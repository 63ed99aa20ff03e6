"""Estimates with 95% intervals, from exact totals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist

CONFIDENCE = 0.95


def z_for(tests: int = 1) -> float:
    """Standard errors each side, for `tests` intervals that all hold together 95% of the time."""
    return NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / tests)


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

    def widened(self, tests: int) -> "Estimate":
        """The interval to use when this is one of `tests` that are looked at together."""
        factor = z_for(max(tests, 1)) / Z
        low, high = (self.value + (end - self.value) * factor for end in (self.low, self.high))
        return Estimate(self.value, low, high)

    def to_json(self) -> dict[str, float | None]:
        return {name: end if math.isfinite(end) else None for name, end in vars(self).items()}


def share(value: float, variance: float, count: float) -> Estimate:
    """Wilson's interval, with the measured variance of the share so that split wins count as they should."""
    pull = Z * Z / count
    half = math.sqrt(Z * Z * variance + pull * pull / 4)
    low, high = ((value + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    return Estimate(value, min(value, max(0.0, low)), max(value, min(1.0, high)))


def mean(value: float, variance: float, count: int, step: float) -> Estimate:
    """Student's interval. `step` is the least by which games can differ.

    A little is added for what is too rare to have been seen, so that no events do not give no width.
    """
    if count < 2:
        return Estimate(value, -math.inf, math.inf)
    if count > 10_000:
        t = Z + (Z**3 + Z) / (4 * count)  # the series is exact to 1e-7 here, and spares importing SciPy
    else:
        from scipy.special import stdtrit

        t = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))
    half = math.sqrt(t * t * variance * count / (count - 1) + (Z * Z * step / count) ** 2)
    return Estimate(value, value - half, value + half)


def gap(shares: Sequence[float], squares: Sequence[float], count: int) -> Estimate:
    """The largest difference between shares of `count` games, given each one's mean square.

    Noise alone makes the largest difference look large, so each pair's interval is one of a simultaneous
    set. Shared wins only narrow a pair's difference, and are left out of its variance.
    """
    pairs = list(combinations(range(len(shares)), 2))
    z, low, high = z_for(len(pairs)), 0.0, 0.0
    for a, b in pairs:
        difference = abs(shares[a] - shares[b])
        half = z * math.sqrt((max(0.0, squares[a] + squares[b] - difference**2) + z * z / count) / count)
        low, high = max(low, difference - half), max(high, difference + half)
    return Estimate(max(shares) - min(shares), low, min(high, 1.0))
