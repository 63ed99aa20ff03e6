"""Sentences that are understood, to look through and to borrow."""

from functools import cache, partial

from nicegui import ui

from ...configs import RULES, TEMPLATES, templates
from ..files.sheets import tabs_of
from ..state.bench import Bench
from ..widgets.basics import box, button, dialog, small, text_field
from ..widgets.components import Editor

_MOST_SHOWN = 60


@cache
def _from_templates(of_rules: bool) -> dict[str, str]:
    """Each sentence, with the template that has it."""
    found: dict[str, str] = {}
    for name in templates():
        if of_rules:
            played = (TEMPLATES / name / RULES).read_text(encoding="utf-8").partition("\n## Examples")[0]
            texts = [line.lstrip("- ") for line in played.splitlines() if line.endswith(".") and line[0] != ">"]
        else:
            titles, *rows = tabs_of((TEMPLATES / name / "cards.csv").read_bytes(), name)[0].cells.values()
            texts = [row[titles.index("text")] for row in rows if "text" in titles]
        found |= dict.fromkeys(filter(None, texts), name.replace("-", " "))
    return found


def examples_button(bench: Bench, editor: Editor, of_rules: bool = False) -> None:
    button("Examples", partial(_browse, bench, editor, of_rules), "quiet", "menu_book").classes("tt-slim")


def _browse(bench: Bench, editor: Editor, of_rules: bool) -> None:
    examples = dict.fromkeys(bench.outline.examples, "") | (_from_templates(of_rules) if bench.design.rules() else {})

    def borrow(text: str) -> None:
        opened.close()
        editor.run_method("insert", text)

    @ui.refreshable
    def listed(sought: str) -> None:
        fitting = [text for text in examples if all(word in text.lower() for word in sought.lower().split())]
        for text in fitting[:_MOST_SHOWN]:
            with box("tt-example", "button").on("click", partial(borrow, text)):
                ui.label(text).classes("tt-grow")
                small(examples[text])
        small("Type a word to see others." if fitting[_MOST_SHOWN:] else "" if fitting else "None has those words.")

    with dialog("Sentences that are understood") as opened:
        search = text_field("Find a word, such as draw, discard or each").props("autofocus")
        search.on_value_change(lambda event: listed.refresh(event.value))
        small("Click one to put it at the cursor. Then change its numbers, and its names to those of your game.")
        with box("tt-examples"):
            listed("")
