"""The report of a sweep: curves for one key, heat maps for two, and a ranking for more."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from ...analysis.influence import influence
from ...analysis.sweeping import Sweep
from .. import charts
from ..document import Block, Cell, Chart, Document, Note, Table, section
from ..sweep_findings import estimate_at, setting, sweep_findings, swept_metrics
from ..words import counted, is_fraction, label_of, listing, range_of, sentence
from .common import axis_label, could_find, subtitle, target_of, what_it_rests_on

_MOST_ROWS = 500


def _points(sweep: Sweep, metric: str) -> pd.DataFrame:
    table, scale = sweep.table[sweep.table["games"] > 0], 100 if is_fraction(metric) else 1
    ends = {name: table[metric + end] * scale for name, end in (("value", ""), ("low", ".low"), ("high", ".high"))}
    frame = table[sweep.keys].assign(**ends, met=table["targets"] == "met")
    return frame.replace([float("inf"), float("-inf")], float("nan"))


def sweep_chart(sweep: Sweep, metric: str) -> Chart:
    keys, points, label = sweep.keys, _points(sweep, metric), axis_label(metric)
    target, title = target_of(sweep.study, metric), f"{sentence(label_of(metric))} by {listing(keys, 4)}"
    alt = f"{title}. It runs from {points['value'].min():.3g} to {points['value'].max():.3g}."
    numeric = [key for key in keys if points[key].dtype.kind in "if"]
    if len(keys) == 1 and numeric:
        frame = points.sort_values(keys[0])
        return Chart(
            title, alt, frame, partial(charts.curves, frames={"": frame}, x=keys[0], y=label, target=target), 3
        )
    if len(keys) == 1:
        frame = points.assign(
            **{keys[0]: [f"{n} ✓" if met else str(n) for n, met in zip(points[keys[0]], points["met"], strict=True)]}
        )
        draw = partial(charts.intervals, frame=frame, x=label, target=target)
        return Chart(title, alt, points, draw, charts.intervals_height(len(frame)))
    if len(keys) == 2 and len(points) * 4 >= points[keys[0]].nunique() * points[keys[1]].nunique():
        grid, met = (points.pivot(index=keys[0], columns=keys[1], values=column) for column in ("value", "met"))
        draw = partial(charts.heat_map, grid=grid, x=keys[1], y=keys[0], unit=label, marked=met.eq(True), upward=True)
        return Chart(title, alt, points, draw, min(4.6, 1.7 + 0.32 * len(grid)))
    ranking = influence(sweep, metric)
    swings = list(ranking["swing"] * (100 if is_fraction(metric) else 1))
    x = "Swing in " + axis_label(metric, change=True).removeprefix("Change in ")
    draw = partial(charts.bars, names=list(ranking["key"]), values=swings, x=x, solid=list(ranking["clear"]))
    title = f"Which keys move the {label_of(metric)}"
    return Chart(
        title,
        f"{title}, strongest first: {listing(ranking['key'])}.",
        ranking,
        draw,
        charts.intervals_height(len(swings)),
    )


def _metric(sweep: Sweep, metric: str) -> Iterator[Block]:
    chart = sweep_chart(sweep, metric)
    yield chart
    if wanted := sweep.study.targets.at(sweep.study.players).get(metric):
        yield Note(f"The target is {range_of(wanted, metric)}. A ring or a tick marks a point that meets every target.")
    if "swing" in chart.data:
        yield Note(
            "A swing is how far the figure moves over a key's values, in a fit where the keys' effects add up. "
            "A hollow bar could be noise."
        )
    widest = sweep.table.loc[[(sweep.table[f"{metric}.high"] - sweep.table[f"{metric}.low"]).idxmax()]].iloc[0]
    yield could_find(f"{int(widest['games']):,} games a point", {metric: [estimate_at(widest, metric)]})


def _tables(sweep: Sweep, metrics: list[str]) -> Iterator[Block]:
    played = sweep.table[sweep.table["games"] > 0].astype(object)
    if len(played) > _MOST_ROWS:
        played = played.sort_values("targets", key=lambda status: status != "met", kind="stable").head(_MOST_ROWS)
        yield Note(f"These are the first {_MOST_ROWS}, those that meet the targets first. results.csv has them all.")
    rows = [
        [*(str(row[key]) if isinstance(row[key], str | bool) else row[key] for key in sweep.keys),
         *(Cell.of(estimate_at(row, metric), metric) for metric in metrics), row["targets"]]
        for _, row in played.iterrows()
    ]  # fmt: skip
    headings = [*sweep.keys, *(sentence(label_of(metric)) for metric in metrics), "Targets"]
    yield Table("Every point", headings, rows, folded=len(rows) > 40)
    yield Note("Each point is judged at its own number of players.")
    if invalid := [[setting(point.set, sweep.keys), point.error] for point in sweep.points if point.error]:
        yield Table("Points that could not be played", ["Point", "Why"], invalid[:_MOST_ROWS])


def sweep_page(sweep: Sweep) -> Document:
    study, metrics = sweep.study, swept_metrics(sweep)
    sections = [one for m in metrics for one in section(m, sentence(label_of(m)), _metric(sweep, m))]
    sections += section("points", "The points", _tables(sweep, metrics))
    sections += section("assumptions", "What this rests on", what_it_rests_on(study))
    size = f"{counted(len(sweep.points), 'point')}, {counted(int(sweep.table['games'].sum()), 'game')}"
    title = study.values["title"] or f"{study.title}: a sweep of {listing(sweep.keys, 3)}"
    return Document(title, subtitle(study, size), sweep_findings(sweep), sections)
