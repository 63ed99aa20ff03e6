"""The cells of CSV and TSV files."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from .grid import MAX_COLUMNS, Cells, Tab, keep_row, row_error, some

if TYPE_CHECKING:
    from _csv import Reader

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
        said = f"{name}, row {number + 1}: a cell has over {csv.field_size_limit():,} characters. Is a quote open?"
        raise row_error(number + 1, said) from None
    stray = list(_rows_with_stray_quotes(text, delimiter)) if '"' in text else []
    for number in stray:
        # An open quote takes in the rows below it, and would make a smaller deck without a word.
        if any(delimiter in line for cell in cells.get(number, []) for line in cell.splitlines()[1:]):
            raise row_error(
                number, f"{name}, row {number}: a quote is left open, so that the next rows fall inside it."
            )
    note = f"{name}, row {some(stray)}: a cell starts with a quote but does not end with it, so its quotes are dropped."
    return Tab("", cells, delimiter=delimiter, notes=(note,) if stray else ())


def _rows(text: str, delimiter: str, strict: bool = False) -> "Reader":
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _sample(text: str, delimiter: str) -> Cells:
    cells = {}
    with suppress(csv.Error):
        filled = filter(any, _rows(text[:_SAMPLE_CHARACTERS], delimiter))
        for number, row in enumerate(islice(filled, _SAMPLE_ROWS), 1):
            cells[number] = row[:MAX_COLUMNS]
    return cells


def _rows_with_stray_quotes(text: str, delimiter: str) -> Iterator[int]:
    """Each row is judged alone, so that a cell of several lines is not blamed for a quote elsewhere."""
    lines = io.StringIO(text, newline="").readlines()
    space_after_quote = re.compile(rf'" +(?=[{re.escape(delimiter)}\r\n]|$)')
    reader, start = _rows(text, delimiter), 0
    for number, _ in enumerate(reader, 1):
        row = "".join(lines[start : reader.line_num])
        start = reader.line_num
        try:
            if '"' in row:
                list(_rows(space_after_quote.sub('"', row), delimiter, strict=True))
        except csv.Error:
            yield number
