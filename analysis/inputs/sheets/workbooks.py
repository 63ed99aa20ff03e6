"""The cells of XLSX and ODS workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from ....sim.engine.schema.errors import InputError
from ..files import MAX_BYTES, too_large
from .grid import (
    MAX_COLUMNS,
    MAX_ROWS,
    Cells,
    Heading,
    Tab,
    UnsavedFormula,
    is_empty,
    keep_row,
    put_cell,
    too_many_columns,
)

# ODS stores a run of equal cells once, so a small file can stand for any number of them.
MAX_CELLS = 10_000_000
_LAST_ROW = 2**24  # no spreadsheet has more
_STRICT = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Merge = tuple[int, int, int, int]  # the top and bottom rows, and the left and right columns


def read_workbook(data: bytes, name: str) -> list[Tab]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_BYTES:
            raise too_large(name, unpacked, " unpacked")
        tabs, cells = [], 0
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl remarks on styles and features that we never read
            for tab in _ods(archive, name) if "content.xml" in archive.namelist() else _xlsx(archive, data, name):
                tabs.append(tab)
                cells += sum(map(len, tab.cells.values()))
                if cells > MAX_CELLS:
                    raise InputError(f"{name} has more than {MAX_CELLS:,} cells, the most that is read.")
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere inside the libraries
        raise InputError(f"{name} is not a workbook that can be read ({error}). Save it again as XLSX.") from None
    if not tabs:
        raise InputError(f"{name} has no tab with cells. Save the table as XLSX or CSV.")
    return tabs


def _as_seen(title: str, cells: Cells, hidden: bool, merges: list[Merge], name: str) -> Tab:
    """A cell merged down several rows holds for each of them. One merged across, alone in its row, is a heading."""
    for merge in merges:
        _clear_covered_cells(cells, merge)
    continued = {}
    for top, bottom, left, right in merges:
        row = cells.get(top, [])
        if left >= len(row) or is_empty(row[left]):
            continue
        if right > left and isinstance(row[left], str) and sum(not is_empty(cell) for cell in row) == 1:
            row[left] = Heading(row[left])
            continue
        # A merge to the foot of the tab is a whole column's, and stands for no rows of its own.
        makes_rows = bottom - top < MAX_ROWS
        for number in range(top + 1, min(bottom, top + MAX_ROWS) + 1):
            if number in cells:
                put_cell(cells, number, left, row[left])
            elif makes_rows:
                keep_row(cells, number, [None] * left + [row[left]], name)
            continued[number, left] = top
    seen = {number: cells[number] for number in sorted(cells) if not all(map(is_empty, cells[number]))}
    return Tab(title, seen, hidden, continued=continued)


def _clear_covered_cells(cells: Cells, merge: Merge) -> None:
    """LibreOffice keeps what was in the cells that a merge hides."""
    top, bottom, left, right = merge
    for number in range(top, min(bottom, top + MAX_ROWS) + 1):
        row = cells.get(number, [])
        for column in range(left + 1 if number == top else left, min(right + 1, len(row))):
            row[column] = None


def _xlsx(archive: zipfile.ZipFile, data: bytes, name: str) -> Iterator[Tab]:
    from openpyxl import load_workbook

    settings = b"".join(archive.read(part) for part in archive.namelist() if part.endswith("/workbook.xml"))
    if _STRICT in settings:
        raise InputError(
            f'{name} is a "Strict Open XML Spreadsheet", which cannot be read. '
            'In Save As, choose the type "Excel Workbook" instead.'
        )
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False, rich_text=True)
    tabs: Any = book.worksheets
    # Programs that cannot calculate save 0 for every formula, and ask the next spreadsheet to work them out.
    uncalculated = bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))
    for tab in tabs:
        tab.reset_dimensions()  # some programs declare too few
        cells: Cells = {}
        for number, row in enumerate(tab.values, 1):
            if number > _LAST_ROW:
                raise ValueError("a row's number is out of range")
            if row:
                keep_row(cells, number, list(map(_xlsx_value, row)), name)
        merges = _add_formulas_and_find_merges(cells, archive.open(tab._worksheet_path), uncalculated)
        yield _as_seen(tab.title, cells, tab.sheet_state != "visible", merges, name)


def _xlsx_value(value: Any) -> Any:
    """Text as it shows: a footnote's raised digit is not part of a number, and _x000D_ is a line break."""
    if isinstance(value, list):  # runs of text, each in its own font
        value = "".join(str(run).translate(_RAISED) if _is_raised(run) else str(run) for run in value)
    if isinstance(value, str) and "_x" in value:
        from openpyxl.utils.escape import unescape

        # An emoji is escaped as the two halves that it has in UTF-16.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value


def _is_raised(run: Any) -> bool:
    return not isinstance(run, str) and run.font is not None and run.font.vertAlign == "superscript"


def _add_formulas_and_find_merges(cells: Cells, xml: IO[bytes], uncalculated: bool) -> list[Merge]:
    """openpyxl's streaming reader shows neither, and its other reader builds every cell of a merged range."""
    from defusedxml.ElementTree import iterparse
    from openpyxl.utils import coordinate_to_tuple, range_boundaries

    number, merges = 0, []
    for _, element in iterparse(xml):
        if element.tag.endswith("}row"):
            number = int(float(element.get("r", number + 1)))
            for index, cell in enumerate(element):
                formula, saved = cell.findtext("{*}f"), cell.findtext("{*}v")
                # A formula that gave empty text is saved with a type and no value.
                missing = not saved and cell.get("t") not in ("str", "inlineStr")
                if formula is not None and (missing or (uncalculated and saved == "0")):
                    column = coordinate_to_tuple(cell.attrib["r"])[1] - 1 if cell.get("r") else index
                    cells.setdefault(number, [])
                    put_cell(cells, number, min(column, MAX_COLUMNS), UnsavedFormula(f"={formula}"))
            element.clear()
        elif element.tag.endswith("}mergeCell"):
            left, top, right, bottom = (end or 1 for end in range_boundaries(element.get("ref", "")))
            merges.append((top, bottom, left - 1, right - 1))
    return merges


_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{space}:1.0}}" for space in ("table", "office", "text", "style")
)


def _ods(archive: zipfile.ZipFile, name: str) -> Iterator[Tab]:
    from defusedxml.ElementTree import parse

    content = parse(archive.open("content.xml"))
    hidden_styles = {
        style.get(f"{_STYLE}name")
        for style in content.iter(f"{_STYLE}style")
        if style.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None
    }
    _raise_footnotes(content)
    for table in content.iter(f"{_TABLE}table"):
        hidden = table.get(f"{_TABLE}style-name") in hidden_styles
        cells, merges = _ods_cells(table, name)
        yield _as_seen(table.get(f"{_TABLE}name", ""), cells, hidden, merges, name)


def _raise_footnotes(content: Any) -> None:
    raised_styles = {
        style.get(f"{_STYLE}name")
        for style in content.iter(f"{_STYLE}style")
        for text in style.iter(f"{_STYLE}text-properties")
        if re.match("super|[1-9]", text.get(f"{_STYLE}text-position", ""))
    }
    for span in content.iter(f"{_TEXT}span"):
        if span.text and span.get(f"{_TEXT}style-name") in raised_styles:
            span.text = span.text.translate(_RAISED)


def _ods_cells(table: Any, name: str) -> tuple[Cells, list[Merge]]:
    def times(element: Any, what: str) -> int:
        return int(element.get(f"{_TABLE}number-{what}", 1))

    cells: Cells = {}
    number, merges = 1, []
    for row in table.iter(f"{_TABLE}table-row"):
        line: list[Any] = []
        column = 0
        for cell in row:
            value, repeats = _ods_value(cell), times(cell, "columns-repeated")
            if not is_empty(value):
                if column + repeats > MAX_COLUMNS:
                    raise too_many_columns(name, number)
                line += [None] * (column - len(line)) + [value] * repeats
            down, across = times(cell, "rows-spanned") - 1, times(cell, "columns-spanned") - 1
            if down or across:
                merges.append((number, number + down, column, column + across))
            column += repeats
        for copy in range(times(row, "rows-repeated") if line else 0):
            keep_row(cells, number + copy, line, name)
        number += times(row, "rows-repeated")
    return cells, merges


def _ods_value(cell: Any) -> Any:
    kind, formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
    for space in ("s", "tab", "line-break"):
        for element in cell.iter(f"{_TEXT}{space}"):
            element.text = " "
    paragraphs = ["".join(paragraph.itertext()) for paragraph in cell.findall(f"{_TEXT}p")]
    text = "\n".join(paragraphs)
    if formula and text.startswith(("#", "Err:")):
        return text  # OpenOffice gives an error the value 0
    if kind in ("float", "percentage", "currency"):
        return float(cell.get(f"{_OFFICE}value"))
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value") == "true"
    if kind == "date":
        return datetime.datetime.fromisoformat(cell.get(f"{_OFFICE}date-value"))
    if formula and kind is None and not paragraphs:
        return UnsavedFormula(formula.removeprefix("of:"))
    return text or None
