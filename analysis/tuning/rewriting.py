"""Copies of the designer's own sheets with some changes made in their cells, and all else kept."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import key_of
from ...sim.engine.schema.sheets import Table
from ..inputs.sheets.cache import SheetCache
from ..inputs.sheets.cells import text_of
from ..inputs.sheets.grid import Tab, cell_name, some
from ..inputs.sheets.workbooks import read_workbook
from ..inputs.toml import flatten
from ..runner.loading import StudyLike, load_study
from ..storage.writing import as_text
from ..study.keys import CellKeys
from ..study.study import Study
from .cell_edits import Edited, Edits, Place, card_lines, cell_at, edits_between, is_changed, names_like_formulas
from .edit_csv import csv_tab, edit_csv
from .edit_ods import edit_ods


@dataclass(frozen=True)
class ChangedCell:
    file: str
    tab: str  # empty in a CSV file
    cell: str
    before: str
    after: str


@dataclass
class Rewriting:
    study: Study  # with the changes
    files: dict[Path, bytes] = field(default_factory=dict)  # by the path of each sheet that changes, its copy
    cells: list[ChangedCell] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # the keys that a study no longer needs, once it reads the copies
    left: dict[str, Any] = field(default_factory=dict)  # the changes that no cell holds, which a study must set
    notes: list[str] = field(default_factory=list)  # what could not be kept


def rewrite_sheets(
    study: StudyLike, changes: Mapping[str, Any] | None = None, *, mark_names: bool = False
) -> Rewriting:
    """Make `changes`, which are keys and values as `--set` takes them, in copies of a study's sheets.

    Nothing is written to disk. A copy has the cards as they are played, so cells that the study overrides change too.
    Each copy is read again, and is given only if it plays the same game as the changes do.
    `mark_names` puts an apostrophe before each name in a CSV file that a spreadsheet would run as a formula.
    """
    changed = study if isinstance(study, Study) and not changes else load_study(study, changes)
    done = Rewriting(changed)
    for sheet, spec in changed.game.sheets.items():
        before = changed.sheets[sheet][0] if spec.named else None
        if before and (before.unread or before.rows != changed.tables[sheet][0].rows):
            try:
                _rewrite(done, sheet, mark_names)
            except InputError as error:
                why = " ".join(error.problems).rstrip(".")
                done.notes.append(f"{before.source} cannot take the changes, so they stay in the study: {why}.")
    done.left = {key: value for key, value in flatten(changes or {}, "--set").items() if key not in done.written}
    return done


def _rewrite(done: Rewriting, sheet: str, mark_names: bool) -> None:
    study = done.study
    before, after, path = study.sheets[sheet][0], study.tables[sheet][0], study.files(sheet)[0]
    spec = study.game.sheets[sheet].of(before)
    data = done.files.get(path, study.sheet_cache.bytes[path])  # a workbook may hold several of the sheets
    tab = _tab(data, path.name, before)
    edits = edits_between(tab, spec, before, after)
    if mark_names:
        edits.values = names_like_formulas(tab, before) | edits.values
    edited = _edit(data, path.name, tab, edits)

    cells = CellKeys(study.game, study.sheets)
    keys = [key for key in study.given if key in cells and cells[key][0] == sheet]
    added = [header for header in spec.columns if header not in before.headers and is_changed(header, before, after)]
    keys += [key for header in added if (key := key_of(f"{spec.group}.columns.{header}")) in study.given]
    _verify(study, done.files | {path: edited.data}, [*done.written, *keys])

    done.files[path] = edited.data
    done.written += keys
    done.notes += [*edited.notes, *_losses(before, edits, edited)]
    for place, value in sorted((edits.values | edits.totals).items()):
        was, now = text_of(cell_at(tab.cells, place)), text_of(value)
        if was != now:
            done.cells.append(ChangedCell(path.name, tab.name, cell_name(*place), was, now))


def _tab(data: bytes, name: str, table: Table) -> Tab:
    if table.delimiter:
        return csv_tab(data, name, table.delimiter)
    return next(tab for tab in read_workbook(data, name) if tab.name == table.tab)


def _edit(data: bytes, name: str, tab: Tab, edits: Edits) -> Edited:
    if tab.delimiter:
        return edit_csv(data, name, tab, edits)
    if "content.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist():
        return edit_ods(data, name, tab, edits)
    from .edit_xlsx import edit_xlsx  # openpyxl is slow to import

    return edit_xlsx(data, name, tab, edits)


def _verify(study: Study, files: Mapping[Path, bytes], written: list[str]) -> None:
    cache = SheetCache(study.sheet_cache.opened_as, study.folder, study.sheet_cache.stored)
    cache.bytes = study.sheet_cache.bytes | dict(files)
    given = {key: value for key, value in study.given.items() if key not in written}
    if Study(study.name, study.source, given, {}, cache).identity != study.identity:
        raise InputError("with them in its cells, it would be read as another game")


def _losses(table: Table, edits: Edits, edited: Edited) -> Iterator[str]:
    def named(places: set[Place]) -> str:
        return f"{table.source}, {some(cell_name(*place) for place in sorted(places))}"

    if replaced := edited.formulas & edits.values.keys():
        yield f"{named(replaced)}: the new value takes the place of a formula."
    if table.delimiter and (marked := {at for at, value in edits.values.items() if as_text(value) != value}):
        yield f"{named(marked)}: an apostrophe is added, so that a spreadsheet does not run the text as a formula."
    if edits.unmerged:
        yield f"{named(edits.unmerged)}: a merged cell is split, since its cards now differ."
    if edited.restyled:
        yield f"{named(edited.restyled)}: the new text is all in one font."
    lines, columns = card_lines(table), {index for index, header in enumerate(table.headers) if header}
    if played := {place for place in edited.formulas - replaced if place[0] in lines and place[1] in columns}:
        yield (
            f"{named(played)}: the game reads these formulas. If one depends on a cell that changed, your spreadsheet "
            "will give it a value that was not tested, so check the game again after you save."
        )
    if edited.has_formulas:
        yield (
            f"{table.file}: formulas may show their old values until your spreadsheet recalculates them. "
            "In LibreOffice, press Ctrl+Shift+F9."
        )
