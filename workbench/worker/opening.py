"""A study from a snapshot's files, read just as the commands would read them from the folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...analysis.inputs.files import path_from
from ...analysis.inputs.games import GameSource, find_game
from ...analysis.inputs.sheets.cache import SheetCache
from ...analysis.inputs.toml import with_full_paths
from ...analysis.storage.writing import write_file
from ...analysis.study.study import Study
from ..files import plays
from ..files.draft import store_of
from ..files.snapshot import SHEET_SUFFIXES, Snapshot, name_within, named_files
from .kernels import kernel_of, wait_for
from .learners import train
from .link import Link

_KEPT = 3
# The engine keeps each game that it has seen, and some of what it made of each design.
_GAMES_A_LIFE, _DESIGNS_A_LIFE = 25, 300

_studies: dict[str, Study] = {}
_python: dict[object, GameSource] = {}
_games_seen: set[str] = set()
_designs_seen: set[str] = set()


def wear() -> float:
    return len(_games_seen) / _GAMES_A_LIFE + len(_designs_seen) / _DESIGNS_A_LIFE


class _Sheets(SheetCache):
    def __init__(self, design: Snapshot) -> None:
        super().__init__(str(design.folder / design.study), design.folder)
        self._design = design

    def open(self, path: Path, key: str) -> None:
        place = path.resolve()
        name = place.relative_to(self.folder).as_posix() if place.is_relative_to(self.folder) else ""
        if name in self._design.files:
            self.bytes.setdefault(path, self._design.files[name])
        super().open(path, key)


def parts_of(design: Snapshot) -> tuple[GameSource, dict[str, Any], SheetCache]:
    given = design.given()
    for path in named_files(given, design.folder):
        name_within(design.folder, path)
    source = _source(design, given.pop("game", None))
    _games_seen.add(source.digest)
    given = with_full_paths(given, design.folder)
    if isinstance(files := given.get(plays.KEY), list | str):
        given[plays.KEY] = (
            [_on_disk(design, one) for one in files] if isinstance(files, list) else _on_disk(design, files)
        )
    return source, given, _Sheets(design)


def _on_disk(design: Snapshot, path: Any) -> Any:
    """Plays are read from disk, so those that only the draft has need a copy there."""
    name = name_within(design.folder, Path(path)) if isinstance(path, str) else ""
    if name not in design.files or _are_on_disk({name: design.files[name]}, design.folder):
        return path
    copy = store_of(design.folder / design.study) / "plays" / design.digests[name] / Path(name).name
    if not copy.exists():
        write_file(copy, design.files[name])
    return str(copy)


def _source(design: Snapshot, game: Any) -> GameSource:
    if rules := design.rules():
        path = design.folder / rules
        return GameSource(path.name, path.parent, {path.name: design.files[rules]})
    if not (isinstance(game, str) and game.lower().endswith(".py")):
        return find_game(game, design.folder, f"{design.study}: ")
    path = path_from(game, design.folder).resolve()
    own = {
        (design.folder / name).relative_to(path.parent).as_posix(): data
        for name, data in design.files.items()
        if name != design.study and (design.folder / name).is_relative_to(path.parent)
    }
    code = {name: data for name, data in own.items() if not name.lower().endswith(SHEET_SUFFIXES)}
    if not _are_on_disk(code, path.parent):  # an earlier version, which is imported from a copy
        return GameSource(path.name, path.parent, own)
    key = path, tuple(code.items())
    if key not in _python or not _are_on_disk(_python[key].files, path.parent):
        _python[key] = find_game(game, design.folder, f"{design.study}: ")
    return _python[key]


def _are_on_disk(files: Mapping[str, bytes], folder: Path) -> bool:
    return all((folder / name).is_file() and (folder / name).read_bytes() == data for name, data in files.items())


def read_study(design: Snapshot) -> Study:
    """Not yet verified, which takes as long again."""
    study = _studies.pop(design.key, None)
    if study is None:
        _designs_seen.add(design.key)
        source, given, sheets = parts_of(design)
        name = design.folder.name if design.study == "study.toml" else Path(design.study).stem
        study = Study(name, source, given, dict.fromkeys(given, design.study), sheets)
    _studies[design.key] = study
    for key in list(_studies)[:-_KEPT]:
        del _studies[key]
    return study


def open_study(design: Snapshot, link: Link) -> Study:
    with link.watched():
        study = read_study(design)
        study.verify()
    link.check()
    return study


def ready_study(design: Snapshot, link: Link) -> Study:
    """With its game compiled and its learners trained, either of which can be cancelled."""
    study = open_study(design, link)
    wait_for(kernel_of(study), link)
    with link.runner() as runner:
        train(design, study, runner, link)
    return study
