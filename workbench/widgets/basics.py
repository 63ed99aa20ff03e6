"""Small parts. Whatever comes from a designer goes in as a label or a value, and so stays text."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from nicegui import ui
from nicegui.events import UploadEventArguments

from ...analysis.inputs.files import MAX_BYTES
from ...sim.engine.schema.errors import InputError, Problem
from ..answers import Status
from ..commands import command
from ..state.bench import Bench
from ..state.task import Task
from .following import follow, redraw

# Messages are written for the terminal too. Its flags and commands have other names here.
_FOR_THE_TERMINAL = {
    r" ?`tabletune [^`]*` lists [^.]*\.": "",
    r"--effort (quick|standard|deep)": r"a \1 look",
    r"a higher --effort": "a closer look",
    r"(A larger|More) --games": "More games",
    r" To see why, leave out unreadable = \"blank\"\.": " Click one to see why.",
    r"set bot\.learner\.trainings = 5": "take a standard look, which trains it five times",
    r"^--set: ": "",
}


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def heading(text: str, level: int = 2) -> ui.label:
    label = ui.label(text)
    label.tag = f"h{level}"
    return label


def small(text: str) -> ui.label:
    return ui.label(text).classes("tt-small")


def link(text: str, target: str, classes: str = "") -> ui.link:
    return ui.link(text, target).classes(replace=classes or "tt-link")


def warn(text: str) -> None:
    """It stays until it is closed, since it may hold what was typed."""
    ui.notify(text, type="warning", multi_line=True, timeout=0, close_button="Close", position="bottom")


@contextmanager
def telling_why_not() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        warn(str(error))
    except OSError as error:
        warn(f"That could not be written to disk: {error}")


def button(text: str, action: Callable[[], Any] | None = None, kind: str = "", icon: str | None = None) -> ui.button:
    """`kind` is "main" for what a screen is for, and "quiet" for what should step back."""

    def click() -> None:
        with telling_why_not():
            if action:
                action()

    made = ui.button(text, on_click=click if action else None, color=None, icon=icon)
    return made.props("unelevated no-caps no-wrap").classes(f"tt-button tt-{kind or 'plain'}")


def icon_button(icon: str, name: str, action: Callable[[], Any] | None = None) -> ui.button:
    made = button("", action, "quiet", icon).classes("tt-icon")
    made.props["aria-label"] = made.props["title"] = name
    return made


def select(options: Any, label: str, value: Any, changed: Callable[[Any], object], **more: Any) -> ui.select:
    def change(event: Any) -> None:
        with telling_why_not():
            changed(event.value)

    chosen = value if more.get("multiple") or value in options else None
    return ui.select(options, label=label or None, value=chosen, on_change=change, **more).props(
        "outlined dense options-dense"
    )


def text_field(label: str, value: str = "") -> ui.input:
    return ui.input(label or None, value=value).props("outlined dense")


@contextmanager
def notice(tone: str, icon: str = "") -> Iterator[None]:
    with box(f"tt-notice {tone}").props("role=status"):
        ui.icon(icon or {"problem": "error", "watch": "warning"}.get(tone, "info"))
        with box("tt-notice-body"):
            yield


def plain(text: str) -> str:
    for pattern, words in _FOR_THE_TERMINAL.items():
        text = re.sub(pattern, words, text)
    return text


def problem_list(problems: Iterable[Problem]) -> None:
    if texts := list(dict.fromkeys(plain(problem.text) for problem in problems)):
        with notice("problem"):
            for text in texts[:8]:
                ui.label(text).classes("tt-message")


@contextmanager
def empty(icon: str, title: str, advice: str) -> Iterator[None]:
    with box("tt-empty"):
        ui.icon(icon)
        heading(title, 3)
        ui.label(advice).classes("tt-muted")
        yield


@contextmanager
def dialog(title: str) -> Iterator[ui.dialog]:
    """It belongs to the page and not to the button that opened it, which may be redrawn meanwhile."""
    with ui.context.client.content, ui.dialog(value=True) as opened, box("tt-panel tt-dialog"):
        opened.on("hide", opened.delete)
        heading(title)
        yield opened


def progress(bench: Bench, task: Task, cancels: bool = True) -> None:
    """What a task is doing, while it runs, and its problems afterwards."""
    with box("tt-progress").props("role=status") as row:
        with box("tt-grow"):
            words = small("")
            bar = ui.linear_progress(0, show_value=False, size="5px").props("rounded instant-feedback")
        if cancels:
            button("Cancel", task.cancel)

    def update(status: Status | None) -> None:
        row.visible = status is not None
        if status:
            words.text, bar.value = status.text, status.done or 0
            bar.props["indeterminate"] = status.done is None

    follow(bench, lambda: task.status, update)
    redraw(bench, lambda: task.problems, problem_list)


def command_button(bench: Bench, words: Callable[[], list[object]]) -> None:
    def show() -> None:
        text = command(*words())
        with dialog("The same, as a command") as opened:
            ui.label(f"In a terminal, in {bench.draft.folder}:")
            ui.label(text).classes("tt-code")
            if bench.draft.edited:
                small("Commands read the files, so save your draft first.")
            with box("tt-row tt-end"):
                button("Copy", lambda: ui.clipboard.write(text))
                button("Close", opened.close, "main")

    icon_button("terminal", "Show the command", show)


def drop_zone(title: str, hint: str, take: Callable[[str, bytes], object]) -> None:
    """The whole box is a file input, which takes a click, a key or a dropped file."""

    async def uploaded(event: UploadEventArguments) -> None:
        data = await event.file.read()
        upload.reset()
        with telling_why_not():
            take(event.file.name, data)

    with box("tt-drop"):
        ui.icon("upload_file")
        ui.label(title).classes("tt-strong")
        small(hint)
        too_large = f"That file is over {MAX_BYTES // 2**20} MB, the most that is read."
        upload = ui.upload(on_upload=uploaded, on_rejected=lambda: warn(too_large), auto_upload=True)
        upload.props["max-file-size"] = MAX_BYTES
        upload.props["aria-label"] = title
