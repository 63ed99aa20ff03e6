"""Studies, runs and their statistics."""

from ..sim.engine.errors import GameError, InputError
from .checking import check
from .comparing import Comparison, compare
from .estimates import Estimate
from .loading import load_study
from .opening import load_results
from .replaying import Replay, replay
from .result import Result
from .running import run
from .study import Study
from .sweeping import Sweep, sweep
from .tournaments import Tournament, tournament
from .tuning.outcomes import BotFit, Tuning
from .tuning.tuner import tune

__all__ = [
    "BotFit", "Comparison", "Estimate", "GameError", "InputError", "Replay", "Result", "Study", "Sweep", "Tournament",
    "Tuning", "check", "compare", "load_results", "load_study", "replay", "run", "sweep", "tournament", "tune",
]  # fmt: skip
