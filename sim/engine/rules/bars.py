"""The cards that an experiment bars a seat from, as one word."""

from collections.abc import Iterable

from ..compiler.inlining import inline

NO_BARS = -1
MAX_BARS = 6
# The first card is the word's lowest field as it is, and each further one is a field of its row plus one.
_BITS = 10
_FIELD = (1 << _BITS) - 1


@inline
def is_barred_in(bars: int, row: int) -> bool:
    if bars <= _FIELD:
        return bars == row
    found = bars & _FIELD == row
    for index in range(1, MAX_BARS):
        found |= row >= 0 and bars >> _BITS * index & _FIELD == row + 1
    return found


@inline
def with_bar(bars: int, row: int) -> int:
    """There must be room for one more."""
    if bars == NO_BARS:
        return row
    if is_barred_in(bars, row):
        return bars
    return (bars >> _BITS << _BITS | row + 1) << _BITS | bars & _FIELD


@inline
def count_bars(bars: int) -> int:
    count = int(bars != NO_BARS)
    while bars > _FIELD:
        bars, count = bars >> _BITS, count + 1
    return count


@inline
def nth_bar(bars: int, index: int) -> int:
    return (bars >> _BITS * index & _FIELD) - int(index > 0)


def bars_of(rows: Iterable[int]) -> int:
    bars = NO_BARS
    for row in sorted(rows):
        bars = with_bar(bars, row)
    return bars


def rows_in(bars: int) -> list[int]:
    return sorted(nth_bar(bars, index) for index in range(count_bars(bars)))
