"""A sweep, from a form."""

from functools import partial
from typing import Any

from nicegui import ui

from ...reports.words import counted
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import as_typed
from .. import jobs
from ..answers import Figure, Knob, Points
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
    text_field,
)
from ..widgets.charts import figures_along
from ..widgets.components import Chart
from ..widgets.figures import verdict_row
from ..widgets.following import follow, redraw
from .design_settings import slider_range
from .explore_parts import age_notice, games_menu, knob_menu, knobs_of, name_of, points_table

_USUAL_VALUES = 9
_COLUMNS = 3


def _usual_values(knob: Knob) -> str:
    param = knob.param
    if not param.takes_numbers:
        return ", ".join(param.choices or ("false", "true"))
    low, high, step = slider_range(param)
    step *= max(1, round((high - low) / step / (_USUAL_VALUES - 1)))
    return ", ".join(as_typed(param.kind(round(low + n * step, 6))) for n in range(int((high - low) / step + 1e-9) + 1))


def _studys_own(bench: Bench) -> list[list[str]]:
    own = {key[6:]: value for key, value in bench.design.settings().items() if key.startswith("sweep.")}
    listed = {
        key: ", ".join(map(as_typed, value)) if isinstance(value, list) else str(value) for key, value in own.items()
    }
    return [[key, values] for key, values in listed.items() if key in knobs_of(bench)][:2]


def sweep_pane(bench: Bench) -> None:
    axes: list[list[str]] = bench.forms.setdefault("axes", _studys_own(bench) or [["", ""]])

    def vary() -> dict[str, str]:
        return {key: values.replace(" to ", "..") for key, values in axes if key}

    def run() -> None:
        if not vary():
            raise InputError("First choose what to vary.")
        bench.sweep.forget()
        bench.sweep.start(jobs.Sweep(bench.design, vary(), games()), "Setting the designs up")

    def choose(axis: list[str], key: str) -> None:
        axis[:] = [key, _usual_values(knobs_of(bench)[key])] if key else ["", ""]
        fields.refresh()

    def set_second(second: list[list[str]]) -> None:
        axes[1:] = second
        fields.refresh()

    def command() -> list[object]:
        flags = [word for key, values in vary().items() for word in ("--vary", f"{key}={values}")]
        return ["sweep", bench.design.study, *flags, "--games", games()]

    @ui.refreshable
    def fields() -> None:
        for index, axis in enumerate(axes):
            with box("tt-row tt-nowrap"):
                label = "And also" if index else "What to vary"
                knob_menu(knobs_of(bench), label, axis[0], partial(choose, axis)).classes("tt-grow")
                if index:
                    icon_button("close", "Vary only one", partial(set_second, []))
            values = text_field("Its values, as 2, 4, 6 or 1 to 8", axis[1])
            values.on_value_change(lambda event, axis=axis: axis.__setitem__(1, event.value))
        if len(axes) == 1:
            button("Vary a second thing", partial(set_second, [["", ""]]), "quiet", "add")

    with box("tt-panel tt-form"):
        small("Plays the game at each value, with the same luck, so that you see the whole curve.")
        fields()
        games = games_menu(bench, "sweep games", "Games for each")
        with box("tt-row"):
            button("Play them all", run, "main", "play_arrow").classes("tt-grow")
            command_button(bench, command)
    with box("tt-panel tt-results"):
        progress(bench, bench.sweep)
        redraw(
            bench, lambda: bench.sweep.answer(Points) and bench.sweep.asked(Points), lambda job: _results(bench, job)
        )


def _results(bench: Bench, job: Any) -> None:
    if not isinstance(job, jobs.Sweep):
        with empty(
            "timeline", "See the whole range", "Choose a cost, a count or a number of the rules, and play them all."
        ):
            return
    knobs, keys = knobs_of(bench), list(job.vary)
    names = [name_of(knobs[key]) if key in knobs else key for key in keys]

    def found() -> Points:
        return bench.sweep.answer(Points) or Points([], 0, 0, [])

    def figures() -> dict[str, Figure]:
        return next((point.figures for point in found().points if point.figures), {})

    def titles() -> dict[str, str]:
        return {name: figure.title for name, figure in figures().items()}

    def metric() -> str:
        targeted = [name for name, figure in figures().items() if figure.target or name.startswith("worth.")]
        return next((name for name in (bench.forms.get("metric"), *targeted, *figures()) if name in figures()), "")

    def choose(name: str) -> None:
        bench.forms["metric"] = name
        bench.changed()

    def draw_chart(_: object) -> None:
        points = found().points
        labels = list(dict.fromkeys(as_typed(point.changes[keys[0]]) for point in points))
        lines: dict[str, list[tuple[int, Figure | None]]] = {}
        for index, point in enumerate(points):
            line = f"{names[1]} {as_typed(point.changes[keys[1]])}" if keys[1:] else ""
            lines.setdefault(line, []).append((index, point.figures.get(metric())))
        chart.put(option=figures_along(names[0], labels, lines))

    def draw_table(_: object) -> None:
        usual = [name for name in figures() if name != "unfinished"][:_COLUMNS]
        points_table(bench, ", ".join(names), found().points, list(dict.fromkeys([*usual, metric()])))
        played = f"{counted(len(found().points), 'design')}, with {found().games:,} of {found().of:,} games each."
        small(plain(" ".join([played, *found().notes])))

    redraw(bench, lambda: bench.design.key, lambda _: age_notice(bench, bench.sweep))
    redraw(bench, lambda: found().verdicts, lambda verdicts: list(map(verdict_row, verdicts)))
    with box("tt-row"):
        with box("tt-grow"):
            heading(" and ".join(names), 3)
            small(
                "Click a point to take that design. Bars show where the true figure likely lies, and green the target."
            )
        redraw(bench, titles, lambda options: select(options, "Show", metric(), choose).classes("tt-menu"))
    chart = Chart("The chosen figure at each value. The table below has the same.", 290)
    chart.on("pick", lambda event: bench.apply(found().points[event.args].changes))
    follow(bench, lambda: (found(), metric()), draw_chart)
    redraw(bench, lambda: (found(), metric()), draw_table)
