"""Trainings on this machine's threads. The calling thread stays free for Ctrl-C, and to notice a game that hangs."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ...sim.engine.learning.weights import Network
from ...sim.engine.loop.job import GAME, STOP
from ...sim.engine.rules.state import NOBODY
from ...sim.engine.schema.errors import GameError, InputError
from ...sim.engine.simulator import Simulator, Stopped
from ...sim.engine.training.exam import Training, train
from ...sim.engine.training.tables import TABLES, Outcomes, Table
from ..inputs.games import GameSource
from .faults import explain_crash
from .pool import HangWatch, in_background


@dataclass
class Lesson:
    """All that one training needs, and how far it has come."""

    bot: str
    source: GameSource
    simulator: Simulator
    settings: Mapping[str, Any]
    start: Network | None
    attempt: int = 1
    played: int = 0  # in that attempt

    @property
    def games(self) -> int:
        return int(self.settings["games"])

    def tell(self, attempt: int, played: int) -> None:
        self.attempt, self.played = attempt, played

    def blamed(self, error: GameError) -> GameError:
        return GameError(f"While {self.bot} was training, on games of its own: {error}")


def train_here(lessons: Sequence[Lesson], jobs: int, while_waiting: Callable[[], None]) -> Iterator[Training]:
    """In their order. Several go side by side, since threads that share one wait for each other at every step."""
    for first in range(0, len(lessons), jobs):
        group = lessons[first : first + jobs]
        yield from _side_by_side([_Class(one, min(jobs // len(group), TABLES)) for one in group], while_waiting)


def _side_by_side(classes: Sequence["_Class"], while_waiting: Callable[[], None]) -> Iterator[Training]:
    def look() -> None:
        while_waiting()
        for one in classes:
            one.look_for_a_hang()

    pool = ThreadPoolExecutor(len(classes))
    try:
        yield from in_background(lambda: pool.map(_Class.train, classes), look)
    finally:
        for one in classes:
            one.stop()
        pool.shutdown(wait=False, cancel_futures=True)


class _Class:
    """One lesson and its threads. A batch takes milliseconds, so joblib's start-up would be most of the time."""

    def __init__(self, lesson: Lesson, threads: int) -> None:
        self._lesson, self._helpers = lesson, threads - 1
        self._pool = ThreadPoolExecutor(max(self._helpers, 1))
        self._tables: Sequence[Table] = ()
        self._watch, self._stopped = HangWatch(), threading.Event()

    def train(self) -> Training:
        lesson = self._lesson
        try:
            return train(lesson.simulator, lesson.settings, lesson.tell, self._play, True, lesson.start)
        except GameError as error:
            raise lesson.blamed(error) from error

    def _play(self, tables: Sequence[Table], firsts: Sequence[int], games: int) -> list[Outcomes]:
        self._tables = tables
        if self._stopped.is_set():
            raise Stopped
        waiting, played = iter(range(len(tables))), dict[int, Outcomes]()

        def work() -> None:
            for index in waiting:
                played[index] = _play(tables[index], firsts[index], games)

        helpers = [self._pool.submit(work) for _ in range(self._helpers)]
        work()
        for helper in helpers:
            helper.result()
        return [played[index] for index in range(len(tables))]

    def look_for_a_hang(self) -> None:
        try:
            for index, table in enumerate(self._tables):
                self._watch.look(index, table.heartbeat, table.simulator, table.mode)
        except GameError as error:
            raise self._lesson.blamed(error) from error

    def stop(self) -> None:
        self._stopped.set()
        for table in self._tables:
            table.heartbeat[STOP] = 1
        self._pool.shutdown(wait=False, cancel_futures=True)


def _play(table: Table, first: int, games: int) -> Outcomes:
    try:
        return table.play(first, games)
    except (Stopped, InputError):
        raise
    except Exception as error:
        number, table.heartbeat[GAME] = int(table.heartbeat[GAME]), NOBODY
        raise explain_crash(error, table.simulator, number, table.mode) from error
