"""The one rule for replacing and deleting: only files that we wrote, unchanged since.

Each folder that we write to has a record of their checksums. A write is checked as a whole before any file is touched.
"""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from ...sim.engine.schema.errors import InputError
from .unrecorded import UNSURE, looks_like_ours, record_from_manifest
from .writing import make_folder, patiently, sync

HOME = ".tabletune"
SET_ASIDE = "replaced"

# Bytes, a function that writes them, or a finished draft on the same disk.
Content = bytes | Callable[[BinaryIO], None] | Path
# For each file, the checksums that it may have: two while it is being replaced, so that a kill confuses nothing.
Record = dict[str, list[str]]


def _nothing(name: str) -> bool:
    return False


class OwnFiles:
    """Our files in a folder, named by their paths within it, with slashes.

    `reads` are files that the command reads. They are never changed, even if we wrote them.
    """

    def __init__(self, folder: Path, reads: Iterable[Path] = ()) -> None:
        self.folder, self._home = folder, folder / HOME
        self._reads = {path.resolve() for path in reads}

    def names(self) -> list[str]:
        """The recorded files that are still there."""
        return [name for name in self._load() if self._is_inside(name) and (self.folder / name).is_file()]

    def check(self, names: Collection[str], outdated: Callable[[str], bool] = _nothing) -> None:
        """Raise now what `write` would, so that no games are played for files that cannot be written."""
        if not self._home.exists():
            try:
                self._inspect(self._load(), dict.fromkeys(names, ""), outdated)
                return
            except (InputError, OSError):
                if not self._home.exists():  # or else another command has just begun here
                    raise
        with self._locked():
            self._inspect(self._load(), dict.fromkeys(names, ""), outdated)

    def write(self, files: Mapping[str, Content], outdated: Callable[[str], bool] = _nothing) -> None:
        """Delete our other files that are `outdated`, and then put `files` in place, in their order."""
        with self._locked():
            drafts = {name: self._draft(number, content) for number, (name, content) in enumerate(files.items())}
            record, new = self._load(), {name: _checksum(draft) for name, draft in drafts.items()}
            changing, unsure = self._inspect(record, new, outdated)
            written = [name for name in changing if name in new]
            self._save(record | {name: [*record.get(name, []), new[name]] for name in written})
            self._set_aside(unsure)
            for name in changing:
                if name not in new:
                    self._delete(name)
                    del record[name]
            for name in written:
                make_folder((self.folder / name).parent)
                patiently(self.folder / name, drafts[name].replace, self.folder / name)
            self._save(record | {name: [new[name]] for name in written})

    def refuse_if_changed(self, names: Iterable[str]) -> None:
        """For files that are added to in place."""
        with self._locked():
            record = self._load()
            for name in names:
                self._is_certain(record, name)

    @contextmanager
    def changing(self, names: Collection[str]) -> Iterator[None]:
        """While a library writes these files in place, their checksums are not known."""
        with self._locked():
            self._save(self._load() | {name: [UNSURE] for name in names})
        try:
            yield
        finally:
            with suppress(OSError), self._locked():  # a full disk must not hide the error that it caused
                record = {name: sums for name, sums in self._load().items() if name not in names}
                present = [name for name in names if (self.folder / name).exists()]
                self._save(record | {name: [_checksum(self.folder / name)] for name in present})

    def _inspect(
        self, record: Record, new: Mapping[str, str], outdated: Callable[[str], bool]
    ) -> tuple[list[str], list[str]]:
        """The files to write or delete, and those of them that may hold edits. `new` has the checksums to come."""
        old = [name for name in record if outdated(name) and name not in new and self._is_inside(name)]
        old = [name for name in old if (self.folder / name).resolve() not in self._reads]
        changing, unsure, going = [], [], {name.lower() for name in old}
        for name in (*old, *new):
            path = self.folder / name
            if path.resolve() in self._reads and not new[name]:
                continue
            if name.lower() not in going and path.is_file() and new[name] == _checksum(path):
                continue
            if path.resolve() in self._reads:
                raise InputError(f"The study reads {path}, which this would replace. Choose another --out.")
            changing.append(name)
            if not self._is_certain(record, name):
                unsure.append(name)
        for path in (self.folder / name for name in changing):
            if path.exists():
                if not os.access(path, os.W_OK):
                    raise PermissionError(f"{path} is read-only, so it is left alone. Write somewhere else.")
                # This changes nothing, but Windows refuses it while a spreadsheet has the file open.
                patiently(path, path.rename, path)
        return changing, unsure

    def _is_certain(self, record: Record, name: str) -> bool:
        """True if the place is free or the file is as we wrote it, False if we cannot tell. Any other is refused."""
        path = self.folder / name
        if not self._is_inside(name):
            raise InputError(f"{path} is a link, or lies behind one, so it is left alone. Write somewhere else.")
        if blocking := [parent for parent in path.parents if parent.is_file()]:
            raise InputError(f"{blocking[0]} cannot be made a folder: a file is in the way.")
        if not path.exists():
            return True
        # Windows and macOS take Deck.csv and deck.csv for one file.
        sums = [one for other, sums in record.items() if other.lower() == name.lower() for one in sums]
        if path.is_dir():
            raise InputError(f"{path} is a folder, but a file name is needed.")
        if sums and _checksum(path) in sums:
            return True
        if UNSURE in sums or (not sums and looks_like_ours(self.folder, name)):
            return not path.stat().st_size  # an empty file holds no edits
        what = "was edited after tabletune wrote it" if sums else "was not written by tabletune"
        raise InputError(f"{path} {what}, so it is left alone. Move or rename it, or write somewhere else.")

    def _is_inside(self, name: str) -> bool:
        """We make no links, so what lies behind one is somebody else's."""
        place = self.folder.resolve() / name
        return place.resolve() == place and place.is_relative_to(self.folder.resolve())

    def _set_aside(self, names: Collection[str]) -> None:
        if not names:
            return
        places = (self.folder / (SET_ASIDE if number == 1 else f"{SET_ASIDE}-{number}") for number in count(1))
        place = next(place for place in places if not os.path.lexists(place))
        for name in names:
            make_folder((place / name).parent)
            patiently(self.folder / name, (self.folder / name).rename, place / name)
        logging.getLogger("tabletune").warning(
            "Note: tabletune cannot tell whether you edited some of its earlier files, so it moved them to %s.", place
        )

    def _delete(self, name: str) -> None:
        patiently(self.folder / name, (self.folder / name).unlink, True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it still holds something
                (self.folder / parent).rmdir()

    def _draft(self, number: int | str, content: Content) -> Path:
        draft = content if isinstance(content, Path) else self._home / f"{number}.draft"
        if isinstance(content, bytes):
            draft.write_bytes(content)
        elif callable(content):
            with draft.open("wb") as file:
                content(file)
        sync(draft)
        return draft

    def _load(self) -> Record:
        try:
            record = {name: list(sums) for name, sums in json.loads((self._home / "written.json").read_bytes()).items()}
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError, AttributeError):
            record = {}  # without a record, less is taken for ours, never more
        return record_from_manifest(self.folder, record) | record

    def _save(self, record: Record) -> None:
        draft, path = self._draft("record", json.dumps(record, indent=1).encode()), self._home / "written.json"
        patiently(path, draft.replace, path)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        make_folder(self._home)
        with FileLock(self._home / ".lock"):
            try:
                yield
            finally:
                for draft in self._home.glob("*.draft"):
                    with suppress(OSError):
                        draft.unlink()


def _checksum(path: Path) -> str:
    def read() -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return patiently(path, read)
