"""Run chunks on a Dask cluster, through joblib. Importing this needs the extra `cluster`."""

import pickle
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from pkgutil import resolve_name
from typing import Any

from distributed import Client, KilledWorker
from joblib import ParallelBackendBase

from ...sim.engine.kernel import Mode, kernel_for
from ...sim.engine.rules.game import Inputs, Player
from ...sim.engine.schema.errors import InputError
from ...sim.engine.simulator import Simulator
from ...sim.engine.training.exam import Training
from ..inputs.games import GameSource
from ..storage.version import simulator_version
from ..study.study import Study
from ..study.texts import read_again, without_readings
from .chunks import Chunk, Plan
from .lessons import Lesson, train_here
from .pool import CHUNKS_AHEAD, Call, Task, Threads, in_background, in_parallel

Design = tuple[GameSource, Inputs, Sequence[Player]]

_CONNECT_SECONDS = 10
_LOST = "The connection to the Dask scheduler was lost."
# Long enough for Dask to restart a worker that crashed, and for a busy one to send a heartbeat.
_SECONDS_WITHOUT_WORKERS, _SECONDS_WITHOUT_HEARTBEAT = 5, 10


class _Backend(ParallelBackendBase):  # type: ignore[misc]
    """joblib's own Dask backend plays here if the cluster has one thread, and hangs on a task that Dask gives up on."""

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__()
        self._executor = client.get_executor(pure=False)

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def submit(self, func: Any, callback: Callable[[Future[Any]], None]) -> Any:
        future = self._executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()


class _Watch:
    """Dask keeps work waiting for ever when no worker can take it, and says nothing."""

    def __init__(self, client: Any, say: Callable[[str], None]) -> None:
        self._client, self._say = client, say
        self._checked: set[str] = set()
        self._heartbeats: list[float] = []
        # Looks are counted, not time, which also passes while a laptop sleeps. There is one a second.
        self._next_look, self._looks_without_workers, self._looks_without_heartbeat = 0.0, 0, 0

    def look(self) -> None:
        if self._client.status != "running":
            raise OSError(_LOST)
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + 1
        try:
            workers = set(self._client.nthreads())
            heartbeats = [worker["last_seen"] for worker in self._client.scheduler_info()["workers"].values()]
        except OSError:
            raise OSError(_LOST) from None
        self._check_installed(workers - self._checked)
        self._looks_without_workers = 0 if workers else self._looks_without_workers + 1
        if self._looks_without_workers > _SECONDS_WITHOUT_WORKERS:
            raise OSError(
                "The cluster has no worker left. Start one, or leave out --cluster: "
                "with a result folder, the same command resumes from what is stored."
            )
        self._looks_without_heartbeat = self._looks_without_heartbeat + 1 if heartbeats == self._heartbeats else 0
        self._heartbeats = heartbeats
        if self._looks_without_heartbeat == _SECONDS_WITHOUT_HEARTBEAT:
            self._say(f"No worker has answered for {_SECONDS_WITHOUT_HEARTBEAT} seconds. Waiting; Ctrl-C stops.")

    def _check_installed(self, workers: set[str]) -> None:
        if not workers:
            return
        self._checked |= workers
        # With a function that every worker has: one of ours would fail before Dask can send back the error.
        answers = self._client.run(resolve_name, f"{__name__}:__name__", workers=sorted(workers), on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, ImportError):
                raise _not_installed(f"The worker at {worker}", answer)


def _not_installed(node: str, error: ImportError) -> InputError:
    return InputError(f'{node} cannot import tabletune ({error}). Install it there with: pip install ".[cluster]"')


class Cluster:
    def __init__(self, client: Any, say: Callable[[str], None]) -> None:
        self._client, self._watch = client, _Watch(client, say)
        self._watch.look()
        # Each chunk costs the one client about 20 ms, so more workers need longer chunks to stay busy.
        self.chunk_seconds = min(15.0, max(0.5, 0.05 * self.workers))

    @property
    def workers(self) -> int:
        return max(1, int(sum(self._client.nthreads().values())))

    @staticmethod
    def payload(studies: Sequence[Study], plan: Plan) -> bytes:
        """All that a worker needs, pickled once for all of a request's chunks."""
        designs = [_packed(study.source, one) for study, one in zip(studies, plan.simulators, strict=True)]
        return pickle.dumps((designs, plan.mode, plan.keep_rows, plan.repeats))

    def run(self, tasks: Iterable[Task], small: bool = False) -> Generator[Chunk, None, None]:
        turn, unread, stopped = threading.Condition(), 0, False

        def calls() -> Iterator[Call]:
            for task in tasks:
                with turn:
                    turn.wait_for(lambda: stopped or unread < CHUNKS_AHEAD)
                    if stopped:
                        return
                yield play_remotely, (simulator_version(), task.payload, task.first, task.games)

        def produce() -> Iterator[Chunk]:
            nonlocal unread
            backend, jobs = _Backend(client=self._client), max(2, self.workers)
            for chunk in in_parallel(calls(), backend=backend, n_jobs=jobs, pre_dispatch=3 * jobs):
                with turn:
                    unread += 1
                yield chunk

        try:
            with _losses_explained():
                for chunk in in_background(produce, self._watch.look):
                    with turn:
                        unread -= 1
                        turn.notify_all()
                    yield chunk
        finally:
            with turn:
                stopped = True
                turn.notify_all()

    def train(self, lessons: Sequence[Lesson], while_waiting: Callable[[], None]) -> Iterator[Training]:
        """Each on one of a worker's threads."""

        def look() -> None:
            self._watch.look()
            while_waiting()

        def payload(lesson: Lesson) -> bytes:
            return pickle.dumps((lesson.bot, _packed(lesson.source, lesson.simulator), lesson.settings, lesson.start))

        futures = [self._client.submit(train_remotely, simulator_version(), payload(one)) for one in lessons]
        with _losses_explained():
            trainings = in_background(lambda: (future.result() for future in futures), look)
            for lesson, training in zip(lessons, trainings, strict=True):
                lesson.tell(1, lesson.games)
                yield training


@contextmanager
def _losses_explained() -> Iterator[None]:
    try:
        yield
    except CancelledError:
        raise OSError(_LOST) from None
    except KilledWorker:
        raise OSError("Several workers in a row died on the same games. Try them without --cluster.") from None


def _packed(source: GameSource, simulator: Simulator) -> Design:
    """Its line-up holds the networks of any learners."""
    folder: Any = PurePosixPath(source.folder.as_posix())  # the worker's system may not be ours
    return replace(source, folder=folder), without_readings(simulator.game, simulator.inputs), simulator.lineup


def _unpacked(design: Design, mode: Mode) -> Simulator:
    source, inputs, lineup = design
    game = source.load()
    simulator = Simulator(game, read_again(game, inputs), lineup)
    kernel_for(simulator.game, simulator.mode(mode)).load()
    return simulator


def _require_version(version: str) -> None:
    if version != simulator_version():
        raise InputError("A worker has another version of tabletune, and could play other games. Install this one.")


def train_remotely(version: str, payload: bytes) -> Training:
    _require_version(version)
    bot, design, settings, start = pickle.loads(payload)
    (simulator,) = in_background(lambda: [_unpacked(design, Mode())], lambda: None)  # compiling needs a deep stack
    (training,) = train_here([Lesson(bot, design[0], simulator, settings, start)], 1, lambda: None)
    return training


def play_remotely(version: str, payload: bytes, first: int, games: int) -> Chunk:
    """On a worker: bind the game, and play under the same watch for hangs as at home."""
    _require_version(version)
    designs, mode, keep_rows, repeats = pickle.loads(payload)

    def task() -> Iterator[Task]:
        yield Task(Plan([_unpacked(design, mode) for design in designs], mode, keep_rows, repeats), first, games)

    (chunk,) = Threads(1, mode.jit).run(task())
    return chunk


@contextmanager
def connect(address: str, say: Callable[[str], None]) -> Iterator[Cluster]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        try:
            client.run_on_scheduler(simulator_version)
        except ImportError as error:
            raise _not_installed(f"The scheduler at {address}", error) from None
        if not client.nthreads():
            say(f"Waiting for a worker to join {address}.")
            client.wait_for_workers(1)
        yield Cluster(client, say)
    finally:
        client.close()
