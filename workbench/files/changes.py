"""What differs between two copies of a file, and how to join two sets of changes to one."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from textwrap import shorten

from ...analysis.inputs.files import decode
from ...analysis.inputs.sheets.grid import Tab, UnsavedFormula, column_name
from ...analysis.inputs.toml import parse_study
from ...analysis.tuning.cell_edits import Place, cell_at
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import as_typed
from .sheets import likely_header, shown, tab_of, tabs_of, text_at, with_cells
from .snapshot import SHEET_SUFFIXES


class Clash(InputError):
    """Both sides changed the same thing."""


def _rows(tab: Tab) -> dict[int, list[str]]:
    return {number: list(map(shown, row)) for number, row in tab.cells.items()}


def _titles(tab: Tab) -> list[str]:
    return _rows(tab).get(likely_header(tab), [])


def _title(titles: list[str], column: int) -> str:
    return titles[column] if column < len(titles) and titles[column] else f"column {column_name(column)}"


def _label(tab: Tab, number: int) -> str:
    words = (text for text in map(shown, tab.cells.get(number, [])) if any(map(str.isalpha, text)))
    return next(words, f"row {number}")[:80]


def cell_changes(old: Tab, new: Tab) -> dict[Place, str]:
    before, after = _rows(old), _rows(new)
    return {
        (number, column): now
        for number in sorted(before.keys() | after.keys())
        for column, (was, now) in enumerate(zip_longest(before.get(number, []), after.get(number, []), fillvalue=""))
        if was != now
    }


def _moved_rows(old: Tab, new: Tab) -> dict[int, int]:
    """Where each row has gone, for those that can be told by a name that no other row has."""
    labels = [{number: _label(tab, number) for number in tab.cells} for tab in (old, new)]
    if labels[0] == labels[1]:
        return {number: number for number in old.cells}
    uses = [Counter(its.values()) for its in labels]
    places = {label: number for number, label in labels[1].items() if uses[0][label] == uses[1][label] == 1}
    return {number: places[label] for number, label in labels[0].items() if label in places}


def described(name: str, old: bytes | None, new: bytes | None) -> list[str]:
    """Each change in a few words."""
    if old == new:
        return []
    if old is None or new is None:
        return [f"{name} is {'new' if old is None else 'no longer used'}"]
    try:
        if name.lower().endswith(SHEET_SUFFIXES):
            said = list(_in_cells(name, old, new))
        elif name.lower().endswith(".toml"):
            said = list(_in_keys(name, old, new))
        else:
            said = list(_in_lines(name, old, new))
    except InputError:
        said = []
    return said or [f"{name} has changed"]


def _in_cells(name: str, old: bytes, new: bytes) -> Iterator[str]:
    for after in tabs_of(new, name):
        before = tab_of(old, name, after.name)
        moved, titles, was, now = _moved_rows(before, after), _titles(after), _rows(before), _rows(after)
        # A row that stays in its place under another name was renamed.
        moved |= {n: n for n in was.keys() - moved.keys() if n in now and n not in moved.values()}
        yield from (f"{_label(before, number)} is removed" for number in was if number not in moved)
        yield from (f"{_label(after, number)} is added" for number in sorted(now.keys() - moved.values()))
        for source, target in sorted(moved.items()):
            for column, (a, b) in enumerate(zip_longest(was[source], now[target], fillvalue="")):
                if a != b and not b.startswith("="):
                    yield f"{_label(before, source)}, {_title(titles, column)}: {a or 'empty'} → {b or 'empty'}"


def _in_keys(name: str, old: bytes, new: bytes) -> Iterator[str]:
    before, after = (parse_study(decode(data, name), name) for data in (old, new))
    for key in before | after:
        if before.get(key) != after.get(key):
            a, b = (as_typed(keys[key]) if key in keys else "not set" for keys in (before, after))
            yield f"{key}: {a} → {b}"


def _edits(old: list[str], new: list[str]) -> list[tuple[int, int, tuple[str, ...]]]:
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(start, end, tuple(new[first:last])) for kind, start, end, first, last in steps if kind != "equal"]


def _in_lines(name: str, old: bytes, new: bytes) -> Iterator[str]:
    before = decode(old, name).splitlines()
    for start, end, lines in _edits(before, decode(new, name).splitlines()):
        a, b = (shorten(" ".join(part), 240, placeholder=" …") or "nothing" for part in (before[start:end], lines))
        yield f"{name}, line {start + 1}: {a} → {b}"


def merged_text(name: str, base: str, mine: str, theirs: str) -> str:
    lines = base.split("\n")
    edits = sorted({*_edits(lines, mine.split("\n")), *_edits(lines, theirs.split("\n"))}, reverse=True)
    for (start, _, _), (earlier, end, _) in pairwise(edits):
        if end > start or earlier == start:
            raise Clash(f"Line {start + 1} of {name} was changed in both.")
    for start, end, new in edits:
        lines[start:end] = new
    return "\n".join(lines)


def merged(name: str, base: bytes, mine: bytes, theirs: bytes) -> bytes:
    """Their file with my changes made in it. Raises InputError where that would take a guess."""
    if not name.lower().endswith(SHEET_SUFFIXES):
        texts = (decode(data, name).replace("\r\n", "\n") for data in (base, mine, theirs))
        return like(theirs, merged_text(name, *texts))
    for edited in tabs_of(mine, name):
        original = tab_of(base, name, edited.name)
        # A formula that has only lost its saved value is no edit of mine.
        changes = {at: text for at, text in cell_changes(original, edited).items() if not _is_unsaved(edited, at)}
        if changes:
            placed = _placed(changes, original, tab_of(theirs, name, edited.name))
            theirs = with_cells(theirs, name, edited.name, placed)[0]
    return theirs


def _is_unsaved(tab: Tab, place: Place) -> bool:
    return isinstance(cell_at(tab.cells, place), UnsavedFormula)


def _placed(changes: dict[Place, str], base: Tab, theirs: Tab) -> dict[Place, str]:
    rows, before, after = _moved_rows(base, theirs), _titles(base), _titles(theirs)
    added = sorted({number for number, _ in changes} - base.cells.keys())
    rows |= {number: max(theirs.cells, default=0) + nth for nth, number in enumerate(added, 1)}
    placed = {}
    for (number, column), text in changes.items():
        title = _title(before, column)
        where = f"{_label(base, number)}, {title}"
        if number not in rows or (before != after and after.count(title) != 1):
            raise Clash(f"{where} was changed here, but its row or column has gone from the file.")
        place = rows[number], column if before == after else after.index(title)
        if (now := text_at(theirs, place)) not in (text, text_at(base, (number, column))):
            raise Clash(f"{where} is {text or 'empty'} here, and {now or 'empty'} in the file.")
        placed[place] = text
    return placed


def like(old: bytes, text: str) -> bytes:
    """Text with the line endings of the file that it replaces."""
    return (text.replace("\n", "\r\n") if b"\r\n" in old else text).encode(errors="replace")
