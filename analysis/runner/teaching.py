"""Give a table's learners their networks: from a result folder, from the cache, or by training them here."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ...sim.engine.kernel import Mode
from ...sim.engine.loop.job import GAME, STOP
from ...sim.engine.rules.state import NOBODY
from ...sim.engine.schema.errors import GameError, InputError, Problem
from ...sim.engine.simulator import Simulator, Stopped
from ...sim.engine.training.exam import ATTEMPTS, Training, train
from ...sim.engine.training.tables import TABLES, Outcomes, Table
from ..storage.learners import pack_learner, read_cached, unpack_learner, write_cached
from ..storage.ledger import Ledger
from ..storage.version import simulator_version
from ..study.practice import Practice
from ..study.study import Study
from .faults import explain_crash
from .pool import HangWatch, Threads, in_background
from .progress import Progress

_REMEMBERED = 64  # for a cache that cannot be written


class Teacher:
    """Training is always compiled, and on this machine. `load` compiles a table's kernel."""

    def __init__(self, jobs: int | None, progress: Progress, load: Callable[[Simulator, Mode], None]) -> None:
        self._jobs, self._progress, self._load = jobs, progress, load
        self._known: dict[str, Training] = {}
        self._closed = threading.Event()
        self.seconds = 0.0

    def close(self) -> None:
        """Stop any training that another thread is waiting for."""
        self._closed.set()

    def teach(self, study: Study, simulator: Simulator, ledger: Ledger | None) -> Simulator:
        counts = {player.name: player.learner["trainings"] for player in simulator.lineup if player.learner}
        networks = {
            name: [self.training(study, name, ledger, number).network for number in range(count)]
            for name, count in counts.items()
        }
        if networks:
            simulator.teach(networks)
        return simulator

    def training(self, study: Study, bot: str, ledger: Ledger | None, number: int = 0) -> Training:
        """Raises InputError for a learner that failed its exams, since no figure may come from one."""
        practice = Practice(study, bot, number)
        if not practice.settings["games"] and (source := practice.earlier):
            return self.training(source.study, source.bot, ledger, source.number)
        key = hashlib.sha256((simulator_version() + practice.identity).encode()).hexdigest()[:32]
        stored = unpack_learner(ledger.learner(key)) if ledger else None
        training = stored or self._known.pop(key, None) or unpack_learner(read_cached(key))
        if training is None:
            training = self._train(practice, ledger)
            write_cached(key, pack_learner(training))
        if ledger and not stored:
            ledger.store_learner(key, pack_learner(training))
        self._known = dict([*self._known.items(), (key, training)][-_REMEMBERED:])
        if rung := training.beaten_by:
            earlier = f"itself after {rung.games:,} games" if rung.games else "random play"
            text = (
                f"The bot {bot} did not learn this design: in {ATTEMPTS} trainings, it ended well behind where it had "
                f"been, the last time behind {earlier}. Give it more with bot.{bot}.games, or a bot.{bot}.guide."
            )
            raise InputError(Problem(text, f"bot.{bot}.games"))
        return training

    def _train(self, practice: Practice, ledger: Ledger | None) -> Training:
        simulator, settings, rival = practice.simulator(), practice.settings, practice.study.bots[practice.bot].rival
        if rival and rival.learner:
            simulator.teach({"rival": [self.training(practice.study, rival.name, ledger).network]})
        earlier = practice.earlier
        start = self.training(earlier.study, earlier.bot, ledger, earlier.number).network if earlier else None
        self._load(simulator, Mode())
        started = began = time.perf_counter()
        latest = 0, 0

        def tell(attempt: int, games: int) -> None:
            nonlocal began, latest
            if attempt != latest[0]:
                began = time.perf_counter()
            latest = attempt, games

        def look() -> None:
            if self._closed.is_set():
                raise Stopped
            threads.look_for_a_hang()
            attempt, games = latest
            label = practice.label + (" again" if attempt > 1 else "")
            self._progress.update(label, games, games, max(settings["games"], games), time.perf_counter() - began)

        threads = _PracticeThreads(min(Threads(self._jobs, True).workers, TABLES))

        def work() -> Iterator[Training]:
            yield train(simulator, settings, tell, threads.play, True, start)

        try:
            (training,) = in_background(work, look)
        except GameError as error:
            raise GameError(f"While {practice.bot} was training, on games of its own: {error}") from error
        finally:
            threads.stop()
            self._progress.clear()
            self.seconds += time.perf_counter() - started
        return training


class _PracticeThreads:
    """A batch takes milliseconds, and the next waits for it, so joblib's start-up would be most of the time."""

    def __init__(self, count: int) -> None:
        self._map = (executor := ThreadPoolExecutor(count)).map if count > 1 else map
        self._release = partial(executor.shutdown, wait=False, cancel_futures=True) if count > 1 else None
        self._tables: Sequence[Table] = ()
        self._watch, self._stopped = HangWatch(), False

    def play(self, tables: Sequence[Table], firsts: Sequence[int], games: int) -> list[Outcomes]:
        self._tables = tables
        if self._stopped:
            raise Stopped
        return list(self._map(partial(_play, games=games), tables, firsts))

    def look_for_a_hang(self) -> None:
        for index, table in enumerate(self._tables):
            self._watch.look(index, table.heartbeat, table.simulator, table.mode)

    def stop(self) -> None:
        self._stopped = True
        for table in self._tables:
            table.heartbeat[STOP] = 1
        if self._release:
            self._release()


def _play(table: Table, first: int, games: int) -> Outcomes:
    try:
        return table.play(first, games)
    except (Stopped, InputError):
        raise
    except Exception as error:
        number, table.heartbeat[GAME] = int(table.heartbeat[GAME]), NOBODY
        raise explain_crash(error, table.simulator, number, table.mode) from error
