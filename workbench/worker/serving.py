"""The worker's loop, and its watch for a game that hangs."""

import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO

from ...sim.engine.schema.errors import InputError, Problem, source_line
from .. import jobs
from ..answers import Ready, Refusal
from . import applying, exploring, measuring, opening, playtesting, reporting, seating
from .kernels import is_compiling
from .link import Cancelled, Link

_HANDLERS: dict[type[jobs.Job], Callable[[Any, Link], None]] = {
    jobs.Measure: measuring.measure,
    jobs.Headline: measuring.headline,
    jobs.WarmUp: measuring.warm_up,
    jobs.Rewrite: applying.rewrite,
    jobs.Examine: reporting.examine,
    jobs.Compare: reporting.compare_versions,
    jobs.Sweep: exploring.sweep_points,
    jobs.Tune: exploring.tune_design,
    jobs.FindGames: seating.find_games,
    jobs.Sit: seating.sit,
    jobs.Playtest: playtesting.compare_plays,
}
_POLL = 0.5
_SPINNING_POLLS = 6


def serve(source: BinaryIO, target: BinaryIO) -> None:
    link, waiting = Link(target), queue.SimpleQueue[tuple[int, jobs.Job]]()
    in_hand: list[jobs.Job] = []
    signal.signal(signal.SIGINT, link.on_interrupt)
    threading.Thread(target=_listen, args=(source, link, waiting), daemon=True).start()
    threading.Thread(target=_watch, args=(link, in_hand), daemon=True).start()
    while True:
        link.send(Ready(opening.wear()))
        link.job, job = waiting.get()
        link.step = None
        in_hand.append(job)
        try:
            _HANDLERS[type(job)](job, link)
        except Cancelled:
            pass
        except InputError as error:
            link.send(Refusal(error.details))
        except Exception as error:
            traceback.print_exc()
            link.send(Refusal((Problem(f"This stopped on an error. {type(error).__name__}: {error}"),)))
        in_hand.clear()


def _listen(source: BinaryIO, link: Link, waiting: "queue.SimpleQueue[tuple[int, jobs.Job]]") -> None:
    try:
        while True:
            number, job = pickle.load(source)
            if job is None:
                link.cancel(number)
            else:
                waiting.put((number, job))
    finally:
        os._exit(0)  # the server has gone


def _watch(link: Link, in_hand: list[jobs.Job]) -> None:
    limit = 2 * float(os.environ.get("TABLETUNE_HANG_SECONDS", 10))
    spinning = 0
    while True:
        before = time.process_time()
        time.sleep(_POLL)
        now, since = time.process_time(), link.watched_since
        # A busy machine slows the wall's clock down, but a game that waits for something uses no other.
        if since and in_hand and (now - since[0] > limit or time.monotonic() - since[1] > 10 * limit):
            link.send(Refusal((_hang(in_hand[0], limit),)))
            os._exit(0)
        # Nothing can stop a thread that is inside a compiled game that hangs, except the end of its process.
        spinning = spinning + 1 if not in_hand and not is_compiling() and now - before > _POLL / 10 else 0
        if spinning > _SPINNING_POLLS:
            os._exit(0)


def _hang(job: jobs.Job, seconds: float) -> Problem:
    frames = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
    said = f"The game ran for over {seconds:g} seconds without getting anywhere, so it was stopped."
    for frame in reversed(frames):
        if frame.filename.startswith(str(job.design.folder)) and frame.lineno:
            name, source = os.path.relpath(frame.filename, job.design.folder), source_line(frame.filename, frame.lineno)
            text = f"{said} Is there a loop that never ends, near {name}, line {frame.lineno}?\n  {source}"
            return Problem(text, file=frame.filename, line=frame.lineno)
    return Problem(said)
