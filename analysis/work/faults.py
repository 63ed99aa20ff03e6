"""Compiled code cannot say where it failed, so the failing game is played again in Python to find the line."""

import linecache
import sys
import threading
import traceback
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from types import FrameType

from ... import sim
from ...sim.engine.job import STEPS, STOP
from ...sim.engine.kernel import Mode
from ...sim.engine.simulator import Simulator, new_pulse

_ENGINE = Path(sim.__file__).parent / "engine"
_SECONDS_TO_REPEAT = 10


def _place(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The innermost line of the game's own code, from frames listed innermost first."""
    for frame, line in frames:
        path = Path(frame.f_code.co_filename)
        # The rules run as copies that belong to the engine's module; a game's views run as themselves.
        if frame.f_globals["__name__"].startswith((sim.__name__, "tabletune_custom")) and path.parent != _ENGINE:
            return f"\n  {path}, line {line}, in {frame.f_code.co_name}: {linecache.getline(str(path), line).strip()}"
    return ""


def _repeat(simulator: Simulator, number: int, mode: Mode, stuck_at: int | None) -> tuple[Exception | None, str]:
    failures: list[Exception] = []
    pulse = new_pulse()

    def play() -> None:
        try:
            simulator.play(number, 1, replace(mode, jit=False), pulse=pulse)
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=play, daemon=True)
    thread.start()
    for tenth in range(10 * _SECONDS_TO_REPEAT):
        thread.join(0.1)
        if not thread.is_alive() or (stuck_at is not None and pulse[STEPS] >= stuck_at and tenth >= 5):
            break
    pulse[STOP] = 1
    if failures:
        return failures[0], ""
    frame = sys._current_frames().get(thread.ident or 0)
    return None, _place(traceback.walk_stack(frame)) if frame and stuck_at is not None else ""


def explain_crash(error: Exception, simulator: Simulator, number: int, mode: Mode) -> str:
    return describe_failure((_repeat(simulator, number, mode, None)[0] if mode.jit else None) or error, number)


def describe_failure(error: Exception, number: int) -> str:
    place = _place(reversed(list(traceback.walk_tb(error.__traceback__))))
    what = str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
    return f"Game {number} failed: {what or 'an assertion does not hold'}.{place}"


def explain_hang(simulator: Simulator, number: int, steps: int, mode: Mode, seconds: float) -> str:
    return (
        f"Game {number} hangs: step {steps + 1} has not ended in {seconds:g} seconds, so a rule or a bot "
        f"probably loops for ever.{_repeat(simulator, number, mode, steps)[1]}"
    )
