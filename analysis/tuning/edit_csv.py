"""Change some cells of a CSV or TSV file, and leave every other byte as it is."""

import codecs
import csv
import io
import re
from typing import Any

from ..inputs.files import text_and_encoding
from ..inputs.sheets.cells import decimal_mark
from ..inputs.sheets.grid import Tab
from ..storage.writing import as_text
from .cell_edits import Edited, Edits, cell_at, retyped

_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32_le",  # which begins as UTF-16's does
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
    codecs.BOM_UTF8: "utf_8",
}


def _records(text: str, delimiter: str) -> list[tuple[list[str], str]]:
    """Each row's cells, and its text as the file has it."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    records, start = [], 0
    for row in reader:
        records.append((row, "".join(lines[start : reader.line_num])))
        start = reader.line_num
    return records


def csv_tab(data: bytes, name: str, delimiter: str) -> Tab:
    records = _records(text_and_encoding(data, name)[0], delimiter)
    return Tab("", {number: row for number, (row, _) in enumerate(records, 1) if any(row)}, delimiter=delimiter)


def edit_csv(data: bytes, name: str, tab: Tab, edits: Edits) -> Edited:
    text, encoding = text_and_encoding(data, name)
    records = [record for _, record in _records(text, tab.delimiter)]
    # Spreadsheets save with semicolons where the comma is the decimal mark.
    mark = decimal_mark(cell for row in tab.cells.values() for cell in row) or ("," if tab.delimiter == ";" else ".")
    for (number, column), value in (edits.values | edits.totals).items():
        cell = _spelt(value, cell_at(tab.cells, (number, column)) or "", mark)
        records[number - 1] = _with_cell(records[number - 1], column, cell, tab.delimiter)
    start = next((start for start in _MARKS if data.startswith(start)), b"")
    try:
        return Edited(start + "".join(records).encode(_MARKS.get(start, encoding)))
    except UnicodeEncodeError:
        note = f"{name} is now in UTF-8, since its own encoding lacks a letter in the new text."
        return Edited("".join(records).encode("utf-8-sig"), notes=[note] if encoding != "ascii" else [])


def _spelt(value: Any, old: str, mark: str) -> str:
    if isinstance(value, str):
        kept = retyped([old], value) if as_text(value) == value else None
        return "".join(kept or [as_text(value)])
    if isinstance(value, float):
        # Three decimals could be read as thousands.
        return re.sub(r"^-?[1-9]\d{0,2}\.\d{3}$", r"\g<0>0", str(value)).replace(".", mark)
    return "" if value is None else str(value)


def _with_cell(record: str, column: int, cell: str, delimiter: str) -> str:
    """The csv module cannot say where a cell lies, and would requote the whole row."""
    body, between = record.rstrip("\r\n"), re.escape(delimiter)
    fields = re.findall(rf'{between}( *(?:"(?:[^"]|"")*"?)?[^{between}]*)', delimiter + body)
    fields += [""] * (column + 1 - len(fields))
    old = fields[column].lstrip(" ")
    if old.startswith('"') or re.search(rf'["\r\n{between}]', cell):
        cell = '"' + cell.replace('"', '""') + '"'
    fields[column] = fields[column].removesuffix(old) + cell
    return delimiter.join(fields) + record[len(body) :]
