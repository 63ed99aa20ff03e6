"""Turn orders for games into chunks, and chunks back into totals."""

import hashlib
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypedDict, Unpack

from ...sim.engine.kernel import Mode, kernel_for
from ...sim.engine.params import Param
from ...sim.engine.records import Words
from ...sim.engine.simulator import Simulator
from ..paired import Difference
from ..ratios import Schema
from ..result import Result, Timing
from ..study import Study
from ..tally import Totals
from .chunks import Plan, parcel
from .ledger import Ledger
from .pool import Cluster, Task, Threads, connect
from .progress import Progress

_FIRST_CHUNK = 8
# Up to here, starting joblib costs more than a second core saves in the quickest games.
_SMALL_JOB = 2000


class Options(TypedDict, total=False):
    """How games are played. None of these changes a figure."""

    jobs: int | None  # threads; by default, one for each usable core
    cluster: str | None  # the address of a Dask scheduler
    jit: bool  # False runs the rules as plain Python
    progress: bool  # True shows progress on stderr


@dataclass(eq=False)
class Order:
    """Games 0 to `games - 1`, played by each of `studies`. Later ones are paired with the first."""

    studies: Sequence[Study]
    games: int
    tag: Any = None
    on_rows: Callable[[int, Words], None] | None = None
    check: bool = False
    name: str = ""  # its key in a ledger; by default, a hash of its designs
    totals: Totals | None = None  # what has been played so far
    seconds: float = 0  # of one core, on the games played for this order

    @property
    def key(self) -> str:
        return self.name or hashlib.sha256("".join(s.identity for s in self.studies).encode()).hexdigest()[:32]

    @cached_property
    def simulators(self) -> list[Simulator]:
        return [study.simulator() for study in self.studies]

    @property
    def packed(self) -> bytes:
        assert self.totals is not None
        return self.totals.packed

    @property
    def done(self) -> int:
        return self.totals.games if self.totals else 0

    def results(self, timing: Timing | None = None) -> list[Result]:
        assert self.totals is not None
        schemas = map(Schema, self.simulators)
        return [Result(*parts, timing) for parts in zip(self.studies, self.totals.tallies, schemas, strict=True)]

    def differences(self, timing: Timing | None = None) -> list[Difference]:
        assert self.totals is not None
        base, *others = self.results(timing)
        return [Difference(base, *pair) for pair in zip(others, self.totals.crosses, strict=True)]


def usable_cores(small_job: bool) -> int:
    if small_job:
        return os.cpu_count() or 1
    import joblib

    return int(joblib.cpu_count())


class Lab:
    """Plays orders, resuming from its ledger if it has one. Use it in a `with` block."""

    def __init__(self, ledger: Ledger | None = None, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        self.ledger, self.timing, self.played = ledger, Timing(), 0
        self.progress = Progress(options.get("progress", False))
        self.jit, self._address, self._jobs = (
            options.get("jit", True),
            options.get("cluster"),
            options.get("jobs"),
        )
        if self._jobs is not None:
            Param(1, "", 1, 1024).validate(self._jobs, "--jobs")
        self._cluster: Cluster | None = None
        self._exits = ExitStack()
        self._pace: dict[object, float] = {}  # seconds a game, in the latest chunk

    def __enter__(self) -> Self:
        if self._address:
            self._cluster = self._exits.enter_context(connect(self._address, self.progress.say))
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.clear()
        self._exits.close()

    @property
    def workers(self) -> int:
        return self._cluster.workers if self._cluster else self._jobs or usable_cores(small_job=False)

    def one(self, order: Order, label: str = "Playing") -> Order:
        (order,) = self.play([order], order.games * len(order.studies), label)
        return order

    def results(self, studies: Sequence[Study], games: int, label: str) -> list[Result]:
        orders = self.play((Order([study], games) for study in studies), games * len(studies), label)
        return [order.results(self.timing)[0] for order in orders]

    def mode(self, check: bool = False) -> Mode:
        return Mode(self.jit, check)

    def play_one(self, plan: Plan, number: int) -> Words:
        """The row of one game, played here, under the same watch as any other."""

        def task() -> Iterator[Task]:
            self._load(plan.simulators[0], plan.mode)
            yield plan, b"", number, 1

        (chunk,) = Threads(1).run(task())
        assert chunk.rows is not None
        return chunk.rows

    def _load(self, simulator: Simulator, mode: Mode) -> None:
        kernel = kernel_for(simulator.game, simulator.mode(mode))
        if kernel.needs_compiling:
            self.progress.say(f"Compiling {simulator.game.title}. This happens once, and takes up to a minute.")
        if not kernel.ready:
            self.timing.compile_seconds += kernel.load()

    def play(self, orders: Iterable[Order], total: int, label: str) -> Iterator[Order]:
        """Each order in turn, as soon as it is filled. `total` is all their games, for the progress bar."""
        small = total <= _SMALL_JOB and self._jobs is None
        pool = self._cluster or Threads(self._jobs or usable_cores(small))
        # What the chunks to come are for. An order that needs no games has an entry of its own, with -1.
        waiting: deque[tuple[Order, int]] = deque()
        started, compiling, done, played = time.perf_counter(), self.timing.compile_seconds, 0, 0

        def already_filled() -> Iterator[Order]:
            nonlocal done
            while waiting and waiting[0][1] < 0:
                done += waiting[0][0].games * len(waiting[0][0].studies)
                yield waiting.popleft()[0]

        def seconds() -> float:
            return time.perf_counter() - started - (self.timing.compile_seconds - compiling)

        before = self.timing.simulate_seconds
        chunks = pool.run(self._tasks(orders, waiting, pool), alone=small and self._is_quick(orders))
        try:
            for chunk in chunks:
                yield from already_filled()
                order, first = waiting.popleft()
                games = chunk.totals.games * len(order.studies)
                done += games + (first * len(order.studies) if not order.seconds else 0)
                played, self.played = played + games, self.played + games
                self._pace[_pace_key(order)] = chunk.seconds / games
                order.totals = order.totals + chunk.totals if order.totals else chunk.totals
                order.seconds += chunk.seconds
                if order.on_rows and chunk.rows is not None:
                    order.on_rows(first, chunk.rows)
                if self.ledger and (order.done == order.games or self.ledger.due):
                    self.ledger.store(order.key, order.totals, partial=order.done < order.games)
                self.timing.simulate_seconds = before + seconds()
                self.progress.update(label, done, played, max(total, done), seconds())
                if order.done == order.games:
                    yield order
            yield from already_filled()
        finally:
            getattr(chunks, "close", lambda: None)()
            self.progress.clear()

    @staticmethod
    def _is_quick(orders: Iterable[Order]) -> bool:
        return isinstance(orders, list) and not any(study.searches for o in orders for study in o.studies)

    def _tasks(
        self, orders: Iterable[Order], waiting: deque[tuple[Order, int]], pool: Threads | Cluster
    ) -> Iterator[Task]:
        for order in orders:
            stored = self.ledger.best(order.key, order.games) if self.ledger and not order.on_rows else None
            if stored and stored.games > order.done:
                order.totals = stored
            if order.done == order.games:
                vars(order).pop("simulators", None)  # many such orders may wait, and these are large
                waiting.append((order, -1))
                continue
            mode, keep_rows = self.mode(order.check), order.on_rows is not None
            plan = Plan(order.simulators, mode, keep_rows)
            order.seconds = 0
            packed = parcel(order.studies, mode, keep_rows) if self._cluster else b""
            for simulator in () if self._cluster else plan.simulators:
                self._load(simulator, mode)
            first, designs = order.done, len(order.studies)
            while first < order.games:
                pace = self._pace.get(_pace_key(order))
                fitting = pool.chunk_seconds / pace if pace else _FIRST_CHUNK
                count = min(max(1, int(fitting / designs)), plan.most_games, order.games - first)
                waiting.append((order, first))
                yield plan, packed, first, count
                first += count


def _pace_key(order: Order) -> object:
    """Orders with the same key take about as long a game."""
    return order.check, tuple({(s.source.name, tuple(s.values["bots"])) for s in order.studies})
