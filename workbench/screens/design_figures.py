"""The figures beside the design, against the pinned version's."""

from functools import partial

from nicegui import ui

from ...reports.words import counted, sentence
from ..answers import Figures
from ..state.bench import Bench
from ..widgets.basics import box, button, command_button, heading, link, notice, select, small
from ..widgets.charts import histogram
from ..widgets.components import Chart
from ..widgets.figures import figure_card, seat_rows
from ..widgets.following import follow, redraw

_MOST_PINNABLE = 30
_FEW_GAMES = 200
_POINT = "A point here is one win in a hundred games."
_MINUTES = "Minutes follow from the time for each action, in Settings."


def _state(bench: Bench) -> tuple[str, str, float | None]:
    """A word for where the figures stand, the same in full, and how much of the work is done."""
    figures, status = bench.figures, bench.live.status or bench.applying.status
    if bench.problems:
        return (
            "refused",
            "Old figures: this design cannot be played" if figures else "Nothing to play yet",
            0,
        )
    if not (figures and bench.is_fresh):
        doing = status.text if status else "Waiting"
        return "old", f"Old figures. {doing}…" if figures else f"{doing}…", None
    if figures.is_final:
        return (
            "final",
            f"{counted(figures.games, 'game')} by {figures.bots}"
            + (f". {status.text}" if status and status.text else ""),
            1,
        )
    rough = "Very rough: " if figures.games < _FEW_GAMES else ""
    if status and status.text:
        return "rough", f"{rough}{counted(figures.games, 'game')}. {status.text}", status.done
    return "rough", f"{rough}{figures.games:,} of {figures.of:,} games so far", figures.games / figures.of


def figures_pane(bench: Bench) -> ui.element:
    """Returns the place for the design's problems, above the figures."""
    with box("tt-panel tt-figures", "aside").props('aria-label="Figures"') as pane:
        with box("tt-figures-head"):
            with box("tt-row"):
                heading("Figures", 2).classes("tt-grow")
                redraw(
                    bench,
                    lambda: (
                        bench.pinned and bench.pinned.number,
                        bench.is_pinned,
                        len(bench.history.versions),
                        bool(bench.figures),
                        bench.design.key,
                    ),
                    lambda _: _pin(bench),
                )
                command_button(bench, lambda: ["run", bench.design.study, *_games_so_far(bench)])
            words = small("").classes("tt-state")
            bar = ui.linear_progress(0, show_value=False, size="4px").props("rounded instant-feedback")
        with box("tt-figures-body") as scrolled:
            top = box("tt-contents")
        with scrolled, box("tt-stack") as body:
            redraw(bench, lambda: [bench.figures.stand_in, *bench.figures.warnings] if bench.figures else [], _caveats)
            redraw(bench, lambda: bench.figures, _headline, "tt-headline")
            with box("tt-charts") as charts:
                with box():
                    heading("How long it takes", 3)
                    lengths = Chart("How many games have each length", 140)
                with box():
                    heading("Who wins", 3)
                    redraw(bench, lambda: bench.figures.seats if bench.figures else [], seat_rows)
            foot = small("")
            link("See what is wrong, and how to mend it", f"/d/{bench.id}/findings")

    def show_state(state: tuple[str, str, float | None]) -> None:
        pane.props["data-state"], words.text, bar.value = state[0], state[1], state[2] or 0
        bar.props["indeterminate"], words.props["title"] = state[2] is None, state[1]
        body.visible = bench.figures is not None or state[0] != "refused"
        body.classes(**{"add" if state[0] in ("old", "refused") else "remove": "tt-old"})

    def show_charts(figures: Figures | None) -> None:
        charts.visible = figures is not None
        if figures:
            lengths.put(option=histogram(figures.unit, figures.lengths, figures.lengths_before))
            foot.text = f"{sentence(counted(figures.players, 'player'))}, played by {figures.bots}. {_POINT}"
            foot.text += f" {_MINUTES}" if figures.unit.lower() == "minutes" else ""

    follow(bench, lambda: _state(bench), show_state)
    follow(bench, lambda: bench.figures, show_charts)
    return top


def _games_so_far(bench: Bench) -> list[object]:
    figures = bench.figures
    return ["--games", figures.games] if figures and bench.is_fresh and figures.games != figures.of else []


def _pin(bench: Bench) -> None:
    def pin(number: int) -> None:
        bench.pin(bench.history[number] if number else bench.history.add(bench.design, "A draft that was pinned"))

    if not (bench.pinned and bench.figures):
        return
    if not bench.is_pinned:
        button("Pin these", partial(pin, 0), "quiet", "push_pin").props["title"] = "See later edits against them"
        return
    versions = [*bench.history.versions[-_MOST_PINNABLE:], bench.pinned]
    options = {version.number: f"against version {version.number}" for version in reversed(versions)}
    menu = select({0: "Pin the design as it is now"} | options, "", bench.pinned.number, pin)
    menu.props('borderless aria-label="The pinned version"', remove="outlined").classes("tt-pin")


def _caveats(texts: list[str]) -> None:
    for text in filter(None, texts):
        with notice("watch"):
            ui.label(text)


def _headline(figures: Figures | None) -> None:
    if figures is None:
        for _ in range(3):
            box("tt-skeleton")
        return
    for figure in figures.headline:
        if figure.metric != "unfinished" or figure.estimate is None or figure.estimate.value or figure.is_real:
            figure_card(figure, figures.is_final)
