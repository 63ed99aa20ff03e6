"""Which cells of a designer's sheet must change, whatever kind of file holds it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from ...sim.engine.schema.sheets import SheetSpec, Table
from ..inputs.sheets.cells import text_of
from ..inputs.sheets.forms import unplayed_titles
from ..inputs.sheets.grid import Cells, Tab, is_empty

Place = tuple[int, int]  # a row, from 1, and a column, from 0

_TOKEN = re.compile(r"\d+|[^\W\d]+|\S")


@dataclass
class Edits:
    values: dict[Place, Any] = field(default_factory=dict)
    totals: dict[Place, Any] = field(default_factory=dict)  # these keep their formulas, if they have any
    unmerged: set[Place] = field(default_factory=set)  # the first cell of each merged range that must be split


@dataclass
class Edited:
    """A file after its edits."""

    data: bytes
    formulas: set[Place] = field(default_factory=set)  # all that the tab had before
    has_formulas: bool = False  # in any tab
    restyled: set[Place] = field(default_factory=set)  # cells that had several fonts, and now have one
    notes: list[str] = field(default_factory=list)


def is_changed(header: str, before: Table, after: Table) -> bool:
    return any(old[header] != new[header] for old, new in zip(before.rows, after.rows, strict=True))


def card_lines(table: Table) -> set[int]:
    return {*table.lines, *(line for lines in table.repeats.values() for line in lines)}


def cell_at(cells: Cells, place: Place) -> Any:
    row = cells.get(place[0], [])
    return row[place[1]] if place[1] < len(row) else None


def edits_between(tab: Tab, spec: SheetSpec, before: Table, after: Table) -> Edits:
    edits, cells = Edits(), tab.cells
    free, top = _first_free_column(tab), _header_line(cells, before)
    for header in spec.columns:
        is_new = header not in before.headers
        if is_new and not is_changed(header, before, after):
            continue
        if is_new and header == "text" and spec.text and (titles := unplayed_titles(before.ignored)):
            # Its texts were not played, but a second column of them would be refused.
            column = list(map(text_of, cells[top])).index(titles[0])
            worded = zip(before.lines, after.rows, strict=True)
            edits.values |= {(line, column): row["text"] for line, row in worded if row["text"]}
            continue
        column = free if is_new else before.headers.index(header)
        if is_new:
            edits.values[top, column] = header
            free += 1
        for line, old, new in zip(before.lines, before.rows, after.rows, strict=True):
            if is_new or old[header] != new[header] or (line, header) in before.unread:
                value = _as_spelt(new[header], cells, before, header)
                edits.values[line, column] = value
                # Rows that repeat a card add up, so the first takes the whole count.
                for repeat in before.repeats.get(line, ()):
                    edits.values[repeat, column] = 0 if header == "count" else value
        if not is_new and is_changed(header, before, after):
            edits.totals |= _totals(cells, column, header, before, after)
    _split_merges(edits, tab, card_lines(before))
    return edits


def names_like_formulas(tab: Tab, table: Table) -> dict[Place, str]:
    """Those in a CSV file that a spreadsheet would run. Written again, they are marked as text."""
    places = [(line, table.headers.index("name")) for line in card_lines(table)] if tab.delimiter else []
    names = {place: text_of(cell_at(tab.cells, place)) for place in places}
    return {place: name for place, name in names.items() if name.startswith(("=", "+", "-", "@"))}


def _first_free_column(tab: Tab) -> int:
    if tab.delimiter:
        return max(map(len, tab.cells.values()))
    return 1 + max(index for row in tab.cells.values() for index, cell in enumerate(row) if not is_empty(cell))


def _header_line(cells: Cells, table: Table) -> int:
    """A heading may stand between the header and the first card, but fills fewer of the columns."""
    columns = [index for index, header in enumerate(table.headers) if header]
    above = [number for number in cells if number < table.lines[0]]
    return max(above, key=lambda number: (sum(not is_empty(cell_at(cells, (number, at))) for at in columns), number))


def _as_spelt(value: Any, cells: Cells, table: Table, header: str) -> Any:
    """A tick is written as the column's other ticks are."""
    if not isinstance(value, bool):
        return int(value) if isinstance(value, float) and value.is_integer() else value
    if header in table.headers:
        column = table.headers.index(header)
        for line, row in zip(table.lines, table.rows, strict=True):
            if row[header] == value and (line, header) not in table.unread:
                return cell_at(cells, (line, column))
    return "yes" if value else "no"


def _totals(cells: Cells, column: int, header: str, before: Table, after: Table) -> dict[Place, Any]:
    """Rows of totals and subtotals, which would no longer add up."""
    if not all(isinstance(row[header], int | float) for row in (*before.rows, *after.rows)):
        return {}
    cards, totals, section = card_lines(before), {}, 0
    for number, row in cells.items():
        if number in cards or number < before.lines[0] or column >= len(row):
            continue
        for start in (section, 0):
            above = [index for index, line in enumerate(before.lines) if start < line < number]
            was, now = (sum(table.rows[index][header] for index in above) for table in (before, after))
            if text_of(row[column]) == text_of(was):
                if now != was:
                    totals[number, column] = now
                section = number
                break
    return totals


def _split_merges(edits: Edits, tab: Tab, cards: set[int]) -> None:
    """A cell merged down several cards holds for each, so each gets its own unless all change alike."""
    ranges: dict[Place, list[Place]] = {}
    for (number, column), top in tab.continued.items():
        ranges.setdefault((top, column), [(top, column)]).append((number, column))
    for first, places in ranges.items():
        if not any(place in edits.values for place in places):
            continue
        values = {place: edits.values.pop(place, cell_at(tab.cells, first)) for place in places if place[0] in cards}
        if len(set(values.values())) == 1:
            edits.values[first] = next(iter(values.values()))
        else:
            edits.values |= values
            edits.unmerged.add(first)


def retyped(runs: Sequence[str], text: str) -> list[str] | None:
    """A cell's runs of text with only the words and numbers changed that differ in `text`, so that its spacing and
    fonts stay. None if the two cannot be matched word for word."""
    old, new = list(_TOKEN.finditer("".join(runs))), _TOKEN.findall(text)
    if len(old) != len(new):
        return None
    letters = list("".join(runs))
    for token, word in zip(old, new, strict=True):
        if token[0] != word:
            letters[token.start() : token.end()] = [word, *[""] * (len(token[0]) - 1)]
    changed = ["".join(letters[start:end]) for start, end in _spans(runs)]
    return changed if text_of("".join(changed)) == text_of(text) else None


def _spans(runs: Sequence[str]) -> Iterator[tuple[int, int]]:
    ends = list(accumulate(map(len, runs)))
    return zip([0, *ends], ends, strict=False)
