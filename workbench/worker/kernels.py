"""Compile a game on a thread of its own, so that the worker can take the next edit meanwhile."""

import threading
import time
from concurrent.futures import Future

from ...analysis.runner.pool import in_background
from ...analysis.study.study import Study
from ...sim.engine.kernel import Kernel, Mode, kernel_for
from ..answers import Status
from .link import Link

_loading: dict[Kernel, Future[None]] = {}


def kernel_of(study: Study) -> Kernel:
    simulator = study.simulator()
    return kernel_for(simulator.game, simulator.mode(Mode()))


def is_compiling() -> bool:
    return any(not future.done() for future in list(_loading.values()))


def wait_for(kernel: Kernel, link: Link) -> None:
    if not kernel.needs_compiling:
        return
    if kernel not in _loading:
        _loading[kernel] = Future()
        threading.Thread(target=_load, args=(kernel, _loading[kernel]), daemon=True).start()
    link.send(Status("Compiling the game, once, for a minute or so"))
    while not _loading[kernel].done():
        time.sleep(0.03)
        link.check()
    _loading.pop(kernel).result()


def _load(kernel: Kernel, future: Future[None]) -> None:
    try:
        list(in_background(lambda: [kernel.load()], lambda: None))  # whose thread has the stack that Numba needs
        future.set_result(None)
    except Exception as error:
        future.set_exception(error)
