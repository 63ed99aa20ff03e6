"""The cells of CSV and TSV files."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from ...sim.engine.errors import InputError
from .grid import MAX_COLUMNS, Cells, Tab, keep_row

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 200_000


def read_delimited(text: str, name: str, fit: Callable[[Cells], float]) -> Tab:
    """The delimiter is the one that gives the best `fit`: guessing by frequency fails on decimal commas."""
    delimiter = max(_DELIMITERS, key=lambda delimiter: fit(_sample(text, delimiter)))
    cells: Cells = {}
    number = 0
    try:
        for number, row in enumerate(_rows(text, delimiter), 1):
            if any(row):
                keep_row(cells, number, row, name)
    except csv.Error:
        limit = csv.field_size_limit()
        raise InputError(f"{name}, row {number + 1}: a cell has over {limit:,} characters. Is a quote open?") from None
    if '"' in text and not _quotes_pair_up(text, delimiter):
        _refuse_swallowed_rows(cells, name, delimiter)
    return Tab("", cells, delimiter=delimiter)


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _sample(text: str, delimiter: str) -> Cells:
    cells = {}
    with suppress(csv.Error):
        filled = filter(any, _rows(text[:_SAMPLE_CHARACTERS], delimiter))
        for number, row in enumerate(islice(filled, _SAMPLE_ROWS), 1):
            cells[number] = row[:MAX_COLUMNS]
    return cells


def _quotes_pair_up(text: str, delimiter: str) -> bool:
    try:
        for _ in _rows(text, delimiter, strict=True):
            pass
    except csv.Error:
        return False
    return True


def _refuse_swallowed_rows(cells: Cells, name: str, delimiter: str) -> None:
    """An open quote takes in the rows below it, and would make a smaller deck without a word."""
    for number, row in cells.items():
        if any(delimiter in line for cell in row for line in cell.splitlines()[1:]):
            raise InputError(f"{name}, row {number}: a quote is left open, so that the next rows fall inside it.")
