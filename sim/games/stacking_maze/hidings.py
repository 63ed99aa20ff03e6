"""Every legal hiding, and those that bots favour. These tables are built once, in ordinary Python."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from .grid import CENTRE, SIDE, SPACES, TOP, distance
from .parameters import FAR_HIDINGS, KEYS, ROWS_AND_COLUMNS

# How much a hider favours each space against a seeker who starts on D1, in columns A to D. The right mirrors the left.
# Fitted by self-play on the default design: a space rose while its keys beat a planner that expected this very table.
FAVOUR = (
    (30, 0, 0, 0),
    (14, 8, 1, 0),
    (18, 7, 9, 0),
    (9, 2, 0, 0),
    (17, 8, 5, 0),
    (15, 9, 8, 7),
    (34, 8, 2, 0),
)
# And so many times more, what a person thinks of first: the farthest hidings from D4, from D1, or from both.
FARTHEST = 3


@cache
def hiding_tables(key_lines: int) -> Sequence[NDArray[np.int64]]:
    """Every legal hiding, the third keys that go with each two, and how many hidings use each space."""
    trios = np.array(list(combinations(range(SPACES), KEYS)))
    lines = np.stack(np.divmod(trios, SIDE))  # by rows or columns, hiding, key
    apart = abs(lines - np.roll(lines, 1, axis=2))
    different = apart.all(axis=2)
    in_one_half = (lines <= SIDE // 2).all(axis=2) | (lines >= SIDE // 2).all(axis=2)
    legal = different.all(axis=0) if key_lines == ROWS_AND_COLUMNS else different.any(axis=0)
    trios = trios[legal & (apart.max(axis=0) >= 3).all(axis=1) & ~in_one_half.any(axis=0)]
    third = np.zeros((SPACES, SPACES), np.int64)
    for first, second, last in permutations(trios.T):
        np.bitwise_or.at(third, (first, second), 1 << last)
    return (1 << trios).sum(axis=1), third, np.bincount(trios.ravel(), minlength=SPACES)


@cache
def far_hidings(key_lines: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The numbers of the most favoured hidings for each seat to seek, and the chance of each.

    A hiding's chance is in proportion to the product of its spaces' favour.
    """
    keys = hiding_tables(key_lines)[0][:, None] >> np.arange(SPACES) & 1
    favour = np.ravel([(*row, *row[-2::-1]) for row in FAVOUR])
    weights = np.where(keys, favour, 1.0).prod(axis=1)
    from_centre, from_start = (keys @ [distance(space, end) for space in range(SPACES)] for end in (CENTRE, TOP))
    farthest = [steps == steps.max() for steps in (from_centre, from_start, from_centre + from_start)]
    weights[np.any(farthest, axis=0)] *= FARTHEST
    best = np.argsort(-weights, kind="stable")[:FAR_HIDINGS]
    numbers = {tuple(hiding): number for number, hiding in enumerate(keys)}
    upside_down = keys.reshape(-1, SIDE, SIDE)[best, ::-1].reshape(-1, SPACES)
    return np.array([best, [numbers[tuple(hiding)] for hiding in upside_down]]), weights[best] / weights[best].sum()
