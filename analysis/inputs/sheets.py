"""Read a sheet as a game declares it, and check every cell."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...sim.engine.errors import InputError, did_you_mean
from ...sim.engine.limits import MAX_CARDS
from ...sim.engine.params import key_of, show
from ...sim.engine.sheets import SheetSpec, Table
from .cells import decimal_mark, read_cell, text_of
from .delimited import read_delimited
from .files import decode
from .grid import Cells, Tab, cell_name
from .layout import Layout, find_header
from .workbooks import read_workbook

_MOST_PROBLEMS = 100
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_sheet(data: bytes, name: str, spec: SheetSpec, tab: str | None = None) -> list[Table]:
    """The tables in a file: one, or for sheets such as boards one a tab."""
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{name} is an old XLS file, or has a password. Save it as XLSX or CSV.")
    if not data.startswith(_ZIP):
        if tab is not None:
            raise InputError(f'{spec.group}.sheet is "{tab}", but {name} is a text file, which has no tabs.')
        text = read_delimited(decode(data, name), name, lambda cells: find_header(cells, spec)[1])
        return [_Reader(name, text, spec).table()]
    tabs = read_workbook(data, name)
    picked, tables, problems = _pick_tabs(tabs, name, spec, tab), [], list[str]()
    for one in picked:
        try:
            tables.append(_Reader(f"{name} [{one.name}]" if len(tabs) > 1 else name, one, spec).table())
        except InputError as error:
            problems += error.problems
    if problems and len(picked) > 1:
        problems.append(f"Each tab of {name} with such columns is read. To read only one, set {spec.group}.sheet.")
    if problems:
        raise InputError(*problems)
    return tables


def _pick_tabs(tabs: list[Tab], name: str, spec: SheetSpec, wanted: str | None) -> list[Tab]:
    if wanted is not None:
        names = [tab.name for tab in tabs]
        chosen = [tab for tab in tabs if tab.name == wanted] or [t for t in tabs if key_of(t.name) == key_of(wanted)]
        if not chosen:
            raise InputError(
                f'{name} has no tab "{wanted}". Its tabs are: {", ".join(names)}.{did_you_mean(wanted, names)}'
            )
        return chosen[:1]
    shown = [tab for tab in tabs if not tab.hidden] or tabs
    scored = [(find_header(tab.cells, spec)[1], tab) for tab in shown]
    fitting = [tab for score, tab in scored if score >= 1]
    if not fitting:
        return [max(scored, key=lambda pair: pair[0])[1]]
    if not spec.named:
        # A tab whose header is only half right is a board with a typo, not a page of notes.
        return [tab for score, tab in scored if score >= 0.5]
    if len(fitting) > 1:
        several = ", ".join(tab.name for tab in fitting)
        raise InputError(f"{name} has several tabs that fit: {several}. Choose one with {spec.group}.sheet.")
    return fitting


class _Reader:
    def __init__(self, source: str, tab: Tab, spec: SheetSpec) -> None:
        self.source, self.delimiter, self.spec = source, tab.delimiter, spec
        self.layout = Layout(source, tab.cells, spec)
        self.rows: dict[int, dict[str, Any]] = {}
        self.problems = list(self.layout.header_problems())

    def table(self) -> Table:
        if not self.problems:
            self._read_body(self.layout.body())
            self.problems += self._table_problems()
        if len(self.problems) > _MOST_PROBLEMS:
            self.problems[_MOST_PROBLEMS:] = [f"{self.source}: and {len(self.problems) - _MOST_PROBLEMS} more."]
        if self.problems:
            raise InputError(*self.problems)
        return Table(self.source, tuple(self.rows.values()), tuple(self.rows), tuple(self.layout.ignored))

    def _read_body(self, body: Cells) -> None:
        if len(body) > self.spec.max_rows:
            raise InputError(f"{self.source} has {len(body):,} rows, but the most is {self.spec.max_rows:,}.")
        if not body:
            raise InputError(f"{self.source} is empty: it has a header, but no rows under it.")
        filled = [pair for cells in body.values() for pair in self.layout.filled(cells).items()]
        mark = decimal_mark(cell for header, cell in filled if self.layout.columns[header].takes_numbers)
        for number, cells in body.items():
            self.problems += self._shape_problems(number, cells) or self._read_row(number, cells, mark)

    def _shape_problems(self, number: int, cells: list[Any]) -> list[str]:
        where, filled = f"{self.source}, row {number}", self.layout.filled(cells)
        if self.delimiter and any(map(text_of, cells[len(self.layout.headers) :])):
            return [f"{where} has more cells than the header. Put quotes around text with {show(self.delimiter)}."]
        missing = [header for header in self.layout.required if header not in filled]
        if list(filled) == ["name"] and len(missing) > 1:
            return [
                f"{where} has only {show(text_of(filled['name']))}. Fill in {' and '.join(missing)}, "
                "or start it with # if it is a heading."
            ]
        return []

    def _read_row(self, number: int, cells: list[Any], mark: str) -> list[str]:
        """Keeps the row if its cells are valid, and returns what is wrong with it."""
        where, columns, problems = f"{self.source}, row {number}", self.layout.columns, list[str]()
        row = {header: column.default for header, column in columns.items()}
        for index, header in enumerate(self.layout.headers):
            if header is None:
                continue
            cell = cells[index] if index < len(cells) else None
            # Where fractions are expected, a comma between the cells is taken to rule out decimal commas.
            assumed = "." if self.delimiter == "," and columns[header].kind is float and "." in str(cell) else ""
            try:
                place = f"{where}: {header} (cell {cell_name(number, index)})"
                row[header] = read_cell(cell, columns[header], place, mark or assumed)
            except InputError as error:
                problems += error.problems
        if problems:
            return problems
        self.rows[number] = row
        return row_problems(self.spec, row, where)

    def _table_problems(self) -> Iterator[str]:
        first: dict[str, int] = {}
        for number, row in self.rows.items() if self.spec.named else ():
            earlier = first.setdefault(key_of(row["name"]), number)
            if earlier != number:
                here, there = (cell_name(n, self.layout.headers.index("name")) for n in (number, earlier))
                yield (
                    f'{self.source}, row {number}: "{row["name"]}" (cell {here}) has the same key as '
                    f'"{self.rows[earlier]["name"]}" (cell {there}). Rename one, or merge the rows.'
                )
        cards = sum(row["count"] for row in self.rows.values()) if self.spec.counted else 0
        if cards > MAX_CARDS:
            yield f"{self.source} has {cards:,} cards, but the most is {MAX_CARDS:,}."


def row_problems(spec: SheetSpec, row: Mapping[str, Any], where: str) -> list[str]:
    named = f"{where} ({row['name']})" if spec.named else where
    return [f"{named}: {problem}" for problem in spec.problems(row)] if spec.problems else []


def doubtful_columns(spec: SheetSpec, table: Table) -> Iterator[str]:
    """A note for each ignored column, such as "Move amount", that may be meant for one that is not in use."""
    for title in table.ignored:
        for word in re.findall(r"[^\W_]+", title.lower().replace("colour", "color")):
            column = spec.columns.get(word)
            if column and all(row[word] == column.default for row in table.rows):
                yield f'{table.source}: the column "{title}" is ignored. If it gives {word}, rename it to that.'
