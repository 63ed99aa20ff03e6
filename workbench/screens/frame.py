"""What is round every screen: the bar, Save, and news of the designer's files."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import typer
from nicegui import ui

from ...analysis.inputs.sheets.cells import text_of
from ...analysis.inputs.sheets.grid import cell_name
from ...reports.words import counted
from ...sim.engine.schema.errors import InputError
from ..files.sheets import tab_of, text_at
from ..state.bench import Bench
from ..widgets.basics import (
    box,
    button,
    dialog,
    heading,
    icon_button,
    link,
    notice,
    small,
    telling_why_not,
    text_field,
    warn,
)
from ..widgets.following import follow, redraw

SCREENS = ("design", "findings", "explore", "play", "history", "playtests")
_MOST_CHANGES = 12


def page_head() -> None:
    stamp = version("tabletune")
    ui.add_head_html(f'<link rel="stylesheet" href="/static/style.css?{stamp}">')
    ui.add_head_html(f'<script src="/static/page.js?{stamp}"></script>')


def logo() -> None:
    with link("", "/", "tt-logo").props('aria-label="Start" title="Start: all your designs"'):
        box(tag="img").props('src=/static/icon.svg alt=""')


def theme_button() -> None:
    icon_button("contrast", "Light or dark").on("click", js_handler="() => tabletune.switchTheme()")


@contextmanager
def frame(bench: Bench, screen: str) -> Iterator[None]:
    page_head()
    _connect(bench)
    with box("tt-bar", "header"):
        logo()
        title = heading("", 1)
        with box("tt-nav", "nav"):
            for name in SCREENS:
                link(name.capitalize(), f"/d/{bench.id}/{name}", "tt-tab").props(
                    "aria-current=page" if name == screen else ""
                )
        with box("tt-tools"):
            undo = icon_button("undo", "Undo", bench.undo)
            redo = icon_button("redo", "Redo", bench.redo)
            icon_button("folder_open", "Your files", partial(_files, bench))
            theme_button()
            save = button("", partial(_ask_to_save, bench), "main").classes("tt-save")

    def update(state: tuple[str, bool, bool, bool]) -> None:
        title.text, undo.enabled, redo.enabled, save.enabled = state
        save.text = "Save" if save.enabled else "Saved"
        ui.page_title(f"{'• ' if save.enabled else ''}{title.text} · {screen.capitalize()} · tabletune")

    draft = bench.draft
    follow(
        bench, lambda: (bench.title, bool(draft.undos), bool(draft.redos), bool(draft.edited or draft.missing)), update
    )
    redraw(bench, lambda: (dict(draft.conflicts), set(draft.missing)), lambda _: _file_news(bench), "tt-banners")
    with box(f"tt-main tt-{screen}", "main"):
        if screen != "design":
            redraw(bench, lambda: bool(bench.problems), partial(_design_is_refused, bench))
        yield


def _connect(bench: Bench) -> None:
    client = ui.context.client

    def tell(news: str) -> None:
        with client:
            ui.notify(news, multi_line=True, timeout=3000 + 40 * len(news), position="bottom-left")

    def take(event: Any) -> None:
        with telling_why_not():
            _take_edit(bench, event.args)
        # After the tabs have been told, so that the answer follows the new cells.
        asyncio.get_running_loop().call_soon(
            client.run_javascript, f"tabletune.outbox.done({json.dumps(event.args['id'])})"
        )

    bench.tabs[client.id] = tell
    client.on_delete(lambda: bench.leave(client.id))
    client.on_connect(lambda: client.run_javascript("tabletune.outbox.sendLeftovers()") and None)
    ui.on("edit", take)
    ui.on("undo", bench.undo)
    ui.on("redo", bench.redo)
    ui.on("save", lambda: _ask_to_save(bench) if bench.draft.edited else None)


def _take_edit(bench: Bench, edit: dict[str, Any]) -> None:
    """A cell is changed only if it still holds what the designer saw there."""
    if "text" in edit:
        bench.type_text(edit["file"], edit["before"], edit["text"])
        return
    sheet = next((one for one in bench.sheets if one.file and (one.file, one.tab) == (edit["file"], edit["tab"])), None)
    if sheet is None:
        typed_texts = ", ".join(f'"{cell[3]}"' for cell in edit["cells"][:20])
        raise InputError(f"{edit['file']} is not a sheet of this design, so this was not entered: {typed_texts}")
    tab, typed, late = tab_of(bench.design.files[sheet.file], sheet.file, sheet.tab), {}, []
    for number, column, was, text in edit["cells"]:
        now, name = text_of(text_at(tab, (number, column))), edit.get("names", {}).get(str(number))
        is_its_row = name is None or text_of(name) == text_of(text_at(tab, (number, edit["nameColumn"])))
        if now == text_of(text) or (is_its_row and (now == text_of(was) or now == _as_number(was))):
            typed[number, column] = text
        else:
            late.append(f'"{text}" in {cell_name(number, column)}')
    bench.type_cells(sheet, typed, repr(list(typed)) if edit.get("typing") else "")
    if late:
        warn(f"{sheet.file} had changed meanwhile, so this was not entered: {', '.join(late[:20])}.")


def _as_number(text: str) -> str | None:
    try:
        return text_of(float(text))
    except ValueError:
        return None


def _design_is_refused(bench: Bench, is_refused: bool) -> None:
    if is_refused:
        with notice("problem"):
            ui.label("The design cannot be played as it is now, so anything here is about an earlier one.")
            link("See what is wrong", f"/d/{bench.id}/design")


def _file_news(bench: Bench) -> None:
    def copy(name: str) -> None:
        made = bench.draft.save_copy(name)
        bench.settle(name, keep_mine=False)
        bench.announce(f"Your edits are in {made}, beside {name}.")

    for name, conflict in bench.draft.conflicts.items():
        with notice("watch"):
            ui.label(f"{name} was changed outside, and clashes with your draft.").classes("tt-strong")
            ui.label(f"{conflict.why} The one that you do not keep stays in History.")
            with box("tt-row"):
                button("Use the file", partial(bench.settle, name, keep_mine=False))
                button("Keep my draft", partial(bench.settle, name, keep_mine=True))
                button("Save my draft as a copy", partial(copy, name))
    for name in sorted(bench.draft.missing):
        with notice("watch"):
            ui.label(f"{name} is no longer in its folder. The workbench still has it, and Save writes it again.")


def _ask_to_save(bench: Bench) -> None:
    changes = bench.draft.changes()

    def save() -> None:
        summary = "".join(changes[:1]) + (f", and {len(changes) - 1} more" if changes[1:] else "")
        try:
            saved = bench.save(note.value.strip() or summary or "Saved")
        except (InputError, OSError) as error:
            trouble.clear()
            with trouble, notice("problem"):
                ui.label(f"{error} Your draft is kept.")
                button("Save a copy instead", copy)
            return
        opened.close()
        bench.announce(f"Saved as version {saved.number}. The folder button, at the top, has your updated files.")

    def copy() -> None:
        made = [bench.draft.save_copy(name) for name in bench.draft.edited]
        opened.close()
        bench.announce(f"Wrote {', '.join(made)} in the design's folder.")

    with dialog(f"Save {counted(len(changes), 'change')}") as opened:
        with box("tt-list", "ul"):
            for line in changes[:_MOST_CHANGES]:
                with box(tag="li"):
                    ui.label(line)
        if more := changes[_MOST_CHANGES:]:
            small(f"and {len(more):,} more")
        note = text_field("A note for History, if you like").props("autofocus").on("keydown.enter", save)
        small(
            f"Only these change in {', '.join([*bench.draft.edited, *bench.draft.missing])}. History keeps the earlier."
        )
        for name in bench.draft.open_elsewhere():
            with notice("watch"):
                ui.label(f"{name} seems to be open in your spreadsheet. Close it there first, or it may undo this.")
        trouble = box("tt-contents")
        with box("tt-row tt-end"):
            button("Cancel", opened.close)
            button("Save", save, "main")


def _files(bench: Bench) -> None:
    def download(name: str) -> None:
        ui.download.content(bench.design.files[name], Path(name).name, "application/octet-stream")

    with dialog("Your files") as opened:
        ui.label("They are in this folder. Edit them there too, if you like: what you save shows here by itself.")
        ui.label(str(bench.draft.folder)).classes("tt-code")
        for name in bench.design.files:
            with box("tt-row"):
                ui.label(name).classes("tt-grow")
                if name in bench.draft.edited:
                    small("with your unsaved edits")
                button("Download", partial(download, name), icon="download").props["aria-label"] = f"Download {name}"
        with box("tt-row tt-end"):
            button("Show the folder", lambda: typer.launch(str(bench.draft.folder)))
            button("Close", opened.close, "main")
