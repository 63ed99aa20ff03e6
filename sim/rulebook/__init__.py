"""Card games from their rulebooks: one compiled game, which plays any `rules.md` as data."""

from .game import game_of

__all__ = ["game_of"]
