"""Collect all that is wrong with a study, so that the designer hears it at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from ...sim.engine.schema.errors import InputError, Problem


class Problems:
    """`origins` says where each key was set: in which file, or by which flag."""

    def __init__(self, origins: Mapping[str, str]) -> None:
        self._origins = origins
        self.found: dict[Problem, None] = {}  # in order, and each once

    def add(self, key: str, problem: str | Problem) -> None:
        found = Problem(problem) if isinstance(problem, str) else problem
        if origin := self._origins.get(key):
            file = origin if PurePath(origin).suffix else None
            found = replace(found, text=f"{origin}: {found.text}", file=found.file or file)
        self.found[replace(found, key=found.key or key or None)] = None

    @contextmanager
    def about(self, key: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            for problem in error.details:
                self.add(key, problem)

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*self.found)


@contextmanager
def found_in(**place: Any) -> Iterator[None]:
    """Give each problem that is raised within a file, a tab or the like."""
    try:
        yield
    except InputError as error:
        error.details = tuple(replace(problem, **place) for problem in error.details)
        raise
