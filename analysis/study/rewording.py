"""Keys that change a card with a text: the text itself, a number in it, or a column that says the same."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...sim.engine.language.tokens import MAX_NUMBER
from ...sim.engine.schema.errors import InputError, Problem
from ...sim.engine.schema.params import Param, key_of, show
from ...sim.engine.schema.sheets import Row, Table
from ..inputs.sheets.forms import unplayed_titles
from ..inputs.sheets.rows import row_problems
from .texts import Texts, names_column

NUMBER = Param(None, "A number in its text: n1 is the first, n2 the second, and so on", 0, MAX_NUMBER)


def cell_of(texts: Texts, table: Table, row: Row, header: str) -> Any:
    """The value behind a key, in whichever form the row is."""
    if header not in texts.spec.columns:
        return _number(texts, _in_words(texts, table, row, header), header).value
    if header == "text" and not texts.spec.is_in_words(row):
        return row["text"] or (texts.column.as_text(row) or row)["text"]
    return (_in_columns(texts, row) or row)[header] if _stands_for_words(texts, row, header) else row[header]


def reworded(texts: Texts, table: Table, row: Row, changes: Mapping[str, Any]) -> Row:
    """A row with some cells and numbers changed. It stays in its form, words or columns, unless it is given a text."""
    spec = texts.spec
    cells = {header: value for header, value in changes.items() if header in spec.columns}
    if "text" in cells and spec.effect not in cells:
        if not spec.is_in_words(row):
            row = put_in_words(texts, row) or _with_defaults(texts, _cleared(texts, row))
        row = {**row, "text": cells.pop("text")}
    if any(_stands_for_words(texts, row, header) for header in cells):
        row = _through_columns(texts, table, row, cells)
    elif spec.is_in_words(row):
        # A default that follows from another cell, as a shelf does from a category, goes on following it.
        implied = [h for h, value in texts.column.defaults(row).items() if row[h] == value and h not in table.headers]
        row = _with_defaults(texts, {**row, **dict.fromkeys(implied), **cells})
    else:
        row = {**row, **cells}
    numbers = {header: value for header, value in changes.items() if header not in spec.columns}
    return _with_numbers(texts, table, row, numbers) if numbers else row


def put_in_words(texts: Texts, row: Row) -> Row | None:
    """A row that has an effect, with a text in its place, if one can say the same."""
    cells = texts.column.as_text(row)
    return _with_defaults(texts, _cleared(texts, {**row, **cells})) if cells else None


def all_in_words(texts: Texts, table: Table) -> Table:
    """The same cards, with a text for each effect that has one. Two sheets that play alike then read alike."""
    rows = (
        row if row["text"] or texts.spec.is_in_words(row) else put_in_words(texts, row) or row for row in table.rows
    )
    return replace(table, rows=tuple(rows))


def _refusal(texts: Texts, row: Row, header: str, why: str) -> InputError:
    key = key_of(f"{texts.sheet}.{row['name']}.{header}")
    return InputError(Problem(f"{key}: {why}", key))


def _stands_for_words(texts: Texts, row: Row, header: str) -> bool:
    return texts.spec.is_in_words(row) and header in texts.spec.replaced and not names_column(row, header)


def _cleared(texts: Texts, row: Row) -> Row:
    return {**row, **{header: texts.spec.columns[header].default for header in texts.spec.replaced}}


def _with_defaults(texts: Texts, row: Row) -> Row:
    return {**row, **{header: value for header, value in texts.column.defaults(row).items() if row[header] is None}}


def _in_columns(texts: Texts, row: Row) -> Row | None:
    reading = texts.read(row)
    cells = texts.column.as_columns(row, reading) if row["text"] and not reading.problems else None
    return {**_cleared(texts, row), **cells, "text": None} if cells else None


def _in_words(texts: Texts, table: Table, row: Row, header: str) -> Row:
    if texts.spec.is_in_words(row):
        return row
    worded = None if row["text"] or unplayed_titles(table.ignored) else put_in_words(texts, row)
    if worded is None:
        raise _refusal(texts, row, header, f"{row['name']} is played by its {texts.spec.effect}, and not by a text.")
    return worded


def _through_columns(texts: Texts, table: Table, row: Row, cells: Row) -> Row:
    in_columns = _in_columns(texts, row)
    if in_columns is None and texts.spec.effect not in cells:
        header = next(header for header in cells if header in texts.spec.replaced)
        why = f"{row['name']} is in words, and has no {header}. Set its text, or n1 for the first number in it."
        raise _refusal(texts, row, header, why)
    # What stands beside a text, such as an item's category, follows from its effect.
    outdated = dict.fromkeys(texts.column.beside if texts.spec.effect in cells else ())
    changed = {**(in_columns or row), **outdated, **cells}
    if problems := row_problems(texts.spec, changed, f"{table.source} as the study changes it"):
        raise InputError(*problems)
    worded = None if changed["text"] else texts.column.as_text(changed)
    if worded is None:
        return changed
    return _with_defaults(texts, _cleared(texts, {**changed, **worded, **cells}))


def _number(texts: Texts, row: Row, header: str) -> Any:
    numbers = texts.read(row).numbers
    if int(header[1:]) > len(numbers):
        has = ", ".join(f"n{place} = {number.value}" for place, number in enumerate(numbers, 1)) or "no number"
        raise _refusal(texts, row, header, f"there is no such number in {show(row['text'] or '')}, which has {has}.")
    return numbers[int(header[1:]) - 1]


def _with_numbers(texts: Texts, table: Table, row: Row, numbers: Mapping[str, int]) -> Row:
    first = next(iter(numbers))
    before = _in_words(texts, table, row, first)
    text, places = before["text"], {header: _number(texts, before, header) for header in numbers}
    for header in sorted(numbers, key=lambda header: -places[header].start):
        if numbers[header] != places[header].value:
            text = f"{text[: places[header].start]}{numbers[header]}{text[places[header].end :]}"
    after = {**before, "text": text}
    # Even where unreadable cards are played as blanks, a sweep must not pass a blank off as a stronger card.
    if (problems := texts.read(after).problems) and not texts.read(before).problems:
        raise _refusal(texts, row, first, f"{show(text)} cannot be read: {problems[0]}")
    if texts.spec.is_in_words(row):
        return after
    in_columns = _in_columns(texts, after)
    return {**in_columns, **{header: row[header] for header in texts.column.beside}} if in_columns else after
