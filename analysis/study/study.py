"""A study: one design of one game, with its bots and targets, read and checked."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ...sim.engine.preparing import prepare_design
from ...sim.engine.rules.game import Game, Inputs, Labels
from ...sim.engine.schema.errors import InputError, Problem
from ...sim.engine.schema.limits import MAX_SEATS
from ...sim.engine.schema.params import Param, key_of
from ...sim.engine.schema.sheets import SheetSpec, Table
from ...sim.engine.simulator import Player, Simulator
from ..inputs.games import GameSource
from ..inputs.problems import Problems
from ..inputs.sheets.cache import SheetCache
from ..inputs.sheets.reading import look_alikes
from ..inputs.toml import flatten, with_full_paths
from . import keys, lineup
from .identity import identity_of, seed_for
from .overrides import override, with_own_words
from .rewording import NUMBER, all_in_words, cell_of
from .sheets import SheetReader, files_of
from .targets import read_targets
from .texts import Texts, definitions, warning_of_blanks

_SECTIONS = ("bot.", "targets.", "sweep.", "tune.")


class StudyError(InputError):
    """A study is refused, but its sheets were read: `check` says how."""

    game: Game
    tables: keys.Tables

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, self.details  # a game cannot be sent to another process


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
        self.warnings: list[str] = []  # those of the notes that likely make the figures wrong
        problems = Problems(origins)

        self._declared = keys.run_keys(self.game) | keys.sheet_keys(self.game) | self.game.params
        self.values = keys.validated(self._declared, given, problems)
        self._words = self._read_text_keys(problems)
        reader = SheetReader(self.game, given, sheet_cache, problems)
        self.sheets = self._read_sheets(reader)  # as their files have them
        self.headers = reader.headers
        self.values |= self.headers
        # Where a sheet may not have the effect that its designer expects.
        self.notes = [note for tables in self.sheets.values() for table in tables for note in table.notes]
        self.notes += sheet_cache.notes
        self._cells = keys.CellKeys(self.game, self.sheets)
        if len(self.sheets) < len(self.game.sheets):
            if not self.game.more_keys:  # which only the sheets could tell
                self._refuse_unknown_keys(problems, tuple(f"{key_of(name)}." for name in self.game.sheets))
            problems.raise_any()
        self._texts: dict[str, Texts] = {}
        self.blanks: list[str] = []  # for each sheet with cards that are played as blanks, a warning that names them
        try:
            self.tables = {name: self._as_played(name, problems) for name in self.sheets}
        except InputError as error:  # a fault in the rules, with which no card can be read
            raise self._refusal([*problems.found, *error.details], self.sheets) from None
        for name, spec in self.game.sheets.items():
            for table in self.tables[name]:
                alike = list(look_alikes(spec, table))
                self.notes += alike
                self.warnings += [*table.warnings, *alike]
        self.notes[:0], self.warnings[:0] = self.blanks, self.blanks
        more = {k: p for k, p in keys.design_keys(self.game, self.tables).items() if k not in self._declared}
        self._declared |= more
        self.values |= keys.validated(more, given, problems)
        self._refuse_unknown_keys(problems, ())

        bots = lineup.define_bots(self.game, given, self.tables, problems)
        self.values |= lineup.seat(self.game, given, bots, self.players, problems)
        seated = {name: bots[name] for name in self.values["bots"]}
        self.bots = {name: bot for name, bot in bots.items() if name in seated or not lineup.is_bare(self.game, bot)}
        self.inputs = Inputs(self.values, frozenset(given), self.tables, seated)
        if not (problems.found and self.game.more_labels):  # only a sound design has labels
            self.targets = read_targets(self.game, self.section("targets"), self.inputs, list(self.bots), problems)
        if problems.found and self.game.rulebook:  # or else they would be read only once the rest was mended
            with problems.about():
                self.game.rulebook.require_readable(self.tables["cards"][0])
        if problems.found:
            raise self._refusal(problems.found, self.tables)

    def _refusal(self, found: Iterable[Problem], tables: keys.Tables) -> StudyError:
        error = StudyError(*found)
        error.game, error.tables = self.game, tables
        return error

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
            text = f"bots has {len(names)} names, but must have one for all seats, or {self.players}, one a seat."
            raise InputError(Problem(text, "bots"))
        return tuple(self.bots[name] for name in names)

    @cached_property
    def labels(self) -> Labels:
        return self.game.labels_of(self.inputs)

    def spec(self, sheet: str) -> SheetSpec:
        """A sheet with names, as this design has it: with its own columns, and the counter of its cards' use."""
        spec = self.game.sheets[sheet].of(self.tables[sheet][0])
        return replace(spec, used=self.game.use_of(self.inputs)) if self.game.use_of else spec

    def other_seed(self, purpose: str) -> int:
        """A seed whose games have nothing to do with this study's own."""
        return seed_for(f"{purpose} {self.seed}")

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

    @property
    def learns(self) -> bool:
        return any(player.learner for player in self.lineup)

    @property
    def plain_bots(self) -> list[str]:
        """Those that play without a search or training, and so are quick enough for any experiment."""
        return [name for name, bot in self.bots.items() if bot.is_plain]

    @property
    def other_bots(self) -> list[str]:
        """Of those, each that does not have every seat already."""
        return [name for name in self.plain_bots if {name} != set(self.values["bots"])]

    def weights(self, bot: str) -> dict[str, Any]:
        return lineup.weights_of(self.game, self.bots[bot])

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
        seated |= {player.rival.name for player in self.lineup if player.rival}
        weights = {k: w.default for k, w in self.bot_keys.items() if k[4:].rpartition(".")[0] in seated}
        lists = {f"bot.{p.rollout or p.name}.{verb}": list(p.lists[verb]) for p in self.lineup for verb in p.lists}
        return values | weights | lists

    @cached_property
    def identity(self) -> str:
        return identity_of(self.source, self.game, self.inputs, self.lineup, self.tables_in_words)

    @cached_property
    def tables_in_words(self) -> dict[str, Sequence[Table]]:
        """For telling whether two studies differ, when one has its cards in columns and the other in words."""
        worded = {name: [all_in_words(texts, self.tables[name][0])] for name, texts in self._texts.items()}
        return {**self.tables, **worded}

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
        return keys.section(self.given, name)

    def simulator(self) -> Simulator:
        """Its learners, if it seats any, cannot play until a runner has taught them."""
        with self.source.keeping_what_is_read():
            return Simulator(self.game, self.inputs, self.lineup)

    def verify(self) -> None:
        """The game has its own say on whether the design is valid, and on the lists of every bot, seated or not."""
        listing = [bot for bot in self.bots.values() if bot.lists and bot.is_plain]
        if self.searches or any(bot.name not in self.inputs.bots for bot in listing):
            for first in range(0, len(listing), MAX_SEATS):
                table = {bot.name: bot for bot in listing[first : first + MAX_SEATS]}
                prepare_design(self.game, replace(self.inputs, bots=table))
        self.simulator()

    def param(self, key: str) -> Param:
        """A key's declaration, with its value in this study as the default."""
        if key in self._declared:
            return replace(self._declared[key], default=self.values[key])
        if key in self._cells:
            name, index, header = self._cells[key]
            table, texts = self.tables[name][0], self._texts.get(name)
            value = cell_of(texts, table, table.rows[index], header) if texts else table.rows[index][header]
            return replace(self.game.sheets[name].of(table).columns.get(header, NUMBER), key=key, default=value)
        if param := keys.text_keys(self.game).get(key):
            return replace(param, default=self.values.get(key, param.default))
        if key in self.headers or key in keys.column_keys(self.game):
            return replace(keys.COLUMN, key=key, default=self.headers.get(key))
        if key in ("bots", "roles") and key in self.values:
            known = self.bots if key == "bots" else self.game.roles
            return Param(self.values[key][0], f"The {key} seated", choices=tuple(known), key=key)
        weights = self.bot_keys
        if key in weights:
            return replace(weights[key], key=key)
        raise InputError(Problem(self._unknown(key, list(weights)), key))

    def files(self, sheet: str) -> list[Path]:
        return files_of(self.game.sheets[sheet], self.given, self.source.folder)

    def _read_sheets(self, reader: SheetReader) -> dict[str, Sequence[Table]]:
        sheets = {}
        for name, spec in self.game.sheets.items():
            tables, key = self._fixed.get(name), f"{spec.group}.file"
            is_valid = self.given.get(key, self.values[key]) == self.values[key]
            if tables is None and is_valid:
                tables = reader.read(name, self.files(name), self.values[f"{spec.group}.sheet"])
            if tables is not None:
                sheets[name] = tables
        return sheets

    def _as_played(self, name: str, problems: Problems) -> Sequence[Table]:
        spec = self.game.sheets[name]
        if not spec.named:
            return self.sheets[name]
        cells = {cell[1:]: (k, v) for k, v in self.given.items() if (cell := self._cells.get(k)) and cell[0] == name}
        size = self.values.get(f"{spec.group}.size") if spec.counted else None
        table = self.sheets[name][0]
        if spec.text:
            self._texts[name] = Texts(name, spec, with_own_words(table, cells), self._words or [])
        table, notes = override(spec.of(table), table, cells, size, self._texts.get(name), problems)
        self.notes += notes
        if notes and spec.text and spec.text.vocabulary_for:
            self._texts[name] = Texts(name, spec, table, self._words or [])
        if texts := self._texts.get(name):
            retold = {index: key for (index, header), (key, _) in cells.items() if header == "text"}
            blank = "unreadable" not in self.game.params and self.values.get("unreadable") == "blank"
            # While the study's words are wrong, so would seem each text that uses them.
            table = texts.with_readings(table, retold, blank or self._words is None, problems)
            self.notes += texts.notes(table)
            self.blanks += warning_of_blanks(spec, table)
        return [table]

    def _read_text_keys(self, problems: Problems) -> list[str] | None:
        """Returns the study's own words, or None if they are wrong.

        These keys have a value only where it is not the default, so that spelling that out changes nothing.
        """
        declared = {key: param for key, param in keys.text_keys(self.game).items() if key in self.given}
        if "unreadable" in declared:
            valid = keys.validated({"unreadable": declared["unreadable"]}, self.given, problems)
            self.values |= {key: value for key, value in valid.items() if value != declared[key].default}
        if "words" not in declared:
            return []
        with problems.about("words"):
            if words := definitions(self.given["words"]):
                self.values["words"] = words
            for spec in self.game.sheets.values():
                if spec.text and spec.text.vocabulary:
                    spec.text.vocabulary.with_words(words)
            return words
        return None

    def _refuse_unknown_keys(self, problems: Problems, unread: tuple[str, ...]) -> None:
        known = {*self._declared, *keys.column_keys(self.game), *keys.text_keys(self.game), *self.headers, "bots"}
        if self.game.roles:
            known.add("roles")
        for key in self.given:
            if key not in known and key not in self._cells and not key.startswith(_SECTIONS + unread):
                problems.add(key, self._unknown(key, []))

    def _unknown(self, key: str, more: list[str]) -> str:
        return keys.unknown_key(
            self.game, key, [*self._declared, *keys.text_keys(self.game), "bots", *self._cells, *more]
        )


def at_players(study: Study, players: int) -> Study:
    """The study at another player count. Bots and roles listed seat by seat are repeated round the table."""
    changes: dict[str, Any] = {"players": players}
    for key in ("bots", "roles"):
        names = study.values.get(key, [])
        if key in study.given and (len(names) == study.players or len(names) < players):
            changes[key] = [names[seat % len(names)] for seat in range(players)]
    return study if players == study.players else study.set(changes)
