"""Collect all that is wrong with a study, so that the designer hears it at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ...sim.engine.schema.errors import InputError


class Problems:
    """`origins` says where each key was set."""

    def __init__(self, origins: Mapping[str, str]) -> None:
        self._origins = origins
        self._found: list[str] = []

    def add(self, key: str, problem: str) -> None:
        origin = self._origins.get(key)
        self._found.append(f"{origin}: {problem}" if origin else problem)

    @contextmanager
    def about(self, key: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            for problem in error.problems:
                self.add(key, problem)

    def raise_any(self) -> None:
        if self._found:
            raise InputError(*dict.fromkeys(self._found))
