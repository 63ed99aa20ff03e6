"""Differences between two designs that played the same games."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import permutations

from ..sim.engine.job import ONE
from . import estimates
from .estimates import Estimate
from .ratios import DECIDED_SHARE
from .result import Result
from .tally import Exact


class Difference:
    """`difference[metric]` is B's figure minus A's. Luck that both shared cancels out of its interval."""

    def __init__(self, a: Result, b: Result, cross: Exact) -> None:
        self.a, self.b = a, b
        self._cross = dict(zip(a._schema.cross_pairs(b._schema), cross, strict=True))
        self._identical = a.study.identity == b.study.identity

    @property
    def metrics(self) -> list[str]:
        shared = self.a._schema.ratios.keys() & self.b._schema.ratios.keys()
        kept = shared | {"seat_gap"} if "first_player_advantage" in shared else shared
        return [name for name in self.a.metrics if name in kept]

    def __getitem__(self, metric: str) -> Estimate | None:
        before, after = self.a[metric], self.b[metric]
        if before is None or after is None:
            return None
        if self._identical:
            return Estimate(0.0, 0.0, 0.0)
        if metric == "seat_gap" and self.a.study.players == self.b.study.players:
            return self._seat_gap(after.value - before.value)
        # Gaps between different seats and percentiles have no paired form: take the widest that they allow.
        return self._paired(metric) or Estimate(
            after.value - before.value, after.low - before.high, after.high - before.low
        )

    def _product(self, ours: int, theirs: int) -> int:
        if ONE in (ours, theirs):
            return int(self.b._pooled.sums[0, theirs] if ours == ONE else self.a._pooled.sums[0, ours])
        return int(self._cross[ours, theirs])

    def _paired(self, metric: str) -> Estimate | None:
        a, b = self.a._moments(metric), self.b._moments(metric)
        if a is None or b is None:
            return None
        residuals = (
            self._product(a.ratio.top, b.ratio.top) * a.bottom * b.bottom
            - self._product(a.ratio.top, b.ratio.bottom) * a.bottom * b.top
            - self._product(a.ratio.bottom, b.ratio.top) * a.top * b.bottom
            + self._product(a.ratio.bottom, b.ratio.bottom) * a.top * b.top
        )
        covariance = Fraction(residuals, a.bottom**2 * b.bottom**2 * a.ratio.unit * b.ratio.unit)
        value = (b.value - a.value) + (b.ratio.offset - a.ratio.offset)
        variance = float(a.variance + b.variance - 2 * covariance)
        return estimates.mean(value, variance, min(a.count, b.count), a.step)

    def _seat_gap(self, value: float) -> Estimate:
        """The gap changes as some pair of seats does, among the pairs that could be the widest."""
        names = [f"{DECIDED_SHARE}.{seat + 1}" for seat in range(self.a.study.players)]
        changes = [change.widened(len(names) - 1) for name in names if (change := self._paired(name))]

        def contenders(result: Result) -> list[tuple[int, int]]:
            shares = [share.widened(len(names)) for name in names if (share := result[name])]
            pairs = list(permutations(range(len(shares)), 2))
            floor = max(shares[i].low - shares[j].high for i, j in pairs)
            return [(i, j) for i, j in pairs if shares[i].high - shares[j].low >= floor]

        low = min(changes[i].low - changes[j].high for i, j in contenders(self.a))
        high = max(changes[i].high - changes[j].low for i, j in contenders(self.b))
        return Estimate(value, max(-1.0, min(low, value)), min(1.0, max(high, value)))

    def is_real(self, metric: str, tests: int) -> bool:
        """Whether a difference is beyond noise, when it is one of `tests` that are looked at."""
        change = self[metric]
        if change is None or not math.isfinite(change.half_width):
            return False
        change = change.widened(tests)
        return change.low > 0 or change.high < 0

    @cached_property
    def real(self) -> list[str]:
        """The metrics that differ beyond noise. If the designs are equivalent, it is empty 19 times in 20."""
        names = self.metrics
        return [name for name in names if self.is_real(name, len(names))]
