"""Which rows of a sheet are its cards, items or tiles, among titles, remarks and totals."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ....sim.engine.schema.params import Param, key_of
from ....sim.engine.schema.sheets import SheetSpec
from .cells import BadCell, read_cell, text_of, word_of
from .grid import Cells, Heading, Tab, UnsavedFormula, row_error
from .headers import TITLE_ROWS, Header

_ANY_NUMBER = Param(None, "", -1e15, 1e15, kind=float, required=True)
# What checkboxes and formulas show in the rows that nobody has filled in yet.
_UNUSED = {"false", "falsch", "faux", "falso", "☐"}
_TOTAL = r"(grand |sub[ -]?)?(totals?|sum|summe|gesamt|somme|suma|totale|totaal|итого|合計|合计)"
_ONLY_TOTAL = re.compile(rf"{_TOTAL}[\W\d]*((of )?(cards|items|count|tiles)[\W\d]*)?", re.I)


class Layout:
    """`headers` has the column that each cell of a row belongs to, or None."""

    def __init__(self, source: str, tab: Tab, spec: SheetSpec, header: Header) -> None:
        self.source, self._cells, self._continued, self._spec = source, tab.cells, tab.continued, spec
        self.columns, self.headers = header.columns, header.headers
        self._top, self._titles = header.row, header.titles
        self.required = [name for name, column in self.columns.items() if column.required and name in self.headers]
        if spec.needs_texts and spec.effect not in self.headers:
            self.required.append("text")
        self._name_is_enough = self.required == ["name"]

    def filled(self, cells: Sequence[Any]) -> dict[str, Any]:
        """A row's cells that have something in them, by column."""
        return {header: cell for header, cell in zip(self.headers, cells, strict=False) if header and text_of(cell)}

    def body(self) -> Cells:
        """The rows that are cards, items or tiles."""
        body = {
            number: cells
            for number, cells in self._cells.items()
            if number > self._top and not (self._is_remark(cells) or self._is_unused(cells) or self._is_tail(number))
        }
        if self.kinds(body) > 2 * self._spec.max_rows + TITLE_ROWS:
            return body  # too many, whichever are totals
        self._drop_totals(body)
        while len(body) > 1 and not self._name_is_enough and self._is_prose(max(body)):
            del body[max(body)]
        for end, marker in zip((min, max), self._spec.markers, strict=False):
            if body and self._is_marker(body[end(body)], marker):
                del body[end(body)]
        return body

    def kinds(self, body: Cells) -> int:
        """How many rows there are, once the copies of a card are taken together."""
        if not self._spec.counted:
            return len(body)
        return len({key_of(text_of(self.filled(cells).get("name"))) or number for number, cells in body.items()})

    def continues(self, number: int, header: str) -> bool:
        """Whether a row's cell in this column is merged with the one above."""
        return header in self.headers and (number, self.headers.index(header)) in self._continued

    def _is_tail(self, number: int) -> bool:
        """Only the lower part of merged cells. On a board, where a row is a tile, that counts as one."""
        cells = self._cells[number]
        used = [self.headers.index(header) for header in self.filled(cells)]
        shown = used or [index for index, cell in enumerate(cells) if text_of(cell)]
        starts = [self._continued.get((number, index), number) for index in shown]
        if self._spec.named or not used:
            return number not in starts
        return max(starts) <= self._top

    def _is_unused(self, cells: Sequence[Any]) -> bool:
        """Nothing but unticked boxes, or in a row with no name, those and zeros."""
        filled = self.filled(cells)
        if self._spec.named:
            return "name" not in filled and all(text_of(cell).lower() in {*_UNUSED, "0"} for cell in filled.values())
        could_be_a_tile = filled and all(header in filled for header in self.required)
        return not could_be_a_tile and all(text_of(cell).lower() in {*_UNUSED, ""} for cell in cells)

    def _is_remark(self, cells: Sequence[Any]) -> bool:
        """A heading, a comment, a ruled line, a note out in the margin, or the header again."""
        texts, filled = [text for text in map(text_of, cells) if text], self.filled(cells)
        if any(isinstance(cell, Heading) for cell in cells) or not any(text.strip("-=_:`") for text in texts):
            return True
        if len(texts) == 1 and texts[0].startswith(("# ", "//") if self._name_is_enough else ("#", "//")):
            return True
        if not filled:
            return self._spec.named  # on a board, it is a numbered tile that was left blank
        under_titles = zip(self.headers, cells, self._titles, strict=False)
        same = (word_of(cell) == word_of(title) for header, cell, title in under_titles if header in filled)
        return len(filled) > 1 and all(same)

    def _is_prose(self, number: int) -> bool:
        """A line of text, set apart from the table by a blank row."""
        texts = [text for text in map(text_of, self._cells[number]) if text]
        return len(texts) == 1 and len(texts[0].split()) > 2 and number - 1 not in self._cells

    def _is_marker(self, cells: Sequence[Any], marker: str) -> bool:
        words = set(map(word_of, self.filled(cells).values()))
        return words <= {marker, ""} and marker in map(word_of, cells)

    def _drop_totals(self, body: Cells) -> None:
        rows: list[dict[str, Any]] = []
        section = 0  # where the rows since the last subtotal start
        for number, cells in list(body.items()):
            row = self.filled(cells)
            if self._is_total(number, row, rows, rows[section:]):
                del body[number]
                section = len(rows)
            else:
                rows.append(row)

    def _is_total(self, number: int, row: Mapping[str, Any], *above: Sequence[Mapping[str, Any]]) -> bool:
        """A card may be named Total War, or even Total, and must not be taken for the sum of the others."""
        label = text_of(row.get("name") or next(filter(text_of, self._cells[number])))
        only_total = _ONLY_TOTAL.fullmatch(label)
        could_be_a_card = all(self._has(row, header) for header in self.required)
        if only_total and not could_be_a_card:
            return True
        if "name" in row and not re.match(rf"{_TOTAL}\b", label, re.I):
            return False
        figures = {header: cell for header, cell in row.items() if text_of(cell) != label or _is_figure(cell)}
        if not all(map(_is_figure, figures.values())):
            return False
        adds_up = any(_adds_up(figures, rows) for rows in above)
        if could_be_a_card and adds_up != bool(only_total):
            doubt = "could be a row of totals" if adds_up else "looks like a row of totals, but does not add up"
            raise row_error(
                number,
                f'{self.source}, row {number}: "{label}" {doubt}. '
                "If it is one, delete it. If it is part of the game, give it another name.",
            )
        return adds_up

    def _has(self, row: Mapping[str, Any], header: str) -> bool:
        """A total under a column of words, such as a count of them, does not fill that column."""
        column = self.columns[header]
        if header not in row or not column.choices or column.takes_numbers:
            return header in row
        return not _is_figure(row[header]) and not _ONLY_TOTAL.fullmatch(text_of(row[header]))


def _is_figure(cell: object) -> bool:
    return isinstance(cell, UnsavedFormula) or _figure(cell) is not None


def _figure(cell: object) -> float | None:
    with suppress(BadCell):
        return float(read_cell(cell, _ANY_NUMBER, mark=".") or 0)
    return None


def _adds_up(figures: Mapping[str, Any], rows: Sequence[Mapping[str, Any]]) -> bool:
    def sums(header: str, cell: object) -> bool:
        total = sum(_figure(row.get(header)) or 0 for row in rows)
        return isinstance(cell, UnsavedFormula) or math.isclose(_figure(cell) or 0, total)

    return len(rows) > 1 and bool(figures) and all(sums(header, cell) for header, cell in figures.items())
