"""Read the sheets that a study names, with the headers that it gives."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...sim.engine.rules.game import Game
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import key_of, show
from ...sim.engine.schema.sheets import SheetSpec, Table
from ..inputs.problems import Problems
from ..inputs.sheets.cache import SheetCache
from ..inputs.sheets.headers import column_key, columns_of
from ..inputs.sheets.reading import Reading
from .keys import section, unknown_key


def files_of(spec: SheetSpec, given: Mapping[str, Any], game_folder: Path) -> list[Path]:
    chosen = given.get(f"{spec.group}.file")
    if chosen is None:
        return [game_folder / spec.file] if spec.file else []
    return [Path(path) for path in (chosen if isinstance(chosen, list) else [chosen])]


class SheetReader:
    def __init__(self, game: Game, given: Mapping[str, Any], cache: SheetCache, problems: Problems) -> None:
        self._game, self._given, self._cache, self._problems = game, given, cache, problems
        self.headers: dict[str, str] = {}  # each <group>.columns.<column> that is set, "" where it is false

    def read(self, name: str, paths: Sequence[Path], tab: str | None) -> list[Table] | None:
        """The tables of a sheet's files, or None if any cannot be read."""
        spec, problems = self._game.sheets[name], self._problems
        key, asked = f"{spec.group}.file", self._column_keys(spec)
        if len(paths) > 1 and spec.named:
            problems.add(key, f"{key} is a list, but must be one file.")
            return None
        if tab is not None and not paths:
            problems.add(f"{spec.group}.sheet", f"{spec.group}.sheet is set, but {key} is not.")
        for path in paths:
            with problems.about(key):
                self._cache.open(path, key)
        readable = [path for path in paths if path in self._cache.bytes]
        reading = Reading(name, (), frozenset(section(self._given, key_of(name)) if spec.named else ()))
        if asked and not (readable and self._has_a_card_named_columns(readable[0], spec, tab, reading)):
            reading = replace(reading, columns=tuple(self._chosen_headers(spec, asked).items()))
        if asked and not paths:
            problems.add(asked[0], f"{asked[0]} is set, but {key} is not.")
        files = []
        for path in readable:
            with problems.about():
                files.append(self._cache.read(path, spec, tab, reading))
        return [table for tables in files for table in tables] if len(files) == len(paths) else None

    def _column_keys(self, spec: SheetSpec) -> list[str]:
        return [key for key in self._given if key.startswith(f"{spec.group}.columns.") and key not in self._game.params]

    def _has_a_card_named_columns(self, path: Path, spec: SheetSpec, tab: str | None, reading: Reading) -> bool:
        """Then the keys that look like headers are that card's cells."""
        if spec.named and spec.group == key_of(reading.sheet):
            with suppress(InputError):
                return "columns" in self._cache.read(path, spec, tab, reading)[0].index
        return False

    def _chosen_headers(self, spec: SheetSpec, asked: Sequence[str]) -> dict[str, str]:
        known, chosen = {column_key(spec, header): header for header in columns_of(spec)}, {}
        for key in asked:
            value, header = self._given[key], known.get(key)
            if header is None and spec.is_open:  # whether anything mentions it is seen as the sheet is read
                header = key.removeprefix(f"{spec.group}.columns.")
            needed = key in known and columns_of(spec)[known[key]].required
            title = "" if value is False else str(value).strip()
            if header is None:
                self._problems.add(key, unknown_key(self._game, key, list(known)))
            elif value is True or not isinstance(value, str | int | float):
                self._problems.add(key, f"{key} is {show(value)}, but must be a header in quotes, or false for none.")
            elif not title and needed and not (spec.counted and header == "count"):
                self._problems.add(key, f"{key} is false, but the game cannot do without that column.")
            else:
                self.headers[key] = chosen[header] = title
        return chosen
