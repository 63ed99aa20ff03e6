"""Notice when a designer's plain Python draws on unseeded chance, or reads the clock."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from .schema.errors import GameError, Problem, at_line

CHANCE = (
    "It draws on chance that differs from run to run, so one design would not play the same twice, and a comparison "
    "would find effects that are not there. For a fixed layout use scramble(seed, index), or random.Random(seed). "
    "For chance in each game, use roll() or pick() in setup()."
)
CLOCK = "It reads the clock, so one design would not play the same twice. Make it a parameter."
_CLOCKS = {"time", "time_ns", "now", "utcnow", "today", "localtime", "gmtime"}
_MAKERS_OF_CHANCE = ("random", "secrets", "uuid")


def _is_the_designers(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    installed = any(folder in frame.f_code.co_filename for folder in ("site-packages", "dist-packages"))
    return not installed and package != "tabletune" and package not in sys.stdlib_module_names


def _is_a_clock(function: Any) -> bool:
    owner = function.__self__
    return function.__name__ in _CLOCKS and getattr(owner, "__name__", "") in ("time", "datetime", "date")


@contextmanager
def refusing_chance(and_the_clock: bool) -> Iterator[None]:
    """Raises GameError afterwards, with the line. A generator that is seeded within the block is welcome."""
    seeded: set[Any] = set()
    found: list[Problem] = []

    def blame(frame: FrameType, why: str) -> None:
        while frame.f_back and frame.f_globals.get("__name__") in _MAKERS_OF_CHANCE:
            frame = frame.f_back
        if _is_the_designers(frame):
            found.append(at_line(frame.f_code.co_filename, frame.f_lineno, why))

    def watch(frame: FrameType, event: str, called: Any) -> None:
        if event == "call" and frame.f_code is random.Random.seed.__code__:
            mark = seeded.discard if frame.f_locals["a"] is None else seeded.add
            mark(frame.f_locals["self"])
        elif event == "c_call" and not found:
            owner = called.__self__
            unseeded = isinstance(owner, random.Random) and owner not in seeded
            if called.__name__ == "urandom" or (unseeded and called.__name__ in ("random", "getrandbits")):
                blame(frame, CHANCE)
            elif and_the_clock and _is_a_clock(called):
                blame(frame, CLOCK)

    if sys.getprofile() is not None:  # a profiler is at work, and a thread has room for only one
        yield
        return
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
    if found:
        raise GameError(found[0])
