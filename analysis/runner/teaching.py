"""Give a table's learners their networks: from a result folder, from the cache, or by training them."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from ...sim.engine.kernel import Mode
from ...sim.engine.learning.weights import Network
from ...sim.engine.schema.errors import InputError, Problem
from ...sim.engine.simulator import Simulator, Stopped
from ...sim.engine.training.exam import ATTEMPTS, Training
from ..storage.learners import pack_learner, read_cached, unpack_learner, write_cached
from ..storage.ledger import Ledger
from ..storage.version import simulator_version
from ..study.practice import Practice, practices_of
from ..study.study import Study
from .lessons import Lesson, train_here
from .pool import Threads
from .progress import Progress

_REMEMBERED = 64  # for a cache that cannot be written
Trainer = Callable[[Sequence[Lesson], Callable[[], None]], Iterator[Training]]


def _key(practice: Practice) -> str:
    return hashlib.sha256((simulator_version() + practice.identity).encode()).hexdigest()[:32]


def _as_trained(practice: Practice) -> Practice:
    """One that adapts for no games is the one that it adapts from."""
    return practice if practice.settings["games"] or not practice.earlier else _as_trained(practice.earlier)


class Teacher:
    """Training is always compiled. `load` compiles a table's kernel."""

    def __init__(self, jobs: int | None, progress: Progress, load: Callable[[Simulator, Mode], None]) -> None:
        self._jobs, self._progress, self._load = jobs, progress, load
        self._known: dict[str, Training] = {}
        self._closed = threading.Event()
        self.cluster: Trainer | None = None  # which takes the trainings that come several at once
        self.seconds = 0.0

    def close(self) -> None:
        """Stop any training that another thread is waiting for."""
        self._closed.set()

    def teach(self, study: Study, simulator: Simulator, ledger: Ledger | None) -> Simulator:
        practices, networks = practices_of(study), dict[str, list[Network]]()
        self.prepare(practices, ledger)
        for practice in practices:
            networks.setdefault(practice.bot, []).append(self.training(practice, ledger).network)
        if networks:
            simulator.teach(networks)
        return simulator

    def training(self, practice: Practice, ledger: Ledger | None = None) -> Training:
        """Raises InputError for a learner that failed its exams, since no figure may come from one."""
        practice = _as_trained(practice)
        self.prepare([practice], ledger)
        training, bot = self._known[_key(practice)], practice.bot
        if rung := training.beaten_by:
            earlier = f"itself after {rung.games:,} games" if rung.games else "random play"
            text = (
                f"The bot {bot} did not learn this design: in {ATTEMPTS} trainings, it ended well behind where it had "
                f"been, the last time behind {earlier}. Give it more with bot.{bot}.games, or a bot.{bot}.guide."
            )
            raise InputError(Problem(text, f"bot.{bot}.games"))
        return training

    def prepare(self, practices: Iterable[Practice], ledger: Ledger | None) -> None:
        """Train those that are not stored, side by side."""
        wanted = {_key(practice): practice for practice in map(_as_trained, practices)}
        missing = {key: practice for key, practice in wanted.items() if not self._recall(key, ledger)}
        if not missing:
            return
        self.prepare((other for one in missing.values() for other in (one.earlier, one.rival) if other), ledger)
        missing = {key: practice for key, practice in missing.items() if key not in self._known}
        lessons = [self._lesson(practice, ledger) for practice in missing.values()]
        label = next((practice.label for practice in missing.values()), "")
        for key, training in zip(missing, self._train(lessons, label), strict=True):
            write_cached(key, pack_learner(training))
            self._known[key] = training
            self._recall(key, ledger)

    def _recall(self, key: str, ledger: Ledger | None) -> bool:
        """Bring a training to hand, and into the result folder."""
        stored = unpack_learner(ledger.learner(key)) if ledger else None
        known = self._known.pop(key, None)
        if (training := stored or known or unpack_learner(read_cached(key))) is None:
            return False
        if ledger and not stored:
            ledger.store_learner(key, pack_learner(training))
        self._known = dict([*self._known.items(), (key, training)][-_REMEMBERED:])
        return True

    def _lesson(self, practice: Practice, ledger: Ledger | None) -> Lesson:
        simulator = practice.simulator()
        if practice.rival:
            simulator.teach({"rival": [self.training(practice.rival, ledger).network]})
        start = self.training(practice.earlier, ledger).network if practice.earlier else None
        return Lesson(practice.bot, practice.study.source, simulator, practice.settings, start)

    def _train(self, lessons: Sequence[Lesson], label: str) -> Iterator[Training]:
        def look() -> None:
            if self._closed.is_set():
                raise Stopped
            played = sum(one.played + (one.attempt - 1) * one.games for one in lessons)
            total = max(played, sum(one.attempt * one.games for one in lessons))
            times = f", {len(lessons)} times" if len(lessons) > 1 else ""
            self._progress.update(label + times, played, played, total, time.perf_counter() - started)

        if self.cluster and len(lessons) > 1:
            trainings = self.cluster(lessons, look)
        else:
            for lesson in lessons:
                self._load(lesson.simulator, Mode())
            trainings = train_here(lessons, Threads(self._jobs, True).workers, look)
        started = time.perf_counter()
        try:
            yield from trainings
        finally:
            self._progress.clear()
            self.seconds += time.perf_counter() - started
