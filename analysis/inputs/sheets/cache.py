"""The sheets that a study and its variations have read."""

from dataclasses import replace
from pathlib import Path

from ....sim.engine.schema.errors import InputError
from ....sim.engine.schema.sheets import SheetSpec, Table
from ..files import newer_copies, read_bytes
from ..problems import found_in
from .reading import Reading, read_sheet


class SheetCache:
    """Each sheet is read once, so that saving a spreadsheet in mid-run cannot change the run."""

    def __init__(self, opened_as: str, folder: Path, stored: bool = False) -> None:
        self.opened_as, self.folder = opened_as, folder  # how the study was named, and where it is
        self.stored = stored  # whether that folder is a result folder's copy
        self.bytes: dict[Path, bytes] = {}
        self.notes: list[str] = []
        self._tables: dict[tuple[object, ...], list[Table]] = {}
        self._faulty: set[tuple[object, ...]] = set()

    def open(self, path: Path, key: str) -> None:
        if path not in self.bytes:
            self.bytes[path] = read_bytes(path, key)
            self.notes += newer_copies(path, key)

    def read(self, path: Path, spec: SheetSpec, tab: str | None, reading: Reading) -> list[Table]:
        reading = replace(reading, stored=self.stored and path.parent == self.folder.absolute())
        source = path, tab, spec.text if spec.is_open else None  # other rules may mention other columns
        # Overrides matter only to a sheet with faults, so one reading of a sound sheet serves every variation.
        plain = replace(reading, overridden=frozenset())
        if reading != plain and (source, plain) not in self._faulty:
            try:
                return self.read(path, spec, tab, plain)
            except InputError:
                self._faulty.add((source, plain))
        if (source, reading) not in self._tables:
            with found_in(file=path.name):
                self._tables[source, reading] = read_sheet(self.bytes[path], path.name, spec, tab, reading)
        return self._tables[source, reading]
