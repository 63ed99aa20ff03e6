"""A job's link to the server: its answers, its progress, and word that it is no longer wanted."""

import _thread
import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from ...analysis.runner.progress import Progress, duration
from ...analysis.runner.runner import Runner
from ..answers import Status

_SECONDS_BETWEEN = 0.25


class Cancelled(BaseException):
    """Not an Exception, which the engine would take for a fault in the game."""


class Link(Progress):
    """The runner reports here after each chunk of games, which is where a job can stop."""

    def __init__(self, target: BinaryIO) -> None:
        super().__init__(False)
        self._target, self._sending = target, threading.Lock()
        self._thread = threading.current_thread()
        self._last_word = 0.0
        self.job = 0
        self.cancelled = 0  # the latest job that is not wanted
        self._is_interruptible = False
        self.on_chunk: Callable[[], None] | None = None
        self.watched_since: tuple[float, float] | None = None  # by the processor's clock, and by the wall's

    def send(self, answer: object) -> None:
        packed = pickle.dumps((self.job, answer))
        with self._sending:
            try:
                self._target.write(packed)
                self._target.flush()
            except OSError:
                os._exit(0)

    def runner(self, jit: bool = True) -> Runner:
        return Runner(progress=self, jit=jit)

    def check(self) -> None:
        if self.watched_since:
            self.watched_since = time.process_time(), time.monotonic()
        if self.cancelled >= self.job and threading.current_thread() is self._thread:
            raise Cancelled

    def cancel(self, job: int) -> None:
        """From another thread."""
        self.cancelled = job
        if self._is_interruptible:
            _thread.interrupt_main()

    def on_interrupt(self, *_: object) -> None:
        """The handler of SIGINT. Ctrl-C itself is the server's to answer."""
        if self._is_interruptible and self.cancelled >= self.job:
            self._is_interruptible = False
            raise Cancelled

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Around work that only reads. With 500 kinds of card, it would otherwise hold up the next edit."""
        self._is_interruptible = True
        try:
            self.check()
            yield
        finally:
            self._is_interruptible = False

    def say(self, words: str) -> None:
        self.send(Status(words, compiling=words.startswith("Compiling")))

    def update(self, label: str, done: int, played: int, total: int, seconds: float) -> None:
        self.check()
        if self.on_chunk:
            self.on_chunk()
        elif played and time.monotonic() - self._last_word > _SECONDS_BETWEEN:
            self._last_word = time.monotonic()
            left = f", about {duration((total - done) * seconds / played)} left" if seconds > 1 else ""
            text, part = f"{label}: {done:,} of {total:,} games{left}", done / total
            if step := self.step:  # which has many such parts, so a bar for each would keep starting again
                text, part = f"Step {step.number} of {step.of}, {step.doing}. {text}", (step.number - 0.5) / step.of
            self.send(Status(text, part))

    @contextmanager
    def after_each_chunk(self, then: Callable[[], None]) -> Iterator[None]:
        self.on_chunk = then
        try:
            yield
        finally:
            self.on_chunk = None

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Around a game's plain Python, in which the runner's own watch cannot see a hang."""
        outer, self.watched_since = self.watched_since, (time.process_time(), time.monotonic())
        try:
            yield
        finally:
            self.watched_since = outer and (time.process_time(), time.monotonic())
