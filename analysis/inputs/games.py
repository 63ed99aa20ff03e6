"""Find the game that a study names."""

from dataclasses import dataclass, field
from pathlib import Path

from ...sim.engine.errors import InputError, did_you_mean
from ...sim.engine.game import Game
from ...sim.engine.params import show
from ...sim.games import shipped_game, shipped_games


@dataclass(frozen=True)
class GameSource:
    """Enough to load a game again, on this machine or another."""

    name: str
    folder: Path = Path()
    files: dict[str, bytes] = field(default_factory=dict)

    def load(self) -> Game:
        return shipped_game(self.name)


def find_game(name: object, folder: Path, where: str) -> GameSource:
    known = shipped_games()
    if isinstance(name, str) and (spelt := "-".join(name.lower().replace("_", " ").split())) in known:
        return GameSource(spelt)
    said = "is missing" if name is None else f"is {show(name)}"
    hint = did_you_mean(str(name), known)
    raise InputError(f"{where}game {said}, but must be {', '.join(known)} or the path of a .py file.{hint}")
