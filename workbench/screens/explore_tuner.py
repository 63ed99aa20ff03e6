"""The tuner, from a form. Its targets and ranges are the study's own, so Findings and the commands see them too."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from ...analysis.stats.metrics import can_be_negative, is_fraction, scale_of
from ...analysis.study.targets import Range
from ...reports.words import unit_of
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import as_typed
from .. import jobs
from ..answers import Knob, Points
from ..state.bench import Bench
from ..widgets.basics import (
    box,
    button,
    command_button,
    empty,
    heading,
    icon_button,
    plain,
    progress,
    select,
    small,
    telling_why_not,
    text_field,
)
from ..widgets.figures import verdict_row
from ..widgets.following import follow, redraw
from .design_settings import slider_range
from .explore_parts import age_notice, games_menu, knob_menu, knobs_of, name_of, points_table

_RANGE = re.compile(r"\s*(-?[\d.]+?)\s*\.\.\s*(-?[\d.]+)\s*")


def _targets(bench: Bench) -> dict[str, Range]:
    """The study's own, or with none, the game's."""
    given = {key[8:]: value for key, value in bench.design.settings().items() if key.startswith("targets.")}
    own = {name: (ends[0], ends[1]) for name, ends in given.items() if name != "for_players" and _is_a_range(ends)}
    return own or {name: ends for name, ends in bench.outline.targets.items() if name != "unfinished"}


def _is_a_range(ends: object) -> bool:
    return isinstance(ends, list) and len(ends) == 2 and all(type(end) in (int, float) for end in ends)


def _set_target(bench: Bench, metric: str, ends: Range | None) -> None:
    # A study that sets one target loses the game's others, so those are written too.
    targets = _targets(bench) | {metric: ends}
    changes = {f"targets.{name}": its and [_tidy(end) for end in its] for name, its in targets.items()}
    bench.set_keys(changes, gesture=f"targets.{metric}")


def _tidy(number: float) -> float:
    return int(number) if number == int(number) else float(f"{number:.8g}")


def _tuned(bench: Bench) -> dict[str, Any]:
    return {key[5:]: value for key, value in bench.design.settings().items() if key.startswith("tune.")}


def tuner_pane(bench: Bench) -> None:
    def run() -> None:
        if not _tuned(bench):
            raise InputError("First add something that may change.")
        bench.tuning.forget()
        bench.tuning.start(jobs.Tune(bench.design, games()), "Starting the search")

    with box("tt-panel tt-form"):
        heading("What you want", 3)
        redraw(bench, lambda: list(_targets(bench)), partial(_target_rows, bench))
        heading("What may change", 3)
        redraw(bench, lambda: list(_tuned(bench)), partial(_knob_rows, bench))
        games = games_menu(bench, "tune games", "Games to judge a design on")
        with box("tt-row"):
            button("Find the smallest change", run, "main", "search").classes("tt-grow")
            command_button(bench, lambda: ["tune", bench.design.study, "--games", games()])
    with box("tt-panel tt-results"):
        progress(bench, bench.tuning)
        redraw(bench, lambda: (bench.tuning.answer(Points), bench.design.key), lambda state: _results(bench, state[0]))


def _target_rows(bench: Bench, metrics: list[str]) -> None:
    figures = {figure.metric: figure for figure in bench.figures.headline} if bench.figures else {}
    titles = bench.outline.metrics | {metric: figure.title for metric, figure in figures.items()}

    def add(metric: str) -> None:
        now = figures[metric].estimate if metric in figures else None
        usual = (0.4, 0.6) if is_fraction(metric) else (5, 15)
        _set_target(
            bench, metric, (math.floor(now.value * 0.8), math.ceil(now.value * 1.1)) if now and now.value > 2 else usual
        )

    for metric in metrics:
        name = metric.partition("_players.")[2] or metric
        if name not in titles:
            small(f"{metric} is set in the study file.")
            continue
        times, (low, high) = scale_of(name), _targets(bench)[metric]
        now = figures.get(metric)
        most = max(high, now.estimate.value if now and now.estimate else 0) * times
        top = min(100, max(10, 2 * most)) if is_fraction(name) else max(1, 2 * most)
        bounds = (
            min(low * times, -top if can_be_negative(name) else 0),
            math.ceil(top),
            10 ** math.floor(math.log10(top / 20)),
        )

        def ends(metric: str = metric, times: int = times) -> Range | None:
            wanted = _targets(bench).get(metric)
            return wanted and (_tidy(wanted[0] * times), _tidy(wanted[1] * times))

        def put(new: Range | None, metric: str = metric, times: int = times) -> None:
            _set_target(bench, metric, new and (new[0] / times, new[1] / times))

        title = titles[name] + (f", with {metric.partition('_')[0]} players" if name != metric else "")
        _range_row(bench, title, unit_of(name).strip(), bounds, ends, put, partial(_now, bench, metric))
    free = {metric: title for metric, title in titles.items() if metric not in metrics}
    select(free, "Add a target", None, add, with_input=True)


def _now(bench: Bench, metric: str) -> str:
    figures = bench.figures.headline if bench.figures and bench.is_fresh else []
    return next((f"now {figure.text}" for figure in figures if figure.metric == metric), "")


def _knob_rows(bench: Bench, keys: list[str]) -> None:
    knobs = {key: knob for key, knob in knobs_of(bench).items() if key != "players" and not key.startswith("bot.")}

    def add(key: str) -> None:
        param = knobs[key].param
        values: Any = (
            "{:g}..{:g}".format(*slider_range(param)) if param.takes_numbers else list(param.choices) or [False, True]
        )
        bench.set_keys({f"tune.{key}": values})

    for key in keys:
        if key in knobs and _RANGE.fullmatch(str(_tuned(bench)[key])):
            _knob_row(bench, knobs[key])
            continue
        with box("tt-row tt-nowrap"):
            ui.label(f"{name_of(knobs[key]) if key in knobs else key}: {as_typed(_tuned(bench)[key])}").classes(
                "tt-grow"
            )
            icon_button("close", f"Remove {key}", partial(bench.set_keys, {f"tune.{key}": None}))
    knob_menu({key: knob for key, knob in knobs.items() if key not in keys}, "Add something that may change", None, add)


def _knob_row(bench: Bench, knob: Knob) -> None:
    def ends() -> Range | None:
        found = _RANGE.fullmatch(str(_tuned(bench).get(knob.key)))
        return (_tidy(float(found[1])), _tidy(float(found[2]))) if found else None

    def put(new: Range | None) -> None:
        bench.set_keys({f"tune.{knob.key}": new and f"{_tidy(new[0])}..{_tidy(new[1])}"}, gesture=knob.key)

    def now() -> str:
        return f"now {as_typed(knobs_of(bench).get(knob.key, knob).param.default)}"

    low, high, step = slider_range(knob.param)
    _range_row(
        bench, name_of(knob), "", (low, min(high + (high - low) // 2, knob.param.bounds[1]), step), ends, put, now
    )


def _range_row(
    bench: Bench,
    title: str,
    unit: str,
    bounds: tuple[float, float, float],
    ends: Callable[[], Range | None],
    put: Callable[[Range | None], None],
    now: Callable[[], str],
) -> None:
    """A range to drag, with its ends to type beside it."""

    def typed() -> None:
        with telling_why_not():
            try:
                low, high = sorted(float(field.value.replace(",", ".").replace("−", "-")) for field in fields)
                _tidy(high - low)
            except (ValueError, OverflowError):
                raise InputError(f"The ends of {title} must be numbers.") from None
            if (low, high) != ends():
                put((low, high))

    def dragged(event: Any) -> None:
        with telling_why_not():
            put((event.args["min"], event.args["max"]))

    def show(new: Range | None) -> None:
        if new:
            slider.props["min"], slider.props["max"] = min(bounds[0], new[0]), max(bounds[1], new[1])
            slider.value = {"min": new[0], "max": new[1]}
            fields[0].value, fields[1].value = map(as_typed, new)

    with box("tt-range"):
        with box("tt-row tt-nowrap"):
            ui.label(f"{title} ({unit})" if unit else title).classes("tt-grow")
            follow(bench, now, small("").classes("tt-keep").set_text)
            icon_button("close", f"Remove {title}", partial(put, None))
        with box("tt-row tt-nowrap"):
            fields = [text_field("")]
            slider = ui.range(min=bounds[0], max=bounds[1], step=bounds[2]).props("dense label").classes("tt-grow")
            slider.on("change", dragged)
            fields.append(text_field(""))
        for field, end in zip(fields, ("from", "to"), strict=True):
            field.classes("tt-number").on("blur", typed).on("keydown.enter", typed).props["aria-label"] = (
                f"{title}, {end}"
            )
        follow(bench, ends, show)


def _results(bench: Bench, found: Points | None) -> None:
    if found is None or found.before is None:
        advice = (
            "Drag each target to what you want, say what may change, and the tuner looks for the least that does it."
        )
        with empty("tune", "Say what you want", advice):
            return
    age_notice(bench, bench.tuning)
    for verdict in found.verdicts:
        verdict_row(verdict)
    targeted = [metric for metric, figure in found.before.figures.items() if figure.target]
    points_table(bench, "Design", [found.before, *(point for point in found.points if point.changes)], targeted)
    small(plain(" ".join(["Each was measured again on fresh games, which the search never saw.", *found.notes])))
