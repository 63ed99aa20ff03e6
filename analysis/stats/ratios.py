"""Nearly every metric is one column's total over another's. This estimates such a ratio."""

from fractions import Fraction
from typing import NamedTuple

from . import estimates
from .estimates import Estimate


class Ratio(NamedTuple):
    top: int
    bottom: int
    unit: int = 1  # how many of `top` make one
    is_share: bool = False
    offset: float = 0


class Moments(NamedTuple):
    """The totals of a ratio's top and bottom, their squares and their product."""

    ratio: Ratio
    top: int
    bottom: int
    top_squares: int
    bottom_squares: int
    products: int

    @property
    def value(self) -> float:
        return self.top / (self.bottom * self.ratio.unit)

    @property
    def count(self) -> int:  # type: ignore[override]
        """How many games the ratio rests on, where they count unequally."""
        return max(1, self.bottom**2 // self.bottom_squares)

    @property
    def variance(self) -> float:
        """Of the ratio, by the delta method."""
        numerator, denominator = self._variance()
        return numerator / denominator

    @property
    def exact_variance(self) -> Fraction:
        return Fraction(*self._variance())

    def _variance(self) -> tuple[int, int]:
        # In whole numbers, since large totals that are nearly equal are subtracted.
        x, n = self.top, self.bottom
        residuals = self.top_squares * n * n - 2 * x * n * self.products + x * x * self.bottom_squares
        return residuals, n**4 * self.ratio.unit**2

    @property
    def step(self) -> float:
        """The least by which two games can differ. A share is taken as won or lost whole."""
        return 1 if self.ratio.is_share else 1 / self.ratio.unit

    def estimate(self, tests: int = 1) -> Estimate:
        if not self.ratio.is_share:
            return estimates.mean(self.value, self.variance, self.count, self.step, tests)
        found = estimates.share(self.value, self.variance, self.count, tests)
        return found.shifted(self.ratio.offset) if self.ratio.offset else found
