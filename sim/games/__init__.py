"""The shipped games: each module or folder here holds one, as `GAME`."""

import importlib
import pkgutil

from ..engine.rules.game import Game


def shipped_games() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))


def shipped_game(name: str) -> Game:
    game: Game = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").GAME
    return game
