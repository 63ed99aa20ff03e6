"""Find the game that a study names: a shipped one, or a designer's rules.md or Python file."""

import hashlib
import json
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from ...configs import RULES, TEMPLATES, templates
from ...sim.engine.kernel import Kernel, Mode
from ...sim.engine.preparing import pack_design, prepare_design
from ...sim.engine.rules.game import Game, Inputs
from ...sim.engine.schema.errors import InputError, Problem, did_you_mean
from ...sim.engine.schema.params import show
from ...sim.games import shipped_game, shipped_games
from .files import decode, path_from, read_bytes
from .importing import files_read_beside, import_game

MAX_RULES_BYTES = 100_000

# A game that has not changed keeps its Game object, and with it the kernels that are loaded.
_LOADED: dict[str, Game] = {}
# On a remote worker, each game's files. They stay, since `prepare` may read them for any design.
_COPIES: dict[str, tempfile.TemporaryDirectory[str]] = {}
_COPYING = threading.Lock()


@dataclass(frozen=True)
class GameSource:
    """Enough to load a game again, on this machine or another."""

    name: str
    folder: Path = Path()
    # All that a custom game has read from its folder: as it was imported, and then in `prepare`.
    files: dict[str, bytes] = field(default_factory=dict)
    fingerprint: str = ""  # of the code and constants that its rules reach, wherever they are

    @cached_property
    def digest(self) -> str:
        """Of the files that importing it read. What `prepare` reads counts through the design that it makes."""
        hashes = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        return hashlib.sha256(json.dumps([self.name, hashes], sort_keys=True).encode()).hexdigest()

    @property
    def _key(self) -> str:
        return f"{self.folder}{self.digest}{self.fingerprint}"

    @property
    def is_python(self) -> bool:
        """Whether it is a designer's own code, which may read anything."""
        return self.name.lower().endswith(".py")

    def load(self) -> Game:
        if not self.files:
            return shipped_game(self.name)
        if not self.is_python:
            if self.digest not in _LOADED:
                _LOADED[self.digest] = _game_in_words(self.files[self.name], self.name)
            return _LOADED[self.digest]
        if self._key not in _LOADED:  # on a remote worker
            _COPIES.setdefault(self._key, tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        if self._key in _COPIES:
            with _COPYING:
                folder = Path(_COPIES[self._key].name)
                for name, data in self.files.items():
                    if not (folder / name).is_file() or (folder / name).read_bytes() != data:
                        (folder / name).parent.mkdir(parents=True, exist_ok=True)
                        (folder / name).write_bytes(data)
                if self._key not in _LOADED:
                    _LOADED[self._key] = import_game(folder / self.name)[0]
        return _LOADED[self._key]

    @contextmanager
    def keeping_what_is_read(self) -> Iterator[None]:
        """Around `prepare`, so that the files it reads are stored, and sent to workers, with the game."""
        if not self.is_python or self.load().prepare is None:
            yield
            return
        with files_read_beside(Path(os.path.normpath(self.folder / self.name))) as read:
            yield
        for name, file in read.items():
            with suppress(InputError):  # one that is too large to keep is still the game's to read
                self.files[name] = read_bytes(file, "The game")

    def prepared_digest(self, inputs: Inputs) -> list[str]:
        """A hash of the design, if a designer's `prepare` adds to it: it may read anything, anywhere."""
        game = self.load()
        if not self.is_python or game.prepare is None:
            return []
        try:
            with self.keeping_what_is_read():
                digest = prepare_design(game, inputs).digest
        except InputError:  # whoever goes on to play this design is told why it is refused
            return []
        return [] if digest == pack_design(game, inputs).digest else [digest]


def _game_in_words(data: bytes, name: str) -> Game:
    if len(data) > MAX_RULES_BYTES:
        text = f"{name} is {len(data):,} bytes, but rules may have at most 100 kB ({MAX_RULES_BYTES:,} bytes)."
        raise InputError(Problem(text, file=name))
    game: Game = import_module("tabletune.sim.rulebook").game_of(decode(data, name), name)
    return game


def spelt_as_shipped(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())


def find_game(name: Any, folder: Path, where: str) -> GameSource:
    known = [*shipped_games(), *templates()]
    if isinstance(name, str) and name.lower().endswith(".md"):
        path = path_from(name, folder)
        return GameSource(path.name, path.parent, {path.name: read_bytes(path, f"{where}game")})
    if isinstance(name, str) and name.lower().endswith(".py"):
        path = path_from(name, folder)
        read_bytes(path, f"{where}game")
        game, files = import_game(path)
        source = GameSource(path.name, path.parent, files, Kernel(game, Mode(jit=False)).fingerprint)
        _LOADED.setdefault(source._key, game)
        return source
    if isinstance(name, str) and (spelt := spelt_as_shipped(name)) in known:
        return find_game(RULES, TEMPLATES / spelt, where) if spelt in templates() else GameSource(spelt)
    said = "is missing" if name is None else f"is {show(name)}"
    hint = did_you_mean(str(name), known)
    raise InputError(f"{where}game {said}, but must be {', '.join(known)} or the path of a .md or .py file.{hint}")
