"""The cells of XLSX and ODS workbooks."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...sim.engine.errors import InputError
from .files import MAX_BYTES, too_large

MAX_ROWS = 20_000
MAX_COLUMNS = 256

Cells = dict[int, list[Any]]  # by row number, without the empty rows


class UnsavedFormula(str):
    """A formula whose value the workbook does not hold."""


@dataclass(frozen=True)
class Tab:
    name: str
    cells: Cells
    hidden: bool = False


def too_many_rows(name: str) -> InputError:
    return InputError(f"{name} has more than {MAX_ROWS:,} rows with something in them, the most that is read.")


def read_workbook(data: bytes, name: str) -> list[Tab]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_BYTES:
            raise too_large(name, unpacked, " unpacked")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl remarks on styles and features that we never read
            return list(_ods(archive, name) if "content.xml" in archive.namelist() else _xlsx(archive, data, name))
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere inside the libraries
        raise InputError(f"{name} is not a workbook that can be read ({error}). Save it again as XLSX.") from None


def _xlsx(archive: zipfile.ZipFile, data: bytes, name: str) -> Iterator[Tab]:
    from defusedxml.ElementTree import iterparse
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    saved, typed = (load_workbook(io.BytesIO(data), read_only=True, data_only=flag) for flag in (True, False))
    tabs: Any = zip(saved.worksheets, typed.worksheets, strict=True)
    for values, formulas in tabs:
        values.reset_dimensions()  # some programs declare too few
        formulas.reset_dimensions()
        cells: Cells = {}
        for number, (row, written) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
            line = [_xlsx_value(*pair) for pair in zip(row[:MAX_COLUMNS], written, strict=False)]
            _keep(cells, number, line, name)
        # The streaming reader leaves out merged ranges, and the other one builds every cell of them.
        for _, element in iterparse(archive.open(values._worksheet_path)):
            if element.tag.endswith("}mergeCell"):
                left, top, _, bottom = (end or 0 for end in range_boundaries(element.get("ref", "")))
                _merge_down(cells, top, bottom, left - 1)
            element.clear()
        yield Tab(values.title, cells, values.sheet_state != "visible")


def _xlsx_value(cell: Any, written: Any) -> Any:
    # A formula that gave empty text is saved with a type and no value.
    if cell.value is None and written.data_type == "f" and cell.data_type != "str":
        return UnsavedFormula(getattr(written.value, "text", written.value))
    return cell.value


def _keep(cells: Cells, number: int, line: list[Any], name: str) -> None:
    if any(value not in (None, "") for value in line):
        cells[number] = line
        if len(cells) > MAX_ROWS:
            raise too_many_rows(name)


def _merge_down(cells: Cells, top: int, bottom: int, column: int) -> None:
    """A cell merged down several rows holds for each of them."""
    if column < len(cells.get(top, ())):
        for number in range(top + 1, min(bottom, top + MAX_ROWS) + 1):
            if number in cells:
                cells[number] += [None] * (column + 1 - len(cells[number]))
                cells[number][column] = cells[top][column]


_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{space}:1.0}}" for space in ("table", "office", "text")
)


def _ods(archive: zipfile.ZipFile, name: str) -> Iterator[Tab]:
    from defusedxml.ElementTree import parse

    for table in parse(archive.open("content.xml")).iter(f"{_TABLE}table"):
        cells: Cells = {}
        number, merges = 1, []
        for row in table.iter(f"{_TABLE}table-row"):
            line: list[Any] = []
            for cell in row:
                if spanned := int(cell.get(f"{_TABLE}number-rows-spanned", 0)):
                    merges.append((number, number + spanned - 1, len(line)))
                repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                line += [_ods_value(cell)] * min(repeats, MAX_COLUMNS - len(line))
            repeats = int(row.get(f"{_TABLE}number-rows-repeated", 1))
            if any(value is not None for value in line):
                for copy in range(repeats):
                    _keep(cells, number + copy, list(line), name)
            number += repeats
        for merge in merges:
            _merge_down(cells, *merge)
        yield Tab(table.get(f"{_TABLE}name", ""), cells)


def _ods_value(cell: Any) -> Any:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage", "currency"):
        return float(cell.get(f"{_OFFICE}value"))
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value") == "true"
    if kind == "date":
        return datetime.datetime.fromisoformat(cell.get(f"{_OFFICE}date-value"))
    paragraphs = cell.findall(f"{_TEXT}p")
    if not paragraphs and kind is None and cell.get(f"{_TABLE}formula"):
        return UnsavedFormula(cell.get(f"{_TABLE}formula").removeprefix("of:"))
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " "
    return "\n".join("".join(paragraph.itertext()) for paragraph in paragraphs) or None
