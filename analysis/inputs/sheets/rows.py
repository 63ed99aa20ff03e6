"""The rows of one tab or text file, with every cell checked."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from ....sim.engine.schema.errors import InputError, Problem
from ....sim.engine.schema.limits import MAX_CARDS
from ....sim.engine.schema.params import Param, Value, key_of, show
from ....sim.engine.schema.sheets import SheetSpec, Table
from .cells import BadCell, decimal_mark, doubt_about, has_footnote, is_error, lines_of, read_cell, text_of
from .grid import Cells, Tab, cell_name, some
from .headers import Header, Matcher, column_key
from .layout import Layout

_MOST_PROBLEMS = 100


class _Fault(NamedTuple):
    number: int
    name: str
    cell: BadCell


class RowReader:
    """`overridden` has each `<name>.<column>` that the study sets, whose cell therefore need not be valid."""

    def __init__(self, source: str, tab: Tab, matcher: Matcher, sheet: str, overridden: Collection[str]) -> None:
        self.source, self.tab, self.spec, self.sheet, self.overridden = source, tab, matcher.spec, sheet, overridden
        self.stored = matcher.stored
        self.header = Header(source, tab.cells, matcher)
        self.layout = Layout(source, tab, self.spec, self.header)
        self.rows: dict[int, dict[str, Any]] = {}
        self.problems = [Problem(text, row=self.header.row or None) for text in self.header.problems()]
        self.faults: dict[str, list[_Fault]] = defaultdict(list)  # by column
        self.doubts: dict[str, list[str]] = defaultdict(list)  # the rows that each is about
        self.repeats: dict[int, tuple[int, ...]] = {}
        self.unread: dict[tuple[int, str], str] = {}

    def table(self) -> Table:
        if not self.problems:
            self._read_body(self.layout.body())
            for header, faults in self.faults.items():
                text = self._column_problem(header, faults)
                self.problems += [self._at(text, fault.number, header, fault.name) for fault in faults]
            self.problems += self._join_repeated_names()
            cards = sum(row["count"] for row in self.rows.values()) if self.spec.counted else 0
            if cards > MAX_CARDS:
                self.problems.append(Problem(f"{self.source} has {cards:,} cards, but the most is {MAX_CARDS:,}."))
        if untold := set(list(dict.fromkeys(problem.text for problem in self.problems))[_MOST_PROBLEMS:]):
            told = [problem for problem in self.problems if problem.text not in untold]
            raise InputError(*told, f"{self.source}: and {len(untold)} more.")
        if self.problems:
            raise InputError(*self.problems)
        doubts = [f"{self.source}, row {some(rows)}: {doubt}." for doubt, rows in self.doubts.items()]
        about_columns = tuple(self.header.notes())
        return Table(
            self.source,
            tuple(self.rows.values()),
            tuple(self.rows),
            tuple(self.header.ignored),
            tab=self.tab.name,
            delimiter=self.tab.delimiter,
            headers=tuple(self.header.headers),
            repeats=self.repeats,
            unread=self.unread,
            notes=(*self.tab.notes, *about_columns, *doubts),
            warnings=about_columns if self.header.may_hide_a_column else (),
            own=self.spec.own,
            own_words=self.spec.own_words,
        )

    def _at(self, text: str, number: int, header: str, name: str) -> Problem:
        key = key_of(f"{self.sheet}.{name}.{header}") if name and header != "name" else None
        return Problem(text, key, row=number, column=header, cell=cell_name(number, self.layout.headers.index(header)))

    def _read_body(self, body: Cells) -> None:
        if (kinds := self.layout.kinds(body)) > self.spec.max_rows:
            raise InputError(f"{self.source} has {kinds:,} rows, but the most is {self.spec.max_rows:,}.")
        filled = [pair for cells in body.values() for pair in self.layout.filled(cells).items()]
        mark = decimal_mark(cell for header, cell in filled if self.layout.columns[header].takes_numbers)
        marked = [number for number, cells in body.items() if _opening(cells).startswith(("#", "//"))]
        comments = {number for number in marked if self._is_comment(body[number], mark)}
        if len(comments) == len(body):
            raise InputError(f"{self.source} is empty: it has a header, but no rows under it.")
        for number in marked:
            if number in comments:
                doubt = "it starts with # or // and is not a valid row, so it is skipped as a comment"
            elif len(marked) < len(body) or len(body) == 1:  # where every row does, it is how they are numbered
                doubt = "it starts with # or //, but is filled in, so it is played. To leave it out, delete the row"
            else:
                continue
            self.doubts[doubt].append(f"{number} ({show(_opening(body[number]))})")
        for number, cells in body.items():
            if number not in comments:
                texts = self._shape_problems(number, cells) or self._read_row(number, cells, mark)
                self.problems += [Problem(text, row=number) for text in texts]

    def _is_comment(self, cells: list[Any], mark: str) -> bool:
        """A comment with commas in it falls into several cells. But "#1 Fan" can be a card, even one with a typo."""
        opening, filled = _opening(cells), self.layout.filled(cells)
        row, bad = self._values(cells, mark)
        if is_error(opening):
            return False
        others = {header for header, cell in filled.items() if text_of(cell) != opening}
        bad = {header: cell for header, cell in bad.items() if not self._is_overridden(row, header)}
        if opening.startswith(("# ", "//")):
            return bool(bad) or self._overflows(cells) or (self.spec.named and not others)
        return bool(bad) and others <= set(bad)

    def _overflows(self, cells: list[Any]) -> bool:
        return bool(self.tab.delimiter) and any(map(text_of, cells[len(self.layout.headers) :]))

    def _shape_problems(self, number: int, cells: list[Any]) -> list[str]:
        where, filled = f"{self.source}, row {number}", self.layout.filled(cells)
        if self._overflows(cells):
            return [f"{where} has more cells than the header. Put quotes around text with {show(self.tab.delimiter)}."]
        if list(filled) != ["name"] or not self.spec.named:
            return []
        name = text_of(filled["name"])
        missing = [h for h in self.layout.required if h != "name" and not self._is_overridden({"name": name}, h)]
        if len(missing) > 1:
            needed = " and ".join(missing)
            return [f"{where} has only {show(name)}. Fill in {needed}, or start it with # if it is a heading."]
        if self.spec.counted and "count" not in self.layout.headers and len(set(self.layout.headers) - {None}) > 1:
            doubt = 'it has only a name, and is played as a card. If it is a heading, start it with "# "'
            self.doubts[doubt].append(f"{number} ({show(name)})")
        return []

    def _cells_by_column(self, cells: list[Any]) -> Iterator[tuple[str, Any]]:
        for index, header in enumerate(self.layout.headers):
            if header:
                yield header, cells[index] if index < len(cells) else None

    def _values(self, cells: list[Any], mark: str) -> tuple[dict[str, Any], dict[str, BadCell]]:
        columns, bad = self.layout.columns, {}
        row = {header: column.default for header, column in columns.items()}
        if self.spec.counted and "count" not in self.layout.headers:
            row["count"] = 1
        for header, cell in self._cells_by_column(cells):
            # Where fractions are expected, a comma between the cells is taken to rule out decimal commas.
            assumed = "." if self.tab.delimiter == "," and columns[header].kind is float and "." in str(cell) else ""
            if self.stored and columns[header].takes_numbers and has_footnote(text_of(cell)):
                cell = unicodedata.normalize("NFKC", text_of(cell))
            try:
                row[header] = read_cell(cell, columns[header], mark or assumed)
            except BadCell as fault:
                bad[header] = fault
            if header == "text" and self.spec.text and row["text"]:
                row["text"] = lines_of(cell)
        return row, bad

    def _is_overridden(self, row: Mapping[str, Any], header: str) -> bool:
        return bool(self.overridden and row.get("name")) and key_of(f"{row['name']}.{header}") in self.overridden

    def _read_row(self, number: int, cells: list[Any], mark: str) -> list[str]:
        """Keeps the row if its cells are valid, and returns what is wrong with it as a whole."""
        (row, bad), columns = self._values(cells, mark), self.layout.columns
        for header, cell in self._cells_by_column(cells):
            if self._is_overridden(row, header):
                if bad.pop(header, None):
                    row[header], self.unread[number, header] = _placeholder(columns[header]), text_of(cell)
            elif header in bad:
                self.faults[header].append(_Fault(number, row.get("name") or "", bad[header]))
            elif doubt := doubt_about(cell, columns[header], row[header]):
                self.doubts[doubt].append(str(number))
        if bad:
            return []
        if self.spec.text and self.spec.is_in_words(row):
            row |= {header: value for header, value in self.spec.text.defaults(row).items() if row[header] is None}
        self.rows[number] = row
        if any(self._is_overridden(row, header) for header in columns):
            return []  # it is judged as the study changes it
        return row_problems(self.spec, row, f"{self.source}, row {number}")

    def _column_problem(self, header: str, faults: list[_Fault]) -> str:
        column, index, first = self.layout.columns[header], self.layout.headers.index(header), faults[0]
        allowed = "yes or no" if column.kind is bool else column.allowed
        if len(faults) == 1:
            place = f"{self.source}, row {first.number}: {header} (cell {cell_name(first.number, index)})"
            said = [f"{place} is {first.cell.found}, but must be {allowed}."]
        else:
            found = "; ".join(f"cell {cell_name(f.number, index)} is {f.cell.found}" for f in faults[:10])
            more = f"; and {len(faults) - 10:,} more" if len(faults) > 10 else ""
            said = [f"{self.source}: {header} must be {allowed}, but {found}{more}."]
        said += list(dict.fromkeys(fault.cell.advice for fault in faults if fault.cell.advice))[:5]
        if not all(fault.cell.advice for fault in faults) and header != "name":
            said.append(self._remedy(header, faults))
        return " ".join(said)

    def _remedy(self, header: str, faults: list[_Fault]) -> str:
        ways = ["Retype the cell" if len(faults) == 1 else "Retype the cells"]
        if self.spec.named and faults[0].name:
            ways.append(f"override a cell with {self.sheet}.{key_of(faults[0].name)}.{header} = VALUE")
        ways.append(f'put the values in a column of their own and set {column_key(self.spec, header)} = "Its header"')
        return f"{', or '.join(ways)}."

    def _join_repeated_names(self) -> Iterator[Problem]:
        """Rows of a deck that differ only in their counts add up. Yields a problem for any other name that repeats."""
        first: dict[str, int] = {}
        for number, row in list(self.rows.items()) if self.spec.named else ():
            earlier = first.setdefault(key_of(row["name"]), number)
            if earlier == number:
                continue
            kept = self.rows[earlier]
            differing = [header for header in row if header not in ("name", "count") and row[header] != kept[header]]
            if differing or not self.spec.counted:
                here, there = (cell_name(n, self.layout.headers.index("name")) for n in (number, earlier))
                why = f", but differs in {some(differing)}" if differing else ""
                text = (
                    f'{self.source}, row {number}: "{row["name"]}" (cell {here}) has the same key as '
                    f'"{kept["name"]}" (cell {there}){why}. Rename one, or merge the rows.'
                )
                yield self._at(text, number, "name", "")
                continue
            del self.rows[number]
            if self.layout.continues(number, "name") and self.layout.continues(number, "count"):
                continue  # one count is shown for both rows
            kept["count"] += row["count"]
            self.repeats[earlier] = (*self.repeats.get(earlier, ()), number)
            if "count" in self.layout.headers:
                doubt = "it is the same card as an earlier row, so their counts are added"
                self.doubts[doubt].append(f"{number} ({show(row['name'])})")


def _opening(cells: list[Any]) -> str:
    return next(filter(None, map(text_of, cells)), "")


def _placeholder(column: Param) -> Value:
    """Stands in a cell until the study's override takes its place."""
    if not column.required:
        return column.default
    value: Value = column.choices[0] if column.choices else column.kind()
    return value


def row_problems(spec: SheetSpec, row: Mapping[str, Any], where: str) -> list[str]:
    named = f"{where} ({row['name']})" if spec.named else where
    if spec.is_in_words(row):
        return []  # it is judged once its text has been read
    if blank := [header for header in (spec.text.optional if spec.text else ()) if row[header] is None]:
        return [f"{named}: a row with its {spec.effect} filled in needs its {' and '.join(blank)} too."]
    return [f"{named}: {problem}" for problem in spec.problems(row)] if spec.problems else []
