"""The form in which a designer says which of their columns is which."""

from collections.abc import Callable, Mapping
from functools import partial

from nicegui import ui

from ...analysis.inputs.sheets.grid import Tab
from ...reports.words import sentence
from ..files.bringing import titles_of
from ..files.sheets import text_at
from .basics import box, notice, select, small

_ROLES = {"name": "The card's name", "count": "How many copies", "text": "What it does, in words"}
_NONE = {"count": "None: each row is one copy"}
_ROWS_SHOWN = 4


def column_form(
    tab: Tab,
    header: int,
    chosen: dict[str, str],
    meanings: Mapping[str, str] | None = None,
    advice: Callable[[], str] = str,
) -> None:
    """`chosen` has a title for each of the game's columns, or "" for none, and is changed in place."""
    titles = titles_of(tab, header)

    def choose(role: str, title: str) -> None:
        chosen[role] = title
        for other in (other for other in chosen if other != role and title and chosen[other] == title):
            menus[other].value = ""  # a column can give only one
        preview.refresh()

    @ui.refreshable
    def preview() -> None:
        roles = {title: role for role, title in chosen.items()}
        if words := advice():
            with notice("watch"):
                ui.label(words)
        with box("tt-scroll"), box("tt-table tt-preview", "table"):
            with box(tag="tr"):
                for title in titles:
                    with box(tag="th"):
                        ui.label(title)
                        small(f"read as {roles[title]}" if title in roles else "kept as it is").classes(
                            "tt-real" if title in roles else ""
                        )
            for number in [number for number in tab.cells if number > header][:_ROWS_SHOWN]:
                with box(tag="tr"):
                    for column in range(len(titles)):
                        with box(tag="td"):
                            ui.label(text_at(tab, (number, column))[:60])

    menus = {}
    with box("tt-fields"):
        for role in chosen:
            options = {"": _NONE.get(role, "None")} | {title: title for title in titles}
            change: Callable[[str], None] = partial(choose, role)
            menus[role] = select(options, _ROLES.get(role, sentence(role.replace("_", " "))), chosen[role], change)
            menus[role].props["title"] = (meanings or {}).get(role, "")
    preview()
