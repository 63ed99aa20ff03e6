"""Compiled code cannot say where it failed, so the failing game is played again in Python to find the line."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from types import FrameType

from ... import sim
from ...sim.engine.kernel import Mode
from ...sim.engine.loop.audit import ask_and_audit, verify_action
from ...sim.engine.loop.job import STEPS, STOP
from ...sim.engine.loop.playout import play_out
from ...sim.engine.schema.errors import CrashError, GameError, Problem, is_in_the_engine, source_line
from ...sim.engine.simulator import Simulator, Stopped, new_heartbeat

_SECONDS_TO_REPEAT = 10
_ACTIONS_SHOWN = 12


def _placed(text: str, number: int, frames: Iterable[tuple[FrameType, int]]) -> Problem:
    """A game's fault, at the innermost line of the game's own code. The frames are listed innermost first."""
    for frame, line in frames:
        file = frame.f_code.co_filename
        # The rules run as copies that belong to the engine's module; a game's views run as themselves.
        own = frame.f_globals.get("__name__", "").startswith((sim.__name__, "tabletune_custom"))
        if own and not is_in_the_engine(file):
            text += f"\n  {file}, line {line}, in {frame.f_code.co_name}: {source_line(file, line)}"
            return Problem(text, file=file, line=line, game=number)
    return Problem(text, game=number)


def _repeat(
    simulator: Simulator, number: int, mode: Mode, stuck_at: int | None
) -> tuple[Exception | None, list[tuple[FrameType, int]]]:
    """Play a game in Python. Returns its error, and where it was once it had reached step `stuck_at`."""
    failures: list[Exception] = []
    heartbeat = new_heartbeat()

    def play() -> None:
        try:
            simulator.play(number, 1, replace(mode, jit=False), heartbeat=heartbeat)
        except Stopped:
            pass
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=play, daemon=True)
    thread.start()
    try:
        for tenth in range(10 * _SECONDS_TO_REPEAT):
            thread.join(0.1)
            if not thread.is_alive() or (stuck_at is not None and heartbeat[STEPS] >= stuck_at and tenth >= 5):
                break
        frame = sys._current_frames().get(thread.ident or 0)
        return (failures[0], []) if failures else (None, list(traceback.walk_stack(frame)) if frame else [])
    finally:
        heartbeat[STOP] = 1
        if thread.is_alive():  # left to loop, it would slow a notebook for good
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))


def _decision(error: Exception, simulator: Simulator) -> str:
    """Which bot was deciding, if it was a check on its decision that failed."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    loop = next((frame.f_locals for frame in frames if frame.f_code is play_out.__code__), None)
    if loop is None or frames[-1].f_code not in (verify_action.__code__, ask_and_audit.__code__):
        return ""
    state = loop["state"]
    player = simulator.lineup[loop["job"].order[state.seat]]
    code = simulator.game.all_bots[player.base].choose.__code__
    text = f"\n  On turn {state.turns}, seat {state.seat + 1} was deciding, played by {player.name}"
    text += "." if is_in_the_engine(code.co_filename) else f" ({code.co_filename}, line {code.co_firstlineno})."
    if frames[-1].f_code is verify_action.__code__:
        label = partial(simulator.game.label, labels=simulator.labels)
        offered = [*map(label, state.actions[: state.offered].tolist())] or ["nothing"]
        shown = offered if len(offered) <= _ACTIONS_SHOWN else [*offered[:_ACTIONS_SHOWN], "..."]
        text += f" It chose {label(loop['action'])}, and legal() offers {', '.join(shown)}."
    return text


def explain_crash(error: Exception, simulator: Simulator, number: int, mode: Mode) -> CrashError:
    error = (_repeat(simulator, number, mode, None)[0] if mode.jit else None) or error
    problem = describe_failure(error, number)
    return CrashError(replace(problem, text=problem.text + _decision(error, simulator)))


def describe_failure(error: Exception, number: int) -> Problem:
    what = str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
    what = what or "an assertion does not hold"
    text = f"Game {number} failed: {what}{'' if what.endswith(('.', '?')) else '.'}"
    return _placed(text, number, reversed(list(traceback.walk_tb(error.__traceback__))))


def explain_hang(simulator: Simulator, number: int, steps: int, mode: Mode, seconds: float) -> GameError:
    text = (
        f"Game {number} hangs: step {steps + 1} has not ended in {seconds:g} seconds, so a rule or a bot "
        "probably loops for ever."
    )
    return GameError(_placed(text, number, _repeat(simulator, number, mode, steps)[1]))
