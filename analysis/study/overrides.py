"""A study's changes to the cells of its sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.limits import MAX_CARDS
from ...sim.engine.schema.params import show
from ...sim.engine.schema.sheets import SheetSpec, Table
from ..inputs.sheets.rows import row_problems

Edits = Mapping[tuple[int, str], Any]  # by row and column


def override(spec: SheetSpec, table: Table, edits: Edits, size: int | None) -> Table:
    rows = list(table.rows)
    for (index, header), value in edits.items():
        rows[index] = {**rows[index], header: value}
    problems = [
        problem
        for index in sorted({index for index, _ in edits})
        for problem in row_problems(spec, rows[index], f"{table.source} as the study changes it")
    ]
    if problems:
        raise InputError(*problems)
    if spec.counted:
        counts = [row["count"] for row in rows]
        if size is not None:
            counts = _scale(counts, {index for index, header in edits if header == "count"}, size, spec.group)
        if sum(counts) > MAX_CARDS:
            raise InputError(f"The {spec.group} would have {sum(counts):,} cards, but the most is {MAX_CARDS:,}.")
        rows = [row if row["count"] == n else {**row, "count": n} for row, n in zip(rows, counts, strict=True)]
    return replace(table, rows=tuple(rows))


def _scale(counts: Sequence[int], fixed: set[int], size: int, group: str) -> list[int]:
    """Largest remainder; of equal remainders, the earlier row's."""
    free = [index for index in range(len(counts)) if index not in fixed]
    room, held = size - sum(counts[index] for index in fixed), sum(counts[index] for index in free)
    if room < 0 or (room > 0 and held == 0):
        why = "that is too many" if room < 0 else "no other card is left to make up the rest"
        raise InputError(f"{group}.size is {size}, but the counts that are set add up to {size - room}: {why}.")
    scaled = list(counts)
    for index in free:
        scaled[index] = counts[index] * room // max(held, 1)
    for index in sorted(free, key=lambda index: -(counts[index] * room % max(held, 1)))[: size - sum(scaled)]:
        scaled[index] += 1
    return scaled


def describe_overrides(before: Table, after: Table, edits: Edits, keys: Mapping[tuple[int, str], str]) -> list[str]:
    notes, scaled = [], []
    for index, (old, new) in enumerate(zip(before.rows, after.rows, strict=True)):
        for header in (header for row, header in edits if row == index):
            was = before.unread.get((before.lines[index], header), old[header])
            notes.append(
                f"{keys[index, header]} = {show(new[header])} overrides {show(was)} "
                f"in {before.source}, row {before.lines[index]}."
            )
        if (index, "count") not in edits and old.get("count") != new.get("count"):
            scaled.append(f"{old['name']} {old['count']} to {new['count']}")
    if scaled:
        notes.append(f"To keep the deck's size, counts in {before.source} are scaled: {', '.join(scaled)}.")
    return notes
