"""One worker process, which does one job at a time. A new job takes the place of the one in hand."""

import asyncio
import pickle
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from ...sim.engine.schema.errors import Problem
from ..answers import Ready, Refusal, Status
from ..jobs import Job, WarmUp
from ..launching import new_worker

_GRACE = 5  # seconds for a cancelled job to stop by itself
_DIED = "The process that plays the games stopped, twice in a row. The game may be crashing it, or memory may be short."
_numbers = count(1)


@dataclass
class Order:
    job: Job
    hear: Callable[[object], None]
    end: Callable[[], None]
    number: int = field(default_factory=lambda: next(_numbers))
    tries: int = 0
    is_wanted: bool = True
    is_refused: bool = False


class _Process:
    """Threads carry its messages, since the event loops of Windows do not all have pipes."""

    def __init__(self, hear: Callable[["_Process", tuple[int, object] | None], None]) -> None:
        self.child = new_worker()
        self.outbox = queue.SimpleQueue[tuple[int, Job | None] | None]()
        self._loop, self._hear = asyncio.get_running_loop(), hear
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    def _write(self) -> None:
        assert self.child.stdin
        with suppress(OSError), self.child.stdin as pipe:
            while message := self.outbox.get():
                pickle.dump(message, pipe)
                pipe.flush()

    def _read(self) -> None:
        assert self.child.stdout
        with suppress(Exception), self.child.stdout as pipe:  # a killed process may leave half a message
            while True:
                self._loop.call_soon_threadsafe(self._hear, self, pickle.load(pipe))
        self.kill()
        self.child.wait()
        with suppress(RuntimeError):  # the server is closing
            self._loop.call_soon_threadsafe(self._hear, self, None)

    def kill(self) -> None:
        self.outbox.put(None)
        with suppress(OSError):
            self.child.kill()


class Lane:
    """With `rests_after`, its process ends when it has had nothing to do for so many seconds."""

    def __init__(self, rests_after: float | None = None) -> None:
        self._rests_after = rests_after
        self._process: _Process | None = None
        self._is_ready = self._is_compiling = False
        self._running: Order | None = None
        self._waiting: Order | None = None
        self._timer: asyncio.TimerHandle | None = None

    def submit(self, order: Order) -> None:
        self.cancel()
        self._waiting = order
        self._go_on()

    def cancel(self) -> None:
        """From now on, nothing that the job in hand sends is heard."""
        waiting, running, self._waiting = self._waiting, self._running, None
        if waiting:
            waiting.is_wanted = False
            waiting.end()
        if running and running.is_wanted and self._process:
            running.is_wanted = False
            self._process.outbox.put((running.number, None))
            self._after(_GRACE, self._insist)
            running.end()

    def close(self) -> None:
        self.cancel()
        self._kill()

    def _after(self, seconds: float | None, then: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, then)

    def _insist(self) -> None:
        if self._is_compiling:  # which the next job would only have to begin again
            self._after(_GRACE, self._insist)
        else:
            self._kill()
            self._go_on()

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
        self._process = self._running = None
        self._is_ready = self._is_compiling = False
        self._after(None, self._kill)

    def _go_on(self) -> None:
        if self._waiting is None:
            return
        self._process = self._process or _Process(self._hear)
        if self._is_ready:
            self._running, self._waiting, self._is_ready = self._waiting, None, False
            self._after(None, self._kill)
            self._process.outbox.put((self._running.number, self._running.job))

    def _hear(self, process: _Process, message: tuple[int, object] | None) -> None:
        if process is not self._process:
            return
        if message is None:
            self._died()
            return
        (number, answer), order = message, self._running
        if isinstance(answer, Ready):
            self._ready(answer.worn)
        elif order and order.number == number:
            self._is_compiling = isinstance(answer, Status) and answer.compiling
            order.is_refused |= isinstance(answer, Refusal)
            if order.is_wanted:
                order.hear(answer)

    def _ready(self, worn: float) -> None:
        order, self._running = self._running, None
        self._is_ready, self._is_compiling = True, False
        self._after(self._rests_after, self._kill)
        if order and order.is_wanted:
            order.end()
        # A fresh process gives back all the memory. It is best started while nobody is waiting.
        if order and not self._running and worn >= (2 if self._waiting else 1):
            self._kill()
            if self._rests_after is None:
                self._waiting = self._waiting or Order(WarmUp(order.job.design), lambda answer: None, lambda: None)
        self._go_on()

    def _died(self) -> None:
        order = self._running if self._running and self._running.is_wanted else self._waiting
        self._kill()
        if order is None:
            return
        order.tries += 1
        self._waiting = order if order.tries < 2 and not order.is_refused else None
        if self._waiting is None:
            if not order.is_refused:
                order.hear(Refusal((Problem(_DIED),)))
            order.end()
        self._go_on()
