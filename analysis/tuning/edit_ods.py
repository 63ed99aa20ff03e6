"""Change some cells of an ODS workbook in its XML."""

from collections.abc import Iterator
from typing import Any

from ...sim.engine.schema.errors import InputError
from ..inputs.sheets.grid import MAX_COLUMNS, Tab, cell_name
from .archives import Archive, children, found, remove, set_text, unset
from .cell_edits import Edited, Edits, Place, retyped

_CELLS = ("table-cell", "covered-table-cell")
_ROWS_REPEATED, _COLUMNS_REPEATED = "table:number-rows-repeated", "table:number-columns-repeated"
_ROWS_SPANNED, _COLUMNS_SPANNED = "table:number-rows-spanned", "table:number-columns-spanned"
_TYPES = ("office:value-type", "calcext:value-type")
_VALUES = ("office:value", "office:string-value", "office:boolean-value", "office:date-value", "office:time-value")
_GAPS = ("s", "tab", "line-break")


def edit_ods(data: bytes, name: str, tab: Tab, edits: Edits) -> Edited:
    archive = Archive(data)
    content = archive.edit("content.xml")
    tables = [table for table in found(content, "table") if table.getAttribute("table:name") == tab.name]
    if not tables:
        raise InputError("its XML is not laid out as LibreOffice's is")
    table = tables[0]
    formulas, restyled = set(), set()
    for (number, column), cell in _filled_by_formulas(table):
        formulas.add((number, column))
        down, across = (_times(cell, f"table:number-matrix-{way}-spanned") for way in ("rows", "columns"))
        covered = [at for at in edits.values if 0 <= at[0] - number < down and 0 <= at[1] - column < across]
        if covered and down * across > 1:
            raise InputError(f"cell {cell_name(*covered[0])} is filled by the formula in {cell_name(number, column)}")
    for first in edits.unmerged:
        _unmerge(table, first)
    for place, value in (edits.values | edits.totals).items():
        cell = _cell(table, place)
        if place in edits.values:
            unset(cell, "table:formula", "table:number-matrix-rows-spanned", "table:number-matrix-columns-spanned")
        if not _put(cell, value):
            restyled.add(place)
    return Edited(archive.to_bytes(), formulas, b"table:formula=" in archive.read("content.xml"), restyled)


def _times(element: Any, attribute: str) -> int:
    return int(element.getAttribute(attribute) or 1)


def _numbered(elements: list[Any], repeated: str) -> Iterator[tuple[range, Any]]:
    """Equal rows or cells in a run are stored once."""
    start = 0
    for element in elements:
        yield range(start, start + _times(element, repeated)), element
        start += _times(element, repeated)


def _filled_by_formulas(table: Any) -> list[tuple[Place, Any]]:
    return [
        ((number + 1, column), cell)
        for numbers, row in _numbered(found(table, "table-row"), _ROWS_REPEATED)
        for columns, cell in _numbered(children(row, *_CELLS), _COLUMNS_REPEATED)
        if cell.hasAttribute("table:formula")
        for number in numbers
        for column in columns[:MAX_COLUMNS]
    ]


def _single(elements: list[Any], repeated: str, index: int) -> Any:
    """The element at an index, split off from its run."""
    run, element = next(pair for pair in _numbered(elements, repeated) if index in pair[0])
    for times, before in ((index - run.start, element), (run.stop - index - 1, element.nextSibling)):
        if times:
            element.parentNode.insertBefore(element.cloneNode(True), before).setAttribute(repeated, str(times))
    unset(element, repeated)
    return element


def _cell(table: Any, place: Place) -> Any:
    row = _single(found(table, "table-row"), _ROWS_REPEATED, place[0] - 1)
    for _ in range(sum(_times(cell, _COLUMNS_REPEATED) for cell in children(row, *_CELLS)), place[1] + 1):
        row.appendChild(row.ownerDocument.createElementNS(row.namespaceURI, "table:table-cell"))
    return _single(children(row, *_CELLS), _COLUMNS_REPEATED, place[1])


def _unmerge(table: Any, first: Place) -> None:
    top = _cell(table, first)
    for down in range(_times(top, _ROWS_SPANNED)):
        for across in range(_times(top, _COLUMNS_SPANNED)):
            if down or across:
                plain = top.ownerDocument.createElementNS(top.namespaceURI, "table:table-cell")
                if top.hasAttribute("table:style-name"):
                    plain.setAttribute("table:style-name", top.getAttribute("table:style-name"))
                covered = _cell(table, (first[0] + down, first[1] + across))
                covered.parentNode.replaceChild(plain, covered)
    unset(top, _ROWS_SPANNED, _COLUMNS_SPANNED)


def _runs(element: Any) -> Iterator[Any]:
    """Its text nodes, with None for each space that is stored as an element."""
    for child in element.childNodes:
        if child.nodeType == child.TEXT_NODE:
            yield child
        elif child.localName in _GAPS:
            yield None
        else:
            yield from _runs(child)


def _put(cell: Any, value: Any) -> bool:
    """Returns whether the fonts within the cell were kept."""
    paragraphs, kind = children(cell, "p"), cell.getAttribute(_TYPES[0])
    unset(cell, *_TYPES, *_VALUES)
    if isinstance(value, bool):
        cell.setAttribute(_TYPES[0], "boolean")
        cell.setAttribute("office:boolean-value", str(value).lower())
    elif isinstance(value, int | float):
        cell.setAttribute(_TYPES[0], kind if kind in ("percentage", "currency") else "float")
        cell.setAttribute("office:value", str(value))
    elif value is not None:
        cell.setAttribute(_TYPES[0], "string")
        runs = [run for paragraph in paragraphs for run in (*_runs(paragraph), None)]
        if texts := retyped([" " if run is None else run.data for run in runs], value):
            for run, text in zip(runs, texts, strict=True):
                if run is not None:
                    run.data = text
            return True
    for paragraph in paragraphs:
        remove(paragraph)
    for line in [] if value is None else str(value).splitlines():
        set_text(cell.appendChild(cell.ownerDocument.createElement("text:p")), line)
    return not (value and any(found(paragraph, "span") for paragraph in paragraphs))
