"""The names that one game's sentences may use: its parts and phases, and its sheet's cards, kinds and columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..engine.schema.params import key_of
from ..engine.schema.sheets import Table
from .parts import CARD, PLAYER, TABLE, Counter, Parts, ZonePart, same
from .playing.state import FIRST_DECLARED, FIRST_PLAYER, PLAYED_BY

KIND_COLUMNS = ("kind", "type")
_RANK_COLUMNS = ("rank", "value", "number", "strength", "power")
_BUILT_IN = ("turns", "out of the round", "extra turns", "lost turns", "round", "reversed", "first player")


@dataclass(frozen=True)
class SheetWords:
    """All of a sheet that its words depend on. An edit to a number or a text leaves it the same."""

    names: tuple[str, ...]
    columns: tuple[str, ...]  # of numbers
    words: tuple[tuple[str, tuple[str, ...]], ...]  # each column of words, with its cells

    @classmethod
    def of(cls, table: Table) -> "SheetWords":
        words = tuple((own, tuple(str(row[own] or "").strip() for row in table.rows)) for own in table.own_words)
        columns = tuple(own for own in table.own if own not in table.own_words)
        return cls(tuple(row["name"] for row in table.rows), ("count", *columns), words)


@dataclass(frozen=True)
class Trait:
    """A column of words, such as the suit. The cards' names are one too."""

    name: str
    values: tuple[str, ...]
    cells: tuple[int, ...]  # each row's value, or -1
    first: int  # where its values start among those of all traits

    def rows_with(self, value: int) -> frozenset[int]:
        return frozenset(row for row, cell in enumerate(self.cells) if cell == value)


def spoken(column: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", column))


class Glossary:
    def __init__(self, parts: Parts, sheet: SheetWords, phases: Sequence[str]) -> None:
        self.parts, self.sheet, self.phases = parts, sheet, tuple(phases)
        self.columns = tuple(column for column in sheet.columns if not re.search(r"\d", column))
        self.traits: dict[str, Trait] = {}
        first = 1  # after "none"
        for name, cells in (("name", sheet.names), *sheet.words):
            values = {key_of(cell): cell for cell in reversed(cells) if cell}
            order = {key: index for index, key in enumerate(dict.fromkeys(key_of(cell) for cell in cells if cell))}
            coded = tuple(order.get(key_of(cell), -1) for cell in cells)
            self.traits[name] = Trait(name, tuple(values[key] for key in order), coded, first)
            first += len(order)

    @cached_property
    def kinds(self) -> dict[str, frozenset[int]]:
        """The rows of each kind. One card can be of several, as an "action attack" is."""
        found: dict[str, set[int]] = {}
        for column, cells in self.sheet.words:
            for row, cell in enumerate(cells if column in KIND_COLUMNS else ()):
                for word in re.findall(r"[^\W\d_]+", cell.lower()):
                    found.setdefault(next((known for known in found if same(known, word)), word), set()).add(row)
        return {word: frozenset(rows) for word, rows in found.items() if not same(word, "card")}

    def trait_held(self, counter: Counter) -> Trait | None:
        """A counter such as "a trump suit" holds a suit, and no number."""
        held = (one for one in self.traits.values() if f" {counter.name}".endswith(f" {spoken(one.name)}"))
        return next(held, None) if counter.owner != CARD else None

    @cached_property
    def counters(self) -> list[Counter]:
        """Those of players and the table that hold numbers."""
        return [one for one in self.parts.counters if one.owner != CARD and not self.trait_held(one)]

    @cached_property
    def numbers(self) -> list[str]:
        """The name of each of a state's `numbers`."""
        parts = self.parts
        declared = [one.name for one in parts.counters if one.owner != CARD]
        declared += [name for name, owner in parts.statuses if owner == PLAYER]
        assert len(_BUILT_IN) == FIRST_DECLARED and _BUILT_IN[FIRST_PLAYER] == parts.titles[0]
        return [*_BUILT_IN, *declared, *parts.titles[1:]]

    def number(self, name: str) -> int:
        return len(self.numbers) - 1 - self.numbers[::-1].index(name)

    @cached_property
    def marks(self) -> list[str]:
        carried = [one.name for one in self.parts.counters if one.owner == CARD]
        assert PLAYED_BY == 0
        return ["played by", *carried, *(name for name, owner in self.parts.statuses if owner == CARD)]

    @cached_property
    def rank(self) -> str | None:
        """The column that "the highest card" goes by."""
        found = [column for column in self.columns if column in _RANK_COLUMNS]
        return found[0] if len(found) == 1 else None

    @cached_property
    def cell_columns(self) -> list[str]:
        """In the order of `design.cells`."""
        return [*self.columns, *self.traits]

    @cached_property
    def table_zones(self) -> list[tuple[ZonePart, int]]:
        """In the order of the store, each with its place in its family."""
        return [(zone, nth) for zone in self.parts.zones if zone.owner == TABLE for nth in range(zone.copies)]

    @cached_property
    def seat_zones(self) -> list[ZonePart]:
        return [zone for zone in self.parts.zones if zone.owner == PLAYER]

    @cached_property
    def play_area(self) -> ZonePart | None:
        zone = self.parts.targets.get("play")
        return zone if zone is not self.parts.targets.get("discard") else None


def counts_of(table: Table, column: str, players: int) -> list[int]:
    """The copies of each card. A column such as "count for 3" replaces `count` at that many players, unless it is 0."""
    special = [own for own in table.own if column == "count" and re.fullmatch(rf"count\D*{players}\D*", own)]

    def count(row: Mapping[str, Any]) -> int:
        cells = [row[own] for own in special if row[own] is not None]
        return max(0, cells[0] if cells and row["count"] else row[column] or 0)

    return [count(row) for row in table.rows]
