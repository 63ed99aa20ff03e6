"""A sheet's cells before they mean anything, whichever kind of file they came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ....sim.engine.schema.errors import InputError, Problem

MAX_ROWS = 20_000
MAX_COLUMNS = 256

Cells = dict[int, list[Any]]  # by row number, without the empty rows


class UnsavedFormula(str):
    """A formula whose value the workbook does not hold."""


class Heading(str):
    """Text that is merged across columns, and is all that its row holds."""


@dataclass(frozen=True)
class Tab:
    name: str
    cells: Cells
    hidden: bool = False
    delimiter: str = ""  # only in a text file
    # By row and column, each cell that continues one merged down from above, with the row where that starts.
    continued: dict[tuple[int, int], int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def keep_row(cells: Cells, number: int, row: list[Any], source: str) -> None:
    if all(map(is_empty, row)):
        return
    if not all(map(is_empty, row[MAX_COLUMNS:])):
        raise too_many_columns(source, number)
    cells[number] = row[:MAX_COLUMNS]
    if len(cells) > MAX_ROWS:
        raise InputError(f"{source} has more than {MAX_ROWS:,} rows with something in them, the most that is read.")


def too_many_columns(source: str, number: int) -> InputError:
    return row_error(number, f"{source}, row {number} has more than {MAX_COLUMNS} columns, the most that is read.")


def row_error(number: int, text: str) -> InputError:
    return InputError(Problem(text, row=number))


def put_cell(cells: Cells, number: int, column: int, value: object) -> None:
    row = cells[number]
    row += [None] * (column + 1 - len(row))
    row[column] = value


def column_name(column: int) -> str:
    """As a spreadsheet calls it: column 0 is A."""
    first, last = divmod(column, 26)
    return f"{chr(ord('A') + first - 1) if first else ''}{chr(ord('A') + last)}"


def cell_name(number: int, column: int) -> str:
    return f"{column_name(column)}{number}"


def some(words: Iterable[object], most: int = 8) -> str:
    """The first few, for a message."""
    listed = list(map(str, words))
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more
