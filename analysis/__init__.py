"""Studies, runs and their statistics."""

from ..sim.engine.errors import GameError, InputError
from .estimates import Estimate
from .replay import Replay, replay
from .study import Study, load_study

__all__ = ["Estimate", "GameError", "InputError", "Replay", "Study", "load_study", "replay"]
