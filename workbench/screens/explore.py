"""Explore: every value of a setting or two, or the smallest change that meets the targets."""

from functools import partial

from ..state.bench import Bench
from ..widgets.basics import box, button, heading, progress
from ..widgets.following import redraw
from .explore_sweep import sweep_pane
from .explore_tuner import tuner_pane

_PANES = {"Try a range": sweep_pane, "Meet my targets": tuner_pane}


def explore_screen(bench: Bench) -> None:
    chosen = bench.forms.get("explore", next(iter(_PANES)))

    def choose(title: str) -> None:
        nonlocal chosen
        chosen = bench.forms["explore"] = title
        look()

    def draw(state: tuple[str, bool]) -> None:
        with box("tt-page-head"):
            heading("Explore")
            with box("tt-tabs tt-switch").props("role=tablist"):
                for title in _PANES:
                    tab = button(title, partial(choose, title), "quiet").classes("tt-tab").props("role=tab")
                    tab.props["aria-selected"] = str(title == chosen).lower()
        progress(bench, bench.applying, cancels=False)
        if state[1]:
            with box("tt-two"):
                _PANES[chosen](bench)
        else:
            progress(bench, bench.live, cancels=False)

    look = redraw(bench, lambda: (chosen, bool(bench.outline.knobs)), draw, "tt-page tt-broad")
