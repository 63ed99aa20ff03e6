"""A sheet as the grid shows it, and what is typed there put back into the designer's own file."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from ...analysis.inputs.files import text_and_encoding
from ...analysis.inputs.sheets.cells import lines_of, text_of
from ...analysis.inputs.sheets.delimited import read_delimited
from ...analysis.inputs.sheets.grid import MAX_COLUMNS, MAX_ROWS, Cells, Tab, cell_name
from ...analysis.inputs.sheets.headers import TITLE_ROWS
from ...analysis.inputs.sheets.workbooks import read_workbook
from ...analysis.tuning.archives import Archive, children, found
from ...analysis.tuning.cell_edits import Edited, Edits, Place, cell_at
from ...analysis.tuning.edit_csv import csv_tab, edit_csv
from ...analysis.tuning.edit_ods import edit_ods
from ...sim.engine.schema.errors import InputError

# Without leading zeros, which a card's number such as 007 must keep.
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{1,12})?")


def shown(cell: object) -> str:
    return lines_of(cell) if isinstance(cell, str) else text_of(cell)


def _evenness(cells: Cells) -> float:
    """The right delimiter cuts most rows into the same number of cells."""
    widths = Counter(len(row) for row in cells.values() if len(row) > 1)
    return max((rows + width / 1000 for width, rows in widths.items()), default=0)


@lru_cache(maxsize=8)
def tabs_of(data: bytes, name: str) -> list[Tab]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old XLS file, or has a password. Save it as XLSX or CSV.")
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, name)
    return [csv_tab(data, name, read_delimited(text_and_encoding(data, name)[0], name, _evenness).delimiter)]


def tab_of(data: bytes, name: str, tab: str) -> Tab:
    for one in tabs_of(data, name):
        if one.name == tab:
            return one
    raise InputError(f'{name} has no tab "{tab}" any more.')


def likely_header(tab: Tab) -> int:
    """The first of the rows near the top that have the most words in them."""

    def words(number: int) -> int:
        return sum(isinstance(cell, str) and bool(re.search(r"[^\W\d]", cell)) for cell in tab.cells[number])

    return max(islice(tab.cells, TITLE_ROWS), key=words, default=1)


def text_at(tab: Tab, place: Place) -> str:
    return shown(cell_at(tab.cells, place))


def _value(text: str) -> Any:
    """Only a plain number stops being text, so nothing that is typed becomes a formula."""
    if match := _NUMBER.fullmatch(text):
        return float(text) if match[2] else int(text)
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "", text) or None


def with_cells(data: bytes, name: str, tab_name: str, typed: Mapping[Place, str]) -> tuple[bytes, list[str]]:
    """The file with these cells changed and all else kept, and a note on anything that they replaced."""
    tab = tab_of(data, name, tab_name)
    typed = {place: text.strip() for place, text in typed.items() if text.strip() != text_at(tab, place)}
    if not typed:
        return data, []
    for place in typed:
        if not (1 <= place[0] <= max(MAX_ROWS, *tab.cells, 0) + 1 and 0 <= place[1] < MAX_COLUMNS):
            raise InputError(f"{name} can have at most {MAX_ROWS:,} rows and {MAX_COLUMNS} columns.")
    edits = Edits({place: _value(text) for place, text in typed.items()})
    _split_merges(edits, tab)
    data = _with_rows(data, name, tab, {number for number, _ in edits.values})
    edit = edit_csv if tab.delimiter else _edit_workbook
    # The editors keep a cell's own spacing where they can, and would not see a line break come or go.
    if rewrapped := [place for place, text in typed.items() if "\n" in text + text_at(tab, place)]:
        data = edit(data, name, tab, Edits(dict.fromkeys(rewrapped))).data
        tab = tab_of(data, name, tab_name) if tab.delimiter else tab
    edited = edit(data, name, tab, edits)
    notes, data = list(edited.notes), edited.data
    for place in sorted(edited.formulas & typed.keys()):
        notes.append(f"Cell {cell_name(*place)} had a formula, and now has what you typed. Undo brings it back.")
    if edits.unmerged:
        notes.append("A merged cell was split, since its cards now differ. Undo joins it again.")
    return without_outdated_values(data, name, tab.name, set(typed)) if edited.has_formulas else data, notes


def without_outdated_values(data: bytes, name: str, tab: str, changed: set[Place]) -> bytes:
    """A formula's saved value must not be played once it is wrong, and only a spreadsheet can work out the new one."""
    from .formulas import outdated_by

    for other, places in outdated_by(data, tab, changed).items():
        data = _edit_workbook(data, name, Tab(other, {}), Edits(totals=dict.fromkeys(places))).data
    return data


def _edit_workbook(data: bytes, name: str, tab: Tab, edits: Edits) -> Edited:
    from ...analysis.tuning.edit_xlsx import edit_xlsx  # openpyxl is slow to import, and each worker would

    return (edit_ods if _is_ods(data) else edit_xlsx)(data, name, tab, edits)


def _is_ods(data: bytes) -> bool:
    return "content.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()


def _split_merges(edits: Edits, tab: Tab) -> None:
    """A cell merged down several cards shows in each of their rows, and only the one that is typed in may change."""
    touched = {
        (top, column)
        for (number, column), top in tab.continued.items()
        if (number, column) in edits.values or (top, column) in edits.values
    }
    for (number, column), top in tab.continued.items():
        if (top, column) in touched:
            edits.values.setdefault((number, column), cell_at(tab.cells, (top, column)))
    edits.unmerged |= touched


def _with_rows(data: bytes, name: str, tab: Tab, numbers: set[int]) -> bytes:
    """The editors change only rows that a file has, so a new card first needs an empty one."""
    if numbers <= tab.cells.keys():
        return data
    if tab.delimiter:
        return _with_lines(data, name, tab.delimiter, max(numbers))
    from .formulas import worksheet_parts

    archive = Archive(data)
    if _is_ods(data):
        _add_ods_rows(archive, tab.name, max(numbers))
    else:
        _add_xlsx_rows(archive.edit(worksheet_parts(data)[tab.name]), numbers)
    return archive.to_bytes()


def _with_lines(data: bytes, name: str, delimiter: str, last: int) -> bytes:
    text, encoding = text_and_encoding(data, name)
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
    ending = next(iter(re.findall("\r\n|\n|\r", text)), "\n")
    blank = delimiter * (max(map(len, rows), default=1) - 1) + ending
    added = ("" if text.endswith(("\n", "\r")) or not text else ending) + blank * (last - len(rows))
    if encoding in ("utf_16", "utf_32"):  # whose byte order the file's first bytes give
        encoding += "_le" if data.startswith(b"\xff\xfe") else "_be"
    return data + added.encode(encoding) if last > len(rows) else data


def _add_xlsx_rows(sheet: Any, numbers: set[int]) -> None:
    body = found(sheet, "sheetData")[0]
    rows, number = {}, 0
    for row in children(body, "row"):
        number = int(float(row.getAttribute("r") or number + 1))
        row.setAttribute("r", str(number))
        rows[number] = row
    for number in sorted(numbers - rows.keys()):
        row = sheet.createElementNS(body.namespaceURI, body.tagName.replace("sheetData", "row"))
        row.setAttribute("r", str(number))
        body.insertBefore(row, next((other for at, other in rows.items() if at > number), None))


def _add_ods_rows(archive: Archive, tab: str, last: int) -> None:
    content = archive.edit("content.xml")
    table = next(one for one in found(content, "table") if one.getAttribute("table:name") == tab)
    rows = found(table, "table-row")
    for _ in range(last - sum(int(row.getAttribute("table:number-rows-repeated") or 1) for row in rows)):
        row = content.createElementNS(table.namespaceURI, "table:table-row")
        row.appendChild(content.createElementNS(table.namespaceURI, "table:table-cell"))
        rows[-1].parentNode.insertBefore(row, rows[-1].nextSibling)
