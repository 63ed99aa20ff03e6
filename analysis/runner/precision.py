"""Play until intervals are narrow enough."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

from ...sim.engine.schema.limits import MAX_GAMES
from ...sim.engine.schema.params import Param
from ..stats.estimates import Estimate
from ..storage.folder import Folder
from .request import Request
from .runner import Runner

_FIRST_LOOK = 1000


def check_precision(precision: float | None) -> None:
    if precision is not None:
        Param(None, "", 0.000001, 0.5, kind=float).validate(precision, "--precision")


def checkpoints(games: int, precision: float | None, cap: int | None) -> Iterator[int]:
    """The numbers of games at which to look. They are fixed, so that where a run stops depends on width alone."""
    if precision is None:
        yield games
        return
    check_precision(precision)
    for step in count():
        games = min(cap or MAX_GAMES, int(float(f"{_FIRST_LOOK * math.sqrt(2) ** step:.1e}")))
        yield games
        if games == (cap or MAX_GAMES):
            return


def is_precise(estimates: Iterable[Estimate | None], precision: float) -> bool:
    return all(e is None or e.half_width <= precision for e in estimates)


def fill(
    runner: Runner,
    request: Request,
    precision: float | None,
    cap: int | None,
    watched: Callable[[Request], Iterable[Estimate | None]],
    folder: Folder | None = None,
    **described: Any,
) -> None:
    """Play a request's games or, with `precision`, as many as it takes to narrow the `watched` estimates.

    A result `folder` lists the request, as `described`, before its games are played.
    """
    for games in checkpoints(request.games, precision, cap):
        request.games = games
        if folder:
            folder.record([{"key": request.key, "games": games, **described}])
        runner.one(request, request.studies[0].title)
        if precision is None or is_precise(watched(request), precision):
            return
    runner.progress.say(f"Stopped at --games {request.games}, before reaching --precision {precision}.")
