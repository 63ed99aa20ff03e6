"""Every saved version of a design. Each file is stored once, under a hash of its contents."""

import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ...analysis.storage.writing import write_file
from ...sim.engine.schema.errors import InputError
from .snapshot import Snapshot, digest, name_within


@dataclass
class Version:
    number: int
    time: float
    note: str
    files: dict[str, str]  # the hash of each
    games: int = 0  # that its figures rest on
    is_final: bool = False  # whether those are all the study's games
    figures: list[dict[str, Any]] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"Version {self.number}"


class History:
    def __init__(self, store: Path, folder: Path, study: str) -> None:
        self._store, self._folder, self._study = store, folder, study
        self.versions: list[Version] = []
        self.damaged: list[str] = []
        for path in (store / "versions").glob("*.json"):
            try:
                self.versions.append(Version(**json.loads(path.read_bytes())))
            except (ValueError, TypeError):
                self.damaged.append(path.name)
        self.versions.sort(key=lambda version: version.number)

    def __getitem__(self, number: int) -> Version:
        return next(version for version in self.versions if version.number == number)

    def add(self, snapshot: Snapshot, note: str) -> Version:
        """Files that are the same as the latest version's make no new one."""
        if self.versions and self.versions[-1].files == snapshot.digests:
            return self.versions[-1]
        for name, data in snapshot.files.items():
            if not (path := self._store / "files" / snapshot.digests[name]).exists():
                write_file(path, data)
        number = self.versions[-1].number + 1 if self.versions else 1
        while self._path(number).exists():  # a damaged one
            number += 1
        self.versions.append(Version(number, time.time(), note, snapshot.digests))
        self.store(self.versions[-1])
        return self.versions[-1]

    def store(self, version: Version) -> None:
        write_file(self._path(version.number), json.dumps(asdict(version), indent=1).encode())

    def snapshot(self, version: Version) -> Snapshot:
        files = {}
        for name, stored in version.files.items():
            name_within(self._folder, self._folder / name)
            path = self._store / "files" / Path(stored).name
            if not path.is_file() or digest(data := path.read_bytes()) != stored:
                raise InputError(f"{version.title} cannot be opened: its copy of {name} is missing or damaged.")
            files[name] = data
        return Snapshot(self._folder, self._study, files)

    def write_out(self, version: Version) -> str:
        """Lay a version's files out for a command, and return its study's path from the design's folder."""
        folder = self._store / f"version-{version.number}"
        for name, data in self.snapshot(version).files.items():
            name_within(folder, folder / name)
            write_file(folder / name, data)
        return str((folder / self._study).relative_to(self._folder))

    def _path(self, number: int) -> Path:
        return self._store / "versions" / f"{number:05}.json"
