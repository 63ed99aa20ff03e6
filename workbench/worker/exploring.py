"""Sweeps, a rough one first, and the tuner."""

import math
from typing import Any

from ...analysis.results.result import Result
from ...analysis.stats.metrics import weighed_card
from ...analysis.study.axes import read_axes
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import as_typed
from .. import jobs
from ..answers import Point, Points
from .kernels import kernel_of, wait_for
from .link import Link
from .opening import open_study, ready_study
from .wording import figure_of, shown_metrics, verdicts_of

_MOST_POINTS = 400
_MOST_FIGURES = 60
_ROUGH = 10  # times fewer games
_FEWEST_GAMES = 200


def _point(changes: dict[str, Any], words: str, result: Result) -> Point:
    # Of the figures for each card, only those of the cards that change are of interest here.
    cards = tuple(f".{key.split('.')[1]}" for key in changes if key.count(".") > 1)
    worths = [f"worth.{card}" for card in result.worths if f".{card}" in cards]
    others = [
        m
        for m in result.metrics
        if (m.count(".") < 2 and not weighed_card(m)) or (m.count(".") == 2 and m.endswith(cards))
    ]
    metrics = list(dict.fromkeys([*worths, *shown_metrics(result), *others]))[:_MOST_FIGURES]
    status = "met" if result.met else "missed" if result.missed else "too close to call"
    return Point(changes, words, {metric: figure_of(result, metric) for metric in metrics}, status)


def sweep_points(job: jobs.Sweep, link: Link) -> None:
    from ...analysis import sweep
    from ...reports.findings.recommendation import recommendation_findings

    study = open_study(job.design, link)
    if any(key.endswith(".file") for key in job.vary):
        raise InputError("To sweep over several files, use the command tabletune sweep.")
    if (size := math.prod(map(len, read_axes(study, job.vary, "", fine=False)))) > _MOST_POINTS:
        raise InputError(f"That makes {size:,} designs, and the most here is {_MOST_POINTS}. Take fewer values.")
    wait_for(kernel_of(study), link)
    for games in (job.games // _ROUGH, job.games) if job.games >= _FEWEST_GAMES * _ROUGH else (job.games,):
        done, points = sweep(study, job.vary, games=games, progress=link), []
        for point in done.points:
            link.check()
            words, result = ", ".join(map(as_typed, point.set.values())), point.result
            points.append(
                _point(point.set, words, result) if result else Point(point.set, words, {}, "", str(point.error))
            )
        advice = verdicts_of(recommendation_findings(done)) if games == job.games else []
        link.send(Points(points, games, job.games, [*done.notes, *done.warnings], advice))


def tune_design(job: jobs.Tune, link: Link) -> None:
    from ...analysis import tune
    from ...reports.findings.tuning import tuning_findings

    study = ready_study(job.design, link)
    done = tune(study, games=job.games, progress=link)
    points = [_point(one.set, one.words, one.result) for one in (done.best, *done.alternatives)]
    verdicts, before = verdicts_of(tuning_findings(done)), _point({}, "As it is", done.before)
    link.send(Points(points, done.best.result.games, done.best.result.games, done.notes, verdicts, before))
