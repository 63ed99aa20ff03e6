"""Totals over many games. They are whole numbers, so they merge exactly, in any order and any chunks."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..sim.engine import job as col
from ..sim.engine.records import Words
from ..sim.engine.simulator import Batch, Simulator

Exact = NDArray[np.object_]  # of Python's integers, which cannot overflow

# A histogram's key is a value with its variant in the low bits.
_VARIANT_BITS = 16


@dataclass(frozen=True)
class Histogram:
    keys: Words
    counts: Words

    @classmethod
    def of(cls, keys: Words, counts: Words) -> "Histogram":
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
        return cls(keys[starts], np.add.reduceat(counts[order], starts) if len(keys) else counts)

    def __add__(self, other: "Histogram") -> "Histogram":
        return Histogram.of(np.concatenate([self.keys, other.keys]), np.concatenate([self.counts, other.counts]))

    @property
    def values(self) -> Words:
        return self.keys >> _VARIANT_BITS

    def only(self, variant: int | None) -> "Histogram":
        """One variant's games, or with None all variants as one."""
        kept = slice(None) if variant is None else self.keys & (1 << _VARIANT_BITS) - 1 == variant
        return Histogram.of(self.values[kept] << _VARIANT_BITS, self.counts[kept])


@dataclass(frozen=True)
class Tally:
    """Arrays are by variant, then column. Histograms hold the finished games alone."""

    sums: Exact
    squares: Exact
    products: Exact
    histograms: Mapping[str, Histogram]

    @classmethod
    def of(cls, batch: Batch, simulator: Simulator) -> "Tally":
        rows = batch.rows
        # Seconds are rounded up, so that the share of games over any whole second is exact.
        measures = {
            "turns": rows[:, col.TURNS_PLAYED],
            "seconds": -(-rows[:, col.TIME_PLAYED] // col.PER_SECOND),
        }
        if simulator.game.scored:
            measures |= {f"score.{seat + 1}": rows[:, col.SCORES + seat] for seat in range(simulator.players)}
        finished, variants = rows[:, col.UNFINISHED] == 0, rows[:, col.VARIANT]
        histograms = {
            name: Histogram(*np.unique((values << _VARIANT_BITS | variants)[finished], return_counts=True))
            for name, values in measures.items()
        }
        return cls(batch.sums.astype(object), batch.squares.astype(object), batch.products.astype(object), histograms)

    def __add__(self, other: "Tally") -> "Tally":
        histograms = {name: mine + other.histograms[name] for name, mine in self.histograms.items()}
        return Tally(self.sums + other.sums, self.squares + other.squares, self.products + other.products, histograms)

    @property
    def games(self) -> int:
        return int(self.sums[:, col.ONE].sum())

    def only(self, variant: int | None) -> "Tally":
        kept = slice(None) if variant is None else slice(variant, variant + 1)
        sums, squares, products = (a[kept].sum(axis=0, keepdims=True) for a in (self.sums, self.squares, self.products))
        return Tally(sums, squares, products, {name: h.only(variant) for name, h in self.histograms.items()})


@dataclass(frozen=True)
class Totals:
    """Tallies of designs that played the same games, and each later design's products with the first."""

    tallies: tuple[Tally, ...]
    crosses: tuple[Exact, ...] = ()

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            tuple(a + b for a, b in zip(self.tallies, other.tallies, strict=True)),
            tuple(a + b for a, b in zip(self.crosses, other.crosses, strict=True)),
        )

    @property
    def games(self) -> int:
        return self.tallies[0].games

    @cached_property
    def packed(self) -> bytes:
        tallies = [
            {
                "totals": [array.tolist() for array in (tally.sums, tally.squares, tally.products)],
                "histograms": {n: [h.keys.tolist(), h.counts.tolist()] for n, h in tally.histograms.items()},
            }
            for tally in self.tallies
        ]
        text = json.dumps({"tallies": tallies, "crosses": [cross.tolist() for cross in self.crosses]})
        return zlib.compress(text.encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Totals":
        def tally(stored: dict[str, Any]) -> Tally:
            sums, squares, products = (np.array(array, object) for array in stored["totals"])
            histograms = {name: Histogram(*np.array(pair, np.int64)) for name, pair in stored["histograms"].items()}
            return Tally(sums, squares, products, histograms)

        stored = json.loads(zlib.decompress(packed))
        return cls(tuple(map(tally, stored["tallies"])), tuple(np.array(c, object) for c in stored["crosses"]))
