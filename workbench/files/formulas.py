"""Which of a workbook's formulas depend on some of its cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from defusedxml.ElementTree import parse
from openpyxl import load_workbook
from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils import range_boundaries

from ...analysis.inputs.sheets.grid import MAX_COLUMNS, MAX_ROWS
from ...analysis.tuning.cell_edits import Place

# A tab in lower case, and the left, top, right and bottom of a range in it, which are None where it is open.
Area = tuple[str, int | None, int | None, int | None, int | None]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_REFERENCE = re.compile(r"\[\$?([^\]]*?)\.([$A-Z\d]+)(?::\.([$A-Z\d]+))?\]")
_REACHES_ANYWHERE = ("INDIRECT(", "OFFSET(")


def _worksheets(data: bytes) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about features that openpyxl would drop if it saved the file
        return load_workbook(io.BytesIO(data), read_only=True, keep_links=False).worksheets


def worksheet_parts(data: bytes) -> dict[str, str]:
    return {tab.title: tab._worksheet_path for tab in _worksheets(data)}


def _xlsx_formulas(data: bytes) -> Iterator[tuple[str, Place, str]]:
    for tab in _worksheets(data):
        tab.reset_dimensions()
        for cell in (cell for row in tab.iter_rows() for cell in row if cell.data_type == "f"):
            yield tab.title, (cell.row, cell.column - 1), str(getattr(cell.value, "text", cell.value))


def _ods_formulas(archive: zipfile.ZipFile) -> Iterator[tuple[str, Place, str]]:
    def as_in_excel(match: re.Match[str]) -> str:
        return (f"{match[1]}!" if match[1] else "") + ":".join(filter(None, match.group(2, 3)))

    for table in parse(archive.open("content.xml")).iter(f"{_TABLE}table"):
        number = 1
        for row in table.iter(f"{_TABLE}table-row"):
            column, down = 0, int(row.get(f"{_TABLE}number-rows-repeated", 1))
            for cell in row:
                across = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if formula := cell.get(f"{_TABLE}formula"):
                    text = _ODS_REFERENCE.sub(as_in_excel, formula.removeprefix("of:")).replace(";", ",")
                    for line in range(number, number + min(down, MAX_ROWS)):
                        for at in range(column, column + min(across, MAX_COLUMNS)):
                            yield table.get(f"{_TABLE}name", ""), (line, at), text
                column += across
            number += down


def _areas(formula: str, own_tab: str) -> list[Area] | None:
    """What a formula reads, or None if that cannot be told, as with a named range."""
    areas: list[Area] = []
    try:
        for token in Tokenizer(formula).items:
            if token.value.upper() in _REACHES_ANYWHERE:
                return None
            if token.subtype == Token.RANGE:
                tab, _, cells = token.value.rpartition("!")
                left, top, right, bottom = range_boundaries(cells)
                if ":" in tab or (top is None and ":" not in cells):  # across tabs, or a name as short as a column's
                    return None
                areas.append(((tab.strip("'").replace("''", "'") or own_tab).lower(), left, top, right, bottom))
    except (TokenizerError, ValueError, IndexError):
        return None
    return areas if formula.startswith("=") else None


def _holds(area: Area, tab: str, place: Place) -> bool:
    name, left, top, right, bottom = area
    row, column = place[0], place[1] + 1
    return name == tab.lower() and (top or row) <= row <= (bottom or row) and (left or 1) <= column <= (right or column)


def outdated_by(data: bytes, tab: str, changed: set[Place]) -> dict[str, set[Place]]:
    """By tab, each formula that may depend on the changed cells, directly or through others."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    formulas = _ods_formulas(archive) if "content.xml" in archive.namelist() else _xlsx_formulas(data)
    waiting = {(name, place): _areas(formula, name) for name, place, formula in formulas}
    outdated: dict[str, set[Place]] = {}
    latest = [(tab, place) for place in changed]
    while latest:
        latest = [
            cell
            for cell, areas in waiting.items()
            if areas is None or any(_holds(area, *one) for area in areas for one in latest)
        ]
        for name, place in latest:
            del waiting[name, place]
            outdated.setdefault(name, set()).add(place)
    return outdated
