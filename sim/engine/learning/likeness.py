"""Read from a sheet which cards are alike, for `traits.py`."""

from collections.abc import Sequence
from typing import Any

from ..schema.sheets import Row, name_hash
from .records import MAX_TRAITS

_RANKS = ("rank", "value", "number", "strength", "power")
_NO_TRAITS = ("name", "text", "count", "start", "approximate")
# Fewer kinds than this are each met often enough to be learned alone, which is quicker.
_MANY_KINDS = 25


def _coded(rows: Sequence[Row], column: str) -> list[int]:
    """Each cell's place among the column's values in order, from 1, and 0 for a blank."""
    values = sorted({row[column] for row in rows} - {None, ""})
    places = {value: place for place, value in enumerate(values, 1)}
    return [places.get(row[column], 0) for row in rows]


def note_traits(brief: Any, rows: Sequence[Row]) -> None:
    columns = {name: _coded(rows, name) for name in (rows[0] if rows else ()) if not name.startswith(_NO_TRAITS)}
    columns = {name: codes for name, codes in columns.items() if len(set(codes)) > 1}
    worded = [name for name in columns if any(isinstance(row[name], str) for row in rows)]
    rank = next((name for name in _RANKS if name in columns and name not in worded), None)
    shared = [name for name in columns if name != rank and 2 * max(columns[name]) <= len(rows)]
    brief.has_traits = bool(rank or (shared and len(rows) >= _MANY_KINDS))
    for index, name in enumerate(sorted(shared, key=lambda name: name not in worded)[:MAX_TRAITS]):
        # By the cell itself, so that a learner still knows a trait after another card's has changed.
        brief.traits[: len(rows), index] = [name_hash(f"{name} {row[name]}") for row in rows]
    if suit := next((name for name in shared if name in worded), None):
        brief.suit[: len(rows)] = columns[suit]
    if rank:
        highest = max(*columns[rank], 2)
        brief.rank[: len(rows)] = columns[rank]
        brief.height[: len(rows)] = [2 * (place - 1) / (highest - 1) - 1 for place in columns[rank]]
