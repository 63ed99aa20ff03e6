"""What a game needs to play cards that are written in words. `docs/cards.md` describes it."""

from .engine.language import *  # noqa: F403
from .engine.language import __all__ as __all__
