"""Run chunks on a Dask cluster, through joblib's backend. Importing this needs the extra `cluster`."""

import pickle
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from distributed import Client, KilledWorker
from joblib._dask import DaskDistributedBackend

from ...sim.engine.errors import InputError
from ...sim.engine.kernel import kernel_for
from ...sim.engine.simulator import Simulator
from ..study import Study
from .chunks import Chunk, Plan
from .pool import CHUNKS_AHEAD, Call, Task, Threads, in_background, in_parallel
from .version import simulator_version

_CONNECT_SECONDS = 10
_LOST = "The connection to the Dask scheduler was lost."


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    """joblib's own, with two mends."""

    def effective_n_jobs(self, n_jobs: int) -> int:
        # joblib counts the cluster's threads, and if there is just one, runs everything here instead.
        return n_jobs

    def submit(self, func: Any, callback: Callable[[object], None]) -> Any:
        # joblib is never told of a task that Dask itself gives up on, and would wait for ever.
        def report_a_failure(done: Future[Any]) -> None:
            if error := done.exception():
                callback(error)

        future = super().submit(func, callback)
        future.add_done_callback(report_a_failure)
        return future


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        # Each chunk costs the one client about 20 ms, so more workers need longer chunks to stay busy.
        self.chunk_seconds = min(15.0, max(0.5, 0.05 * self.workers))

    @property
    def workers(self) -> int:
        return max(1, int(sum(self._client.nthreads().values())))

    @staticmethod
    def parcel(studies: Sequence[Study], plan: Plan) -> bytes:
        """All that a worker needs. As bytes, which joblib does not park on a worker that might then die."""
        designs = []
        for study in studies:
            folder: Any = PurePosixPath(study.source.folder.as_posix())  # the worker's system may not be ours
            designs.append((replace(study.source, folder=folder), study.inputs, study.lineup))
        return pickle.dumps((designs, plan.mode, plan.keep_rows, plan.repeats))

    def run(self, tasks: Iterable[Task], small: bool = False) -> Generator[Chunk, None, None]:
        turn, unread, stopped = threading.Condition(), 0, False

        def calls() -> Iterator[Call]:
            for task in tasks:
                with turn:
                    turn.wait_for(lambda: stopped or unread < CHUNKS_AHEAD)
                    if stopped:
                        return
                yield play_parcel, (simulator_version(), task.parcel, task.first, task.games)

        def produce() -> Iterator[Chunk]:
            nonlocal unread
            backend, jobs = _Backend(client=self._client), max(2, self.workers)
            for chunk in in_parallel(calls(), backend=backend, n_jobs=jobs, pre_dispatch=3 * jobs):
                with turn:
                    unread += 1
                yield chunk

        def watch_the_scheduler() -> None:
            if self._client.status != "running":
                raise OSError(_LOST)

        try:
            for chunk in in_background(produce, watch_the_scheduler):
                with turn:
                    unread -= 1
                    turn.notify_all()
                yield chunk
        except CancelledError:
            raise OSError(_LOST) from None
        except KilledWorker:
            raise OSError("Several workers in a row died on the same games. Try them without --cluster.") from None
        finally:
            with turn:
                stopped = True
                turn.notify_all()


def play_parcel(version: str, parcel: bytes, first: int, games: int) -> Chunk:
    """On a worker: bind the game, and play under the same watch for hangs as at home."""
    if version != simulator_version():
        raise InputError("A worker has another version of tabletune, and could play other games. Install this one.")
    designs, mode, keep_rows, repeats = pickle.loads(parcel)

    def task() -> Iterator[Task]:
        simulators = [Simulator(source.load(), inputs, lineup) for source, inputs, lineup in designs]
        for simulator in simulators:
            kernel_for(simulator.game, simulator.mode(mode)).load()
        yield Task(Plan(simulators, mode, keep_rows, repeats), first, games)

    (chunk,) = Threads(1, mode.jit).run(task())
    return chunk


@contextmanager
def connect(address: str, say: Callable[[str], None]) -> Iterator[Cluster]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        if not client.nthreads():
            say(f"Waiting for a worker to join {address}.")
            client.wait_for_workers(1)
        yield Cluster(client)
    finally:
        client.close()
