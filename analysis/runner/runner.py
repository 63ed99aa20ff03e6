"""Turn requests for games into chunks, and chunks back into totals."""

import hashlib
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from ...sim.engine.kernel import Mode, kernel_for
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import Param
from ...sim.engine.schema.records import Words
from ...sim.engine.simulator import Simulator
from ..results.paired import Difference
from ..results.result import Result, Timing
from ..stats.tally import Totals
from ..study.study import Study
from .chunks import Chunk, Plan
from .pool import Task, Threads
from .progress import Progress

if TYPE_CHECKING:
    from ..storage.ledger import Ledger
    from .cluster import Cluster

_FIRST_CHUNK = 8
# Up to about here, starting joblib costs more than a second core saves.
_SMALL_JOB_GAMES, _SMALL_JOB_SECONDS = 2000, 0.03


class Options(TypedDict, total=False):
    """How games are played. None of these changes a figure."""

    jobs: int | None  # threads; by default, one for each usable core
    cluster: str | None  # the address of a Dask scheduler
    jit: bool  # False runs the rules as plain Python
    progress: bool  # True shows progress on stderr


@dataclass(eq=False)
class Request:
    """Games 0 to `games - 1`, played by each of `studies`. Later ones are paired with the first."""

    studies: Sequence[Study]
    games: int
    tag: Any = None
    on_rows: Callable[[int, Words], None] | None = None
    check: bool = False
    name: str = ""  # its key in a ledger; by default, a hash of its designs
    totals: Totals | None = None  # what has been played so far
    seconds: float = 0  # of one core, on the games last played for this request

    @property
    def key(self) -> str:
        return self.name or hashlib.sha256("".join(s.identity for s in self.studies).encode()).hexdigest()[:32]

    @cached_property
    def simulators(self) -> list[Simulator]:
        return [study.simulator() for study in self.studies]

    @property
    def done(self) -> int:
        return self.totals.games if self.totals else 0

    def results(self, timing: Timing | None = None) -> list[Result]:
        assert self.totals is not None
        return [Result(study, tally, timing) for study, tally in zip(self.studies, self.totals.tallies, strict=True)]

    def differences(self, timing: Timing | None = None) -> list[Difference]:
        assert self.totals is not None
        base, *others = self.results(timing)
        return [Difference(base, *pair) for pair in zip(others, self.totals.crosses, strict=True)]


@dataclass(frozen=True)
class _Step:
    """What the next chunk to come back is for. A request that needs no games has one step, with no chunk."""

    request: Request
    first: int | None
    stored: int  # games that the request had before, which count as progress at its first step
    kind: object = None


class Runner:
    """Plays requests, resuming from its ledger if it has one. Use it in a `with` block."""

    def __init__(self, ledger: "Ledger | None" = None, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        self.ledger, self.timing, self.played = ledger, Timing(), 0
        self.progress = Progress(options.get("progress", False))
        self.jit, self._address, jobs = options.get("jit", True), options.get("cluster"), options.get("jobs")
        if jobs is not None:
            Param(1, "", 1, 1024).validate(jobs, "--jobs")
        self._pool: Threads | Cluster = Threads(jobs, self.jit)
        self._exits = ExitStack()
        self._pace: dict[object, float] = {}  # seconds a game in the latest chunk, by the kind of request

    def __enter__(self) -> Self:
        if self._address:
            if not find_spec("distributed"):
                raise InputError('--cluster needs Dask. Install tabletune with its extra: pip install ".[cluster]"')
            from .cluster import connect

            self._pool = self._exits.enter_context(connect(self._address, self.progress.say))
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.clear()
        self._exits.close()

    @property
    def workers(self) -> int:
        return self._pool.workers

    def one(self, request: Request, label: str = "Playing") -> Request:
        (request,) = self.play([request], request.games * len(request.studies), label)
        return request

    def results(self, studies: Sequence[Study], games: int, label: str) -> list[Result]:
        requests = self.play((Request([study], games) for study in studies), games * len(studies), label)
        return [request.results(self.timing)[0] for request in requests]

    def mode(self, check: bool = False) -> Mode:
        return Mode(self.jit, check)

    def play_one(self, plan: Plan, number: int) -> Words:
        """The row of one game, played here, under the same watch as any other."""

        def task() -> Iterator[Task]:
            self._load(plan.simulators[0], plan.mode)
            yield Task(plan, number, 1)

        (chunk,) = Threads(1, plan.mode.jit).run(task())
        assert chunk.rows is not None
        return chunk.rows

    def play(self, requests: Iterable[Request], total: int, label: str) -> Iterator[Request]:
        """Each request in turn, as soon as it is filled. `total` is all their games, for the progress bar."""
        steps: deque[_Step] = deque()
        started, compiling, before = time.perf_counter(), self.timing.compile_seconds, self.timing.simulate_seconds
        done = played = 0

        def already_filled() -> Iterator[Request]:
            nonlocal done
            while steps and steps[0].first is None:
                done += steps[0].stored
                yield steps.popleft().request

        chunks = self._pool.run(self._tasks(requests, steps), self._is_small(requests, total))
        try:
            for chunk in chunks:
                yield from already_filled()
                step = steps.popleft()
                games = self._take(step, chunk)
                done, played = done + step.stored + games, played + games
                seconds = time.perf_counter() - started - (self.timing.compile_seconds - compiling)
                self.timing.simulate_seconds = before + seconds
                self.progress.update(label, done, played, max(total, done), seconds)
                if step.request.done == step.request.games:
                    yield step.request
            yield from already_filled()
        finally:
            chunks.close()
            self.progress.clear()

    def _is_small(self, requests: Iterable[Request], total: int) -> bool:
        if not isinstance(requests, list) or any(study.searches for request in requests for study in request.studies):
            return False
        paces = [self._pace.get(_kind(request), 0) for request in requests]
        return total * max(paces) < _SMALL_JOB_SECONDS if paces and all(paces) else total <= _SMALL_JOB_GAMES

    def _take(self, step: _Step, chunk: Chunk) -> int:
        """Add a chunk to its request. Returns how many games it played, over all designs."""
        request, games = step.request, chunk.totals.games * len(step.request.studies)
        self.played += games
        self._pace[step.kind] = chunk.seconds / games
        request.totals = request.totals + chunk.totals if request.totals else chunk.totals
        request.seconds += chunk.seconds
        if request.on_rows and chunk.rows is not None and step.first is not None:
            request.on_rows(step.first, chunk.rows)
        if self.ledger and (request.done == request.games or self.ledger.due):
            self.ledger.store(request.key, request.totals, partial=request.done < request.games)
        return games

    def _tasks(self, requests: Iterable[Request], steps: deque[_Step]) -> Iterator[Task]:
        """This runs on the pool's threads, a few chunks ahead of `play`."""
        for request in requests:
            stored = self.ledger.best(request.key, request.games) if self.ledger and not request.on_rows else None
            if stored and stored.games > request.done:
                request.totals = stored
            if request.done > request.games:
                raise ValueError("a request cannot be for fewer games than it has played")
            if request.done == request.games:
                vars(request).pop("simulators", None)
                steps.append(_Step(request, None, request.games * len(request.studies)))
            else:
                yield from self._chunks(request, steps)

    def _chunks(self, request: Request, steps: deque[_Step]) -> Iterator[Task]:
        base, *others = request.studies
        repeats = [index for index, other in enumerate(others, 1) if other.identity == base.identity]
        plan = Plan(request.simulators, self.mode(request.check), request.on_rows is not None, repeats)
        del request.simulators  # they are large, and the request may be kept long after it is filled
        if request.totals and not plan.can_extend(request.totals):
            request.totals = None
        payload = b""
        if isinstance(self._pool, Threads):
            for simulator in plan.simulators:
                self._load(simulator, plan.mode)
        else:
            payload = self._pool.payload(request.studies, plan)

        request.seconds = 0
        first, designs, kind = request.done, len(request.studies), _kind(request)
        stored, unpaced = first * designs, 1 if any(study.searches for study in request.studies) else _FIRST_CHUNK
        while first < request.games:
            pace = plan.pace or self._pace.get(kind)
            fitting = self._pool.chunk_seconds / pace if pace else unpaced
            games = min(max(1, int(fitting / designs)), plan.most_games, request.games - first)
            steps.append(_Step(request, first, stored, kind))
            yield Task(plan, first, games, payload)
            first, stored = first + games, 0

    def _load(self, simulator: Simulator, mode: Mode) -> None:
        kernel = kernel_for(simulator.game, simulator.mode(mode))
        if kernel.needs_compiling:
            how = " with checks" * mode.check + " for tree search" * simulator.mode(mode).search
            self.progress.say(f"Compiling {simulator.game.title}{how}. This happens once, and takes up to a minute.")
        if not kernel.ready:
            self.timing.compile_seconds += kernel.load()


def _kind(request: Request) -> object:
    """Requests of one kind take about as long a game."""
    tables = {(s.source.name, *((p.base, repr(p.search)) for p in s.lineup)) for s in request.studies}
    return request.check, frozenset(tables)
