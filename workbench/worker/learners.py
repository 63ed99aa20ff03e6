"""The learner in hand: the last that was trained, which plays a changed design until its own training is done."""

from contextlib import suppress
from pathlib import Path

from ...analysis.runner.runner import Runner
from ...analysis.runner.teaching import Teacher
from ...analysis.storage.learners import pack_learner, unpack_learner
from ...analysis.storage.ledger import Ledger
from ...analysis.storage.writing import file_name, write_file
from ...analysis.study.study import Study
from ...sim.engine.training.exam import Training
from ..files.draft import store_of
from ..files.snapshot import Snapshot


def _learners(study: Study) -> list[str]:
    return list(dict.fromkeys(player.name for player in study.lineup if player.learner))


def _place(design: Snapshot, bot: str) -> Path:
    return store_of(design.folder / design.study) / "learners" / f"{file_name(bot)}.npz"


class InHand(Teacher):
    """Gives out what it was given, and trains nothing."""

    def __init__(self, runner: Runner, trainings: dict[str, Training]) -> None:
        super().__init__(None, runner.progress, lambda simulator, mode: None)
        self._trainings = trainings

    def training(self, study: Study, bot: str, ledger: Ledger | None, number: int = 0) -> Training:
        return self._trainings[bot]


def in_hand(design: Snapshot, study: Study) -> dict[str, Training] | None:
    """None unless there is one for each of the study's learners."""
    paths = {bot: _place(design, bot) for bot in _learners(study)}
    found = {bot: unpack_learner(path.read_bytes()) for bot, path in paths.items() if path.is_file()}
    trainings = {bot: training for bot, training in found.items() if training}
    return trainings if trainings.keys() == paths.keys() else None


def with_guides(study: Study) -> Study:
    """With each learner's seat given to the bot that it starts from."""
    return study.set({"bots": [player.rollout if player.learner else player.name for player in study.lineup]})


def train(design: Snapshot, study: Study, runner: Runner) -> None:
    """As a command would, and from the same cache."""
    for bot in _learners(study):
        training = runner.teacher.training(study, bot, None)
        with suppress(OSError):
            write_file(_place(design, bot), pack_learner(training))
