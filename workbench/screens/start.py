"""Start: a recent design, a template, or the designer's own spreadsheet."""

from datetime import datetime
from functools import partial
from pathlib import Path

from nicegui import ui

from ...reports.words import counted
from ...sim.engine.schema.errors import InputError
from ..files.bringing import Starter, checked_upload, likely_columns, titles_of
from ..files.library import STUDY, Template, all_templates, files_of_template
from ..files.sheets import likely_header, tabs_of
from ..state.bench import id_of
from ..state.workshop import Workshop
from ..widgets.basics import box, button, dialog, drop_zone, heading, link, select, small, text_field
from ..widgets.columns import column_form
from .frame import logo, page_head, theme_button


def start_screen(workshop: Workshop) -> None:
    page_head()
    templates = all_templates()
    with box("tt-bar", "header"):
        logo()
        heading("tabletune", 1).classes("tt-grow")
        with box("tt-tools"):
            theme_button()
    with box("tt-main tt-start", "main"):
        with box("tt-hero"):
            with box():
                heading("Change a card, and see what it did.")
                ui.label(
                    "Bots play your game thousands of times while you edit it. You learn how long it takes, whether "
                    "going first wins, and which card is too strong."
                ).classes("tt-lead")
            hint = "Drop an XLSX, ODS or CSV file here, or click to choose one. It stays on this computer."
            drop_zone("Bring your own cards", hint, partial(_bring, workshop, templates))
        if recent := workshop.library.recent():
            heading("Your designs", 3)
            with box("tt-tiles"):
                for study in recent:
                    _recent_tile(study)
        heading("Or start from a template", 3)
        with box("tt-tiles"):
            for template in templates:
                with box("tt-tile", "button").on("click", partial(_name_it, workshop, template)):
                    ui.label(template.kind).classes("tt-eyebrow")
                    ui.label(template.title).classes("tt-strong")
                    small(template.about)
        small(f"Each new design gets a folder in {workshop.library.home}.")


def _recent_tile(study: Path) -> None:
    with link("", f"/d/{id_of(study)}/design", "tt-tile"):
        changed = datetime.fromtimestamp(study.parent.stat().st_mtime)
        ui.label(f"{changed.day} {changed:%B %Y}").classes("tt-eyebrow")
        ui.label(study.parent.name if study.name == STUDY else study.stem).classes("tt-strong")
        small(str(study.parent))


def _open_new(workshop: Workshop, name: str, files: dict[str, bytes]) -> None:
    ui.navigate.to(workshop.admit(workshop.library.create(name, files)))


def _name_it(workshop: Workshop, template: Template) -> None:
    with dialog(f"Start from {template.title}") as opened:
        ui.label(f"{template.about} You get a copy to make your own.")
        name = text_field("The name of its folder", template.title).props("autofocus")
        with box("tt-row tt-end"):
            button("Cancel", opened.close)
            create = button("Create", lambda: _open_new(workshop, name.value, files_of_template(template.name)), "main")
        name.on("keydown.enter", lambda: create.run_method("click"))


def _bring(workshop: Workshop, templates: list[Template], uploaded: str, data: bytes) -> None:
    file = checked_upload(uploaded, data)
    tabs = {tab.name: tab for tab in tabs_of(data, file) if tab.cells}
    starters = {one.name: Starter.of(one.name) for one in templates if one.takes_cards}
    chosen: dict[str, str] = {}
    rules: list[bytes] = []

    def fit(tab: str, template: str) -> float:
        roles = starters[template].roles
        found = likely_columns(roles, titles_of(tabs[tab], likely_header(tabs[tab]))).values()
        return sum(map(bool, found)) - len(roles) / 3 + starters[template].share_in(tabs[tab]) - 9 * tabs[tab].hidden

    best_tab, best_template = max(((tab, name) for tab in tabs for name in starters), key=lambda pair: fit(*pair))

    @ui.refreshable
    def columns() -> None:
        tab = tabs[tab_menu.value]
        chosen.clear()
        chosen.update(likely_columns(starters[game.value].roles, titles_of(tab, likely_header(tab))))
        column_form(
            tab, likely_header(tab), chosen, advice=lambda: "" if rules else starters[game.value].lacking(tab, chosen)
        )

    def take_rules(name: str, text: bytes) -> None:
        rules_note.text = f"Its rules will be those of {checked_upload(name, text, ('.md', '.txt'))}."
        rules[:] = [text]
        own_rules.close()
        game.visible = not starters[game.value].is_in_words  # a card game's rules now play no part
        columns.refresh()

    def create() -> None:
        if not chosen.get("name"):
            raise InputError("Choose the column that has the cards' names.")
        if rules and not starters[game.value].is_in_words:
            raise InputError("A board game keeps its own rules. To use your rules file, choose one of the card games.")
        name = title.value.strip() or Path(file).stem
        files = starters[game.value].with_sheet(name, file, data, tabs[tab_menu.value], chosen, next(iter(rules), None))
        _open_new(workshop, name, files)

    with dialog(f"Bring in {file}") as opened:
        opened.props("persistent")
        ui.context.slot.parent.classes("tt-wide")
        with box("tt-fields"):
            title = text_field("Your game's name", Path(file).stem)
            rows = {name: sum(number > likely_header(tab) for number in tab.cells) for name, tab in tabs.items()}
            names = {name: f"{name} ({counted(count, 'row')})" for name, count in rows.items()}
            tab_menu = select(names, "The tab with the cards", best_tab, lambda _: columns.refresh())
            tab_menu.visible = len(tabs) > 1
            kinds = {one.name: f"{one.kind}: {one.title}" for one in templates if one.takes_cards}
            game = select(kinds, "The game that is most like yours", best_template, lambda _: columns.refresh())
        rules_note = small("You start with that game's rules, in plain English, and change them into yours.")
        heading("Which column is which?", 3)
        columns()
        with ui.expansion("I have a rules file already").props("dense") as own_rules:
            drop_zone("Bring your rules", "A .md or .txt file, written as the templates' rules are.", take_rules)
        small(f"The workbench works on a copy of {file}, in a new folder in {workshop.library.home}.")
        with box("tt-row tt-end"):
            button("Cancel", opened.close)
            button("Create", create, "main")
