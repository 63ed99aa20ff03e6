"""Totals over many games. They are whole numbers, so they merge exactly, in any order and any chunks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.loop import job as col
from ...sim.engine.schema.records import Words
from ...sim.engine.simulator import Batch
from .column_map import ColumnMap, Pairs
from .ratios import Moments

Exact = NDArray[np.object_]  # of Python's integers, which cannot overflow

# A histogram's key is a value with its variant in the low bits. Result folders hold such keys.
_VARIANT_BITS = 16
# A larger value is rounded up to four digits, so that a histogram cannot grow with the number of games.
_LARGEST_EXACT = 100_000
_POWERS_OF_TEN = 10 ** np.arange(19, dtype=np.int64)


def _coarsened(values: Words) -> Words:
    if not len(values) or max(values.max(), -values.min()) <= _LARGEST_EXACT:
        return values
    digits = np.searchsorted(_POWERS_OF_TEN, np.abs(values), side="right")
    step = np.where(np.abs(values) > _LARGEST_EXACT, _POWERS_OF_TEN[np.maximum(digits - 4, 0)], 1)
    return -(-values // step) * step


@dataclass(frozen=True)
class Histogram:
    keys: Words  # in order, each once
    counts: Words

    @classmethod
    def of_games(cls, values: Words, variants: Words) -> "Histogram":
        kinds = int(variants.max(initial=0)) + 1
        if values.min(initial=0) < 0 or (values.max(initial=0) + 1) * kinds > min(4 * len(values), _LARGEST_EXACT):
            return cls(*np.unique(_coarsened(values) << _VARIANT_BITS | variants, return_counts=True))
        # For many games with small values, counting is several times quicker than sorting.
        counts = np.bincount(values * kinds + variants)
        (seen,) = counts.nonzero()
        return cls(seen // kinds << _VARIANT_BITS | seen % kinds, counts[seen])

    @classmethod
    def _merged(cls, keys: Words, counts: Words) -> "Histogram":
        """From keys that are in order, but may repeat."""
        if not len(keys):
            return cls(keys, counts)
        starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
        return cls(keys[starts], np.add.reduceat(counts, starts))

    def __add__(self, other: "Histogram") -> "Histogram":
        keys, counts = np.concatenate([self.keys, other.keys]), np.concatenate([self.counts, other.counts])
        order = np.argsort(keys, kind="stable")
        return Histogram._merged(keys[order], counts[order])

    @property
    def values(self) -> Words:
        return self.keys >> _VARIANT_BITS

    def only(self, variant: int | None) -> "Histogram":
        """One variant's games, or with None all variants as one."""
        kept = slice(None) if variant is None else self.keys & (1 << _VARIANT_BITS) - 1 == variant
        return Histogram._merged(self.values[kept] << _VARIANT_BITS, self.counts[kept])


@dataclass(frozen=True)
class Tally:
    """Arrays are by variant, then column. Histograms hold the finished games alone."""

    column_map: ColumnMap
    sums: Exact
    squares: Exact
    products: Exact
    histograms: Mapping[str, Histogram]
    trainings: tuple["Tally", ...] = ()  # where several learners took turns: the same games again, by who played them

    def with_trainings(self, batch: Batch, first: int, count: int) -> "Tally":
        """From the whole rows of its games, of which game N was played by training N modulo `count`."""
        ours, theirs = np.array(self.column_map.pairs, int).reshape(-1, 2).T
        parts = []
        for training in range(count):
            rows = batch.rows[(training - first) % count :: count]
            exact = rows.astype(batch.sums.dtype)
            sums, squares, products = (
                terms.sum(axis=0, keepdims=True) for terms in (exact, exact**2, exact[:, ours] * exact[:, theirs])
            )
            parts.append(Tally.of(Batch(sums, squares, products, rows, batch.has_knockouts), self.column_map))
        return replace(self, trainings=tuple(parts))

    @classmethod
    def of(cls, batch: Batch, column_map: ColumnMap) -> "Tally":
        rows = batch.rows
        if batch.sums[:, col.UNFINISHED].any():
            rows = rows[rows[:, col.UNFINISHED] == 0]
        measures = {"turns": rows[:, col.TURNS_PLAYED]}
        if batch.has_knockouts:  # in any other game, the rounds follow from the turns
            measures["rounds"] = rows[:, col.ROUNDS_PLAYED]
        if "minutes.mean" in column_map.ratios:
            # Rounded up, so that the share of games over any whole second is exact.
            measures["seconds"] = -(-rows[:, col.TIME_PLAYED] // col.PER_SECOND)
        if "score.mean" in column_map.ratios:
            measures |= {f"score.{seat + 1}": rows[:, col.SCORES + seat] for seat in range(column_map.players)}
        histograms = {name: Histogram.of_games(values, rows[:, col.VARIANT]) for name, values in measures.items()}
        sums, squares, products = (totals.astype(object) for totals in (batch.sums, batch.squares, batch.products))
        return cls(column_map, sums, squares, products, histograms)

    def __add__(self, other: "Tally") -> "Tally":
        if self.column_map != other.column_map:
            raise ValueError("tallies with different columns cannot be added")
        return Tally(
            self.column_map,
            self.sums + other.sums,
            self.squares + other.squares,
            self.products + other.products,
            {name: mine + other.histograms[name] for name, mine in self.histograms.items()},
            tuple(a + b for a, b in zip(self.trainings, other.trainings, strict=True)),
        )

    @property
    def games(self) -> int:
        return int(sum(self.sums[:, self.column_map.games_column]))

    def only(self, variant: int | None) -> "Tally":
        """One variant's games, or with None all variants as one."""
        kept = slice(None) if variant is None else slice(variant, variant + 1)
        sums, squares, products = (a[kept].sum(axis=0, keepdims=True) for a in (self.sums, self.squares, self.products))
        return Tally(self.column_map, sums, squares, products, {n: h.only(variant) for n, h in self.histograms.items()})

    def total(self, name: str) -> int:
        """Of the column that a metric counts."""
        return int(self.sums[:, self.column_map.ratios[name].top].sum())

    def moments(self, name: str) -> Moments | None:
        """Of a tally made by `only`. None where the metric does not exist, or no game counts towards it."""
        ratio = self.column_map.ratios.get(name)
        if ratio is None or self.sums[0, ratio.bottom] <= 0:
            return None
        top, bottom = self.sums[0, ratio.top], self.sums[0, ratio.bottom]
        # Other than in the listed pairs, the bottom is 0 or 1, and the top is 0 whenever the bottom is.
        pair = self.column_map.product_of.get((ratio.top, ratio.bottom))
        products = top if pair is None else self.products[0, pair]
        return Moments(ratio, top, bottom, self.squares[0, ratio.top], self.squares[0, ratio.bottom], products)


@dataclass(frozen=True)
class Cross:
    """For two designs that played the same games: totals of a column of the first times one of the second."""

    pairs: Pairs
    products: Exact
    identical: bool  # the two are one design, so they cannot differ in any game

    def __add__(self, other: "Cross") -> "Cross":
        if self.pairs != other.pairs:
            raise ValueError("products of different columns cannot be added")
        return Cross(self.pairs, self.products + other.products, self.identical)


@dataclass(frozen=True)
class Totals:
    """Tallies of designs that played the same games, and each later design's cross with the first."""

    tallies: tuple[Tally, ...]
    crosses: tuple[Cross, ...] = ()

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            tuple(a + b for a, b in zip(self.tallies, other.tallies, strict=True)),
            tuple(a + b for a, b in zip(self.crosses, other.crosses, strict=True)),
        )

    @property
    def games(self) -> int:
        return self.tallies[0].games
