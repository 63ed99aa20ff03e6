"""Studies, runs and their statistics. Each name is imported when first used, so that a short run starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..sim.engine.schema.errors import GameError, InputError
    from .commands.check import check
    from .commands.compare import Comparison, compare
    from .commands.load_results import load_results
    from .commands.replay import Replay, replay
    from .commands.run import run
    from .commands.sweep import Sweep, sweep
    from .commands.tournament import Tournament, tournament
    from .results.result import Result
    from .runner.loading import load_study
    from .stats.estimates import Estimate
    from .study.study import Study
    from .tuning.outcomes import BotFit, Tuning
    from .tuning.tuner import tune

__all__ = [
    "BotFit", "Comparison", "Estimate", "GameError", "InputError", "Replay", "Result", "Study", "Sweep", "Tournament",
    "Tuning", "check", "compare", "load_results", "load_study", "replay", "run", "sweep", "tournament", "tune",
]  # fmt: skip

_NAMES_IN = {
    "..sim.engine.schema.errors": ("GameError", "InputError"),
    ".commands.check": ("check",),
    ".commands.compare": ("Comparison", "compare"),
    ".stats.estimates": ("Estimate",),
    ".runner.loading": ("load_study",),
    ".commands.load_results": ("load_results",),
    ".commands.replay": ("Replay", "replay"),
    ".results.result": ("Result",),
    ".commands.run": ("run",),
    ".study.study": ("Study",),
    ".commands.sweep": ("Sweep", "sweep"),
    ".commands.tournament": ("Tournament", "tournament"),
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
