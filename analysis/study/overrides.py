"""A study's changes to the cells of its sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...sim.engine.schema.errors import InputError, Problem
from ...sim.engine.schema.limits import MAX_CARDS
from ...sim.engine.schema.params import show
from ...sim.engine.schema.sheets import Row, SheetSpec, Table
from ..inputs.problems import Problems
from ..inputs.sheets.rows import row_problems

Cell = tuple[int, str]  # a row's index, and a column


def override(
    spec: SheetSpec, table: Table, given: Mapping[Cell, tuple[str, Any]], size: int | None, problems: Problems
) -> tuple[Table, list[str]]:
    """The table as it is played, and a note on each change. `given` has the key and value for each cell that is set."""
    rows, keys = list(table.rows), {}
    for (index, header), (key, value) in given.items():
        with problems.about(key):
            rows[index] = {**rows[index], header: spec.columns[header].validate(value, key)}
            keys[index, header] = key
    if keys or size is not None:
        with problems.about():
            played = replace(table, rows=_checked(spec, table, rows, keys, size))
            return played, _describe(table, played, keys)
    return table, []


def _checked(
    spec: SheetSpec, table: Table, rows: list[Row], keys: Mapping[Cell, str], size: int | None
) -> tuple[Row, ...]:
    changed = {index: key for (index, _), key in keys.items()}
    problems = [
        Problem(text, key, table.file, table.tab or None, table.lines[index])
        for index, key in sorted(changed.items())
        for text in row_problems(spec, rows[index], f"{table.source} as the study changes it")
    ]
    if problems:
        raise InputError(*problems)
    if spec.counted:
        counts = [row["count"] for row in rows]
        if size is not None:
            counts = _scale(counts, {index for index, header in keys if header == "count"}, size, spec.group)
        if sum(counts) > MAX_CARDS:
            raise InputError(f"The {spec.group} would have {sum(counts):,} cards, but the most is {MAX_CARDS:,}.")
        rows = [row if row["count"] == n else {**row, "count": n} for row, n in zip(rows, counts, strict=True)]
    return tuple(rows)


def _scale(counts: Sequence[int], fixed: set[int], size: int, group: str) -> list[int]:
    """Largest remainder; of equal remainders, the earlier row's."""
    free = [index for index in range(len(counts)) if index not in fixed]
    room, held = size - sum(counts[index] for index in fixed), sum(counts[index] for index in free)
    if room < 0 or (room > 0 and held == 0):
        why = "that is too many" if room < 0 else "no other card is left to make up the rest"
        text = f"{group}.size is {size}, but the counts that are set add up to {size - room}: {why}."
        raise InputError(Problem(text, f"{group}.size"))
    scaled = list(counts)
    for index in free:
        scaled[index] = counts[index] * room // max(held, 1)
    for index in sorted(free, key=lambda index: -(counts[index] * room % max(held, 1)))[: size - sum(scaled)]:
        scaled[index] += 1
    return scaled


def _describe(before: Table, after: Table, keys: Mapping[Cell, str]) -> list[str]:
    notes, scaled = [], []
    for index, (old, new) in enumerate(zip(before.rows, after.rows, strict=True)):
        for header in (header for row, header in keys if row == index):
            was = before.unread.get((before.lines[index], header), old[header])
            notes.append(
                f"{keys[index, header]} = {show(new[header])} overrides {show(was)} "
                f"in {before.source}, row {before.lines[index]}."
            )
        if (index, "count") not in keys and old.get("count") != new.get("count"):
            scaled.append(f"{old['name']} {old['count']} to {new['count']}")
    if scaled:
        notes.append(f"To keep the deck's size, counts in {before.source} are scaled: {', '.join(scaled)}.")
    return notes
