"""Change some cells of an XLSX workbook in its XML. openpyxl would lose the values of formulas, shapes and more."""

import io
import re
import warnings
from functools import cached_property
from typing import Any

from openpyxl import load_workbook
from openpyxl.formula.translate import Translator
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import escape

from ...sim.engine.schema.errors import InputError
from ..inputs.sheets.grid import Tab, cell_name
from .archives import Archive, children, found, remove, set_text, text_in, unset
from .cell_edits import Edited, Edits, Place, retyped


def edit_xlsx(data: bytes, name: str, tab: Tab, edits: Edits) -> Edited:
    archive = Archive(data)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about features that openpyxl would drop, but that stay here
        tabs: Any = load_workbook(io.BytesIO(data), read_only=True, keep_links=False).worksheets
    parts = {one.title: one._worksheet_path for one in tabs}
    sheet = _Worksheet(archive, parts[tab.name])
    formulas = {place for place, cell in sheet.cells.items() if children(cell, "f")}
    for first in edits.unmerged:
        sheet.unmerge(first)
    for place, value in edits.values.items():
        sheet.drop_formula(place)
        sheet.put(place, value)
    for place, value in edits.totals.items():
        sheet.put(place, value)
    if formulas & edits.values.keys():
        _drop_calculation_order(archive)
    has_formulas = any(re.search(rb"<(\w+:)?f[ >/]", archive.read(part)) for part in parts.values())
    if has_formulas:
        _recalculate_on_opening(archive)
    return Edited(archive.to_bytes(), formulas, has_formulas, sheet.restyled)


def _new(beside: Any, name: str) -> Any:
    return beside.ownerDocument.createElementNS(
        beside.namespaceURI, f"{beside.prefix}:{name}" if beside.prefix else name
    )


def _covers(reference: str, place: Place) -> bool:
    left, top, right, bottom = (end or 1 for end in range_boundaries(reference))
    return top <= place[0] <= bottom and left <= place[1] + 1 <= right


class _Worksheet:
    def __init__(self, archive: Archive, part: str) -> None:
        self._archive, self._document = archive, archive.edit(part)
        self._formulas = found(found(self._document, "sheetData")[0], "f")
        self.rows: dict[int, Any] = {}
        self.cells: dict[Place, Any] = {}
        self.restyled: set[Place] = set()
        number = 0
        # A row or cell without a reference follows the one before it.
        for row in children(found(self._document, "sheetData")[0], "row"):
            number, column = int(float(row.getAttribute("r") or number + 1)), -1
            row.setAttribute("r", str(number))
            self.rows[number] = row
            for cell in children(row, "c"):
                column = coordinate_to_tuple(cell.getAttribute("r"))[1] - 1 if cell.hasAttribute("r") else column + 1
                self.cells[number, column] = cell

    @cached_property
    def _shared_strings(self) -> list[Any]:
        (part,) = (name for name in self._archive.names if name.lower().endswith("/sharedstrings.xml"))
        return found(self._archive.parse(part), "si")

    def unmerge(self, first: Place) -> None:
        for merge in found(self._document, "mergeCell"):
            if _covers(merge.getAttribute("ref"), first):
                merges = merge.parentNode
                remove(merge)
                unset(merges, "count")
                if not children(merges, "mergeCell"):
                    remove(merges)

    def drop_formula(self, place: Place) -> None:
        for formula in self._formulas:
            reference = formula.getAttribute("ref")
            if formula.getAttribute("t") == "array" and ":" in reference and _covers(reference, place):
                raise InputError(f"cell {cell_name(*place)} is filled by one formula for all of {reference}")
        for formula in children(self.cells[place], "f") if place in self.cells else ():
            if formula.getAttribute("t") == "shared" and text_in(formula):
                self._unshare(formula, place)
            remove(formula)

    def _unshare(self, first: Any, origin: Place) -> None:
        """A formula that was filled down is stored once, so the other cells need it spelt out."""
        translator, group = Translator(f"={text_in(first)}", cell_name(*origin)), first.getAttribute("si")
        for place, cell in self.cells.items():
            for formula in children(cell, "f"):
                if formula.getAttribute("t") == "shared" and formula.getAttribute("si") == group:
                    set_text(formula, translator.translate_formula(cell_name(*place))[1:])
                    unset(formula, "t", "si", "ref")

    def put(self, place: Place, value: Any) -> None:
        cell = self.cells.get(place) or self._add(place)
        text = self._string(cell, place, value) if isinstance(value, str) else None
        for old in children(cell, "v", "is"):
            remove(old)
        unset(cell, "t", *(() if children(cell, "f") else ("cm", "vm")))
        extensions = next(iter(children(cell, "extLst")), None)
        if text is not None:
            cell.setAttribute("t", "inlineStr")
            cell.insertBefore(text, extensions)
        elif value is not None:
            if isinstance(value, bool):
                cell.setAttribute("t", "b")
            set_text(cell.insertBefore(_new(cell, "v"), extensions), str(+value))

    def _string(self, cell: Any, place: Place, text: str) -> Any:
        """The cell gets a text of its own, since other cells may share the one that it has."""
        stored = children(cell, "is")
        if cell.getAttribute("t") == "s":
            stored = [self._shared_strings[int(text_in(index))] for index in children(cell, "v")]
        runs = [run for one in stored for run in children(one, "r")]
        old = [text_in(part) for holder in runs or stored for part in children(holder, "t")]
        texts, string = retyped(old, text), _new(cell, "is")
        if runs and texts and runs[0].prefix == cell.prefix:
            for run in runs:
                string.appendChild(self._document.importNode(run, True))
        else:
            if len(runs) > 1:
                self.restyled.add(place)
            texts = ["".join(texts or [escape(text).replace("_x000a_", "\n")])]
            string.appendChild(_new(cell, "t"))
        for part, words in zip(found(string, "t"), texts, strict=True):
            part.setAttribute("xml:space", "preserve")
            set_text(part, words)
        return string

    def _add(self, place: Place) -> Any:
        number, column = place
        if number not in self.rows:
            raise InputError(f"row {number} has no cells of its own")
        row, cell = self.rows[number], _new(self.rows[number], "c")
        others = {at: other for (line, at), other in self.cells.items() if line == number}
        for at, other in (others | {column: cell}).items():
            other.setAttribute("r", cell_name(number, at))
        row.insertBefore(cell, next((others[at] for at in sorted(others) if at > column), None))
        # Both only hint at the extent of the cells, and would now be wrong.
        unset(row, "spans")
        for dimension in found(self._document, "dimension"):
            remove(dimension)
        self.cells[place] = cell
        return cell


def _drop_calculation_order(archive: Archive) -> None:
    """Excel calls a file damaged if this list has a cell with no formula, and makes the list again if it is missing."""
    archive.names = [name for name in archive.names if not name.endswith("/calcChain.xml")]
    for name in archive.names:
        if name.endswith(("[Content_Types].xml", "/workbook.xml.rels")) and b"calcChain" in archive.read(name):
            for entry in children(archive.edit(name).documentElement, "Override", "Relationship"):
                if (entry.getAttribute("PartName") or entry.getAttribute("Target")).endswith("calcChain.xml"):
                    remove(entry)


def _recalculate_on_opening(archive: Archive) -> None:
    """Excel recalculates a workbook that an older version calculated. `fullCalcOnLoad` would do so too, but marks
    files whose formulas have no true values, which our reader refuses."""
    for name in archive.names:
        for settings in found(archive.edit(name), "calcPr") if name.endswith("/workbook.xml") else ():
            settings.setAttribute("calcId", "0")
