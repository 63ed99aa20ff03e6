"""The table at which a study's learner trains."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...sim.engine.rules.game import Inputs, Player
from ...sim.engine.rules.state import NOBODY
from ...sim.engine.simulator import Simulator
from .identity import identity_of
from .study import Study

ONE_TRAINING = (
    "The learner is trained once for each design. Intervals hold for those learners, and leave out the noise of "
    "training: before you act on a small difference, see whether it holds with another bot.learner.seed."
)


@dataclass(frozen=True)
class Practice:
    """The study's design, on games that no study plays, with that learner in every seat, or in one among its rival's.

    Its name, skill and `without`, the other bots and the study's seed have no part in it, so all share one training.
    """

    study: Study
    bot: str

    @cached_property
    def lineup(self) -> list[Player]:
        player = self.study.bots[self.bot]
        assert player.learner
        rival = player.rival and replace(player.rival, name="rival")
        pupil = replace(player, name="learner", barred=NOBODY, learner={**player.learner, "skill": 1.0}, rival=rival)
        return [pupil, *[rival or pupil] * (self.study.players - 1)]

    @property
    def settings(self) -> Mapping[str, Any]:
        return self.lineup[0].learner or {}

    @cached_property
    def _inputs(self) -> Inputs:
        seed = int.from_bytes(hashlib.sha256(f"practice {self.settings['seed']}".encode()).digest()[:6], "big")
        values = {**self.study.inputs.values, "seed": seed, "bots": [player.name for player in self.lineup]}
        if self.lineup[0].rival:
            values["rotate_seats"] = True
        return replace(self.study.inputs, values=values, bots={player.name: player for player in self.lineup})

    @cached_property
    def identity(self) -> str:
        study = self.study
        return identity_of(study.source, study.game, self._inputs, self.lineup, study.tables_in_words)

    def simulator(self) -> Simulator:
        with self.study.source.keeping_what_is_read():
            return Simulator(self.study.game, self._inputs, self.lineup)
