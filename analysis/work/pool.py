"""Run chunks through joblib, while the calling thread stays free for Ctrl-C and to notice a game that hangs."""

import os
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ...sim.engine.errors import GameError, InputError
from ...sim.engine.job import BEATS, GAME, STEPS, STOP
from ...sim.engine.records import Words
from ...sim.engine.simulator import Stopped, new_pulse
from ...sim.engine.state import NOBODY
from .chunks import Chunk, Plan, play_parcel
from .faults import explain_hang

T = TypeVar("T")
Task = tuple[Plan, bytes, int, int]  # and its parcel for a cluster, its first game and how many

POLL = 0.1
# Numba's type inference and LLVM both recurse deeply, and macOS gives a thread only 512 KB.
_STACK_BYTES = 16 * 2**20


def in_background(produce: Callable[[], Iterable[T]], while_waiting: Callable[[], None]) -> Iterator[T]:
    """Iterate on a daemon thread: neither a kernel nor the compiler can be interrupted."""
    results: queue.Queue[tuple[str, Any]] = queue.Queue()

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


class Threads:
    chunk_seconds = 0.1

    def __init__(self, jobs: int) -> None:
        self.workers = jobs
        self._hang_seconds = float(os.environ.get("TABLETUNE_HANG_SECONDS", 10))

    def run(self, tasks: Iterable[Task], alone: bool = False) -> Iterator[Chunk]:
        """Chunks in the order of their tasks. `alone` spares a small job the start-up of joblib."""
        playing: dict[int, tuple[Plan, Words]] = {}
        seen: dict[int, tuple[list[int], int]] = {}
        turn, taken, stopped = threading.Condition(), 0, False

        def play(index: int, plan: Plan, first: int, count: int) -> Chunk:
            with turn:
                # Chunks wait for a slow reader, such as one that writes a row a game, rather than pile up.
                turn.wait_for(lambda: stopped or index < taken + 8 * self.workers)
                if stopped:
                    raise Stopped
                playing[index] = (plan, new_pulse())
            try:
                return plan.play(first, count, playing[index][1])
            finally:
                del playing[index]

        def produce() -> Iterable[Chunk]:
            calls = ((play, (index, plan, first, count), {}) for index, (plan, _, first, count) in enumerate(tasks))
            if alone or self.workers == 1:
                return (call(*arguments) for call, arguments, _ in calls)
            return _parallel(calls, n_jobs=self.workers, backend="threading")

        def look_for_a_hang() -> None:
            # Polls are counted, not time, which also passes while a laptop sleeps.
            for index, (plan, pulse) in playing.copy().items():
                now = pulse[[GAME, STEPS, BEATS]].tolist()
                before, polls = seen.get(index, ([], 0))
                seen[index] = (now, polls + 1 if now == before and now[0] != NOBODY else 0)
                # Plain Python may be stopped in a debugger.
                if polls * POLL >= self._hang_seconds and plan.mode.jit:
                    raise GameError(explain_hang(plan.playing, now[0], now[1], plan.mode, self._hang_seconds))

        try:
            for chunk in in_background(produce, look_for_a_hang):
                with turn:
                    seen.pop(taken, None)
                    taken += 1
                    turn.notify_all()
                yield chunk
        finally:
            with turn:
                stopped = True
                turn.notify_all()
            for _, pulse in playing.copy().values():
                pulse[STOP] = 1


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, client: Any) -> None:
        self._client = client
        self.workers = max(1, sum(client.nthreads().values()))

    def run(self, tasks: Iterable[Task], alone: bool = False) -> Iterator[Chunk]:
        def produce() -> Iterator[Chunk]:
            import joblib

            calls = ((play_parcel, task[1:], {}) for task in tasks)
            with joblib.parallel_config(backend="dask", client=self._client):
                # With n_jobs=1, joblib would play here rather than on the one worker.
                yield from _parallel(calls, n_jobs=max(2, self.workers), pre_dispatch=3 * max(2, self.workers))

        return in_background(produce, lambda: None)


def _parallel(calls: Iterable[Any], **options: Any) -> Iterator[Chunk]:
    import joblib

    chunks: Iterator[Chunk] = joblib.Parallel(return_as="generator", batch_size=1, **options)(calls)
    return chunks


@contextmanager
def connect(address: str, say: Callable[[str], None]) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--cluster needs Dask. Install tabletune with its extra: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        if not client.nthreads():
            say(f"Waiting for a worker to join {address}.")
            client.wait_for_workers(1)
        yield Cluster(client)
    finally:
        client.close()
