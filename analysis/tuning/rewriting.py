"""A copy of the designer's sheet with the tuned cells changed, and its other columns, rows and tabs kept."""

import csv
import io
from pathlib import Path
from typing import Any

from ...sim.engine.schema.sheets import SheetSpec, Table
from ..inputs.files import decode
from ..inputs.sheets.cells import text_of
from ..inputs.sheets.forms import unplayed_titles
from ..inputs.sheets.grid import Cells
from ..inputs.sheets.workbooks import read_workbook
from ..storage.sheets import cell_of

Changes = dict[tuple[int, int], Any]  # by row, from 1, and column, from 0


def is_changed(header: str, before: Table, after: Table) -> bool:
    return any(old[header] != new[header] for old, new in zip(before.rows, after.rows, strict=True))


def rewritten(data: bytes, name: str, spec: SheetSpec, before: Table, after: Table) -> tuple[str, bytes]:
    """The copy's file name and contents. XLSX stays XLSX, with values in place of formulas; the rest become CSV."""
    if before.delimiter:
        text = io.StringIO(decode(data, name), newline="")
        rows = csv.reader(text, delimiter=before.delimiter, skipinitialspace=True)
        cells: Cells = dict(enumerate(rows, 1))
    else:
        cells = next(tab.cells for tab in read_workbook(data, name) if tab.name == before.tab)
    changes = _changes(cells, spec, before, after)
    if not before.delimiter and Path(name).suffix.lower() in (".xlsx", ".xlsm"):
        return f"{Path(name).stem}.xlsx", _workbook(data, before.tab, cells, changes)
    suffix = ".tsv" if before.delimiter == "\t" else ".csv"
    return Path(name).stem + suffix, delimited(cells, before.delimiter, changes)


def _changes(cells: Cells, spec: SheetSpec, before: Table, after: Table) -> Changes:
    changes: Changes = {}
    free = max(map(len, cells.values()))
    for header in spec.columns:
        is_new = header not in before.headers
        if is_new and not is_changed(header, before, after):
            continue
        if is_new and header == "text" and spec.text and (titles := unplayed_titles(before.ignored)):
            # Its texts were not played, but a second column of them would be refused.
            column = list(map(text_of, cells[_header_line(cells, before)])).index(titles[0])
            worded = zip(before.lines, after.rows, strict=True)
            changes |= {(line, column): cell_of(row["text"]) for line, row in worded if row["text"]}
            continue
        column = free if is_new else before.headers.index(header)
        if is_new:
            changes[_header_line(cells, before), column] = header
            free += 1
        for line, old, new in zip(before.lines, before.rows, after.rows, strict=True):
            if is_new or old[header] != new[header] or (line, header) in before.unread:
                changes[line, column] = cell_of(new[header])
                # Rows that repeat a card add up, so the first takes the whole count.
                for repeat in before.repeats.get(line, ()):
                    changes[repeat, column] = 0 if header == "count" else cell_of(new[header])
        if not is_new and is_changed(header, before, after):
            changes |= _totals(cells, column, header, before, after)
    return changes


def _header_line(cells: Cells, table: Table) -> int:
    above = [number for number in cells if number < table.lines[0]]
    return max((number for number in above if table.ignored[0] in map(text_of, cells[number])), default=above[-1])


def _totals(cells: Cells, column: int, header: str, before: Table, after: Table) -> Changes:
    """Rows of totals and subtotals, which would no longer add up."""
    if not all(isinstance(row[header], int | float) for row in (*before.rows, *after.rows)):
        return {}
    cards = {*before.lines, *(line for lines in before.repeats.values() for line in lines)}
    changes: Changes = {}
    section = 0
    for number, row in cells.items():
        if number in cards or number < before.lines[0] or column >= len(row):
            continue
        for start in (section, 0):
            above = [index for index, line in enumerate(before.lines) if start < line < number]
            if text_of(row[column]) == text_of(sum(before.rows[index][header] for index in above)):
                changes[number, column] = sum(after.rows[index][header] for index in above)
                section = number
                break
    return changes


def delimited(cells: Cells, delimiter: str, changes: Changes) -> bytes:
    """A CSV file of `cells`. With no `delimiter` they are values, and not text that was read from such a file."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter or ",", lineterminator="\n")
    rows = {number: list(row if delimiter else map(cell_of, row)) for number, row in cells.items()}
    commas = delimiter == ";"  # as spreadsheets save where the comma is the decimal mark
    for (number, column), value in changes.items():
        rows[number] += [""] * (column + 1 - len(rows[number]))
        rows[number][column] = str(value).replace(".", ",") if commas and isinstance(value, float) else value
    writer.writerows(rows.get(number, []) for number in range(1, max(rows) + 1))
    return text.getvalue().encode("utf-8-sig")


def _workbook(data: bytes, tab: str, cells: Cells, changes: Changes) -> bytes:
    """openpyxl saves a formula without its value, which we could not read again, so values take their place."""
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), data_only=True, rich_text=True)
    sheet: Any = book[tab]
    for merged in list(sheet.merged_cells.ranges):
        # A cell merged down several cards holds for each, so each gets its own before one is changed.
        if any((number, column - 1) in changes for number, column in merged.cells):
            sheet.unmerge_cells(merged.coord)
            for number, column in merged.cells:
                if column == merged.min_col and number in cells:
                    sheet.cell(number, column).value = sheet.cell(merged.min_row, column).value
    for (number, column), value in changes.items():
        sheet.cell(number, column + 1).value = value
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()
