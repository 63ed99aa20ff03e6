"""Read the plays that a study names, whichever kind of file they are in."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from ...sim.engine.schema.errors import InputError, Problem
from ..inputs.files import decode, read_bytes
from ..inputs.sheets.delimited import read_delimited
from ..inputs.sheets.grid import Tab
from ..inputs.sheets.workbooks import read_workbook
from ..study.keys import playtest_keys
from ..study.study import Study
from .exports import Entry, bg_stats_entries, geek_entries, log_of
from .plays import MAX_PLAYS, Log
from .sheet import PlaySheet, choose_tab, fit_of

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_XML = re.compile(r"\s*<|This XML file does not appear")


def read_plays(
    files: str | Path | Sequence[str | Path],
    *,
    sheet: str | None = None,
    game: str | None = None,
    titles: Collection[str] = (),
) -> Log:
    """The plays in sheets, BG Stats exports or pages of BoardGameGeek's XML.

    `sheet` is a workbook's tab. Of several games, `game` is read, or else the one with one of these `titles`.
    """
    paths = list(dict.fromkeys(map(Path, [files] if isinstance(files, str | Path) else files)))
    logs, entries, on_all_pages = list[Log](), list[Entry](), 0
    for path in paths:
        data = read_bytes(path, "playtests.file")
        if data.startswith(_OLD_OFFICE):
            raise InputError(f"{path.name} is an old XLS file, or has a password. Save it as XLSX or CSV.")
        text = "" if data.startswith(_ZIP) else decode(data, path.name)
        if text.lstrip().startswith(("{", "[{")):
            entries += bg_stats_entries(text, path.name)
        elif _XML.match(text):
            page, total = geek_entries(text, path.name)
            entries, on_all_pages = entries + page, max(total, on_all_pages)
        else:
            logs.append(PlaySheet(_tab_of(data, text, path.name, sheet), path.name).read(game, titles))
    source = ", ".join(path.name for path in paths)
    if entries:
        logs.append(log_of(entries, game, titles, source))
    log = Log([play for one in logs for play in one.plays], [note for one in logs for note in one.notes])
    if on_all_pages > len(entries):
        log.notes.append(
            f"BoardGameGeek has {on_all_pages:,} plays, and these pages have {len(entries):,} of them. "
            "Save the other pages too, and list them all in playtests.file."
        )
    if not log.plays:
        raise InputError(Problem(" ".join([f"{source} has no plays to compare.", *log.notes]), "playtests.file"))
    if len(log.plays) > MAX_PLAYS:
        raise InputError(f"{source} has {len(log.plays):,} plays, but the most that is read is {MAX_PLAYS:,}.")
    return log


def _tab_of(data: bytes, text: str, name: str, wanted: str | None) -> Tab:
    if data.startswith(_ZIP):
        return choose_tab(read_workbook(data, name), wanted, name)
    return read_delimited(text, name, fit_of)


def plays_of(study: Study) -> Log | None:
    """Those of its `playtests.file`, if it has one."""
    values = {key: study.values[key] for key in playtest_keys(study.game)}
    if not values.get("playtests.file"):
        return None
    sheet, game = values.get("playtests.sheet"), values.get("playtests.game")
    return read_plays(values["playtests.file"], sheet=sheet, game=game, titles=(study.title, study.game.title))
