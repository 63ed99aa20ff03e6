"""A figure with its interval, and a verdict."""

import math
import re
from collections.abc import Callable, Sequence

from nicegui import ui

from ...analysis.stats.estimates import Estimate
from ...reports.words import range_of
from ..answers import Figure, Verdict
from .basics import box, plain, small

_STATUS = {"met": ("fine", "On target"), "missed": ("problem", "Off target")}
_SEVERITY = {"problem": "Problem", "watch": "Watch", "unsettled": "Unsettled", "fine": "Fine"}
_INTERVAL = re.compile(r"(\([-+−\d.,?]+ to [-+−\d.,?]+\))")


def chip(text: str, tone: str = "unsettled") -> ui.label:
    return ui.label(text).classes(f"tt-chip {tone}")


def status_chip(status: str) -> None:
    if status:
        tone, words = _STATUS.get(status, ("unsettled", "Too close to call"))
        chip(words, tone)


def scale(ends: Sequence[float], margin: float = 0.08) -> Callable[[float], float]:
    """From a value to a percentage of a track that holds all of `ends`."""
    finite = [end for end in ends if math.isfinite(end)] or [0]
    low, width = min(finite), (max(finite) - min(finite)) or 1
    return lambda value: round(100 * min(1, max(0, margin + (1 - 2 * margin) * (value - low) / width)), 1)


def _ends(*estimates: Estimate | None) -> list[float]:
    return [end for one in estimates if one for end in (one.low, one.high)]


def track(figure: Figure, at: Callable[[float], float] | None = None, mark: float | None = None) -> None:
    """The interval as a bar, on the target as a band, with the pinned version's figure as a ring."""
    now, before = figure.estimate, figure.before
    if now is None:
        return
    near = [now.value * 0.9, now.value * 1.1] if not figure.target else figure.target
    at = at or scale([*_ends(now, before), *near, *([] if mark is None else [mark])])

    def place(classes: str, low: float, high: float) -> None:
        box(classes, "i").style(f"left: {at(low)}%; right: {100 - at(high):.1f}%")

    with box("tt-gauge").props("aria-hidden=true"):
        if figure.target:
            place("tt-band", *figure.target)
        if mark is not None:
            place("tt-tick", mark, mark)
        place("tt-spread", now.low, now.high)
        if before:
            place("tt-ring", before.value, before.value)
        place("tt-dot", now.value, now.value)


def change_line(figure: Figure, is_final: bool = True) -> None:
    if change := figure.change:
        words = f"{change.text}," if figure.is_real else f"No clear change{'' if is_final else ' yet'}"
        line = ui.label(f"{words} from {figure.before_text}").classes(
            "tt-change tt-real" if figure.is_real else "tt-change"
        )
        line.props["title"] = f"The change is {change.text}" + (f" ({change.interval})" if change.interval else "")


def figure_card(figure: Figure, is_final: bool = True) -> None:
    with box("tt-figure") as card:
        card.props["data-metric"] = figure.metric
        ui.label(figure.title).classes("tt-figure-title")
        with box("tt-figure-line"):
            ui.label(figure.text).classes("tt-figure-value")
            small(figure.interval).classes("tt-interval tt-grow").props["title"] = "Where the true figure likely lies"
            status_chip(figure.status)
        track(figure, mark=0 if figure.metric == "first_player_advantage" else None)
        with box("tt-figure-foot"):
            change_line(figure, is_final)
            if figure.target:
                small(f"Target {range_of(figure.target, figure.metric)}").classes("tt-target")


def seat_rows(seats: Sequence[Figure]) -> None:
    at = scale(
        [end for seat in seats for end in (*_ends(seat.estimate, seat.before), 0.85 / len(seats), 1.15 / len(seats))]
    )
    is_split = all(seat.metric.startswith("win_share") for seat in seats)
    with box("tt-seats"):
        for number, seat in enumerate(seats, 1):
            ui.label(f"Seat {number}").classes("tt-muted")
            with box():
                track(seat, at, 1 / len(seats) if is_split and len(seats) > 1 else None)
            ui.label(seat.text).classes("tt-numeric").props["title"] = seat.interval


def figure_cell(figure: Figure | None) -> None:
    with box("tt-numeric", "td"):
        if figure:
            ui.label(figure.text).classes("tt-missed" if figure.status == "missed" else "")
            small(figure.interval)


def prose(lead: str, evidence: str) -> ui.element:
    """Intervals step back, so that a sentence can be read without them."""
    with box("tt-prose") as made:
        ui.label(f"{lead} " if lead else "").classes("tt-strong")
        for index, part in enumerate(_INTERVAL.split(plain(evidence))):
            ui.label(part).classes("tt-small" if index % 2 else "")
    return made


def verdict_row(verdict: Verdict, more: Callable[[Verdict], object] | None = None) -> None:
    with box(f"tt-verdict {verdict.severity}"):
        chip(_SEVERITY[verdict.severity], verdict.severity)
        with box("tt-grow"):
            prose(verdict.lead, verdict.evidence)
            if verdict.reminder:
                small(verdict.reminder)
            if more:
                more(verdict)
