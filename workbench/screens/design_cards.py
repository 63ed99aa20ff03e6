"""A sheet as a grid, with the chosen card's text and its read-back below."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from nicegui import ui

from ...analysis.inputs.sheets.grid import Tab, column_name
from ...reports.words import counted
from ...sim.engine.schema.errors import InputError, Problem
from ..answers import Card, Fault, Figure, Outline, Sheet, Worths
from ..files.bringing import checked_upload, column_settings, titles_of
from ..files.settings import with_keys
from ..files.sheets import shown, tab_of, tabs_of, text_at
from ..state.bench import Bench
from ..widgets.basics import box, button, dialog, drop_zone, icon_button, plain, select, small, text_field
from ..widgets.columns import column_form
from ..widgets.components import Editor, Grid
from ..widgets.figures import scale
from ..widgets.following import follow, redraw
from .design_examples import examples_button
from .design_texts import vocabulary_of

_ABOUT_WORTH = "The points of win chance that a player loses by not being allowed this card, with these bots"


class CardsPane:
    def __init__(self, bench: Bench, index: int) -> None:
        self._bench, self._index, self._row = bench, index, 0
        self._last = bench.sheets[index]
        with box("tt-toolbar"):
            search = text_field("").props('placeholder="Find" aria-label="Find in the sheet" clearable')
            search.on_value_change(lambda event: self._grid.put(search=event.value or ""))
            self._source = small("").classes("tt-grow tt-clip")
            redraw(bench, lambda: bool(self._sheet.file), self._tools)
        self._grid: Grid = Grid()
        self._grid.put(search="")
        self._grid.on("choose", self._choose)
        follow(bench, lambda: (self._data, self._sheet.tab, self._sheet.header, self._sheet.roles), self._show_cells)
        follow(bench, lambda: (self._data, self._saved, self._sheet, bench.problems), self._show_marks)
        follow(bench, self._measures, self._show_figures)
        with box("tt-inspector") as self._inspector:
            with box("tt-stack"):
                with box("tt-row tt-nowrap") as above:
                    self._title = ui.label().classes("tt-eyebrow tt-grow tt-clip")
                self._editor = Editor("The card's text", readonly=not self._sheet.file).classes("tt-plain-editor")
            with above:
                redraw(
                    bench,
                    lambda: self._column("text") is not None,
                    lambda has_texts: examples_button(bench, self._editor) if has_texts else None,
                )
            self._looks = [redraw(bench, self._inspected, self._show_reading, "tt-stack tt-reading")]
            self._looks.append(follow(bench, self._inspected, self._show_text))
            follow(bench, lambda: vocabulary_of(bench), lambda words: self._editor.put(vocabulary=words))

    def show(self, problem: Problem) -> None:
        roles = self._sheet.roles
        if problem.row and problem.row > self._sheet.header:
            self._grid.run_method(
                "showCell", problem.row, roles.index(problem.column) if problem.column in roles else 0
            )
        elif self._sheet.group:
            self._ask_for_columns()

    @property
    def _sheet(self) -> Sheet:
        if self._index < len(sheets := self._bench.sheets):
            self._last = sheets[self._index]
        return self._last

    @property
    def _data(self) -> bytes:
        sheet = self._sheet
        return sheet.shipped[1] if sheet.shipped else self._bench.design.files.get(sheet.file, b"")

    @property
    def _saved(self) -> bytes:
        return self._bench.draft.saved.get(self._sheet.file, self._data)

    def _tab(self, data: bytes | None = None) -> Tab:
        try:
            return tab_of(data or self._data, self._sheet.file or "the sheet", self._sheet.tab)
        except InputError:  # the design's problems say why
            return Tab("", {})

    def _column(self, role: str) -> int | None:
        return self._sheet.roles.index(role) if role in self._sheet.roles else None

    def _tools(self, is_own: bool) -> None:
        if not is_own:
            button("Make my own copy, to edit", self._copy_shipped, "main")
            return
        button("Add", lambda: self._grid.run_method("showCell", None, self._column("name") or 0, True), icon="add")
        button("Remove", lambda: self._grid.run_method("removeRows"), icon="remove").props["title"] = "The chosen rows"
        button("Columns", self._ask_for_columns, icon="view_column")
        icon_button("upload_file", "Bring in a newer spreadsheet", self._ask_for_a_file)

    def _copy_shipped(self) -> None:
        assert self._sheet.shipped
        name, data = self._sheet.shipped
        if (self._bench.draft.folder / name).exists():  # the design was started with a copy, which is not in use yet
            self._bench.set_keys({f"{self._sheet.group}.file": name})
        else:
            self._use(name, data)

    def _use(self, name: str, data: bytes) -> None:
        bench, sheet = self._bench, self._sheet
        if name != sheet.file and (bench.draft.folder / name).exists():
            raise InputError(f"The design's folder has another {name} already. Give this one another name first.")
        keys: dict[str, Any] = {f"{sheet.group}.file": name}
        if sheet.tab not in (tab.name for tab in tabs_of(data, name)):
            keys[f"{sheet.group}.sheet"] = None
        bench.edit({name: data} | (with_keys(bench.design, keys) if name != sheet.file else {}))

    def _ask_for_a_file(self) -> None:
        def take(name: str, data: bytes) -> None:
            self._use(self._sheet.file if name == self._sheet.file else checked_upload(name, data), data)
            opened.close()

        with dialog("Bring in a newer spreadsheet") as opened:
            drop_zone("Drop it here", f"It takes the place of {self._sheet.file} in your draft.", take)

    def _ask_for_columns(self) -> None:
        sheet, tab = self._sheet, self._tab()
        titles = titles_of(tab, sheet.header)
        given = dict(zip(sheet.roles, titles, strict=False))
        roles = [role for role in sheet.columns if role in given or not role[-1].isdigit()]
        before = {role: given.get(role, "") for role in roles}
        chosen = dict(before)

        def done() -> None:
            changed = {role: title for role, title in chosen.items() if title != before[role] or role == "count"}
            added = {role: role for role in roles if role == new.value.strip().lower() and not chosen[role]}
            self._bench.set_keys(column_settings(sheet.group, changed | added, titles))
            if new.value.strip():
                width = max(map(len, tab.cells.values()), default=0)
                self._bench.type_cells(sheet, {(sheet.header, width): new.value})
            opened.close()

        def read_tab(name: str) -> None:
            self._bench.set_keys({f"{sheet.group}.sheet": name})
            opened.close()

        with dialog("Which column is which?") as opened:
            ui.context.slot.parent.classes("tt-wide")
            if sheet.group and len(tabs := tabs_of(self._data, sheet.file)) > 1:
                select([one.name for one in tabs], "The tab to read", sheet.tab, read_tab)
            column_form(tab, sheet.header, chosen, {role: sheet.columns[role].meaning for role in roles})
            new = text_field("Add a column with this heading")
            with box("tt-row tt-end"):
                button("Cancel", opened.close)
                button("Done", done, "main")

    def _show_cells(self, _: object) -> None:
        sheet, tab = self._sheet, self._tab()
        body = {number: list(map(shown, row)) for number, row in tab.cells.items() if number > sheet.header}
        body = {number: cells for number, cells in body.items() if any(cells)}
        titles = list(map(shown, tab.cells.get(sheet.header, [])))
        width = max((at + 1 for cells in (titles, *body.values()) for at, text in enumerate(cells) if text), default=1)
        columns = []
        for at in range(width):
            role = sheet.roles[at] if at < len(sheet.roles) else None
            title = (titles[at] if at < len(titles) else "") or column_name(at)
            texts = [cells[at] for cells in body.values() if at < len(cells) and cells[at]]
            # A long title takes two lines, so that it leaves room for the cards' texts.
            longest = max([len(title) // 2 + 3, *(len(word) + 1 for word in title.split()), *map(len, texts)])
            # The grid keeps its first widths, which may come before the columns' roles are known.
            may_be_bold = role == "name" or (not sheet.roles and at == 0)
            declared = sheet.columns.get(role or "")
            columns.append(
                {
                    "title": title,
                    "about": declared.meaning if declared else "Your own column. It is kept, and not played.",
                    "width": min(230, round(30 + 8.6 * longest if may_be_bold else 22 + 7.4 * longest)),
                    "isName": role == "name",
                    "isWide": role == "text" or (not sheet.roles and longest > 30),
                    "isPlayed": role is not None or not sheet.roles,
                    "isNumeric": bool(texts) and 2 * sum(text.lstrip("-")[:1].isdigit() for text in texts) > len(texts),
                }
            )
        rows: list[dict[str, Any]] = [{"number": number, "cells": cells} for number, cells in body.items()]
        rows.append({"number": max([sheet.header, *tab.cells]) + 1, "cells": [], "isNew": True})
        where = {"file": sheet.file, "tab": sheet.tab, "nameColumn": self._column("name") or 0}
        self._grid.put(sheet={**where, "isLocked": not sheet.file, "columns": columns, "rows": rows})
        source = f"{sheet.file}{f', tab {sheet.tab}' if sheet.tab else ''}" if sheet.file else "The game's own sheet"
        source = "An example, which is not played until you make it your own" if sheet.is_example else source
        self._source.text = f"{source} · {counted(len(body), 'row')}"

    def _show_marks(self, _: object) -> None:
        sheet, faults, edited = self._sheet, {}, {}
        for problem in self._bench.problems:
            if problem.row and problem.file and sheet.file.endswith(problem.file) and problem.tab in (None, sheet.tab):
                faults[f"{problem.row}:{self._column(problem.column or 'name') or 0}"] = plain(problem.text)
        for number, card in sheet.cards.items():
            if card.faults:
                faults.setdefault(f"{number}:{self._column('text')}", card.faults[0].message)
        if self._saved != self._data:
            old, new = self._tab(self._saved), self._tab()
            for number in (number for number, row in new.cells.items() if row != old.cells.get(number)):
                for column in range(len(new.cells[number])):
                    if (was := text_at(old, (number, column))) != text_at(new, (number, column)):
                        edited[f"{number}:{column}"] = f"Not saved yet. It was {was or 'empty'}."
        for (number, column), key in sheet.overrides.items():
            edited[f"{number}:{column}"] = f"The study sets {key}, which is played instead. Type here to undo that."
        self._grid.put(marks={"faults": faults, "edited": edited})

    def _measures(self) -> tuple[Any, ...]:
        bench, live = self._bench, self._bench.live
        uses = bench.figures.uses if bench.figures else {}
        old = ["uses"] * (not bench.is_fresh) + ["worth"] * (
            bool(bench.problems) or not live.is_about(Worths, bench.design.key)
        )
        return uses, live.answer(Worths), old, self._data, self._column("name")

    def _show_figures(self, measures: tuple[Any, ...]) -> None:
        uses, worths, old, _, name_column = measures
        tab, titles = self._tab(), {}
        is_first = self._index == next((n for n, one in enumerate(self._bench.sheets) if "name" in one.roles), None)
        rows = {" ".join(text_at(tab, (n, name_column)).split()): n for n in reversed(tab.cells)} if is_first else {}
        if uses and rows:
            titles["uses"] = next(iter(uses.values())).title, "Times a game, by all the players together"
        if worths and rows:
            titles["worth"] = "Worth, in wins per 100 games", _ABOUT_WORTH
        figures: dict[str, Any] = {
            "uses": {rows[name]: _cell(one) for name, one in uses.items() if name in rows},
            "worth": _worth_cells(worths, rows) if worths else {},
        }
        self._grid.put(figures={"titles": titles, "old": old, **figures})

    def _choose(self, event: Any) -> None:
        self._row = event.args[0]
        for look in self._looks:
            look()

    def _inspected(self) -> tuple[int, str, str, Card | None, int | None]:
        sheet, tab, column = self._sheet, self._tab(), self._column("text")
        self._row = self._row or next((number for number in tab.cells if number > sheet.header), 0)
        name = text_at(tab, (self._row, self._column("name") or 0))
        text = "" if column is None else text_at(tab, (self._row, column))
        is_current = self._bench.live.is_about(Outline, self._bench.design.key)
        card = sheet.cards.get(self._row)
        return self._row, name, text, card if is_current else None, column

    def _show_text(self, inspected: tuple[int, str, str, Card | None, int | None]) -> None:
        row, name, text, card, column = inspected
        self._inspector.visible = "name" in self._sheet.roles
        self._title.text = name or "A new card"
        self._editor.visible = column is not None
        target: dict[str, Any] = {"file": self._sheet.file, "tab": self._sheet.tab, "place": [row, column]}
        self._editor.show(target, text, card.faults if card else ())

    def _show_reading(self, inspected: tuple[int, str, str, Card | None, int | None]) -> None:
        row, _, text, card, column = inspected

        def take(fault: Fault, suggestion: str) -> None:
            mended = text[: fault.whole[0]] + suggestion + text[fault.whole[1] :]
            self._bench.type_cells(self._sheet, {(row, column or 0): mended})

        if card and card.faults:
            fault = card.faults[0]
            word = text[fault.start : fault.end]
            ui.label(f"Not understood at “{word}”" if word else "Not understood").classes("tt-eyebrow tt-missed")
            ui.label(fault.message)
            with box("tt-row"):
                if fault.suggestions:
                    small("If one means the same, click it:")
                for suggestion in sorted(fault.suggestions, key=lambda one: "*" in one):
                    # Asterisks make any sentence readable, by leaving it out of the game.
                    warned = f"{suggestion} (the starred part is not played)" if "*" in suggestion else suggestion
                    button(warned, partial(take, fault, suggestion)).classes("tt-suggestion")
        else:
            ui.label("Played as").classes("tt-eyebrow")
            ui.label(card.reading if card and card.reading else "…" if text else "Nothing yet.").classes("tt-read-back")


def _cell(figure: Figure) -> dict[str, Any]:
    value = figure.estimate and figure.estimate.value
    is_rare = figure.metric.startswith("counters.") and value and value < 0.01
    return {"value": value, "text": "< 0.01" if is_rare else figure.text, "about": figure.interval}


def _worth_cells(worths: Worths, rows: Mapping[str, int]) -> dict[int, dict[str, Any]]:
    known = [one.estimate for one in worths.cards.values() if one.estimate]
    at = scale([0, *(end for one in known for end in (one.low, one.high))], 0.03)
    cells: dict[int, dict[str, Any]] = {}
    for name, figure in worths.cards.items():
        if name not in rows:
            continue
        if (worth := figure.estimate) is None:
            about = "These bots hardly use it, so their games say nothing of its worth."
            cells[rows[name]] = {"value": None, "text": "no evidence", "about": about}
            continue
        tone = "tt-gain" if worth.low > 0 else "tt-loss" if worth.high < 0 else "tt-unclear"
        cells[rows[name]] = _cell(figure) | {
            "text": figure.text.split()[0],
            "about": f"{figure.text} of win chance ({figure.interval}), over {worths.games[name]:,} games",
            "bar": {"from": at(worth.low), "to": at(worth.high), "zero": at(0), "tone": tone},
        }
    return cells
