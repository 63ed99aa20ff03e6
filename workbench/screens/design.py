"""Design: the cards, the rules and the settings, with the figures beside them."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from ...reports.words import counted, sentence
from ...sim.engine.schema.errors import Problem
from ..answers import Sheet
from ..state.bench import Bench
from ..widgets.basics import box, button, notice, plain, small
from ..widgets.following import redraw
from .design_cards import CardsPane
from .design_figures import figures_pane
from .design_settings import settings_pane
from .design_texts import TextPane, python_pane

_MOST_PROBLEMS = 30


def _title_of(sheet: Sheet, sheets: list[Sheet]) -> str:
    has_siblings = sum(other.name == sheet.name for other in sheets) > 1
    return sentence(sheet.name) + (f": {sheet.tab or sheet.file}" if has_siblings else "")


def design_screen(bench: Bench) -> None:
    shown: dict[str, CardsPane | TextPane | None] = {}  # the one pane that is open, by its title
    chosen = bench.forms.get("pane", "")

    def panes() -> dict[str, Callable[[], CardsPane | TextPane | None]]:
        sheets, rules = bench.sheets, bench.design.rules() or str(bench.forms.get("rules"))
        found: dict[str, Callable[[], CardsPane | TextPane | None]] = {}
        for index, sheet in enumerate(sheets):
            found[_title_of(sheet, sheets)] = partial(CardsPane, bench, index)
        if rules in bench.design.files:
            bench.forms["rules"] = rules  # so that it stays while the study is being retyped
            found["Rules"] = partial(TextPane, bench, rules)
        if bench.outline.python:
            found["Python"] = partial(python_pane, bench)
        return found | {
            "Settings": partial(settings_pane, bench),
            "Study file": partial(TextPane, bench, bench.design.study),
        }

    def current() -> str:
        return chosen if chosen in panes() else next(iter(panes()))

    def choose(title: str) -> None:
        nonlocal chosen
        chosen = bench.forms["pane"] = title
        for look in looks:
            look()

    def pane_of(problem: Problem) -> str:
        for sheet in bench.sheets:
            if problem.file and sheet.file.endswith(problem.file) and problem.tab in (None, sheet.tab):
                return _title_of(sheet, bench.sheets)
        if problem.file and problem.file.endswith((".md", ".py")):
            return "Rules" if problem.file.endswith(".md") else "Python"
        return "Study file" if problem.line else "Settings" if problem.key else ""

    def go_to(problem: Problem) -> None:
        choose(pane_of(problem))
        if pane := shown.get(pane_of(problem)):
            pane.show(problem)

    def draw_tabs(state: tuple[list[str], str, set[str]]) -> None:
        for title in state[0]:
            tab = button(title, partial(choose, title), "quiet").classes("tt-tab").props("role=tab")
            tab.props["aria-selected"] = str(title == state[1]).lower()
            tab.classes("tt-has-problem" if title in state[2] else "")

    def draw_pane(title: str) -> None:
        shown.clear()
        shown[title] = panes()[title]()

    with box("tt-panel tt-desk"):
        with box("tt-tabs").props("role=tablist"):
            looks = [redraw(bench, lambda: (list(panes()), current(), set(map(pane_of, bench.problems))), draw_tabs)]
        looks.append(redraw(bench, current, draw_pane, "tt-pane"))
        redraw(bench, lambda: (bench.outline.warnings, bench.outline.notes), partial(_notes, bench), "tt-notes")
    # Beside the editor, so that a message that comes and goes moves nothing that is being typed in.
    with figures_pane(bench):
        redraw(bench, lambda: bench.problems, partial(_problems, bench, pane_of, go_to), "tt-messages")


def _problems(
    bench: Bench, pane_of: Callable[[Problem], str], go_to: Callable[[Problem], None], problems: tuple[Problem, ...]
) -> None:
    told: dict[str, Problem] = {}
    for problem in sorted(problems, key=lambda problem: problem.line is None):  # cards are read by the rules' words
        told.setdefault(_in_short(bench, problem), problem)
    if not told:
        return
    with notice("problem"):
        ui.label(f"{counted(len(told), 'thing')} to mend before it can be played").classes("tt-strong")
        _ways_round(bench, problems)
        for text, problem in list(told.items())[:_MOST_PROBLEMS]:
            with box("tt-problem"):
                ui.label(text).classes("tt-message tt-grow")
                if pane_of(problem):
                    button("Show", partial(go_to, problem), "quiet")


def _notes(bench: Bench, state: tuple[list[str], list[str]]) -> None:
    warnings, notes = state
    if warnings:
        with notice("watch"):
            for warning in warnings:
                ui.label(plain(warning)).classes("tt-message")
            if bench.design.settings().get("unreadable") == "blank":
                button("Stop playing them as blanks", partial(bench.set_keys, {"unreadable": None}))
    if notes:
        with ui.expansion(f"{counted(len(notes), 'note')} on how your files were read").props("dense"):
            for note in notes:
                small(plain(note))


def _in_short(bench: Bench, problem: Problem) -> str:
    """A card that is not understood has the rest of its message under the grid."""
    for sheet in bench.sheets if problem.column == "text" else ():
        if (card := sheet.cards.get(problem.row or 0)) and card.faults:
            return f"{card.name}: its text is not understood."
    return plain(problem.text)


def _ways_round(bench: Bench, problems: tuple[Problem, ...]) -> None:
    if any(problem.column == "text" for problem in problems) and "unreadable" not in bench.design.settings():
        button("Play these cards as blanks for now", partial(bench.set_keys, {"unreadable": "blank"}))
    if not any(problem.key or problem.row or (problem.file or "").endswith((".md", ".toml")) for problem in problems):
        button("Try again", bench.measure)
