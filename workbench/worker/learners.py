"""The learner in hand: the last that was trained, which plays a changed design until its own training is done."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from ...analysis.runner.runner import Runner
from ...analysis.runner.teaching import Teacher
from ...analysis.storage.learners import pack_learner, unpack_learner
from ...analysis.storage.ledger import Ledger
from ...analysis.storage.writing import file_name, write_file
from ...analysis.study.practice import Practice, learners_of
from ...analysis.study.study import Study
from ...sim.engine.training.exam import Training
from ..answers import Status
from ..files.draft import store_of
from ..files.snapshot import Snapshot
from .link import Link


def _place(design: Snapshot, bot: str) -> Path:
    return store_of(design.folder / design.study) / "learners" / f"{file_name(bot)}.npz"


class InHand(Teacher):
    """Gives out what it was given, and trains nothing."""

    def __init__(self, runner: Runner, trainings: dict[str, Training]) -> None:
        super().__init__(None, runner.progress, lambda simulator, mode: None)
        self._trainings = trainings

    def prepare(self, practices: Iterable[Practice], ledger: Ledger | None) -> None:
        pass

    def training(self, practice: Practice, ledger: Ledger | None = None) -> Training:
        return self._trainings[practice.bot]


def in_hand(design: Snapshot, study: Study) -> dict[str, Training] | None:
    """None unless there is one for each of the study's learners."""
    paths = {bot: _place(design, bot) for bot in learners_of(study)}
    found = {bot: unpack_learner(path.read_bytes()) for bot, path in paths.items() if path.is_file()}
    trainings = {bot: training for bot, training in found.items() if training}
    return trainings if trainings.keys() == paths.keys() else None


def with_guides(study: Study) -> Study:
    """With each learner's seat given to its guide, or else to any bot that plays better than at random."""
    other = next((bot for bot in study.plain_bots if bot != "random"), "random")
    guides = [other if player.rollout == "random" else player.rollout for player in study.lineup]
    return study.set({"bots": [guide if p.learner else p.name for guide, p in zip(guides, study.lineup, strict=True)]})


def train(design: Snapshot, study: Study, runner: Runner, link: Link, keeps: bool = False) -> None:
    """As a command would, and into the same cache. With `keeps`, they become the learners in hand."""
    for bot in learners_of(study):
        with _one_at_a_time(design, link):
            training = runner.teacher.training(Practice(study, bot))
        if keeps:
            with suppress(OSError):
                write_file(_place(design, bot), pack_learner(training))


@contextmanager
def _one_at_a_time(design: Snapshot, link: Link) -> Iterator[None]:
    """A second worker that needs this design's learner waits for it, and does not train it again."""
    lock = FileLock(store_of(design.folder / design.study) / f"training-{design.key[:2]}.lock")
    for tries in count():
        with suppress(Timeout):
            lock.acquire(timeout=0.05)
            break
        link.check()
        if not tries:
            link.send(Status("Waiting for the learner to finish training. Design shows how far it is."))
    try:
        yield
    finally:
        lock.release()
