"""Run chunks through joblib, while the calling thread stays free for Ctrl-C and to notice a game that hangs."""

import os
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from ...sim.engine.kernel import Mode
from ...sim.engine.loop.job import BEATS, GAME, STEPS, STOP
from ...sim.engine.rules.state import NOBODY
from ...sim.engine.schema.records import Words
from ...sim.engine.simulator import Simulator, Stopped, new_heartbeat
from .chunks import NOT_PLAYED, Chunk, Plan
from .faults import explain_hang

T = TypeVar("T")
Call = tuple[Callable[..., Chunk], tuple[Any, ...]]

POLL = 0.1
# Numba's type inference and LLVM both recurse deeply, and some systems give a thread a small stack.
_STACK_BYTES = 16 * 2**20
# How far, for each worker, play may run ahead of a slow reader, such as one that writes a row a game.
CHUNKS_AHEAD = 8
# A job that looked small, but has lasted this long, goes on with all cores.
_ALONE_SECONDS = 0.25


class Task(NamedTuple):
    plan: Plan
    first: int
    games: int
    payload: bytes = b""  # the plan, packed for a cluster


def in_background(produce: Callable[[], Iterable[T]], while_waiting: Callable[[], None]) -> Iterator[T]:
    """Iterate on a daemon thread: neither a kernel nor the compiler can be interrupted."""
    results: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()

    def work() -> None:
        try:
            for result in produce():
                results.put(("result", result))
            results.put(("end", None))
        except BaseException as error:
            results.put(("error", error))

    usual = threading.stack_size(_STACK_BYTES)
    threading.Thread(target=work, daemon=True).start()
    threading.stack_size(usual)
    while True:
        try:
            kind, value = results.get(timeout=POLL)
        except queue.Empty:
            while_waiting()
            continue
        if kind == "error":
            raise value
        if kind == "end":
            return
        yield value


def in_parallel(calls: Iterable[Call], **options: Any) -> Iterator[Chunk]:
    """The calls' results, in order. joblib draws on `calls` from its own threads, one at a time."""
    import joblib

    failures: list[Exception] = []

    def guarded() -> Iterator[tuple[Callable[..., Chunk], tuple[Any, ...], dict[str, Any]]]:
        # joblib can end as if all were well when its input raises just as the last running call returns.
        try:
            for function, arguments in calls:
                yield function, arguments, {}
        except Exception as error:
            failures.append(error)

    yield from joblib.Parallel(return_as="generator", batch_size=1, **options)(guarded())
    if failures:
        raise failures[0]


class HangWatch:
    """Polls are counted, not time, which also passes while a laptop sleeps."""

    def __init__(self) -> None:
        self._seconds = float(os.environ.get("TABLETUNE_HANG_SECONDS", 10))
        self._seen: dict[int, tuple[list[int], int]] = {}

    def look(self, index: int, heartbeat: Words, simulator: Simulator, mode: Mode) -> None:
        """At each poll, for each thread's work. Raises GameError once one has stood still for too long."""
        now = heartbeat[[GAME, STEPS, BEATS]].tolist()
        before, polls = self._seen.get(index, ([], 0))
        self._seen[index] = (now, polls + 1 if now == before and now[0] != NOBODY else 0)
        if polls * POLL >= self._seconds:
            raise explain_hang(simulator, now[0], now[1], mode, self._seconds)

    def forget(self, index: int) -> None:
        self._seen.pop(index, None)


class Threads:
    chunk_seconds = 0.1

    def __init__(self, jobs: int | None, jit: bool) -> None:
        self._jobs, self._jit = jobs if jit else 1, jit

    @property
    def workers(self) -> int:
        if self._jobs is None:
            import joblib

            self._jobs = int(joblib.cpu_count())  # it heeds affinity masks and container quotas
        return self._jobs

    def run(self, tasks: Iterable[Task], small: bool = False) -> Generator[Chunk, None, None]:
        """Chunks in the order of their tasks. A `small` job is spared the start-up of joblib."""
        if not self._jit:
            # Plain Python gains nothing from threads, answers Ctrl-C itself, and may be under a debugger.
            yield from (task.plan.play(task.first, task.games, new_heartbeat()) for task in tasks)
            return
        playing: dict[int, tuple[Plan, Words]] = {}
        watch = HangWatch()
        turn, taken, stopped = threading.Condition(), 0, False

        def play(index: int, task: Task) -> Chunk:
            with turn:
                turn.wait_for(lambda: stopped or index < taken + CHUNKS_AHEAD * (self._jobs or 1))
                if stopped:
                    raise Stopped
                playing[index] = (task.plan, new_heartbeat())
            try:
                return NOT_PLAYED if task.plan.given_up else task.plan.play(task.first, task.games, playing[index][1])
            except Stopped:
                if stopped:
                    raise
                return NOT_PLAYED
            finally:
                del playing[index]

        def produce() -> Iterator[Chunk]:
            numbered, seconds = enumerate(tasks), 0.0
            while (small and seconds < _ALONE_SECONDS) or self.workers == 1:
                if (one := next(numbered, None)) is None:
                    return
                started = time.perf_counter()
                yield play(*one)
                seconds += time.perf_counter() - started
            yield from in_parallel(((play, one) for one in numbered), n_jobs=self.workers, backend="threading")

        def look_for_a_hang() -> None:
            for index, (plan, heartbeat) in playing.copy().items():
                heartbeat[STOP] |= plan.given_up
                watch.look(index, heartbeat, plan.playing, plan.mode)

        try:
            for chunk in in_background(produce, look_for_a_hang):
                with turn:
                    watch.forget(taken)
                    taken += 1
                    turn.notify_all()
                yield chunk
        finally:
            with turn:
                stopped = True
                turn.notify_all()
            for _, heartbeat in playing.copy().values():
                heartbeat[STOP] = 1
