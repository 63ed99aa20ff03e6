"""The rules with their read-back beside them, the study's own file, and a Python game's source."""

import re
from collections.abc import Iterator
from functools import partial

from nicegui import ui

from ...sim.engine.schema.errors import InputError, Problem
from ..answers import Fault, Outline
from ..state.bench import Bench
from ..widgets.basics import box, select, small
from ..widgets.components import Editor
from ..widgets.following import follow, redraw
from .design_examples import examples_button

_AT_A_WORD = re.compile(r': at "(.+?)"[: ]')


def vocabulary_of(bench: Bench) -> dict[str, list[str]]:
    names = [card.name for sheet in bench.outline.sheets for card in sheet.cards.values()]
    taken = set(map(str.lower, names))
    words = [word for word in bench.outline.words if word not in taken]
    return {"words": words, "names": names, "sentences": bench.outline.examples}


def _text(bench: Bench, name: str) -> str:
    try:
        return bench.design.text(name)
    except (InputError, KeyError):
        return ""


def faults_in(name: str, text: str, problems: tuple[Problem, ...]) -> Iterator[Fault]:
    """Each problem on the word that its message names, or else on its whole line."""
    lines = text.split("\n")
    for problem in problems:
        file = (problem.file or "").replace("\\", "/").rpartition("/")[2]
        if problem.line and problem.line <= len(lines) and file == name.rpartition("/")[2]:
            start, line = sum(len(one) + 1 for one in lines[: problem.line - 1]), lines[problem.line - 1]
            word = _AT_A_WORD.search(problem.text)
            places = list(re.finditer(rf"(?<!\w){re.escape(word[1])}(?!\w)", line)) if word else []
            # Where the word stands twice, the message does not say which is meant.
            first, last = (places[0].start(), places[-1].end()) if places else (0, len(line))
            yield Fault(problem.text, start + first, start + last)


class TextPane:
    def __init__(self, bench: Bench, name: str, readonly: bool = False) -> None:
        is_rules = name.lower().endswith(".md")
        if name == bench.design.study:
            small("Settings writes this file for you. It is here for those who like to type.").classes("tt-toolbar")
        toolbar = box("tt-toolbar") if is_rules else None
        with box("tt-split"):
            self._editor = Editor(f"The text of {name}", readonly)
            if is_rules:
                redraw(
                    bench,
                    lambda: (
                        bench.outline.read_back,
                        bench.outline.is_whole and bench.live.is_about(Outline, bench.design.key),
                    ),
                    self._read_back,
                    "tt-lines",
                )
                follow(bench, lambda: vocabulary_of(bench), lambda words: self._editor.put(vocabulary=words))

        if toolbar:
            with toolbar:
                small("A line that starts with > is a remark. {hand = 5} gives a number a name and a slider.").classes(
                    "tt-grow"
                )
                examples_button(bench, self._editor, of_rules=True)

        def update(state: tuple[str, tuple[Problem, ...]]) -> None:
            self._editor.show({"file": name}, state[0], list(faults_in(name, *state)))

        follow(bench, lambda: (_text(bench, name), bench.live.problems), update)

    def show(self, problem: Problem) -> None:
        self._editor.run_method("showLine", problem.line or 1)

    def _read_back(self, state: tuple[list[tuple[int, str]], bool]) -> None:
        lines, is_current = state
        ui.label("Played as" if is_current or not lines else "Last played as").classes("tt-eyebrow")
        if not lines:
            small("Once the rules can be read, they are said back here, with all that went without saying.")
        for number, text in lines:
            depth = (len(text) - len(text.lstrip())) // 2
            with box("tt-line" if is_current else "tt-line tt-old") as row:
                small(str(number or ""))
                ui.label(text.strip()).classes("" if depth else "tt-strong").style(
                    f"padding-left: {max(depth - 1, 0)}em"
                )
            if number:
                row.props["data-line"] = number
                row.on("click", partial(self._editor.run_method, "showLine", number))


def python_pane(bench: Bench) -> None:
    @ui.refreshable
    def source(name: str) -> None:
        TextPane(bench, name, readonly=True)

    names = bench.outline.python
    with box("tt-toolbar"):
        small("Edit this in your own editor. Each time you save it there, it is played here.").classes("tt-grow")
        if names[1:]:
            select(names, "File", names[0], source.refresh)
    source(names[0])
