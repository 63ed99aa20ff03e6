"""Which address shows which screen."""

from collections.abc import Callable

from fastapi import HTTPException
from nicegui import ui

from ...sim.engine.schema.errors import InputError
from ..state.bench import Bench
from ..state.workshop import Workshop
from ..widgets.basics import box, empty, link
from .design import design_screen
from .explore import explore_screen
from .findings import findings_screen
from .frame import frame, page_head
from .history import history_screen
from .play import play_screen
from .playtests import playtests_screen
from .start import start_screen

_SCREENS: dict[str, Callable[[Bench], None]] = {
    "design": design_screen,
    "findings": findings_screen,
    "explore": explore_screen,
    "play": play_screen,
    "history": history_screen,
    "playtests": playtests_screen,
}


def add_routes(workshop: Workshop) -> None:
    @ui.page("/")
    def start() -> None:
        start_screen(workshop)

    @ui.page("/d/{id}/{screen}")
    def of_a_design(id: str, screen: str) -> None:
        if screen not in _SCREENS:
            raise HTTPException(404)
        try:
            bench, why = workshop.bench(id), "It may have been moved, or opened by another workbench."
        except (InputError, OSError) as error:
            bench, why = None, str(error)
        if bench is None:
            page_head()
            with box("tt-main", "main"), empty("folder_off", "This design cannot be opened", why):
                link("See your designs", "/")
            return
        with frame(bench, screen):
            _SCREENS[screen](bench)
