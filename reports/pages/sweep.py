"""The report of a sweep: curves for one key, heat maps for two, and a ranking for more."""

import math
import shlex
from collections.abc import Iterator
from functools import partial

import pandas as pd

from ...analysis.commands.influence import influence
from ...analysis.commands.points import Sweep
from ...analysis.stats.metrics import is_fraction, scale_of, weighed_card
from ...analysis.study.targets import Range
from ...sim.engine.schema.params import as_typed
from ..findings.finding import Finding
from ..findings.recommendation import SECTION, recommendation_findings
from ..findings.sweep import estimate_at, setting, standing, sweep_findings, swept_metrics
from ..findings.worth import ABOUT_WORTH
from ..labels import named, title_of
from ..render import charts
from ..render.document import Block, Cell, Chart, Document, Note, Table, section
from ..words import counted, digits_for, listing, range_of, roughly, sentence
from .common import HOW_TO_READ, axis_label, subtitle, target_of, what_it_rests_on
from .sheets import notice

_MOST_ROWS = 500
_MOST_CELLS = 2_500  # of a heat map
_FIGURES = {"value": "", "low": ".low", "high": ".high"}


def _points(sweep: Sweep, metric: str) -> pd.DataFrame:
    """A column for each key, then the figure in the chart's units, and whether the point meets its targets."""
    table, scale = sweep.table, scale_of(metric)
    keys = {f"set.{key}" if key in (*_FIGURES, "met") else key: table[name] for key, name in sweep.columns.items()}
    figures = {name: table[metric + end].replace([math.inf, -math.inf], math.nan) for name, end in _FIGURES.items()}
    frame = pd.DataFrame(keys | {name: scale * column for name, column in figures.items()})
    return frame.assign(met=table["targets"] == "met")[table["games"] > 0]


def _one_key(sweep: Sweep, metric: str, title: str, alt: str) -> Chart:
    points, label = _points(sweep, metric), axis_label(sweep.study, metric)
    key = points.columns[0]
    target = _target(sweep, metric)
    if points[key].dtype.kind in "if":
        frame = points.sort_values(key)
        own = sweep.study.param(sweep.keys[0]).default
        now = own if isinstance(own, int | float) and frame[key].min() <= own <= frame[key].max() else None
        draw = partial(charts.curves, frames={"": frame}, x=sweep.keys[0], y=label, target=target, now=now)
        return Chart(title, alt, frame, draw, 3, unit=label)
    names = [as_typed(sweep.points[index].set[sweep.keys[0]]) for index in points.index]
    ticked = [f"{name} ✓" if met else name for name, met in zip(names, points["met"], strict=True)]
    shown = points.assign(**{key: ticked}).head(_MOST_ROWS // 5)
    draw = partial(charts.intervals, frame=shown, x=label, target=target)
    return Chart(title, alt, points, draw, charts.intervals_height(len(shown)), unit=label)


def _two_keys(sweep: Sweep, metric: str, title: str, alt: str) -> Chart | None:
    """None where the points are too scattered, or too many, to fill a grid."""
    points = _points(sweep, metric)
    up, across = points.columns[:2]
    if points[up].nunique() * points[across].nunique() > min(4 * len(points), _MOST_CELLS):
        return None
    distinct = points.drop_duplicates([up, across])
    grid, met = (distinct.pivot(index=up, columns=across, values=column) for column in ("value", "met"))
    (y, x), label = sweep.keys, axis_label(sweep.study, metric)
    digits, target = digits_for(_known_to(sweep, metric), points["value"].abs().max()), _target(sweep, metric)
    draw = partial(
        charts.heat_map, grid=grid, x=x, y=y, unit=label, marked=met.eq(True), upward=True, digits=digits, target=target
    )
    return Chart(title, alt, points, draw, min(4.6, 1.7 + 0.32 * len(grid)), unit=label)


def _ranking(sweep: Sweep, metric: str) -> Chart:
    ranking = influence(sweep, metric)
    swings = list(ranking["swing"] * scale_of(metric))
    x = "Swing in " + axis_label(sweep.study, metric, change=True).removeprefix("Change in ")
    draw = partial(charts.bars, names=list(ranking["key"]), values=swings, x=x, solid=list(ranking["clear"]))
    title = f"Which keys move {named(sweep.study, metric)}"
    alt = f"{title}, strongest first: {listing(ranking['key'])}."
    # The data's swings are not scaled to percent, as the chart's are.
    unit = "fraction of 1" if is_fraction(metric) else x
    return Chart(title, alt, ranking, draw, charts.intervals_height(len(swings)), unit=unit)


def sweep_chart(sweep: Sweep, metric: str) -> Chart:
    values = sweep.table[metric] * scale_of(metric)
    title = f"{sentence(title_of(sweep.study, metric))} by {listing(sweep.keys, 4)}"
    alt = f"{title}. It runs from {values.min():.3g} to {values.max():.3g}."
    if len(sweep.keys) == 1:
        return _one_key(sweep, metric, title, alt)
    return (len(sweep.keys) == 2 and _two_keys(sweep, metric, title, alt)) or _ranking(sweep, metric)


def _target_varies(sweep: Sweep, metric: str) -> bool:
    return "players" in sweep.keys and any(metric in ranges for ranges in sweep.study.targets.by_players.values())


def _target(sweep: Sweep, metric: str) -> Range | None:
    """A target that differs with the number of players is not one band, and is not drawn."""
    return None if _target_varies(sweep, metric) else target_of(sweep.study, metric)


def _known_to(sweep: Sweep, metric: str) -> float:
    """Half the width of the widest interval, in the chart's units."""
    widths = sweep.table[f"{metric}.high"] - sweep.table[f"{metric}.low"]
    return float(widths.max()) / 2 * scale_of(metric)


def _charts(sweep: Sweep, metrics: list[str]) -> Iterator[Block]:
    drawn = [sweep_chart(sweep, metric) for metric in metrics]
    yield from drawn
    if any("met" not in chart.data for chart in drawn):
        yield Note(
            "A swing is how far a figure moves over a key's values, in a fit where the keys' effects add up. "
            "A hollow bar could be noise."
        )
    elif any(point.status == "met" for point in sweep.points):
        yield Note("A ring or a tick marks a design that meets every target.")
    if any(map(weighed_card, metrics)):
        yield Note(ABOUT_WORTH)
    wanted = sweep.study.targets.at(sweep.study.players)
    ranges = {
        metric: "by number of players"
        if _target_varies(sweep, metric) or metric not in wanted
        else range_of(wanted[metric], metric)
        for metric in sweep.standings
        if metric in metrics or metric not in sweep.study.targets.implied
    }
    targets = "; ".join(f"{title_of(sweep.study, metric)}, {said}" for metric, said in ranges.items())
    yield Note(f"The targets: {targets}.")
    widest = [
        f"{title_of(sweep.study, metric)}, ±{roughly(half, 2)}{' points' if is_fraction(metric) else ''}"
        for metric in metrics
        if math.isfinite(half := _known_to(sweep, metric))
    ]
    if widest:
        yield Note(f"The widest intervals: {'; '.join(widest)}.")


def _row(sweep: Sweep, index: int, metrics: list[str]) -> list[Cell | str | float]:
    point = sweep.points[index]
    values = [point.set[key] for key in sweep.keys]
    return [
        *(value if type(value) in (int, float) else as_typed(value) for value in values),
        *(Cell.of(estimate_at(sweep, index, metric), metric) for metric in metrics),
        standing(point, partial(title_of, sweep.study)),
    ]


def _tables(sweep: Sweep, metrics: list[str]) -> Iterator[Block]:
    points = sweep.points
    played = [index for index, point in enumerate(points) if point.games]
    if len(played) > _MOST_ROWS:
        played = sorted(played, key=lambda index: (points[index].status == "missed", -points[index].room))[:_MOST_ROWS]
        yield Note(f"These are the first {_MOST_ROWS}, those that meet the targets first. results.csv has them all.")
    headings = [*sweep.keys, *(sentence(title_of(sweep.study, metric)) for metric in metrics), "Targets"]
    yield Table("Every design", headings, [_row(sweep, index, metrics) for index in played], folded=len(played) > 40)
    yield Note("All designs play the same seeds, and each is judged at its own number of players.")
    if invalid := [point for point in sweep.points if point.error]:
        rows = [[setting(point), point.error or ""] for point in invalid[:_MOST_ROWS]]
        yield Table("Designs that were not played", ["Design", "Why"], rows)


def _what_to_choose(sweep: Sweep, findings: list[Finding]) -> Iterator[Block]:
    advice = sweep.recommendation
    if advice is None or advice.is_today:
        return
    yield from findings
    words = [f"--set {shlex.quote(f'{key}={as_typed(value)}')}" for key, value in advice.set.items()]
    yield Note(f"To make this change in a copy of your own sheet: tabletune apply STUDY {' '.join(words)}")


def _subtitle(sweep: Sweep, size: str) -> str:
    """The usual one names the players, the bots and the seed, which a sweep may vary."""
    if varied := [key for key in ("players", "bots", "seed") if key in sweep.keys]:
        bots = "" if "bots" in varied else f" · bots: {listing(dict.fromkeys(sweep.study.values['bots']))}"
        return f"{size} · {listing(varied)} as swept{bots}"
    return subtitle(sweep.study, size)


def sweep_page(sweep: Sweep) -> Document:
    study, metrics = sweep.study, swept_metrics(sweep)
    advice = recommendation_findings(sweep)
    sections = section(SECTION, "What to choose", _what_to_choose(sweep, advice))
    sections += section("figures", "How the figures change", _charts(sweep, metrics))
    sections += section("points", "The designs", _tables(sweep, metrics))
    unswept = Note("The keys that are swept take the values above, in place of any given here.")
    sections += section("assumptions", "What this rests on", [unswept, *what_it_rests_on(study)])
    size = f"{counted(len(sweep.points), 'design')}, {counted(sum(point.games for point in sweep.points), 'game')}"
    title = study.values["title"] or f"{study.title}: a sweep of {listing(sweep.keys, 3)}"
    how = Note(f"A design is one setting of {listing(sweep.keys, 3)}. {HOW_TO_READ}")
    notes = [*(note for one in sweep.by_sheet for note in one.notes), *sweep.notes]
    opening: list[Block] = [*notice(notes, (text for one in sweep.by_sheet for text in one.warnings)), how]
    return Document(title, _subtitle(sweep, size), [*advice, *sweep_findings(sweep)], sections, opening=opening)
