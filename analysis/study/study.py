"""A study: one design of one game, with its bots and targets, read and checked."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ...sim.engine.rules.game import Inputs
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import Param, key_of, show
from ...sim.engine.schema.sheets import Table
from ...sim.engine.simulator import Player, Simulator
from ..inputs.files import newer_copies, path_from, read_bytes
from ..inputs.games import GameSource
from ..inputs.problems import Problems
from ..inputs.sheets.cache import SheetCache
from ..inputs.sheets.headers import column_key, columns_of
from ..inputs.sheets.reading import Reading, look_alikes
from ..inputs.toml import flatten, parse_values
from . import keys, lineup
from .overrides import describe_overrides, override
from .targets import read_targets

_SECTIONS = ("bot.", "targets.", "sweep.", "tune.")


class Study:
    """Made by `load_study`. It never changes: `set` returns a new one."""

    def __init__(
        self,
        name: str,
        source: GameSource,
        given: Mapping[str, Any],
        origins: Mapping[str, str],
        sheet_cache: SheetCache,
        fixed: Mapping[str, Sequence[Table]] | None = None,
    ) -> None:
        self.name, self.source, self.game = name, source, source.load()
        self.given, self._origins, self.sheet_cache = dict(given), origins, sheet_cache
        self._fixed = fixed or {}
        self.notes: list[str] = []  # where a sheet may not have the effect that its designer expects
        self.warnings: list[str] = []  # those of the notes that likely make the figures wrong
        self.headers: dict[str, str] = {}  # each <group>.columns.<column> that is set, "" where it is false
        problems = Problems(origins)

        self._declared = keys.run_keys(self.game) | keys.sheet_keys(self.game) | self.game.params
        self.values = self._validate(self._declared, problems)
        self.sheets = self._read_sheets(problems)
        self.values |= self.headers
        self._cells = keys.CellKeys(self.game, self.sheets)
        if len(self.sheets) < len(self.game.sheets):
            self._refuse_unknown_keys(problems, tuple(f"{key_of(name)}." for name in self.game.sheets))
            problems.raise_any()
        self.tables = {name: self._override(name, problems) for name in self.sheets}
        for name, spec in self.game.sheets.items():
            for table in self.tables[name]:
                alike = list(look_alikes(spec, table))
                self.notes += alike
                self.warnings += [*table.warnings, *alike]
        more = {k: p for k, p in keys.design_keys(self.game, self.tables).items() if k not in self._declared}
        self._declared |= more
        self.values |= self._validate(more, problems)
        self._refuse_unknown_keys(problems, ())

        self.bots = lineup.define_bots(self.game, self.given, self.tables, problems)
        self.values["bots"] = [next(iter(self.bots))] * self.players
        with problems.about("bots"):
            names = lineup.names_from("bots", given.get("bots", self.values["bots"]), tuple(self.bots))
            self.values["bots"] = names * self.players if len(names) == 1 else names
        if self.game.roles:
            with problems.about("roles"):
                self.values["roles"] = lineup.role_pool(self.game, given.get("roles"), self.players)
        self.inputs = Inputs(self.values, frozenset(given), self.tables)
        self.targets = read_targets(self.game, self.section("targets"), self.inputs, list(self.bots), problems)
        problems.raise_any()

    @property
    def players(self) -> int:
        return int(self.values["players"])

    @property
    def games(self) -> int:
        return int(self.values["games"])

    @property
    def seed(self) -> int:
        return int(self.values["seed"])

    @property
    def title(self) -> str:
        return str(self.values["title"] or self.game.title)

    @property
    def folder(self) -> Path:
        return self.sheet_cache.folder

    @property
    def lineup(self) -> tuple[Player, ...]:
        """A bot for each seat. Only a tournament can do with a list of another length."""
        names = self.values["bots"]
        if len(names) != self.players:
            raise InputError(
                f"bots has {len(names)} names, but must have one for all seats, or {self.players}, one a seat."
            )
        return tuple(self.bots[name] for name in names)

    def other_seed(self, purpose: str) -> int:
        """A seed whose games have nothing to do with this study's own."""
        return int.from_bytes(hashlib.sha256(f"{purpose} {self.seed}".encode()).digest()[:6], "big")

    @property
    def recipe(self) -> list[str]:
        """The words of a command line that name this study."""
        changed = [key for key in self.given if self._origins.get(key, "") in ("", "--set", "--games", "--seed")]
        settings = [
            word for key in changed for word in ("--set", f"{key}={json.dumps(self.given[key], ensure_ascii=False)}")
        ]
        return [self.sheet_cache.opened_as, *settings]

    @property
    def searches(self) -> bool:
        return any(player.search for player in self.lineup)

    def weights(self, bot: str) -> dict[str, Any]:
        """All of a bot's weights, with the defaults that the study leaves alone."""
        player = self.bots[bot]
        defaults = {name: weight.default for name, weight in self.game.all_bots[player.base].weights.items()}
        return defaults | dict(player.weights)

    @cached_property
    def bot_keys(self) -> dict[str, Param]:
        return {
            f"bot.{name}.{weight}": declared
            for name, player in self.bots.items()
            for weight, declared in lineup.bot_keys(self.game, player, self.tables).items()
        }

    @property
    def resolved(self) -> dict[str, Any]:
        """The value of every key, and of the seated bots' weights, whether it was set or not."""
        values = {key: value for key, value in self.values.items() if not key.endswith(".file")}
        seated = {name for player in self.lineup for name in (player.name, player.rollout)}
        weights = {k: w.default for k, w in self.bot_keys.items() if k[4:].rpartition(".")[0] in seated}
        return values | weights

    @property
    def set_beside_sheets(self) -> frozenset[str]:
        """Beside a sheet without names, such as a board, setting a key even to its default can matter."""
        groups = tuple(f"{s.group}." for n, s in self.game.sheets.items() if self.tables[n] and not s.named)
        return frozenset(key for key in self.game.params if key in self.given and key.startswith(groups))

    @cached_property
    def identity(self) -> str:
        """A hash of all that decides how game N goes, and of nothing else, such as where the files are."""
        idle = ("games", "title", *(key for key in self.values if key.endswith((".file", ".sheet"))))
        values = {key: value for key, value in self.values.items() if key not in idle}
        bots = {p.name: (p.base, self.weights(p.name), p.barred, p.search) for p in self.lineup}
        sheets = {name: [table.digest for table in tables] for name, tables in self.tables.items()}
        prepared = self.source.prepared_digest(self.inputs)
        described = json.dumps(
            [self.source.digest, values, sorted(self.set_beside_sheets), bots, sheets, *prepared], sort_keys=True
        )
        return hashlib.sha256(described.encode()).hexdigest()

    def __repr__(self) -> str:
        return f"<Study {self.name}: {self.game.title}, {self.players} players>"

    def set(self, changes: Mapping[str, Any], origin: str = "") -> "Study":
        """This study with some keys changed. None gives a key its default back."""
        changes = with_full_paths(flatten(changes, origin or "set"), Path())
        if "game" in changes:
            raise InputError("game cannot be set from outside a study. Name another study instead.")
        given = {key: value for key, value in (self.given | changes).items() if value is not None}
        origins = {**self._origins, **dict.fromkeys(changes, origin)}
        return Study(self.name, self.source, given, origins, self.sheet_cache, self._fixed)

    def with_tables(self, sheet: str, tables: Sequence[Table]) -> "Study":
        """This study with a sheet's contents replaced, and its overrides of that sheet dropped."""
        dropped = (
            (f"{key_of(sheet)}.", f"{self.game.sheets[sheet].group}.size") if self.game.sheets[sheet].named else ()
        )
        given = {k: v for k, v in self.given.items() if not k.startswith(dropped) or k in self.game.params}
        return Study(self.name, self.source, given, self._origins, self.sheet_cache, {**self._fixed, sheet: tables})

    def section(self, name: str) -> dict[str, Any]:
        return {key.partition(".")[2]: value for key, value in self.given.items() if key.startswith(f"{name}.")}

    def simulator(self) -> Simulator:
        with self.source.keeping_what_is_read():
            return Simulator(self.game, self.inputs, self.lineup)

    def param(self, key: str) -> Param:
        """A key's declaration, with its value in this study as the default."""
        if key in self._declared:
            return replace(self._declared[key], default=self.values[key])
        if key in self._cells:
            name, index, header = self._cells[key]
            column = self.game.sheets[name].columns[header]
            return replace(column, key=key, default=self.tables[name][0].rows[index][header])
        if key in (columns := keys.column_keys(self.game)):
            return replace(columns[key], default=self.headers.get(key))
        if key in ("bots", "roles") and key in self.values:
            known = self.bots if key == "bots" else self.game.roles
            return Param(self.values[key][0], f"The {key} seated", choices=tuple(known), key=key)
        weights = self.bot_keys
        if key in weights:
            return replace(weights[key], key=key)
        raise InputError(self._unknown(key, list(weights)))

    def files(self, sheet: str) -> list[Path]:
        spec = self.game.sheets[sheet]
        chosen = self.given.get(f"{spec.group}.file")
        if chosen is None:
            return [self.source.folder / spec.file] if spec.file else []
        return [Path(path) for path in (chosen if isinstance(chosen, list) else [chosen])]

    def _validate(self, declared: Mapping[str, Param], problems: Problems) -> dict[str, Any]:
        values: dict[str, Any] = {key: param.default for key, param in declared.items()}
        for key in declared:
            if key in self.given:
                value = self.given[key]
                with problems.about(key):
                    if key.endswith(".file") and isinstance(value, list) and value:
                        values[key] = [declared[key].validate(path, key) for path in value]
                    else:
                        is_name = key.endswith(".sheet") or key == "title"  # which may look like a number
                        value = str(value) if is_name else value
                        values[key] = declared[key].validate(value, key)
        return values

    def _read_sheets(self, problems: Problems) -> dict[str, Sequence[Table]]:
        sheets = dict(self._fixed)
        for name, spec in self.game.sheets.items():
            key, tab = f"{spec.group}.file", self.values[f"{spec.group}.sheet"]
            if name in sheets:
                self.notes += [note for table in sheets[name] for note in table.notes]
            if name in sheets or self.given.get(key, self.values[key]) != self.values[key]:
                continue
            paths, tables = self.files(name), []
            if len(paths) > 1 and spec.named:
                problems.add(key, f"{key} is a list, but must be one file.")
                continue
            if tab is not None and not paths:
                problems.add(f"{spec.group}.sheet", f"{spec.group}.sheet is set, but {key} is not.")
            for path in paths:
                with problems.about(key):
                    if path not in self.sheet_cache.bytes:
                        self.sheet_cache.bytes[path] = read_bytes(path, key)
                        self.sheet_cache.notes += newer_copies(path, key)
            readable = [path for path in paths if path in self.sheet_cache.bytes]
            reading = self._reading(name, readable, problems)
            for path in readable:
                with problems.about():
                    tables.append(self.sheet_cache.read(path, spec, tab, reading))
            if len(tables) == len(paths):
                sheets[name] = [table for found in tables for table in found]
                self.notes += [note for table in sheets[name] for note in table.notes]
        self.notes += self.sheet_cache.notes
        return sheets

    def _reading(self, name: str, paths: Sequence[Path], problems: Problems) -> Reading:
        """The study's headers for a sheet's columns, and the cells that it overrides."""
        spec = self.game.sheets[name]
        reading = Reading(name, (), frozenset(self.section(key_of(name))) if spec.named else frozenset())
        prefix = f"{spec.group}.columns."
        asked = [key for key in self.given if key.startswith(prefix) and key not in self.game.params]
        if asked and paths and spec.named and spec.group == key_of(name):
            with suppress(InputError):
                if (
                    "columns"
                    in self.sheet_cache.read(paths[0], spec, self.values[f"{spec.group}.sheet"], reading)[0].index
                ):
                    return reading  # the designer has a card named Columns, and these keys are its cells
        known, chosen = {column_key(spec, header): header for header in columns_of(spec)}, {}
        for key in asked:
            value, header = self.given[key], known.get(key)
            if header is None:
                problems.add(key, keys.unknown_key(self.game, key, list(known)))
            elif value is True or not isinstance(value, str | int | float):
                problems.add(key, f"{key} is {show(value)}, but must be a header in quotes, or false for none.")
            else:
                title = "" if value is False else str(value).strip()
                if not title and columns_of(spec)[header].required and not (spec.counted and header == "count"):
                    problems.add(key, f"{key} is false, but the game cannot do without that column.")
                else:
                    self.headers[key] = chosen[header] = title
        if asked and not paths and not self.files(name):
            problems.add(asked[0], f"{asked[0]} is set, but {spec.group}.file is not.")
        return replace(reading, columns=tuple(chosen.items()))

    def _override(self, name: str, problems: Problems) -> Sequence[Table]:
        spec, edits, set_by = self.game.sheets[name], {}, {}
        for key, value in self.given.items():
            sheet, index, header = self._cells.get(key, ("", 0, ""))
            if sheet == name:
                with problems.about(key):
                    edits[index, header] = spec.columns[header].validate(value, key)
                    set_by[index, header] = key
        size = self.values.get(f"{spec.group}.size") if spec.counted else None
        if edits or size is not None:
            with problems.about():
                table = override(spec, self.sheets[name][0], edits, size)
                self.notes += describe_overrides(self.sheets[name][0], table, edits, set_by)
                return [table]
        return self.sheets[name]

    def _refuse_unknown_keys(self, problems: Problems, unread: tuple[str, ...]) -> None:
        known = {*self._declared, *keys.column_keys(self.game), "bots"}
        if self.game.roles:
            known.add("roles")
        if unread and self.game.more_keys:
            return
        for key in self.given:
            if key not in known and key not in self._cells and not key.startswith(_SECTIONS + unread):
                problems.add(key, self._unknown(key, []))

    def _unknown(self, key: str, more: list[str]) -> str:
        return keys.unknown_key(self.game, key, [*self._declared, "bots", *self._cells, *more])


def with_full_paths(given: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    def full(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [full(item) for item in value]
        return str(path_from(str(value), folder)) if isinstance(value, str | Path) else value

    def listed(key: str, value: Any) -> Any:
        """Sheets to choose from may be written as a.csv,b.csv, and each needs its own path."""
        return parse_values(value) if key.startswith(("sweep.", "tune.")) and isinstance(value, str) else value

    paths = [key for key in given if key.endswith(".file") and not key.endswith(".columns.file")]
    return {**given, **{key: full(listed(key, given[key])) for key in paths}}


def at_players(study: Study, players: int) -> Study:
    """The study at another player count. Bots and roles listed seat by seat are repeated round the table."""
    changes: dict[str, Any] = {"players": players}
    for key in ("bots", "roles"):
        names = study.values.get(key, [])
        if key in study.given and (len(names) == study.players or len(names) < players):
            changes[key] = [names[seat % len(names)] for seat in range(players)]
    return study if players == study.players else study.set(changes)
