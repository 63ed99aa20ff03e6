"""A result folder while a command works in it."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from ...sim.engine.schema.errors import InputError
from ..study.study import Study
from .bundle import bundle
from .ledger import Ledger
from .manifest import FORMAT, JOURNAL, LEDGER, MANIFEST, TUNED, checksum, is_result_folder, read_manifest, table_files
from .ownership import Content, OwnFiles
from .version import simulator_version
from .writing import file_name, has_parquet, make_folder, to_csv

if TYPE_CHECKING:
    import pandas as pd

_CELLS_AT_ONCE = 500_000
# What belongs to one command's results, unlike a replay or a per-game table that was put beside them.
_OF_THE_RESULTS = re.compile(
    rf"{LEDGER}|{JOURNAL}|(results|lengths|differences)\.(csv|parquet)|index\.(html|md)"
    rf"|(study|b|sheets|{TUNED}|index-charts)/.*"
)


class Folder:
    """`asks` is what makes two commands the same work, beside their kind and their studies.

    `sheets` are the contents of those that a sweep names among its values.
    """

    ledger: Ledger

    def __init__(
        self,
        path: Path,
        kind: str,
        studies: Mapping[str, Study],
        asks: Any,
        sheets: Mapping[str, bytes],
    ) -> None:
        self.path, self.files = path, OwnFiles(path, _files_read(studies, path))
        copies = {part: bundle(study) for part, study in studies.items()}
        self.manifest: dict[str, Any] = {
            "format": FORMAT,
            "versions": {name: version(name) for name in ("tabletune", "numba", "numpy")} | {"python": sys.version},
            "kind": kind,
            "asks": json.loads(json.dumps(asks)),
            "rules": simulator_version() + "".join(study.source.fingerprint for study in studies.values()),
            "seed": studies["study"].seed,
            "studies": {
                part: {"name": study.name, "identity": study.identity, "resolved": study.resolved}
                | {"files": {name: checksum(data) for name, data in copies[part].items()}}
                for part, study in studies.items()
            },
            "sheets": {name: _swept_sheet(name, data) for name, data in sheets.items()},
            "designs": [],
        }
        self._copies = {f"{part}/{name}": data for part, files in copies.items() for name, data in files.items()}
        self._copies |= {self.manifest["sheets"][name]["copy"]: data for name, data in sheets.items()}
        # What the command will write once it has played. Only `run` has no report.
        self._later = table_files(kind) if kind == "run" else [*table_files(kind), "index.html"]
        if kind == "tune":
            self._later += [f"{TUNED}/{name}" for name in copies["study"]]

    @contextmanager
    def held(self, overwrite: bool, say: Callable[[str], None]) -> Iterator[None]:
        """Hold the folder's lock while working in it. A second command waits, and then finds the work done."""
        from filelock import FileLock, Timeout

        make_folder(self.path)
        self._refuse_anothers_files()
        lock = FileLock(self.path / ".lock")
        try:
            holding = lock.acquire(timeout=0)
        except Timeout:
            say(f"Waiting for another tabletune command that is writing to {self.path}.")
            holding = lock.acquire()
        with holding:
            self._take_over(overwrite)
            if not has_parquet():
                say("Note: tables are written as CSV alone. Parquet needs pyarrow, which is not installed.")
            with self.files.changing([LEDGER, JOURNAL]), closing(Ledger(self.path / LEDGER)) as self.ledger:
                yield

    def _refuse_anothers_files(self) -> None:
        """Before anything is made in a folder that may be the designer's own."""
        lock = self.path / ".lock"
        if lock.is_symlink() or lock.is_dir() or (lock.exists() and lock.stat().st_size):  # locking would empty it
            raise InputError(f"{lock} was not written by tabletune. Choose another --out.")
        if not is_result_folder(self.path):
            if self.manifest["kind"] == "tune" and (self.path / TUNED).exists():
                raise InputError(f"{self.path} is not a result folder, and has its own {TUNED}. Choose another --out.")
            try:
                self.files.check([MANIFEST, LEDGER, JOURNAL, *self._copies, *self._later])
            except InputError as error:
                raise InputError(f"{self.path} is not a result folder. {error}") from None

    def _take_over(self, overwrite: bool) -> None:
        """Resume the folder's work, or replace it. Nothing is touched unless all that is to come can be written."""
        earlier = read_manifest(self.path) if is_result_folder(self.path) else None
        if earlier:
            other = self._difference(earlier)
        else:
            left = [name for name in self.files.names() if name in (LEDGER, *self._later)]
            other = f"the {left[0]} of another command" if left else ""
        if other and not overwrite:
            raise InputError(f"{self.path} holds {other}. Choose another --out, or add --overwrite to replace it.")
        if earlier and not other:
            self.manifest["designs"] = earlier["designs"]
            self.manifest["sheets"] = earlier["sheets"] | self.manifest["sheets"]

        def replaced_now(name: str) -> bool:
            return bool(other and _OF_THE_RESULTS.fullmatch(name))

        def replaced_later(name: str) -> bool:
            return name.startswith(f"{TUNED}/") and self.manifest["kind"] == "tune"

        self.files.refuse_if_changed([LEDGER, JOURNAL])
        self.files.check(self._later, replaced_later)
        # Other games go before the manifest comes, so that a kill in between cannot pass them off as this study's.
        self.files.write({MANIFEST: self._manifest_bytes(), **self._copies}, replaced_now)

    def _difference(self, earlier: Mapping[str, Any]) -> str:
        now = self.manifest
        if earlier["kind"] != now["kind"]:
            return f"the results of `{earlier['kind']}`"
        # First, since an upgrade can change a study's identity although the designer has changed nothing.
        if not earlier["rules"].startswith(simulator_version()):
            return "games played by another version of tabletune"
        for part, study in now["studies"].items():
            before = earlier["studies"][part]
            if before["identity"] != study["identity"]:
                keys = [k for k, v in study["resolved"].items() if before["resolved"].get(k, v) != v and k != "games"]
                return f"a different study ({', '.join(keys[:5]) or 'a sheet or the game'} changed)"
        if earlier["asks"] != now["asks"]:
            return f"a `{now['kind']}` of other keys or settings"
        if edited := [name for name, sheet in now["sheets"].items() if earlier["sheets"].get(name, sheet) != sheet]:
            return f"a different study ({edited[0]} changed)"
        if earlier["rules"] != now["rules"]:
            return "games played by another version of the rules"
        return ""

    def record(self, designs: list[dict[str, Any]]) -> None:
        """List designs, each with its ledger `key`. Those from earlier commands stay, with their most games."""
        listed = {design["key"]: design for design in self.manifest["designs"]}
        for design in designs:
            if design["games"] >= listed.get(design["key"], design)["games"]:
                listed[design["key"]] = design
        self.manifest["designs"] = list(listed.values())
        self.files.write({MANIFEST: self._manifest_bytes()})

    def _manifest_bytes(self) -> bytes:
        # A sweep may have 100,000 designs, and with an indent, json is slow and takes much memory.
        indent = 1 if len(self.manifest["designs"]) <= 1000 else None
        return json.dumps(self.manifest, indent=indent).encode()

    def write_frame(self, name: str, frame: "pd.DataFrame") -> None:
        """As Parquet and as CSV, in slices, so that neither needs a second copy of a large table."""
        rows = max(1, _CELLS_AT_ONCE // len(frame.columns))
        slices = [frame.iloc[start : start + rows] for start in range(0, max(len(frame), 1), rows)]

        def as_csv(file: BinaryIO) -> None:
            for part in slices:
                file.write(to_csv(part, first=part is slices[0]).encode())

        def as_parquet(file: BinaryIO) -> None:
            import pyarrow
            import pyarrow.parquet

            schema = pyarrow.Schema.from_pandas(frame, preserve_index=False)
            with pyarrow.parquet.ParquetWriter(file, schema, use_dictionary=False) as parquet:
                for part in slices:
                    parquet.write_table(pyarrow.Table.from_pandas(part, schema, preserve_index=False, nthreads=1))

        files: dict[str, Content] = {f"{name}.csv": as_csv}
        if has_parquet():
            files[f"{name}.parquet"] = as_parquet
        # A Parquet file from another machine would be left with fewer games than the CSV.
        self.files.write(files, outdated=lambda old: old == f"{name}.parquet")


def _files_read(studies: Mapping[str, Study], out: Path) -> Iterator[Path]:
    for study in studies.values():
        yield from study.sheet_cache.bytes
        yield from (study.source.folder / name for name in study.source.files)
        if study.folder.resolve() not in [(out / part).resolve() for part in studies]:  # those are copied afresh
            yield study.folder / "study.toml"


def _swept_sheet(name: str, data: bytes) -> dict[str, str]:
    """The copy keeps its file name, by which a board is known."""
    path, digest = Path(name), checksum(data)
    return {"copy": f"sheets/{digest[:12]}/{file_name(path.stem)}{path.suffix.lower()}", "checksum": digest}
