"""Read the texts of a study's cards, and refuse or blank those that are not understood."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...sim.engine.rules.game import Game, Inputs
from ...sim.engine.schema.errors import InputError, Problem
from ...sim.engine.schema.params import key_of, show
from ...sim.engine.schema.sheets import Row, SheetSpec, Table
from ..inputs.problems import Problems, found_in
from ..inputs.sheets.grid import cell_name, some


def definitions(value: object) -> list[str]:
    """A study's `words`: a list, or one text with a definition on each line."""
    listed = value.splitlines() if isinstance(value, str) else value
    if not isinstance(listed, list | tuple) or not all(isinstance(one, str) for one in listed):
        raise InputError(f'words is {show(value)}, but must be a list, as in ["To rest N: gain N coins."].')
    return [one.strip() for one in listed if one.strip()]


class Texts:
    """The texts of one sheet. `words` are the study's own."""

    def __init__(self, sheet: str, spec: SheetSpec, table: Table, words: list[str]) -> None:
        assert spec.text is not None
        self.sheet, self.spec, self.column = sheet, spec.of(table), spec.text
        self._absent = set(spec.replaced) - set(table.headers)
        own = spec.text.vocabulary_for(table) if spec.text.vocabulary_for else spec.text.vocabulary
        with found_in(key="words"):
            self._vocabulary = own.with_words(words)

    def read(self, row: Row) -> Any:
        columns = {h: cell for h, cell in row.items() if h not in self._absent and not isinstance(cell, str | bool)}
        if self.column.vocabulary_for:
            columns = dict(row)
        text, held = row["text"] or "", self.column.held(row)
        reading = self._vocabulary.read(text, held=held, columns=columns)
        # A line break ends a sentence, unless it only wraps one.
        if reading.problems and "\n" in text:
            unwrapped = self._vocabulary.read(text.replace("\n", " "), held=held, columns=columns)
            return reading if unwrapped.problems else unwrapped
        return reading

    def with_readings(self, table: Table, keys: Mapping[int, str], blank: bool, problems: Problems) -> Table:
        """`keys` has, for each row whose text the study changes, the key that does so."""
        readings = {}
        for index, row in enumerate(table.rows):
            if not self.spec.is_in_words(row) or self.spec.does_nothing(row):
                continue
            reading = self.read(row)
            if row["text"] and not reading.problems:
                readings[index] = reading
                faults = list(self.column.problems(row, reading)) if self.column.problems else []
            elif blank:
                faults = []
            elif row["text"]:
                faults = [f"{show(row['text'])} cannot be read: {problem}" for problem in reading.problems]
            else:
                faults = ['it is blank. If this does nothing, write "Nothing happens."']
            for fault in faults:
                problems.add(keys.get(index, ""), self._placed(table, index, keys.get(index), fault))
        return replace(table, readings=readings)

    def _placed(self, table: Table, index: int, key: str | None, fault: str) -> Problem:
        name, line = table.rows[index]["name"], table.lines[index]
        if key:
            return Problem(f"{key}: {fault}", key, column="text")
        cell = cell_name(line, table.headers.index("text")) if "text" in table.headers else None
        text = f"{table.source}, row {line} ({name}): text{f' (cell {cell})' if cell else ''}: {fault}"
        return Problem(text, key_of(f"{self.sheet}.{name}.text"), table.file, table.tab or None, line, "text", cell)

    def notes(self, table: Table) -> Iterator[str]:
        """What a row holds that is not played."""
        spec, both, stray = self.spec, [], []
        for row in table.rows:
            if row["text"] and not spec.is_in_words(row):
                both.append(row["name"])
            elif row["text"]:
                filled = [h for h in spec.replaced if row[h] != spec.columns[h].default and not names_column(row, h)]
                stray += [f"{header} of {row['name']}" for header in filled]
        if both:
            yield (
                f"{table.source}: a row with both is played by its {spec.effect}, so the text is not played for "
                f"{some(both, 30)}. To play a text, empty its {spec.effect}."
            )
        if stray:
            yield f"{table.source}: a row with no {spec.effect} is played by its text, and not by the {some(stray)}."


def without_readings(game: Game, inputs: Inputs) -> Inputs:
    """For another process. Words that come from a rules.md are made as it is read, and cannot be pickled."""
    if not game.rulebook:
        return inputs
    return replace(inputs, tables={name: [replace(its[0], readings={})] for name, its in inputs.tables.items()})


def read_again(game: Game, inputs: Inputs) -> Inputs:
    if not game.rulebook:
        return inputs
    words, tables = inputs.values.get("words", []), {}
    for name, (table,) in inputs.tables.items():
        tables[name] = [Texts(name, game.sheets[name], table, words).with_readings(table, {}, True, Problems({}))]
    return replace(inputs, tables=tables)


def names_column(row: Row, header: str) -> bool:
    return f"{{{header}}}" in key_of(row["text"] or "")


def blanks(spec: SheetSpec, table: Table) -> list[str]:
    """The names of those that are played as doing nothing."""
    unread = (row for index, row in enumerate(table.rows) if spec.is_in_words(row) and index not in table.readings)
    return [row["name"] for row in unread if not spec.does_nothing(row)]


def warning_of_blanks(spec: SheetSpec, table: Table) -> Iterator[str]:
    if names := blanks(spec, table):
        yield (
            f"{table.source}: these texts cannot be read, so they are played as blanks that do nothing, and are not "
            f'judged: {", ".join(names)}. To see why, leave out unreadable = "blank".'
        )


def _after_its_cells(spec: SheetSpec, table: Table, row: Row, read_back: str) -> str:
    """The columns that rules.md mentions are as much a part of a card as its text."""
    filled = [header for header in table.own if spec.is_open and row[header] is not None]
    cells = ", ".join(f"{header.replace('_', ' ')} {row[header]}" for header in filled)
    return ". ".join(filter(None, [cells, read_back]))


def described(spec: SheetSpec, table: Table, index: int) -> str | None:
    """What a card does as it is played, in the game's own words if it has any."""
    row = table.rows[index]
    if spec.text and (index in table.readings or spec.does_nothing(row)):
        read_back = table.readings[index].read_back if index in table.readings else ""
        said = (
            spec.text.describe(row, read_back) if spec.text.describe else _after_its_cells(spec, table, row, read_back)
        )
    elif spec.is_in_words(row):
        return "a blank: its text cannot be read, so it does nothing"
    elif spec.describe:
        said = str(spec.describe(row))
    else:
        return None
    if spec.text and row["text"] and not spec.is_in_words(row):
        said += " (its text is not played)"
    return f"{said} (approximate)" if spec.is_approximate(row) else said
