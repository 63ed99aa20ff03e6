"""The designer's files, and over them the edits that are not saved yet."""

import io
import shutil
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ...analysis.inputs.files import read_bytes
from ...analysis.storage.writing import draft_of, patiently, sync, write_file
from ...sim.engine.schema.errors import InputError
from .changes import described, merged
from .history import History, Version
from .snapshot import Snapshot, name_within, named_files

STORE = ".tabletune"
_MOST_STEPS, _MOST_BYTES = 200, 64 * 2**20  # of undo
_ONE_GESTURE = 2  # seconds within which typing, or dragging a slider, is one step


@dataclass(frozen=True)
class Conflict:
    why: str
    theirs: bytes


class Draft:
    """A file is followed once the study names it, or a game is seen to read it."""

    def __init__(self, study: Path) -> None:
        self.folder, self.study = study.parent, study.name
        self.store = store_of(study)
        self.history = History(self.store, self.folder, self.study)
        self.saved: dict[str, bytes] = {}  # what the edits stand on
        self.edited: dict[str, bytes] = {}
        self.conflicts: dict[str, Conflict] = {}
        self.missing: set[str] = set()
        self.undos: list[dict[str, bytes]] = []
        self.redos: list[dict[str, bytes]] = []
        self._stamps: dict[str, object] = {}  # of each file when it was last read
        self._unsettled: dict[str, object] = {}
        self._wanted: list[str] = []  # by the study, whether they exist or not
        self._gesture = "", 0.0
        self._recover()
        self.snapshot = Snapshot(self.folder, self.study, self.saved | self.edited)
        self.follow([self.study])

    @property
    def on_disk(self) -> Snapshot:
        theirs = {name: conflict.theirs for name, conflict in self.conflicts.items()}
        return Snapshot(self.folder, self.study, self.saved | theirs)

    def changes(self) -> list[str]:
        return [line for name, data in self.edited.items() for line in described(name, self.saved.get(name), data)]

    def follow(self, names: Iterable[str]) -> bool:
        """Returns whether any of them is new."""
        new = []
        for name in (name for name in names if name not in self._stamps and (self.folder / name).is_file()):
            with suppress(InputError):  # the worker says what is wrong with it
                self._read(name)
                new.append(name)
        if new:
            self._renew()
        return bool(new)

    def look(self, at_once: bool = False) -> list[str]:
        """Take in what other programs have saved. A file must stand still for two looks, lest it be half written."""
        changed = [name for name in self._wanted if self.follow([name])]
        for name in list(self._stamps):
            stamp = self._stamp(name)
            if stamp != self._stamps[name] and (at_once or self._unsettled.get(name, 0) == stamp):
                with suppress(InputError):  # Windows bars a file while it is being saved, so the next look will do
                    changed += [name] if self._read(name) else []
            self._unsettled[name] = stamp
        if changed:
            self._renew()
            self._keep()
            self.history.add(self.on_disk, f"{', '.join(changed)} changed outside the workbench")
        return changed

    def edit(self, files: Mapping[str, bytes], gesture: str = "") -> bool:
        """Returns whether anything changed."""
        files = {name: data for name, data in files.items() if data != self.snapshot.files.get(name)}
        if not files:
            return False
        before, (last, when) = self._put(files), self._gesture
        if gesture and gesture == last and self.undos and time.monotonic() - when < _ONE_GESTURE:
            before |= self.undos.pop()
        self.undos.append(before)
        self.redos.clear()
        self._gesture = gesture, time.monotonic()
        while self.undos[_MOST_STEPS:] or (self.undos[1:] and _size(self.undos) > _MOST_BYTES):
            del self.undos[0]
        return True

    def undo(self) -> None:
        self._step(self.undos, self.redos)

    def redo(self) -> None:
        self._step(self.redos, self.undos)

    def save(self, note: str) -> Version:
        self.look(at_once=True)
        if self.conflicts:
            raise InputError(f"{', '.join(self.conflicts)} has changed meanwhile. First choose which one to keep.")
        self.history.add(self.on_disk, "Before saving")
        try:
            for name in [*self.edited, *(self.missing - self.edited.keys())]:
                self._write(name, self.snapshot.files[name])
        finally:
            self._keep()
        return self.history.add(self.on_disk, note)

    def save_copy(self, name: str) -> str:
        """Write the edited file beside the designer's own, and return the copy's name."""
        path = self.folder / name
        copies = (path.with_stem(f"{path.stem} (copy{f' {n}' if n > 1 else ''})") for n in count(1))
        copy = next(one for one in copies if not one.exists())
        write_file(copy, self.snapshot.files[name])
        return copy.name

    def settle(self, name: str, keep_mine: bool) -> None:
        """End a conflict. The side that gives way is in the history."""
        if not keep_mine:
            self.history.add(self.snapshot, f"Edits to {name} that gave way to the file")
        self.saved[name] = self.conflicts.pop(name).theirs
        self.undos.clear()
        self.redos.clear()
        self._put({name: self.snapshot.files[name] if keep_mine else self.saved[name]})
        self.history.add(self.on_disk, f"{name} as it was saved outside")

    def open_elsewhere(self) -> list[str]:
        """The edited files beside which Excel or LibreOffice has left its mark."""
        paths = {name: self.folder / name for name in self.edited}
        marks = {name: (f"~${path.name}", f".~lock.{path.name}#") for name, path in paths.items()}
        return [name for name, path in paths.items() if any(path.with_name(mark).exists() for mark in marks[name])]

    def _step(self, source: list[dict[str, bytes]], target: list[dict[str, bytes]]) -> None:
        if source:
            target.append(self._put(source[-1]))
            source.pop()
            self._gesture = "", 0.0

    def _put(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Returns what they were before."""
        for name in files:
            name_within(self.folder, self.folder / name)
        for name in files.keys() - self._stamps.keys():
            self._read(name)
        current = self.saved | self.edited
        before = {name: current[name] for name in files if name in current}
        self.edited = {name: data for name, data in (self.edited | dict(files)).items() if data != self.saved.get(name)}
        for name in self.conflicts.keys() - self.edited.keys():
            self.saved[name] = self.conflicts.pop(name).theirs
        self._renew()
        self._keep()
        return before

    def _stamp(self, name: str) -> object:
        try:
            status = (self.folder / name).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size

    def _read(self, name: str) -> bool:
        """Returns whether the file is not as it was."""
        stamp, was_missing = self._stamp(name), name in self.missing
        if stamp is None:
            self._stamps[name] = None
            self.missing |= {name} & self.saved.keys()
            return name in self.missing and not was_missing
        name_within(self.folder, self.folder / name)
        theirs = read_bytes(self.folder / name, name)
        self._stamps[name] = stamp
        self.missing.discard(name)
        had_conflict = self.conflicts.pop(name, None) is not None
        if theirs == self.saved.get(name):
            return was_missing or had_conflict
        if name in self.edited and self.edited[name] != theirs:
            try:
                self.edited[name] = merged(name, self.saved.get(name, b""), self.edited[name], theirs)
            except InputError as error:
                self.conflicts[name] = Conflict(str(error), theirs)
                return True
        if self.edited.get(name) == theirs:
            del self.edited[name]
        self.saved[name] = theirs
        # An undo would bring back the whole of an earlier file, without what was just saved into it.
        for steps in (self.undos, self.redos):
            if any(name in step for step in steps):
                steps.clear()
        return True

    def _renew(self) -> None:
        self.snapshot = Snapshot(self.folder, self.study, self.saved | self.edited)
        self._wanted = list(self._named())
        self.follow(self._wanted)

    def _named(self) -> Iterator[str]:
        given = self.snapshot.settings()
        for path in named_files(given, self.folder):
            with suppress(InputError):
                yield name_within(self.folder, path)
        if (rules := self.snapshot.rules()) and "deck.file" not in given:
            yield Path(rules).with_name("cards.csv").as_posix()

    def _write(self, name: str, data: bytes) -> None:
        path = self.folder / name
        name_within(self.folder, path)
        try:
            with draft_of(path) as new:
                new.write_bytes(data)
                sync(new)
                if path.exists():
                    path.open("r+b").close()  # a file that is read-only is not to be replaced either
                    shutil.copymode(path, new)
                patiently(path, new.replace, path)
        except OSError:
            text = f"{name} cannot be written. If your spreadsheet has it open, close it there and save again."
            raise InputError(text) from None
        self.saved[name], self._stamps[name] = data, self._stamp(name)
        self.edited.pop(name, None)
        self.missing.discard(name)

    def _keep(self) -> None:
        """One file holds the edits and what they stand on, so a crash cannot leave them out of step."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, data in self.edited.items():
                archive.writestr(f"edited/{name}", data)
                if name in self.saved:
                    archive.writestr(f"saved/{name}", self.saved[name])
        write_file(self.store / "draft.zip", packed.getvalue())

    def _recover(self) -> None:
        path = self.store / "draft.zip"
        if not path.exists():
            return
        try:
            with zipfile.ZipFile(path) as archive:
                for member in archive.namelist():
                    side, _, name = member.partition("/")
                    name_within(self.folder, self.folder / name)
                    (self.edited if side == "edited" else self.saved)[name] = archive.read(member)
        except (zipfile.BadZipFile, InputError):
            self.edited, self.saved = {}, {}
            path.replace(path.with_name(f"damaged-draft-{time.time():.0f}.zip"))
        for name in list(self.edited):
            self._read(name)


def store_of(study: Path) -> Path:
    """Where the workbench keeps what it knows of a study."""
    return study.parent / STORE / study.stem


def _size(steps: list[dict[str, bytes]]) -> int:
    return sum(len(data) for step in steps for data in step.values())
