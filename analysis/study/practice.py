"""The table at which a study's learner trains."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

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
    """The study's design, with that learner in every seat, on games that no study plays.

    Its name, skill and `without`, the other bots and the study's seed have no part in it, so all share one training.
    """

    study: Study
    bot: str

    @cached_property
    def player(self) -> Player:
        player = self.study.bots[self.bot]
        assert player.learner
        return replace(player, name="learner", barred=NOBODY, learner={**player.learner, "skill": 1.0})

    @cached_property
    def _inputs(self) -> Inputs:
        assert self.player.learner
        seed = int.from_bytes(hashlib.sha256(f"practice {self.player.learner['seed']}".encode()).digest()[:6], "big")
        values = {**self.study.inputs.values, "seed": seed, "bots": ["learner"] * self.study.players}
        return replace(self.study.inputs, values=values, bots={"learner": self.player})

    @cached_property
    def identity(self) -> str:
        study = self.study
        return identity_of(study.source, study.game, self._inputs, [self.player], study.tables_in_words)

    def simulator(self) -> Simulator:
        with self.study.source.keeping_what_is_read():
            return Simulator(self.study.game, self._inputs, [self.player] * self.study.players)
