"""What the sweep and the tuner share."""

from collections.abc import Callable, Sequence
from functools import partial

from nicegui import ui

from ..answers import Knob, Point, Points
from ..state.bench import Bench
from ..state.task import Task
from ..widgets.basics import box, button, notice, select
from ..widgets.figures import figure_cell, status_chip

_NOT_OF_THE_DESIGN = ("games", "title", "seed", "max_turn_steps", "rotate_seats")
_FEWER_GAMES = (500, 2000, 10_000, 50_000)


def knobs_of(bench: Bench) -> dict[str, Knob]:
    knobs = [*bench.outline.knobs, *bench.outline.cell_knobs]
    knobs.sort(key=lambda knob: (not knob.group) + 2 * knob.key.startswith("bot."))
    return {knob.key: knob for knob in knobs if knob.key not in _NOT_OF_THE_DESIGN and knob.param.kind is not str}


def name_of(knob: Knob) -> str:
    return f"{knob.group}: {knob.label.lower()}" if knob.group[:1].isupper() else knob.label


def knob_menu(knobs: dict[str, Knob], label: str, value: str | None, chosen: Callable[[str], object]) -> ui.select:
    return select({key: name_of(knob) for key, knob in knobs.items()}, label, value, chosen, with_input=True)


def games_menu(bench: Bench, form: str, label: str) -> Callable[[], int]:
    own = int(bench.outline.value("games") or 1)
    options = {games: f"{games:,}" for games in sorted({*_FEWER_GAMES, own})}
    menu = select(options, label, bench.forms.get(form, min(own, 10_000)), partial(bench.forms.__setitem__, form))
    return lambda: int(menu.value or own)


def age_notice(bench: Bench, task: Task) -> None:
    if task.answer(Points) and not task.is_about(Points, bench.design.key):
        with notice("unsettled", "history"):
            ui.label("The design has changed since these were played. Taking one sets only the values that it names.")


def points_table(bench: Bench, first: str, points: Sequence[Point], metrics: Sequence[str]) -> None:
    titles = {metric: figure.title for point in points for metric, figure in point.figures.items()}
    with box("tt-scroll"), box("tt-table", "table"):
        with box(tag="tr"):
            for index, title in enumerate([first, *(titles.get(metric, "") for metric in metrics), "", ""]):
                with box("tt-numeric" if index else "", "th"):
                    ui.label(title)
        for point in points:
            with box(tag="tr"):
                with box("tt-strong", "td"):
                    ui.label(point.words)
                if point.error:
                    with box("tt-missed", "td").props(f"colspan={len(metrics) + 2}"):
                        ui.label(point.error)
                    continue
                for metric in metrics:
                    figure_cell(point.figures.get(metric))
                with box(tag="td"):
                    status_chip(point.status)
                with box(tag="td"):
                    if point.changes:
                        take = button("Take", partial(bench.apply, point.changes))
                        take.props["aria-label"] = f"Take {point.words}"
