"""A setback, a wait or a time out of the game that is over its limit. Only watched games show those."""

from dataclasses import dataclass, field, replace

from ..results.result import Result
from ..stats.estimates import Estimate
from ..study.targets import Verdict
from ..watching.measuring import Experience, follow_games
from .bench import Bench
from .target_faults import OffTarget

# The others take replays, too many to have for each change that is tried.
ASPECTS = ("worst_setback", "longest_wait", "time_out")
_GAMES = 300  # for each design in the search, and twice that to confirm one
_WATCHING = 5  # a game takes as long as so many that are only played


@dataclass(frozen=True)
class OffPutting(OffTarget):
    """Each goal's metric is a figure of `Experience`."""

    _watched: dict[Result, Experience] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return _GAMES

    @property
    def probe_games(self) -> int:
        return _GAMES // 2

    def _is_at_most(self, goal: Verdict) -> bool:
        return True

    def figure(self, result: Result, metric: str) -> Estimate | None:
        found = self.survey.experience if result is self.survey.headline else self._watched.get(result)
        if found is None or not found.figures:
            return None
        return found.figures.get(metric, Estimate(0, 0, 0))  # a time out is left out where there is none

    def complete(self, bench: Bench, result: Result) -> bool:
        self._watched[result] = follow_games(bench.runner, result, 2 * _GAMES)
        bench.spent += _WATCHING * min(result.games, 2 * _GAMES)
        return True

    def is_sure(self, result: Result) -> bool:
        """No verdict says that one of these is too close to call."""
        return all(replace(goal, estimate=self.figure(result, goal.metric)).status == "met" for goal in self.goals)
