"""Studies, runs and their statistics. Each name is imported when first used, so that a short run starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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

_NAMES_IN = {
    "..sim.engine.errors": ("GameError", "InputError"),
    ".checking": ("check",),
    ".comparing": ("Comparison", "compare"),
    ".estimates": ("Estimate",),
    ".loading": ("load_study",),
    ".opening": ("load_results",),
    ".replaying": ("Replay", "replay"),
    ".result": ("Result",),
    ".running": ("run",),
    ".study": ("Study",),
    ".sweeping": ("Sweep", "sweep"),
    ".tournaments": ("Tournament", "tournament"),
    ".tuning.outcomes": ("BotFit", "Tuning"),
    ".tuning.tuner": ("tune",),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a misspelt name would pass a type check

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_IN.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
