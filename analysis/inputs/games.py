"""Find the game that a study names: a shipped one, or a designer's Python file."""

import hashlib
import json
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...sim.engine.errors import InputError, did_you_mean
from ...sim.engine.game import Game
from ...sim.engine.kernel import Kernel, Mode
from ...sim.engine.params import show
from ...sim.games import shipped_game, shipped_games
from .files import path_from, read_bytes
from .importing import import_game

# A game that has not changed keeps its Game object, and with it the kernels that are loaded.
_LOADED: dict[str, Game] = {}


@dataclass(frozen=True)
class GameSource:
    """Enough to load a game again, on this machine or another."""

    name: str
    folder: Path = Path()
    files: dict[str, bytes] = field(default_factory=dict)  # all that a custom game read from its folder
    fingerprint: str = ""  # of the code and constants that its rules reach, wherever they are

    @cached_property
    def digest(self) -> str:
        hashes = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        return hashlib.sha256(json.dumps([self.name, hashes], sort_keys=True).encode()).hexdigest()

    @property
    def _key(self) -> str:
        return f"{self.folder}{self.digest}{self.fingerprint}"

    def load(self) -> Game:
        if not self.files:
            return shipped_game(self.name)
        if self._key not in _LOADED:  # on a remote worker
            with tempfile.TemporaryDirectory() as folder:
                for name, data in self.files.items():
                    Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(folder, name).write_bytes(data)
                _LOADED.setdefault(self._key, import_game(Path(folder, self.name))[0])
        return _LOADED[self._key]


def find_game(name: Any, folder: Path, where: str) -> GameSource:
    known = shipped_games()
    if isinstance(name, str) and name.lower().endswith(".py"):
        path = path_from(name, folder)
        read_bytes(path, f"{where}game")
        game, files = import_game(path)
        source = GameSource(path.name, path.parent, files, Kernel(game, Mode(jit=False)).fingerprint)
        _LOADED.setdefault(source._key, game)
        return source
    if isinstance(name, str) and (spelt := "-".join(name.lower().replace("_", " ").split())) in known:
        return GameSource(spelt)
    said = "is missing" if name is None else f"is {show(name)}"
    hint = did_you_mean(str(name), known)
    raise InputError(f"{where}game {said}, but must be {', '.join(known)} or the path of a .py file.{hint}")
