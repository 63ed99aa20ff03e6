"""Sweeps, a point at a time, and the tuner."""

import math
from typing import Any

from ...analysis.results.result import Result
from ...analysis.runner.loading import attempt
from ...analysis.runner.request import Request
from ...analysis.study.axes import check_values, grid, read_axes
from ...analysis.study.practice import ONE_TRAINING
from ...analysis.study.study import Study, at_players
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import as_typed
from .. import jobs
from ..answers import Point, Points, Status
from .kernels import kernel_of, wait_for
from .link import Link
from .opening import open_study
from .wording import figure_of, shown_metrics, verdicts_of

_MOST_POINTS = 400
_MOST_FIGURES = 60


def _point(changes: dict[str, Any], words: str, result: Result) -> Point:
    # Of the figures for each card, only those of the cards that change are of interest here.
    cards = tuple(f".{key.split('.')[1]}" for key in changes if key.count(".") > 1)
    others = [m for m in result.metrics if m.count(".") < 2 or (m.count(".") == 2 and m.endswith(cards))]
    metrics = list(dict.fromkeys([*shown_metrics(result), *others]))[:_MOST_FIGURES]
    status = "met" if result.met else "missed" if result.missed else "too close to call"
    return Point(changes, words, {metric: figure_of(result, metric) for metric in metrics}, status)


def _changed(study: Study, changes: dict[str, Any]) -> Study:
    return (at_players(study, changes["players"]) if "players" in changes else study).set(changes)


def sweep_points(job: jobs.Sweep, link: Link) -> None:
    study = open_study(job.design, link)
    if any(key.endswith(".file") for key in job.vary):
        raise InputError("To sweep over several files, use the command tabletune sweep.")
    axes = read_axes(study, job.vary, "", fine=False)
    if (size := math.prod(map(len, axes))) > _MOST_POINTS:
        raise InputError(f"That makes {size:,} designs, and the most here is {_MOST_POINTS}. Take fewer values.")
    for axis in axes:
        check_values(study, axis)
    wait_for(kernel_of(study), link)
    points, notes = list[Point](), [ONE_TRAINING] if study.learns else []
    with link.runner() as runner:
        for changes in grid(axes):
            link.check()
            words = ", ".join(map(as_typed, changes.values()))
            link.send(Status(f"Design {len(points) + 1} of {size}", len(points) / size))
            with link.watched():
                design = attempt(_changed, study, changes)
            if isinstance(design, str):
                points.append(Point(changes, words, {}, "", design))
            else:
                with link.after_each_chunk(lambda: None):
                    request = runner.one(Request([design], job.games, if_endless="give up"))
                refused = request.refusal and Point(changes, words, {}, "", request.refusal.text)
                points.append(refused or _point(changes, words, request.results()[0]))
            link.send(Points(points, size, job.games, notes))


def tune_design(job: jobs.Tune, link: Link) -> None:
    from ...analysis import tune
    from ...reports.findings.tuning import tuning_findings

    study = open_study(job.design, link)
    wait_for(kernel_of(study), link)
    done = tune(study, games=job.games, progress=link)
    points = [_point(one.set, one.words, one.result) for one in (done.best, *done.alternatives)]
    verdicts, before = verdicts_of(tuning_findings(done)), _point({}, "As it is", done.before)
    link.send(Points(points, len(points), done.best.result.games, done.notes, verdicts, before))
