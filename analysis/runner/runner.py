"""Turn requests for games into chunks, and chunks back into totals."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

from ...sim.engine.kernel import Mode, is_shipped, kernel_for
from ...sim.engine.schema.errors import GameError, InputError
from ...sim.engine.schema.params import Param
from ...sim.engine.schema.records import Words
from ...sim.engine.simulator import Simulator
from ..results.result import Result, Timing, about_loops
from ..storage.ledger import Ledger
from ..study.practice import practices_of
from ..study.study import Study
from .chunks import Chunk, Plan
from .loops import Watch, causes, is_watched
from .pacing import games_in_a_chunk, is_small, kind_of, wary_of_loops
from .pool import Task, Threads
from .progress import Progress
from .request import Request
from .teaching import Teacher

if TYPE_CHECKING:
    from .cluster import Cluster

_SECONDS_OF_SILENCE = 2
_MOST_TRAINED_AHEAD = 50  # requests, whose learners the cache can all hold


class Options(TypedDict, total=False):
    """How games are played. None of these changes a figure."""

    jobs: int | None  # threads; by default, one for each usable core
    cluster: str | None  # the address of a Dask scheduler
    jit: bool  # False runs the rules as plain Python
    progress: bool | Progress  # True shows progress on stderr; a Progress of the caller's own is told it instead


@dataclass(frozen=True)
class _Step:
    """What the next chunk to come back is for. A request that needs no games has one step, with no chunk."""

    request: Request
    first: int | None
    stored: int  # games that the request had before, which count as progress at its first step
    kind: object = None
    plan: Plan | None = None


class Runner:
    """Plays requests, resuming from its ledger if it has one. Use it in a `with` block."""

    def __init__(self, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        self.ledger: Ledger | None = None
        self.timing = Timing()
        shown = options.get("progress", False)
        self.progress = shown if isinstance(shown, Progress) else Progress(shown)
        self.jit, self._address, jobs = options.get("jit", True), options.get("cluster"), options.get("jobs")
        if jobs is not None:
            Param(1, "", 1, 1024).validate(jobs, "--jobs")
        self._pool: Threads | Cluster = Threads(jobs, self.jit)
        self.teacher = Teacher(jobs, self.progress, self._load)
        self._exits = ExitStack()
        self._pace: dict[object, float] = {}  # seconds a game in the latest chunk, by the kind of request
        self._watches: dict[str, Watch] = {}  # of the designs that have had unfinished games
        self._loops_told = False

    def __enter__(self) -> Self:
        if self._address:
            if not find_spec("distributed"):
                raise InputError('--cluster needs Dask. Install tabletune with its extra: pip install ".[cluster]"')
            from .cluster import connect

            self._pool = self._exits.enter_context(connect(self._address, self.progress.say))
            self.teacher.cluster = self._pool.train
        return self

    def __exit__(self, *_: object) -> None:
        self.teacher.close()
        self.progress.clear()
        self._exits.close()

    @property
    def workers(self) -> int:
        return self._pool.workers

    @property
    def compiles_here(self) -> bool:
        return self.jit and not self._address

    def spares_a_compile(self, study: Study, check: bool = False) -> bool:
        """Whether a few games are sooner played in plain Python: a designer's own game, just after an edit."""
        if not self.jit or is_shipped(study.game) or study.learns or study.searches:
            return False
        return kernel_for(study.game.seating(study.lineup), self.mode(check)).needs_compiling

    def one(self, request: Request, label: str = "Playing") -> Request:
        return self.all([request], label)[0]

    def all(self, requests: list[Request], label: str) -> list[Request]:
        return list(self.play(requests, sum(request.games * len(request.studies) for request in requests), label))

    def results(self, studies: Sequence[Study], games: int, label: str) -> list[Result]:
        requests = self.play((Request([study], games) for study in studies), games * len(studies), label)
        return [request.results(self.timing)[0] for request in requests]

    def mode(self, check: bool = False) -> Mode:
        return Mode(self.jit, check)

    def simulator(self, study: Study) -> Simulator:
        """One that can play: any learners that it seats are trained."""
        return self.teacher.teach(study, study.simulator(), self.ledger)

    def play_one(self, plan: Plan, number: int) -> Words:
        """The row of one game, played here, under the same watch as any other."""

        def task() -> Iterator[Task]:
            self._load(plan.simulators[0], plan.mode)
            yield Task(plan, number, 1)

        (chunk,) = Threads(1, self.jit).run(task())
        assert chunk.rows is not None
        return chunk.rows

    def play(self, requests: Iterable[Request], total: int, label: str) -> Iterator[Request]:
        """Each request in turn, as soon as it is filled. `total` is all their games, for the progress bar."""
        steps: deque[_Step] = deque()
        started, preparing, before = time.perf_counter(), self._seconds_not_playing, self.timing.simulate_seconds
        done = played = 0

        def already_filled() -> Iterator[Request]:
            nonlocal done
            while steps and steps[0].first is None:
                done += steps[0].stored
                self.look_for_loops(steps[0].request, total)
                yield steps.popleft().request

        chunks = self._pool.run(self._tasks(requests, steps), is_small(requests, total, self._pace))
        try:
            for chunk in chunks:
                yield from already_filled()
                step = steps.popleft()
                if step.request.refusal:
                    continue
                games = self._take(step, chunk, total)
                done, played = done + step.stored + games, played + games
                seconds = time.perf_counter() - started - (self._seconds_not_playing - preparing)
                self.timing.simulate_seconds = before + seconds
                self.progress.update(label, done, played, max(total, done), seconds)
                if step.request.refusal or step.request.done == step.request.games:
                    yield step.request
            yield from already_filled()
        finally:
            chunks.close()
            self.progress.clear()

    @property
    def _seconds_not_playing(self) -> float:
        return self.timing.compile_seconds + self.teacher.seconds

    def _take(self, step: _Step, chunk: Chunk, total: int) -> int:
        """Add a chunk to its request. Returns how many games it played, over all designs."""
        request, games = step.request, chunk.totals.games * len(step.request.studies)
        self._pace[step.kind] = chunk.seconds / games
        request.totals = request.totals + chunk.totals if request.totals else chunk.totals
        request.seconds += chunk.seconds
        self.look_for_loops(request, total, chunk)
        if not request.totals:
            assert step.plan
            step.plan.given_up = True
            return games
        if request.on_rows and chunk.rows is not None and step.first is not None:
            request.on_rows(step.first, chunk.rows)
        if self.ledger and (request.done == request.games or self.ledger.due):
            self.ledger.store(request.key, request.totals, partial=request.done < request.games)
        return games

    def look_for_loops(self, request: Request, total: int, latest: Chunk | None = None) -> None:
        """Find out why a request's games were stopped, and refuse it if that is to go on through `total` games."""
        for index, tally in enumerate(request.totals.tallies if request.totals else ()):
            study = request.studies[index]
            if not is_watched(study) or not (unfinished := tally.total("unfinished")):
                continue
            watch = self._watches.setdefault(study.identity, Watch(study, self.mode(request.check), self.simulator))
            if latest:
                new = latest.totals.tallies[index]
                watch.catch_up(tally.games - new.games, unfinished - new.total("unfinished"))
                watch.examine(latest.unfinished[index])
            else:
                watch.catch_up(tally.games, unfinished)
            watch.rest()
            request.stops[index] = [stop for stop in watch.stops if stop.game < tally.games]
            refusal = watch.refusal(tally.games, max(total, study.games))
            if refusal and request.if_endless == "raise":
                raise GameError(refusal)
            if refusal and request.if_endless == "give up":
                request.refusal, request.totals = refusal, None
                return
            # A rare loop does not stop a run, but nobody should have to wait for its end to hear of it.
            cause = about_loops(*causes(request.stops[index]))
            if cause and not self._loops_told and self.timing.simulate_seconds > _SECONDS_OF_SILENCE:
                self._loops_told = True
                self.progress.say(cause)

    def _tasks(self, requests: Iterable[Request], steps: deque[_Step]) -> Iterator[Task]:
        """This runs on the pool's threads, a few chunks ahead of `play`."""
        for request in self._trained_ahead(map(self._resumed, requests)):
            if request.done == request.games:
                vars(request).pop("simulators", None)
                steps.append(_Step(request, None, request.games * len(request.studies)))
            else:
                yield from self._chunks(request, steps)

    def _resumed(self, request: Request) -> Request:
        stored = self.ledger.best(request.key, request.games) if self.ledger and not request.on_rows else None
        if stored and stored.games > request.done:
            request.totals = stored
        if request.done > request.games:
            raise ValueError("a request cannot be for fewer games than it has played")
        return request

    def _trained_ahead(self, requests: Iterator[Request]) -> Iterator[Request]:
        """Learners are trained for several at once, so that every worker has a training to do."""
        for first in requests:
            more = min(self.workers, _MOST_TRAINED_AHEAD) - 1 if any(study.learns for study in first.studies) else 0
            batch = [first, *islice(requests, more)]
            studies = (study for request in batch if request.done < request.games for study in request.studies)
            self.teacher.prepare((one for study in studies for one in practices_of(study)), self.ledger)
            yield from batch

    def _chunks(self, request: Request, steps: deque[_Step]) -> Iterator[Task]:
        base, *others = request.studies
        repeats = [index for index, other in enumerate(others, 1) if other.identity == base.identity]
        for study, simulator in zip(request.studies, request.simulators, strict=True):
            self.teacher.teach(study, simulator, self.ledger)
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
        first, stored, kind = request.done, request.done * len(request.studies), kind_of(request)
        watched = any(map(is_watched, request.studies))
        while first < request.games and not request.refusal:
            fitting = games_in_a_chunk(request, self._pool.chunk_seconds, plan.pace or self._pace.get(kind))
            games = min(fitting, plan.most_games, request.games - first)
            games = wary_of_loops(first, games) if watched else games
            steps.append(_Step(request, first, stored, kind, plan))
            yield Task(plan, first, games, payload)
            first, stored = first + games, 0

    def _load(self, simulator: Simulator, mode: Mode) -> None:
        kernel = kernel_for(simulator.game, simulator.mode(mode))
        if kernel.needs_compiling:
            how = " with checks" if mode.check else ""
            how += " for tree search" if simulator.mode(mode).search else ""
            how += " for the learner" if simulator.mode(mode).learner else ""
            self.progress.say(f"Compiling {simulator.game.title}{how}. This happens once, and takes up to a minute.")
        if not kernel.ready:
            self.timing.compile_seconds += kernel.load()
