"""The table at which a study's learner trains."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...sim.engine.rules.game import Inputs, Player
from ...sim.engine.rules.state import NOBODY
from ...sim.engine.schema.errors import InputError, Problem
from ...sim.engine.schema.params import show
from ...sim.engine.simulator import Simulator
from .identity import identity_of, seed_for
from .study import Study

CLOCK = "clock."  # such keys change no play, and so no training
_NOT_THE_DESIGNS = ("clock", "bot", "bots", "seed", "games", "targets", "sweep", "tune")  # a key's first word
ONE_TRAINING = (
    "The learner was trained once, so intervals leave out the noise of training. Before you act on a small "
    "difference, set bot.learner.trainings = 5."
)
ADAPTING_TAKES = 8  # a training from nothing is so many times as long


def learners_of(study: Study) -> list[str]:
    """Those that it seats."""
    return [name for name in dict.fromkeys(study.values["bots"]) if study.bots[name].learner]


def practices_of(study: Study) -> list["Practice"]:
    """Each training of each learner that it seats."""
    counts = {bot: (study.bots[bot].learner or {})["trainings"] for bot in learners_of(study)}
    return [Practice(study, bot, number) for bot, count in counts.items() for number in range(count)]


def adapted(study: Study, changes: Mapping[str, Any]) -> Study:
    """The changed design, with learners that start from the study's own and then practise it briefly.

    `adapted(study, {})` has had as much training, and so is the design to compare it with.
    """
    changed, settings = study.set(changes), {}
    for bot in learners_of(changed):
        before = study.bots.get(bot)
        if before and before.learner:
            keys = [key for key in {*study.given, *changed.given} if study.given.get(key) != changed.given.get(key)]
            undone = {key: study.given.get(key) for key in keys if key.split(".")[0] not in _NOT_THE_DESIGNS}
            undone |= json.loads(before.learner["adapts_from"] or "{}")
            settings[f"bot.{bot}.adapts_from"] = json.dumps(undone, sort_keys=True, ensure_ascii=False, default=str)
    return changed.set(settings) if settings else changed


@dataclass(frozen=True)
class Practice:
    """The study's design, on games that no study plays, with that learner in every seat, or in one among its rival's.

    Its name, skill and `without`, the other bots and the study's seed have no part in it, so all share one training.
    """

    study: Study
    bot: str
    number: int = 0  # among the bot's trainings

    @cached_property
    def lineup(self) -> list[Player]:
        player = self.study.bots[self.bot]
        assert player.learner
        rival = player.rival and replace(player.rival, name="rival")
        if rival and rival.learner:
            rival = replace(rival, learner={**rival.learner, "trainings": 1})
        settings = {**player.learner, "skill": 1.0, "trainings": 1}
        del settings["exploits"]
        if not settings["adapts_from"]:
            del settings["adapts_for"]
        if self.number:
            settings["seed"] = seed_for(f"training {self.number} of {settings['seed']}")
        if settings["adapts_from"]:
            settings["games"] = math.ceil(settings["games"] * settings["adapts_for"] / ADAPTING_TAKES)
        pupil = replace(player, name="learner", barred=NOBODY, learner=settings, rival=rival)
        return [pupil, *[rival or pupil] * (self.study.players - 1)]

    @property
    def settings(self) -> Mapping[str, Any]:
        return self.lineup[0].learner or {}

    @property
    def label(self) -> str:
        # A name in brackets is an experiment's own.
        name = self.bot if not self.bot.startswith("(") else "an exploiter" if self.lineup[0].rival else "the learner"
        return f"{'Adapting' if self.settings['adapts_from'] else 'Training'} {name}"

    @cached_property
    def rival(self) -> "Practice | None":
        """The training of the learner that this one trains against."""
        rival = self.study.bots[self.bot].rival
        return Practice(self.study, rival.name) if rival and rival.learner else None

    @cached_property
    def earlier(self) -> "Practice | None":
        """The training that this one starts from."""
        key, written = f"bot.{self.bot}.adapts_from", self.settings["adapts_from"]
        if not written:
            return None
        try:
            changes = dict(json.loads(written))
        except (ValueError, TypeError):
            example = '{"cards.hag.cost": 5}'
            raise InputError(Problem(f"{key} is {show(written)}, but must be JSON, as in '{example}'.", key)) from None
        alone = {"bots": ["random"], key: ""}  # the seats may be fewer there
        return Practice(self.study.set(changes | alone), self.bot, self.number)

    @cached_property
    def _inputs(self) -> Inputs:
        seed = seed_for(f"practice {self.settings['seed']}")
        values = {**self.study.inputs.values, "seed": seed, "bots": [player.name for player in self.lineup]}
        values |= {key: param.default for key, param in self.study.game.params.items() if key.startswith(CLOCK)}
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
