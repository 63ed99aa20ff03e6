"""How a game declares a table that the designer keeps in a spreadsheet."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from .errors import GameError, explaining
from .fields import Field, Ints, array
from .limits import MAX_CARDS, MAX_KINDS
from .params import Param, Value, column, key_of
from .records import layout, params_of
from .texts import APPROXIMATE, TEXT, TextColumn

Row = Mapping[str, Any]


class Sheet:
    """Base of a sheet whose rows have names. In the rules, a card or item is the number of its row."""

    rows: int
    # A hash of each name: chance is keyed by it, so that editing one row leaves the others' luck alone.
    key: Ints = array(MAX_KINDS)


class Deck(Sheet):
    """Base of a sheet of cards, which also has a `count` column."""

    count: Ints = column("Copies in the deck", required=True, low=0, high=MAX_CARDS)


@dataclass(frozen=True)
class Table:
    """A sheet as read. Each row maps a column's key to a valid value."""

    source: str
    rows: tuple[Row, ...]
    lines: tuple[int, ...]
    ignored: tuple[str, ...] = ()
    # Where it was read: the tab of a workbook, or the delimiter of a text file, and what each column there gives.
    tab: str = ""
    delimiter: str = ""
    headers: tuple[str | None, ...] = ()
    repeats: Mapping[int, tuple[int, ...]] = field(default_factory=dict)  # by line, later lines with the same card
    # By line and column, the text of each cell that could not be read, and that the study overrides.
    unread: Mapping[tuple[int, str], str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # where it may not mean what its designer expects
    warnings: tuple[str, ...] = ()  # and where it likely does not
    file: str = ""  # its name, without the tab that `source` may add
    own: tuple[str, ...] = ()  # the designer's own columns that its texts or rules name
    own_words: tuple[str, ...] = ()  # those of them that hold words, and not whole numbers
    readings: Mapping[int, Any] = field(default_factory=dict)  # by row, each text that is played, as it was read

    @cached_property
    def index(self) -> dict[str, int]:
        """Each row's number, by the key of its name."""
        return {key_of(row["name"]): number for number, row in enumerate(self.rows)}

    @cached_property
    def digest(self) -> str:
        filled = [{header: value for header, value in row.items() if value is not None} for row in self.rows]
        return hashlib.sha256(json.dumps(filled, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class SheetSpec:
    """A sheet's columns, its keys (`<group>.file`, `<group>.sheet`) and where its default is."""

    cls: type
    file: Path | None
    group: str = ""
    problems: Callable[[Row], Iterable[str]] | None = None
    describe: Callable[[Row], str] | None = None
    assumed: bool = False
    used: str = ""
    price: str = ""
    frequency: str = "count"
    # Only for sheets without names, such as boards: several may be given, and rows keep their order.
    max_rows: int = MAX_KINDS
    markers: tuple[str, ...] = ()
    example: Path | None = None
    text: TextColumn | None = None
    own: tuple[str, ...] = ()  # as in a table
    own_words: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "group", key_of(self.group))  # a study's keys have no capitals

    @property
    def named(self) -> bool:
        return issubclass(self.cls, Sheet)

    @property
    def counted(self) -> bool:
        return issubclass(self.cls, Deck)

    @property
    def is_open(self) -> bool:
        """Whether it takes any column that the game's rules mention."""
        return bool(self.text and self.text.mentions)

    @property
    def frequencies(self) -> tuple[str, ...]:
        """The columns that must all be 0 to take a row out of the game. A count may differ by the number of players."""
        by_players = (name for name in self.own if self.is_open and re.fullmatch(r"count[\W_]*\d.*", name))
        return self.frequency, *by_players

    @property
    def needs_texts(self) -> bool:
        return bool(self.text and not self.text.blank_is_nothing)

    @cached_property
    def columns(self) -> dict[str, Param]:
        """Every column by its header, repeats included."""
        found = {}
        for name, declared in params_of(self.cls).items():
            found[name] = declared
            for number in range(2, declared.repeats + 1):
                found[f"{name}{number}"] = replace(declared, key=f"{name}{number}", required=False)
        if self.text:
            for name in (*self.text.replaces, *self.text.optional):
                found[name] = replace(found[name], required=False)
            found |= {column.key: column for column in (TEXT, APPROXIMATE) if column.key not in found}
            meaning = "A column of your own" if self.is_open else "A column that a text names"
            for name in self.own:
                found[name] = Param(None, meaning, key=name, kind=str if name in self.own_words else int)
        return {header: column for header, column in found.items() if header not in self.left_out}

    def of(self, table: Table) -> "SheetSpec":
        """With the columns that a table's texts bring in."""
        spec = replace(self, own=table.own, own_words=table.own_words) if table.own else self
        return replace(spec, price="") if self.is_open and spec.price not in spec.columns else spec

    @cached_property
    def without_texts(self) -> "SheetSpec":
        return replace(self, text=None, left_out=tuple(self.text.beside)) if self.text else self

    @cached_property
    def replaced(self) -> tuple[str, ...]:
        """The columns that a text takes the place of."""
        return tuple(filter(self.text.replaces_column, self.columns)) if self.text else ()

    @property
    def effect(self) -> str:
        """The column that is played in place of a text, if there is one."""
        return self.text.replaces[0] if self.text and self.text.replaces else ""

    def is_in_words(self, row: Row) -> bool:
        return self.text is not None and row.get(self.effect) is None

    def does_nothing(self, row: Row) -> bool:
        return self.text is not None and self.text.blank_is_nothing and not row["text"]

    def is_approximate(self, row: Row) -> bool:
        return self.columns.get("approximate") is APPROXIMATE and bool(row["approximate"])

    @property
    def _stored(self) -> dict[str, Param]:
        return {name: spec for name, spec in params_of(self.cls).items() if spec.kind is not str}

    def layout(self) -> np.dtype[np.void]:
        declared = {"rows": Field()}
        if self.named:
            declared["key"] = Field((MAX_KINDS,))
            for name, spec in self._stored.items():
                shape = (MAX_KINDS, spec.repeats) if spec.repeats > 1 else (MAX_KINDS,)
                declared[name] = Field(shape, kind=spec.kind)
        return layout(declared, {})

    def fill(self, record: Any, table: Table) -> None:
        """Write a named sheet into its part of a design."""
        record.rows = rows = len(table.rows)
        record.key[:rows] = [name_hash(row["name"]) for row in table.rows]
        for name, spec in self._stored.items():
            cells = getattr(record, name).reshape(MAX_KINDS, -1)
            headers = [f"{name}{repeat + 1}" if repeat else name for repeat in range(spec.repeats)]
            values: list[Value] = [row[header] for row in table.rows for header in headers]
            codes = {value: spec.encode(value) for value in set(values)}
            cells[:rows].flat = [codes[value] for value in values]


@lru_cache(maxsize=4 * MAX_KINDS)
def name_hash(name: str) -> int:
    return int.from_bytes(hashlib.sha256(key_of(name).encode()).digest()[:8], "little", signed=True)


def sheet(
    columns: type,
    file: str | Path | None,
    *,
    group: str = "",
    problems: Callable[[Row], Iterable[str]] | None = None,
    describe: Callable[[Row], str] | None = None,
    assumed: bool = False,
    used: str = "",
    price: str = "",
    frequency: str = "count",
    max_rows: int = MAX_KINDS,
    markers: Iterable[str] = (),
    example: Path | None = None,
    text: TextColumn | None = None,
) -> Any:
    """Declare a sheet in a design.

    `file` is the default, relative to the game's file. `problems` yields what is wrong with a row as a
    whole, and `describe` says a row in words for `check`. For a report's experiments, `used` names the
    counter of plays or purchases, `price` the column of prices, and `frequency` the column in which 0
    takes a row out of the game. With `text`, a row may say what it does in words, and then `problems` and
    `describe` are not called for it.

    If `columns` is not a Sheet, the rows have no names and only `prepare` reads them, as for a board. Such
    a sheet may have no default `file`, and up to `max_rows` rows. `markers` are the words of a first and a
    last row to skip, such as ("start", "finish"), and `init` copies `example`.
    """
    if issubclass(columns, Sheet) and (file is None or max_rows != MAX_KINDS):
        raise GameError(f"The sheet {columns.__name__} needs a default file, and has at most {MAX_KINDS} rows.")
    if text and not (isinstance(text, TextColumn) and issubclass(columns, Sheet)):
        raise GameError("text takes a TextColumn, and only for a sheet whose rows have names.")
    if text and (unknown := {*text.replaces, *text.beside, *text.optional} - params_of(columns).keys()):
        raise GameError(
            f"The TextColumn names {', '.join(sorted(unknown))}, but {columns.__name__} has no such column."
        )
    problems, describe = explaining(problems), explaining(describe)
    path = None if file is None else Path(file)
    return SheetSpec(
        columns,
        path,
        group,
        problems,
        describe,
        assumed,
        used,
        price,
        frequency,
        max_rows,
        tuple(markers),
        example,
        text,
    )
