"""Where the table is in a sheet: its header among the titles, and its rows among remarks and totals."""

import difflib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ...sim.engine.errors import InputError
from ...sim.engine.params import Param
from ...sim.engine.sheets import SheetSpec
from .cells import read_cell, text_of, word_of
from .grid import Cells, Heading, UnsavedFormula

_NAME = Param(None, "What it is called", key="name", kind=str, required=True)
_ANY_NUMBER = Param(None, "", -1e15, 1e15, kind=float, required=True)
_ALIASES = {"qty": "count", "quantity": "count", "copies": "count", "cardname": "name", "itemname": "name"}
# These may mean something else, so they stand in only for a column that is missing.
_STAND_INS = {"card": "name", "item": "name", "title": "name"}
_TOTAL = r"(grand |sub[ -]?)?(totals?|sum|summe|gesamt|somme|suma|totale|totaal|итого|合計|合计)"
_ONLY_TOTAL = re.compile(rf"{_TOTAL}[\W\d]*((of )?(cards|items|count|tiles)[\W\d]*)?", re.I)
_TITLE_ROWS = 50


def columns_of(spec: SheetSpec) -> dict[str, Param]:
    return {"name": _NAME, **spec.columns} if spec.named else spec.columns


def _spellings(columns: Mapping[str, Param]) -> dict[str, str]:
    known = {alias: header for alias, header in _ALIASES.items() if header in columns}
    known |= {f"{word_of(header)}1": header for header, column in columns.items() if column.repeats > 1}
    return known | {word_of(header): header for header in columns}


def _headers(row: Sequence[Any], known: Mapping[str, str]) -> list[str | None]:
    """The column that each cell of a header row names."""
    titles = [text_of(cell)[:200] for cell in row]
    headers = [known.get(word_of(title)) for title in titles]
    for index, title in enumerate(titles):
        word = word_of(re.sub(r"[(\[].*", "", title))  # as in "Amount (tiles)"
        header = known.get(word) or known.get(_STAND_INS.get(word, "?"))
        if headers[index] is None and header not in headers:
            headers[index] = header
    return headers


def find_header(cells: Cells, spec: SheetSpec) -> tuple[int, float]:
    """The likeliest header row, and a score that is at least 1 if it has all the required columns."""
    columns = columns_of(spec)
    known, required = _spellings(columns), {header for header, column in columns.items() if column.required}
    best = (0, 0.0)
    for number in islice(cells, _TITLE_ROWS):
        found = set(_headers(cells[number], known)) - {None}
        score = len(found & required) / max(len(required), 1) + len(found) / 10_000
        best = max(best, (number, score), key=lambda pair: pair[1])
    return best


class Layout:
    """`headers` has the column that each cell of a row belongs to, or None."""

    def __init__(self, source: str, cells: Cells, spec: SheetSpec) -> None:
        self.source, self._cells, self._spec = source, cells, spec
        self.columns = columns_of(spec)
        self.required = [header for header, column in self.columns.items() if column.required]
        self._name_is_enough = self.required == ["name"]
        self._top = find_header(cells, spec)[0]
        self._titles = [text_of(cell) for cell in cells.get(self._top, [])]
        self.headers = _headers(self._titles, _spellings(self.columns))
        self.ignored = [title for title, header in zip(self._titles, self.headers, strict=True) if title and not header]

    def header_problems(self) -> Iterator[str]:
        if not self._top:
            state = "has no header row" if self._cells else "is empty"
            yield f"{self.source} {state}. It needs the columns {', '.join(self.required)}, and rows under them."
            return
        where = f"{self.source}, row {self._top}"
        absent = [header for header in self.columns if header not in self.headers]
        for title in self.ignored:
            # Ignoring a misspelt column would quietly change the game.
            word = word_of(title[:200])
            alike = [header for header in absent if re.sub(r"\D", "", header) == re.sub(r"\D", "", word)]
            near = difflib.get_close_matches(word, alike, n=1, cutoff=0.82)
            repeated = self.columns.get(word.rstrip("0123456789"))
            if near:
                absent.remove(near[0])
                yield f'{where}: the column "{title}" is unknown. Did you mean "{near[0]}"? If not, rename it.'
            elif repeated and repeated.repeats > 1:
                yield f'{where}: "{title}" is out of range: there are at most {repeated.repeats} such columns.'
        for header in absent:
            if header in self.required:
                present = ", ".join(filter(None, self._titles))[:500]
                yield f'{where}: the column "{header}" is missing. The header has: {present}.'
        for header in self.columns:
            twins = [title for title, found in zip(self._titles, self.headers, strict=True) if found == header]
            if len(twins) > 1:
                yield f"{where}: the columns {' and '.join(twins)} both give {header}. Keep one."

    def filled(self, cells: Sequence[Any]) -> dict[str, Any]:
        """A row's cells that have something in them, by column."""
        return {header: cell for header, cell in zip(self.headers, cells, strict=False) if header and text_of(cell)}

    def body(self) -> Cells:
        """The rows that are cards, items or tiles."""
        body = {n: cells for n, cells in self._cells.items() if n > self._top and not self._is_remark(cells)}
        if len(body) > 2 * self._spec.max_rows + _TITLE_ROWS:
            return body  # too many, whichever are totals
        self._drop_totals(body)
        while len(body) > 1 and not self._name_is_enough and self._is_prose(max(body)):
            del body[max(body)]
        for end, marker in zip((min, max), self._spec.markers, strict=False):
            if body and self._is_marker(body[end(body)], marker):
                del body[end(body)]
        return body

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
        figures = {header: cell for header, cell in row.items() if text_of(cell) != label or _is_figure(cell)}
        could_be_a_card = all(self._has(row, header) for header in self.required)
        if only_total and not could_be_a_card:
            return True
        if "name" in row and not re.match(rf"{_TOTAL}\b", label, re.I):
            return False
        if not all(map(_is_figure, figures.values())):
            return False
        adds_up = any(_adds_up(figures, rows) for rows in above)
        if could_be_a_card and adds_up != bool(only_total):
            doubt = "could be a row of totals" if adds_up else "looks like a row of totals, but does not add up"
            raise InputError(
                f'{self.source}, row {number}: "{label}" {doubt}. '
                "If it is one, delete it. If it is part of the game, give it another name."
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
    with suppress(InputError):
        return float(read_cell(cell, _ANY_NUMBER, "", mark=".") or 0)
    return None


def _adds_up(figures: Mapping[str, Any], rows: Sequence[Mapping[str, Any]]) -> bool:
    def sums(header: str, cell: object) -> bool:
        total = sum(_figure(row.get(header)) or 0 for row in rows)
        return isinstance(cell, UnsavedFormula) or math.isclose(_figure(cell) or 0, total)

    return len(rows) > 1 and bool(figures) and all(sums(header, cell) for header, cell in figures.items())
