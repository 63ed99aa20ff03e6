"""Totals as bytes, in format 1. Every later release must read what this writes.

They are compressed with zlib. A line of JSON comes first; then a line for each tally's column map, which says what
its columns mean; then the histograms' arrays, end to end, with the types and lengths that the first line gives.
"""

import io
import json
import zlib
from typing import Any

import numpy as np

from ...sim.engine.schema.records import Words
from ..stats.column_map import ColumnMap, read_column_map
from ..stats.tally import Cross, Histogram, Tally, Totals

DAMAGED = (zlib.error, ValueError, KeyError, TypeError)


def pack(totals: Totals) -> bytes:
    arrays: list[bytes] = []

    def put(values: Words) -> tuple[str, int]:
        largest = int(np.abs(values).max(initial=0))
        kind = next(f"<i{size}" for size in (1, 2, 4, 8) if largest < 2 ** (8 * size - 1))
        arrays.append(values.astype(kind).tobytes())
        return kind, len(values)

    def described(tally: Tally) -> dict[str, Any]:
        # Each key is stored as its step from the last, which compresses far better.
        histograms = {n: [put(np.diff(h.keys, prepend=0)), put(h.counts)] for n, h in tally.histograms.items()}
        sums = {"sums": tally.sums.tolist(), "squares": tally.squares.tolist(), "products": tally.products.tolist()}
        trainings = {"trainings": list(map(described, tally.trainings))} if tally.trainings else {}
        return sums | {"histograms": histograms} | trainings

    head = {
        "tallies": list(map(described, totals.tallies)),
        "crosses": [
            {"pairs": cross.pairs, "products": cross.products.tolist(), "identical": cross.identical}
            for cross in totals.crosses
        ],
    }
    lines = [json.dumps(head, separators=(",", ":")), *(tally.column_map.text for tally in totals.tallies), ""]
    return zlib.compress(b"".join(["\n".join(lines).encode(), *arrays]), 1)


def unpack(packed: bytes) -> Totals:
    """Raises one of DAMAGED if the bytes are not what `pack` wrote."""
    stream = io.BytesIO(zlib.decompress(packed))
    head = json.loads(stream.readline())
    column_maps = [read_column_map(stream.readline().decode()) for _ in head["tallies"]]

    def take(kind: str, length: int) -> Words:
        return np.frombuffer(stream.read(length * np.dtype(kind).itemsize), kind, length).astype(np.int64)

    def tally(column_map: ColumnMap, stored: dict[str, Any]) -> Tally:
        sums, squares, products = (np.array(stored[name], object) for name in ("sums", "squares", "products"))
        histograms = {
            name: Histogram(np.cumsum(take(*steps)), take(*counts))
            for name, (steps, counts) in stored["histograms"].items()
        }
        trainings = tuple(tally(column_map, part) for part in stored.get("trainings", ()))
        return Tally(column_map, sums, squares, products, histograms, trainings)

    tallies = [tally(*pair) for pair in zip(column_maps, head["tallies"], strict=True)]
    crosses = [
        Cross(tuple(map(tuple, cross["pairs"])), np.array(cross["products"], object), cross["identical"])
        for cross in head["crosses"]
    ]
    return Totals(tuple(tallies), tuple(crosses))
