"""Read a sheet's file as a game declares it and a study asks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ....sim.engine.schema.errors import InputError, Problem, did_you_mean
from ....sim.engine.schema.params import Value, key_of, show
from ....sim.engine.schema.sheets import SheetSpec, Table
from ..files import text_and_encoding
from ..problems import found_in
from .delimited import read_delimited
from .forms import fitted_to_its_rules, fitted_to_its_texts, has_cards_in_words, likely_texts, unplayed_titles
from .grid import Tab, some
from .headers import Matcher
from .rows import RowReader
from .workbooks import read_workbook

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Reading:
    """What a study says about a sheet, besides its file and tab."""

    sheet: str = "cards"  # its name in the keys that override cells
    columns: tuple[tuple[str, str], ...] = ()  # a column, and its header in this sheet or "" for none
    overridden: frozenset[str] = frozenset()  # each <name>.<column> that the study sets
    # A result folder's copy must open. If it is one that would be refused as ambiguous, it is read as it was played.
    stored: bool = False


def read_sheet(
    data: bytes, name: str, spec: SheetSpec, tab: str | None = None, reading: Reading | None = None
) -> list[Table]:
    """The tables in a file: one, or for sheets such as boards one a tab."""
    reading = reading or Reading()
    matcher = Matcher(spec, dict(reading.columns), reading.stored)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{name} is an old XLS file, or has a password. Save it as XLSX or CSV.")
    if tab is not None and not data.startswith(_ZIP):
        raise InputError(f'{spec.group}.sheet is "{tab}", but {name} is a text file, which has no tabs.')
    book = read_workbook(data, name) if data.startswith(_ZIP) else None
    by_effects = spec.without_texts
    chooses_texts = any(
        title and header not in by_effects.columns for header, title in reading.columns if header != "name"
    )
    if spec.effect and matcher.chosen.get(spec.effect) != "" and not chooses_texts:
        # A sheet in which every row has an effect is read by those alone, whatever its other columns hold.
        older = Matcher(by_effects, matcher.chosen, reading.stored)
        try:
            tables = _tables(book or [_read_text(data, name, older)], name, tab, older, reading)
            return [_with_no_texts(table, spec) for table in tables]
        except InputError as error:
            tabs = [
                one
                for one in book or [_read_text(data, name, matcher)]
                if tab is None or key_of(one.name) == key_of(tab)
            ]
            if not any(has_cards_in_words(one, matcher) for one in tabs):
                raise InputError(*error.details, *(way for one in tabs for way in likely_texts(one, matcher))) from None
    return _tables(book or [_read_text(data, name, matcher)], name, tab, matcher, reading)


def _with_no_texts(table: Table, spec: SheetSpec) -> Table:
    """A table that was read by its effects, with a blank for each of the other columns."""
    added = dict.fromkeys(header for header in spec.columns if header not in spec.without_texts.columns)
    notes = [
        f"{table.source}: every row has its {spec.effect}, so that is played, and the text in {show(title)} is not "
        f"played. To play the texts, set {spec.group}.columns.{spec.effect} = false."
        for title in unplayed_titles(table.ignored)
    ]
    return replace(table, rows=tuple({**row, **added} for row in table.rows), notes=(*table.notes, *notes))


def _tables(tabs: list[Tab], name: str, tab: str | None, matcher: Matcher, reading: Reading) -> list[Table]:
    spec = matcher.spec

    def table(source: str, cells: Tab) -> Table:
        fit = fitted_to_its_rules if spec.is_open else fitted_to_its_texts
        fitted = fit(cells, matcher) if spec.text else matcher
        with found_in(tab=cells.name or None):
            return replace(RowReader(source, cells, fitted, reading.sheet, reading.overridden).table(), file=name)

    picked = _pick_tabs(tabs, name, matcher) if tab is None else [_named_tab(tabs, name, tab)]
    tables, problems = [], list[str | Problem]()
    for one in picked:
        try:
            tables.append(table(f"{name} [{one.name}]" if len(tabs) > 1 else name, one))
        except InputError as error:
            problems += error.details
    if problems and len(picked) > 1:
        problems.append(f"Each tab of {name} with such columns is read. To read only one, set {spec.group}.sheet.")
    others = [other for other in tabs if tab is None and other.cells and not other.hidden and other not in picked]
    passed_over = (
        f"{name}: these tabs are not read: {some(show(other.name) for other in others)}. "
        f"To choose the tab, set {spec.group}.sheet."
    )
    if problems:
        raise InputError(*problems, *([passed_over] if others else []))
    if others:
        tables[0] = replace(tables[0], notes=(passed_over, *tables[0].notes))
    return tables


def _read_text(data: bytes, name: str, matcher: Matcher) -> Tab:
    text, encoding = text_and_encoding(data, name)
    tab = read_delimited(text, name, lambda cells: matcher.find(cells)[1])
    if encoding != "cp1252":
        return tab
    words = [word for row in tab.cells.values() for word in row if not word.isascii()]
    note = (
        f"{name} is not Unicode, so it is read as Windows-1252, which gives {some(map(show, words), 3)}. "
        'If that looks wrong, save it as "CSV UTF-8" or as XLSX.'
    )
    return replace(tab, notes=(note, *tab.notes))


def _named_tab(tabs: list[Tab], name: str, wanted: str) -> Tab:
    names = [tab.name for tab in tabs]
    chosen = [tab for tab in tabs if tab.name == wanted] or [tab for tab in tabs if key_of(tab.name) == key_of(wanted)]
    if not chosen:
        raise InputError(
            f'{name} has no tab "{wanted}". Its tabs are: {", ".join(names)}.{did_you_mean(wanted, names)}'
        )
    return chosen[0]


def _pick_tabs(tabs: list[Tab], name: str, matcher: Matcher) -> list[Tab]:
    spec = matcher.spec
    shown = [tab for tab in tabs if not tab.hidden] or tabs
    scored = [(matcher.find(tab.cells)[1], tab) for tab in shown]
    fitting = [tab for score, tab in scored if score >= 1]
    if spec.text:  # of those that have names, only some say what the cards do
        fitting = [tab for tab in fitting if has_cards_in_words(tab, matcher)] or fitting
    if not fitting and spec.counted and "count" not in matcher.chosen:
        uncounted = Matcher(spec, {**matcher.chosen, "count": ""})
        fitting = [tab for tab in shown if uncounted.find(tab.cells)[1] >= 1]
    if not fitting:
        return [max(scored, key=lambda pair: (pair[0], len(pair[1].cells)))[1]]
    if not spec.named:
        # A tab whose header is only half right is a board with a typo, not a page of notes.
        return [tab for score, tab in scored if score >= 0.5]
    if len(fitting) > 1:
        several = ", ".join(tab.name for tab in fitting)
        raise InputError(
            f"{name} has several tabs that fit: {several}. Choose one with {spec.group}.sheet, as in "
            f"{spec.group}.sheet = {show(fitting[0].name)}. If they belong together, gather their rows in one tab."
        )
    return fitting


def look_alikes(spec: SheetSpec, table: Table) -> Iterator[str]:
    """A warning for each column with two values that the rules see as one number, such as X and a blank."""
    for header, column in spec.columns.items() if spec.named else ():
        if not column.takes_numbers or (column.default is not None and not column.choices):
            continue
        first_lines: dict[Value, int] = {}
        for row, line in zip(table.rows, table.lines, strict=True):
            first_lines.setdefault(row.get(header), line)
        seen: dict[float, str] = {}
        for value, line in first_lines.items():
            code, here = column.encode(value), f"{'a blank' if value is None else show(value)} (row {line})"
            if code in seen:
                yield (
                    f"{table.source}: {header} has both {seen[code]} and {here}, and the rules see each as {code:g}. "
                    + _way_apart(column.choices, None in first_lines and code == -1)
                )
            seen.setdefault(code, here)


def _way_apart(choices: tuple[str, ...], one_is_blank: bool) -> str:
    if not one_is_blank:
        return "To tell them apart, keep the words in a column of their own."
    way = "To tell them apart, fill in the blanks, or say in the game's column(...) what a blank means: blank=0"
    if choices:
        way += f', or blank="none" with choices={show([*choices, "none"])}, which the rules see as {-1 - len(choices)}'
    return f"{way}."
