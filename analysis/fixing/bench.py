"""Where changed designs are tried, within an allowance of games."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...sim.engine.schema.errors import InputError
from ..results.result import Result
from ..runner.request import Request
from ..runner.runner import Runner
from ..study.practice import ADAPTING_TAKES, adapted, learners_of
from ..study.study import Study, at_players
from .levers import Changes

BRIEFLY, AFRESH = 0.25, ADAPTING_TAKES
_FEW_TRAININGS = 3
# In a search, a fresh training is cut to this part, down to so many games. That is enough to take up a card.
_SKETCH, _ENOUGH_FOR_A_SKETCH = 0.25, 50_000
_PILOT = 20
# A design whose games are over this many times as long as today's gets fewer of them.
_SLOWER = 1.5
_TRAINING_GAME = 1.5  # takes as long as this many that are only played


def _work(result: Result) -> float:
    """For a game, in turns. A turn that never ends takes as long as many."""
    endless = result.value("unfinished") * result.study.values["max_turn_steps"] / 3
    return max(result.turns_played / result.games, endless, 1)


@dataclass
class Bench:
    """Its games are not the report's own, so luck that made a fault look worse has no part in them."""

    runner: Runner
    headline: Result
    allowance: float  # in games of today's design
    label: str
    spent: float = 0

    @property
    def left(self) -> float:
        return self.allowance - self.spent

    def design(
        self, changes: Changes, purpose: str, practice: float, alone: bool = False, sketch: bool = False
    ) -> Study | None:
        """None if the game refuses it. A learner practises it for that part of a usual adaptation, or learns it AFRESH.

        With `alone`, one of its trainings stands for all. With `sketch`, a fresh training is cut short.
        """
        study, settings = self.headline.study, dict[str, float]()
        for bot in learners_of(study):
            trainings = 1 if alone else (study.bots[bot].learner or {})["trainings"]
            settings |= {f"bot.{bot}.adapts_for": practice, f"bot.{bot}.trainings": trainings}
            if sketch and practice == AFRESH:
                settings[f"bot.{bot}.games"] = self._games(bot, practice, sketch)
            self.spent += trainings * self._games(bot, practice, sketch) * _TRAINING_GAME
        try:
            changed = study.set(changes) if practice == AFRESH else adapted(study, changes)
            changed = changed.set({**settings, "seed": study.other_seed(purpose)})
            changed.simulator()
        except InputError:
            return None
        return changed

    def affords_trainings(self, games: float) -> bool:
        """Whether so many games would pay for the few fresh trainings that one card needs."""
        return _FEW_TRAININGS * self.cost_of(AFRESH) <= games

    def cost_of(self, practice: float) -> float:
        """For one training of each learner in a search, in games."""
        return sum(self._games(bot, practice, True) for bot in learners_of(self.headline.study)) * _TRAINING_GAME

    def _games(self, bot: str, practice: float, sketch: bool) -> int:
        games = (self.headline.study.bots[bot].learner or {})["games"]
        if sketch and practice == AFRESH:
            return int(min(games, max(_SKETCH * games, _ENOUGH_FOR_A_SKETCH)))
        return int(practice / ADAPTING_TAKES * games)

    def result_at(self, design: Study, players: int, games: int) -> Result | None:
        try:
            played = self.play([at_players(design, players)], games)
        except InputError:
            return None
        return played.results()[0] if played else None

    def play(self, studies: Sequence[Study], games: int) -> Request | None:
        """Paired games of each. None if they break the rules, as a value that nobody meant them for may."""
        request = Request(studies, min(_PILOT, games), if_endless="give up")
        try:
            if self.runner.one(request, self.label).refusal:
                return None
            slowness = _work(request.results()[0]) / _work(self.headline)
            request.games = max(request.games, min(games, int(games * _SLOWER / slowness)))
            self.spent += request.games * len(studies) * max(slowness, 1)
            return None if self.runner.one(request, self.label).refusal else request
        except InputError:
            return None
