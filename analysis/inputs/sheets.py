"""Find the table in a sheet, among titles, blank rows and totals, and check every cell of it."""

import csv
import difflib
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...sim.engine.errors import InputError, did_you_mean
from ...sim.engine.limits import MAX_CARDS
from ...sim.engine.params import Param, key_of
from ...sim.engine.sheets import SheetSpec, Table
from .cells import read_cell, text_of, word_of
from .files import decode
from .workbooks import MAX_ROWS, Cells, Tab, read_workbook, too_many_rows

_NAME = Param(None, "What it is called", key="name", kind=str, required=True)
_ALIASES = {"qty": "count", "quantity": "count", "copies": "count", "cardname": "name", "itemname": "name"}
_TOTAL = re.compile(r"(grand |sub ?)?(totals?|sum)\b.*", re.I)
_TITLE_ROWS = 50
_MOST_PROBLEMS = 100


def columns_of(spec: SheetSpec) -> dict[str, Param]:
    return {"name": _NAME, **spec.columns} if spec.named else spec.columns


def read_sheet(data: bytes, name: str, spec: SheetSpec, tab: str | None = None) -> list[Table]:
    """The tables in a file: one, or for sheets such as boards one a tab."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old XLS file, or has a password. Save it as XLSX or CSV.")
    if not data.startswith(b"PK\x03\x04"):
        if tab is not None:
            raise InputError(f'{spec.group}.sheet is "{tab}", but {name} is a text file, which has no tabs.')
        return [_Reader(name, _delimited(decode(data, name), name, spec), spec, typed=False).table()]
    tabs = read_workbook(data, name)
    readers = {
        one.name: _Reader(f"{name} [{one.name}]" if len(tabs) > 1 else name, one.cells, spec, typed=True)
        for one in _pick_tabs(tabs, name, spec, tab)
    }
    tables, problems = [], []
    for reader in readers.values():
        try:
            tables.append(reader.table())
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    return tables


def _pick_tabs(tabs: list[Tab], name: str, spec: SheetSpec, wanted: str | None) -> list[Tab]:
    names = [tab.name for tab in tabs]
    if wanted is not None or not tabs:
        chosen = [tab for tab in tabs if key_of(tab.name) == key_of(wanted or "")]
        if not chosen:
            hint = did_you_mean(wanted or "", names)
            raise InputError(f'{name} has no tab "{wanted}". Its tabs are: {", ".join(names)}.{hint}')
        return chosen[:1]
    shown = [tab for tab in tabs if not tab.hidden] or tabs
    fitting = [tab for tab in shown if _find_header(tab.cells, spec)[1] >= 1]
    if len(fitting) > 1 and spec.named:
        several = ", ".join(tab.name for tab in fitting)
        raise InputError(f"{name} has several tabs that fit: {several}. Choose one with {spec.group}.sheet.")
    if fitting and not spec.named:
        # A tab whose header is only half right is a board with a typo, not a page of notes.
        return [tab for tab in shown if _find_header(tab.cells, spec)[1] >= 0.5]
    return fitting or [max(shown, key=lambda tab: _find_header(tab.cells, spec)[1])]


def _delimited(text: str, name: str, spec: SheetSpec) -> Cells:
    def split(delimiter: str, most: int) -> Cells:
        cells: Cells = {}
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=False)
        try:
            for number, row in enumerate(rows, 1):
                if any(cell.strip() for cell in row):
                    cells[number] = row
                    if len(cells) > most:
                        break
        except csv.Error as error:
            if most == MAX_ROWS:
                raise InputError(f"{name}, line {rows.line_num}: {error}. Is a quote left open?") from None
        return cells

    best = max(",;\t|", key=lambda delimiter: _find_header(split(delimiter, _TITLE_ROWS), spec)[1])
    cells = split(best, MAX_ROWS)
    if len(cells) > MAX_ROWS:
        raise too_many_rows(name)
    for number, row in cells.items():
        # An open quote swallows the rows below it, and would make a smaller deck without a word.
        if any(line.count(best) >= max(len(row) - 1, 2) for cell in row for line in cell.splitlines()[1:]):
            raise InputError(f"{name}, row {number}: a quote is left open, so that the next rows fall inside it.")
    return cells


def _headers(row: list[Any], columns: Mapping[str, Param]) -> list[str | None]:
    known = {word_of(header): header for header in columns}
    known |= {f"{word_of(header)}1": header for header, column in columns.items() if column.repeats > 1}
    known = {alias: header for alias, header in _ALIASES.items() if header in columns} | known
    return [known.get(word_of(cell)) for cell in row]


def _find_header(cells: Cells, spec: SheetSpec) -> tuple[int, float]:
    """The likeliest header row, and a score that is at least 1 if it has all the required columns."""
    columns = columns_of(spec)
    required = {header for header, column in columns.items() if column.required}
    best = (0, 0.0)
    for number in list(cells)[:_TITLE_ROWS]:
        found = set(_headers(cells[number], columns)) - {None}
        score = len(found & required) / max(len(required), 1) + len(found) / 10_000
        best = max(best, (number, score), key=lambda pair: pair[1])
    return best


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


class _Reader:
    def __init__(self, source: str, cells: Cells, spec: SheetSpec, typed: bool) -> None:
        self.source, self.cells, self.spec, self.typed = source, cells, spec, typed
        self.columns = columns_of(spec)
        self.top = _find_header(cells, spec)[0]
        self.titles = [text_of(cell) for cell in cells.get(self.top, [])]
        self.headers = _headers(self.titles, self.columns)
        self.ignored = [title for title, header in zip(self.titles, self.headers, strict=True) if title and not header]
        self.rows: dict[int, dict[str, Any]] = {}
        self.problems: list[str] = []

    def table(self) -> Table:
        self.problems += self._header_problems()
        if not self.problems:
            body = self._body()
            if len(body) > self.spec.max_rows:
                raise InputError(f"{self.source} has {len(body):,} rows, but the most is {self.spec.max_rows:,}.")
            if not body:
                self.problems.append(f"{self.source} is empty: it has a header, but no rows under it.")
            for number, cells in body.items():
                self._read_row(number, cells)
            self.problems += self._table_problems()
        if len(self.problems) > _MOST_PROBLEMS:
            self.problems[_MOST_PROBLEMS:] = [f"{self.source}: and {len(self.problems) - _MOST_PROBLEMS} more."]
        if self.problems:
            raise InputError(*self.problems)
        return Table(self.source, tuple(self.rows.values()), tuple(self.rows), tuple(self.ignored))

    def _header_problems(self) -> Iterator[str]:
        required = [header for header, column in self.columns.items() if column.required]
        if not self.top:
            state = "has no header row" if self.cells else "is empty"
            yield f"{self.source} {state}. It needs the columns {', '.join(required)}, and rows under them."
            return
        where = f"{self.source}, row {self.top}"
        absent = [header for header in self.columns if header not in self.headers]
        for title in self.ignored:
            # Ignoring a misspelt column would quietly change the game.
            word = word_of(title)
            alike = [header for header in absent if re.sub(r"\D", "", header) == re.sub(r"\D", "", word)]
            near = difflib.get_close_matches(word, alike, n=1, cutoff=0.82)
            repeated = self.columns.get(word.rstrip("0123456789"))
            if near:
                absent.remove(near[0])
                yield f'{where}: the column "{title}" is unknown. Did you mean "{near[0]}"? If not, rename it.'
            elif repeated and repeated.repeats > 1:
                yield f'{where}: "{title}" is out of range: there are at most {repeated.repeats} such columns.'
        for header in absent:
            if header in required:
                yield f'{where}: the column "{header}" is missing. The header has: {", ".join(self.titles)}.'
        for header in self.columns:
            twins = [title for title, found in zip(self.titles, self.headers, strict=True) if found == header]
            if len(twins) > 1:
                yield f"{where}: the columns {' and '.join(twins)} both give {header}. Keep one."

    def _filled(self, cells: list[Any]) -> dict[str, str]:
        pairs = zip(self.headers, map(text_of, cells), strict=False)
        return {header: text for header, text in pairs if header and text}

    def _body(self) -> Cells:
        body = {
            number: cells
            for number, cells in self.cells.items()
            if number > self.top and any(map(text_of, cells)) and not self._is_remark(cells)
        }
        numbers = list(body)
        for end, marker in zip((0, -1), self.spec.markers, strict=False):
            if numbers and self._is_marker(body[numbers[end]], marker):
                del body[numbers.pop(end)]
        while numbers and self._is_footer(numbers[-1], body):
            del body[numbers.pop()]
        return body

    def _is_remark(self, cells: list[Any]) -> bool:
        """A repeated header, a comment, a labelled total, or a note out in the margin."""
        texts, filled = [text for text in map(text_of, cells) if text], self._filled(cells)
        if len(texts) > 1 and _headers(cells, self.columns)[: len(self.headers)] == self.headers:
            return True
        if (len(texts) == 1 and texts[0].startswith(("#", "//"))) or not re.search(r"[^-=_:]", "".join(texts)):
            return True
        if self.spec.named and not filled:
            return True
        # A card may be named Total, but then it has an effect.
        worded = [header for header, column in self.columns.items() if column.required and column.choices]
        described = any(
            filled.get(header, "0") != texts[0] and not filled.get(header, "0").isdecimal() for header in worded
        )
        return bool(worded and not described and _TOTAL.fullmatch(texts[0]))

    def _is_marker(self, cells: list[Any], marker: str) -> bool:
        words = set(map(word_of, self._filled(cells).values()))
        return words <= {marker, ""} and marker in map(word_of, cells)

    def _is_footer(self, number: int, body: Cells) -> bool:
        """A last row that only sums a column, or a line of prose set apart from the table."""
        texts, filled = [text for text in map(text_of, body[number]) if text], self._filled(body[number])
        if len(texts) == 1 and number - 1 not in self.cells and len(body) > 1 and " " in texts[0]:
            return True
        if not self.spec.named or not ("name" not in filled or _TOTAL.fullmatch(filled["name"])):
            return False
        for header, text in filled.items():
            above = [self._filled(cells).get(header, "0") for other, cells in body.items() if other != number]
            if text.isdecimal() and all(map(str.isdecimal, above)) and len(above) > 1 and len(text) < 12:
                if int(text) == sum(int(cell[:12]) for cell in above) > 0:
                    return True
        return False

    def _read_row(self, number: int, cells: list[Any]) -> None:
        where, before = f"{self.source}, row {number}", len(self.problems)
        if not self.typed and any(map(text_of, cells[len(self.headers) :])):
            self.problems.append(f"{where} has more cells than the header. Put quotes around text with commas.")
            return
        row = {header: column.default for header, column in self.columns.items()}
        for index, header in enumerate(self.headers):
            if header:
                cell = cells[index] if index < len(cells) else None
                try:
                    place = f"{where}: {header} (cell {_letter(index)}{number})"
                    row[header] = read_cell(cell, self.columns[header], place)
                except InputError as error:
                    self.problems += error.problems
        if len(self.problems) == before:
            self.rows[number] = row
            self.problems += row_problems(self.spec, row, where)

    def _table_problems(self) -> Iterator[str]:
        first: dict[str, int] = {}
        for number, row in self.rows.items() if self.spec.named else ():
            earlier = first.setdefault(key_of(row["name"]), number)
            if earlier != number:
                letter = _letter(self.headers.index("name"))
                yield (
                    f'{self.source}, row {number}: "{row["name"]}" (cell {letter}{number}) has the same key as '
                    f'"{self.rows[earlier]["name"]}" (cell {letter}{earlier}). Rename one, or merge the rows.'
                )
        cards = sum(row["count"] for row in self.rows.values()) if self.spec.counted else 0
        if cards > MAX_CARDS:
            yield f"{self.source} has {cards:,} cards, but the most is {MAX_CARDS:,}."


def row_problems(spec: SheetSpec, row: Mapping[str, Any], where: str) -> list[str]:
    named = f"{where} ({row['name']})" if spec.named else where
    return [f"{named}: {problem}" for problem in spec.problems(row)] if spec.problems else []
