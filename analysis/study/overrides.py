"""A study's changes to the cells of its sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...sim.engine.schema.errors import InputError, Problem
from ...sim.engine.schema.limits import MAX_CARDS
from ...sim.engine.schema.params import show
from ...sim.engine.schema.sheets import SheetSpec, Table
from ..inputs.problems import Problems
from ..inputs.sheets.rows import row_problems
from .rewording import NUMBER, cell_of, reworded
from .texts import Texts

Cell = tuple[int, str]  # a row's index, and a column


def with_own_words(table: Table, given: Mapping[Cell, tuple[str, Any]]) -> Table:
    """With only the cells changed that may add a word to the language, as a card's kind does."""
    rows = list(table.rows)
    for (index, header), (_, value) in given.items():
        if header in table.own_words and isinstance(value, str):
            rows[index] = {**rows[index], header: value}
    return replace(table, rows=tuple(rows)) if given else table


def override(
    spec: SheetSpec,
    table: Table,
    given: Mapping[Cell, tuple[str, Any]],
    size: int | None,
    texts: Texts | None,
    problems: Problems,
) -> tuple[Table, list[str]]:
    """The table as it is played, and a note on each change. `given` has the key and value for each cell that is set."""
    changes: dict[int, dict[str, Any]] = {}
    for (index, header), (key, value) in given.items():
        with problems.about(key):
            valid = spec.columns.get(header, NUMBER).validate(value, key)
            changes.setdefault(index, {})[header] = valid
    rows, notes = list(table.rows), []
    for index, cells in sorted(changes.items()):
        row, line, keys = rows[index], table.lines[index], {header: given[index, header][0] for header in cells}
        with problems.about():
            rows[index] = reworded(texts, table, row, cells) if texts else {**row, **cells}
            for text in row_problems(spec, rows[index], f"{table.source} as the study changes it"):
                problems.add("", Problem(text, next(iter(keys.values())), table.file, table.tab or None, line))
            for header, value in cells.items():
                # The numbers of a text that the study sets are that text's.
                old = (
                    reworded(texts, table, row, {"text": cells["text"]})
                    if texts and "text" in cells.keys() - {header}
                    else row
                )
                was = table.unread.get((line, header), cell_of(texts, table, old, header) if texts else row[header])
                notes.append(f"{keys[header]} = {show(value)} overrides {show(was)} in {table.source}, row {line}.")
    if spec.counted and (changes or size is not None):
        with problems.about():
            fixed = {index for index, cells in changes.items() if "count" in cells}
            counts = _counts(spec, [row["count"] for row in rows], fixed, size)
            moved = [index for index, count in enumerate(counts) if count != rows[index]["count"]]
            if scaled := ", ".join(f"{rows[i]['name']} {rows[i]['count']} to {counts[i]}" for i in moved):
                notes.append(f"To keep the deck's size, counts in {table.source} are scaled: {scaled}.")
            for index in moved:
                rows[index] = {**rows[index], "count": counts[index]}
    return replace(table, rows=tuple(rows)) if changes or size is not None else table, notes


def _counts(spec: SheetSpec, counts: list[int], fixed: set[int], size: int | None) -> list[int]:
    if size is not None:
        counts = _scale(counts, fixed, size, spec.group)
    if sum(counts) > MAX_CARDS:
        raise InputError(f"The {spec.group} would have {sum(counts):,} cards, but the most is {MAX_CARDS:,}.")
    return counts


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
