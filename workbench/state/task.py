"""A kind of work, with how far it has come and its latest answers."""

from collections.abc import Callable
from typing import Any, TypeVar

from ...sim.engine.schema.errors import Problem
from ..answers import Refusal, Status
from ..jobs import Job
from .lane import Lane, Order

T = TypeVar("T")


class Task:
    """Answers outlast their job, so that a screen can go on showing them. Each keeps the job that it answers."""

    def __init__(self, lane: Lane, changed: Callable[[], None]) -> None:
        self._lane, self._changed = lane, changed
        self._order: Order | None = None
        self._answers: dict[type, tuple[Job, Any]] = {}
        self._then: Callable[[], None] = lambda: None
        self.job: Job | None = None
        self.status: Status | None = None
        self.problems: tuple[Problem, ...] = ()
        self.was_cut_short = False

    @property
    def is_running(self) -> bool:
        return self._order is not None

    def answer(self, kind: type[T]) -> T | None:
        answer: T | None = self._answers.get(kind, (None, None))[1]
        return answer

    def asked(self, kind: type) -> Job | None:
        """The job that the latest answer of this kind came from."""
        return self._answers.get(kind, (None, None))[0]

    def is_about(self, kind: type, key: str) -> bool:
        job = self.asked(kind)
        return job is not None and job.design.key == key

    def forget(self, kind: type | None = None) -> None:
        self._answers = {other: kept for other, kept in self._answers.items() if kind not in (None, other)}

    def start(
        self,
        job: Job,
        doing: str,
        heard: Callable[[object], None] = lambda answer: None,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """`then` is called if the job comes to its end, and not if it is cancelled."""

        def hear(answer: object) -> None:
            if isinstance(answer, Status):
                self.status = answer
            elif isinstance(answer, Refusal):
                self.problems = answer.problems
            else:
                self._answers[type(answer)] = job, answer
            heard(answer)
            self._changed()

        def end() -> None:
            if self._order is order:
                self._order, self.status, self.was_cut_short = None, None, not order.is_wanted
                self._changed()
                if order.is_wanted:
                    self._then()

        self._order = order = Order(job, hear, end)
        self._then = then
        self.job, self.status, self.problems, self.was_cut_short = job, Status(doing), (), False
        self._lane.submit(order)
        self._changed()

    def afterwards(self, then: Callable[[], None]) -> None:
        """In place of the `then` that the job in hand was started with."""
        self._then = then

    def cancel(self) -> None:
        if self.is_running:
            self._lane.cancel()
