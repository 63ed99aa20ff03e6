"""Differences between two designs that played the same games."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import permutations

from ..stats import estimates
from ..stats.estimates import Estimate
from ..stats.metrics import DECIDED_SHARE, weighed_card
from ..stats.ratios import Moments
from ..stats.tally import Cross
from .result import Result
from .training_noise import is_mostly_training, widened
from .worth import FEW_CARDS, change_in

# With the study's targets, what a designer looks at first.
_HEADLINES = ("turns.mean", "rounds.mean", "minutes.mean", "first_player_advantage", "seat_gap")


class Difference:
    """`difference[metric]` is B's figure minus A's. Luck that both shared cancels out of its interval."""

    def __init__(self, a: Result, b: Result, cross: Cross) -> None:
        self.a, self.b, self._cross = a, b, cross
        self._products = dict(zip(cross.pairs, cross.products, strict=True))
        self._identical = cross.identical

    @cached_property
    def metrics(self) -> list[str]:
        """Those that have a paired interval. Percentiles and `.over_N` can be asked for too, but have none."""
        shared = self.a._column_map.ratios.keys() & self.b._column_map.ratios.keys()
        kept = shared | {"seat_gap"} if "first_player_advantage" in shared else shared
        return [name for name in self.a.metrics if name in kept or weighed_card(name) in self.b.worths]

    @property
    def as_trained(self) -> "Difference":
        """See `Result.as_trained`."""
        return Difference(self.a.as_trained, self.b.as_trained, self._cross)

    def needs_trainings(self, metric: str) -> bool:
        if weighed_card(metric):
            return self.a.needs_trainings(metric) or self.b.needs_trainings(metric)
        return bool(self.a.by_training or self.b.by_training) and is_mostly_training(
            self[metric], self.as_trained[metric]
        )

    def __getitem__(self, metric: str) -> Estimate | None:
        return self.change(metric)

    def change(self, metric: str, tests: int = 1) -> Estimate | None:
        """The difference, with the interval to use when it is one of `tests` that are looked at together."""
        before, after = self.a[metric], self.b[metric]
        if before is None or after is None:
            return None
        if self._identical:
            return Estimate(0.0, 0.0, 0.0)
        if metric == "seat_gap" and self.a.study.players == self.b.study.players:
            return self._seat_gap(after.value - before.value, tests)
        if paired := self._paired(metric, tests):
            return paired
        if weighed_card(metric):
            return change_in(self.a.estimate(metric, tests) or before, self.b.estimate(metric, tests) or after)
        # Percentiles, and gaps between different seats: the widest difference that the two intervals allow.
        before, after = self.a.estimate(metric, tests) or before, self.b.estimate(metric, tests) or after
        return Estimate(after.value - before.value, after.low - before.high, after.high - before.low)

    def saving(self, metric: str) -> float:
        """How many times more games two independent runs would need, to measure a mean or a share as well."""
        a, b = self.a._moments(metric), self.b._moments(metric)
        if a is None or b is None:
            return math.nan
        paired = self._variance(a, b)
        return (a.variance + b.variance) / paired if paired else math.inf

    def _product(self, ours: int, theirs: int) -> int:
        if ours == self.a._column_map.games_column:
            return int(self.b._pooled.sums[0, theirs])
        if theirs == self.b._column_map.games_column:
            return int(self.a._pooled.sums[0, ours])
        return int(self._products[ours, theirs])

    def _variance(self, a: Moments, b: Moments) -> float:
        """Of the difference between two ratios, by the delta method."""
        residuals = (
            self._product(a.ratio.top, b.ratio.top) * a.bottom * b.bottom
            - self._product(a.ratio.top, b.ratio.bottom) * a.bottom * b.top
            - self._product(a.ratio.bottom, b.ratio.top) * a.top * b.bottom
            + self._product(a.ratio.bottom, b.ratio.bottom) * a.top * b.top
        )
        covariance = Fraction(residuals, a.bottom**2 * b.bottom**2 * a.ratio.unit * b.ratio.unit)
        return float(a.exact_variance + b.exact_variance - 2 * covariance)

    def _paired(self, metric: str, tests: int) -> Estimate | None:
        a, b = self.a._moments(metric), self.b._moments(metric)
        if a is None or b is None:
            return None
        value = (b.value - a.value) + (b.ratio.offset - a.ratio.offset)
        # Once a game goes another way, it differs by about as much as any two games do.
        step = max(a.step, math.sqrt(a.variance * a.count))
        found = estimates.mean(value, self._variance(a, b), min(a.count, b.count), step, tests)
        found = self._with_training_noise(found, metric, tests)
        if not a.ratio.is_share:
            return found
        return Estimate(value, min(value, max(found.low, -1.0)), max(value, min(found.high, 1.0)))

    def _with_training_noise(self, found: Estimate, metric: str, tests: int) -> Estimate:
        a, b = ([part.value(metric) for part in side.by_training] for side in (self.a, self.b))
        if len(a) == len(b):  # each training of A played the same games as one of B
            return widened(found, (after - before for before, after in zip(a, b, strict=True)), tests)
        apart = [widened(Estimate(0, 0, 0), values, tests).high for values in (a, b)]
        reach = math.hypot(found.half_width, *apart)
        return Estimate(found.value, found.value - reach, found.value + reach)

    def _seat_gap(self, value: float, tests: int) -> Estimate:
        """The gap grows by at least what A's widest pair of seats does, and at most by what B's does."""
        names = [f"{DECIDED_SHARE}.{seat + 1}" for seat in range(self.a.study.players)]
        changes = [change for name in names if (change := self._paired(name, tests * (len(names) - 1)))]

        def could_be_widest(result: Result) -> list[tuple[int, int]]:
            shares = [share for name in names if (share := result.estimate(name, tests * len(names)))]
            pairs = list(permutations(range(len(shares)), 2))
            floor = max(shares[i].low - shares[j].high for i, j in pairs)
            return [(i, j) for i, j in pairs if shares[i].high - shares[j].low >= floor]

        low = min(changes[i].low - changes[j].high for i, j in could_be_widest(self.a))
        high = max(changes[i].high - changes[j].low for i, j in could_be_widest(self.b))
        # A gap cannot shrink by more than there is of it, nor grow by more than it comes to.
        before, after = (gap.high if (gap := side.estimate("seat_gap", tests)) else 1.0 for side in (self.a, self.b))
        return Estimate(value, max(-before, min(low, value)), min(after, max(high, value)))

    def is_real(self, metric: str, tests: int) -> bool:
        """Whether a difference is beyond noise, when it is one of `tests` that are looked at."""
        change = self.change(metric, max(tests, 1))
        return change is not None and (change.low > 0 or change.high < 0)

    @cached_property
    def _headlines(self) -> set[str]:
        worths = [f"worth.{card}" for card in self.a.worths if len(self.a.worths) <= FEW_CARDS]
        return {*_HEADLINES, *worths, *self.a.study.targets.at(self.a.study.players)} & set(self.metrics)

    def tests_for(self, metric: str) -> int:
        """The headlines share half of the 5% risk of a false alarm, and the many other figures the other half."""
        headlines = len(self._headlines)
        return 2 * (headlines if metric in self._headlines else len(self.metrics) - headlines)

    @cached_property
    def real(self) -> list[str]:
        """The metrics that differ beyond noise. If the designs are equivalent, it is empty 19 times in 20."""
        return [name for name in self.metrics if self.is_real(name, self.tests_for(name))]
