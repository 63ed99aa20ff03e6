"""A result folder while a command works in it."""

import json
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...sim.engine.errors import InputError
from ..study import Study
from ..work.ledger import Ledger
from ..work.progress import Progress
from ..work.version import simulator_version
from .bundle import bundle
from .manifest import FORMAT, LEDGER, MANIFEST, checksum, is_result_folder, read_manifest
from .writing import atomic, file_name, make_folder, to_csv, write_file

if TYPE_CHECKING:
    import pandas as pd

_TABLES = ("results", "lengths", "differences", "trials")
_CELLS_AT_ONCE = 500_000
_OURS = (
    LEDGER, f"{LEDGER}-journal", "study", "b", "sheets", "tuned", "index.html",
    *(f"{table}.{kind}" for table in _TABLES for kind in ("parquet", "csv")),
)  # fmt: skip


class Folder:
    """`asks` is what makes two commands the same work, beside their kind and their studies.

    `sheets` are the contents of those that a sweep names among its values.
    """

    def __init__(
        self,
        path: Path,
        kind: str,
        studies: Mapping[str, Study],
        asks: Any,
        overwrite: bool,
        sheets: Mapping[str, bytes],
    ) -> None:
        self.path = path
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
        self._take_over(overwrite)
        # A report is written without the lock, so another command may be in the middle of one.
        for leftover in (found for name in (MANIFEST, *_TABLES) for found in path.glob(f".{name}.*.tmp")):
            leftover.unlink()
        # The manifest comes first: whatever a kill then leaves behind is known to be ours.
        self.save()
        for part, files in copies.items():
            for name, data in files.items():
                write_file(path / part / name, data)
        for name, data in sheets.items():
            write_file(path / self.manifest["sheets"][name]["copy"], data)
        self.ledger = Ledger(path / LEDGER)

    def _take_over(self, overwrite: bool) -> None:
        if not is_result_folder(self.path):
            _refuse_anothers_files(self.path)
            return
        earlier = read_manifest(self.path)
        other = self._difference(earlier)
        if not other:
            self.manifest["designs"] = earlier["designs"]
            self.manifest["sheets"] = earlier["sheets"] | self.manifest["sheets"]
        elif not overwrite:
            raise InputError(f"{self.path} holds {other}. Choose another --out, or add --overwrite to replace it.")
        else:
            for name in _OURS:
                if (self.path / name).is_dir():
                    shutil.rmtree(self.path / name)
                else:
                    (self.path / name).unlink(missing_ok=True)

    def _difference(self, earlier: Mapping[str, Any]) -> str:
        now = self.manifest
        if earlier["kind"] != now["kind"]:
            return f"the results of `{earlier['kind']}`"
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
            return "games played by another version of the rules or of tabletune"
        return ""

    def record(self, designs: list[dict[str, Any]]) -> None:
        """List designs, each with its ledger `key`. Those from earlier commands stay, with their most games."""
        listed = {design["key"]: design for design in self.manifest["designs"]}
        for design in designs:
            if design["games"] >= listed.get(design["key"], design)["games"]:
                listed[design["key"]] = design
        self.manifest["designs"] = list(listed.values())
        self.save()

    def save(self) -> None:
        # A line for each design, of which there may be 100,000.
        head = json.dumps({key: value for key, value in self.manifest.items() if key != "designs"}, indent=1)
        designs = ",".join(f"\n  {json.dumps(design)}" for design in self.manifest["designs"])
        write_file(self.path / MANIFEST, head.removesuffix("\n}") + f',\n "designs": [{designs}\n ]\n}}\n')

    def write_table(self, name: str, frame: "pd.DataFrame") -> None:
        """As Parquet and as CSV, in slices, so that neither needs a second copy of a large table."""
        import pyarrow
        import pyarrow.parquet

        rows = max(1, _CELLS_AT_ONCE // len(frame.columns))
        slices = [frame.iloc[start : start + rows] for start in range(0, max(len(frame), 1), rows)]
        schema = pyarrow.Schema.from_pandas(frame, preserve_index=False)
        # Given a file, not its name, which pyarrow might take for a URI.
        with (
            atomic(self.path / f"{name}.parquet") as temporary,
            temporary.open("wb") as file,
            pyarrow.parquet.ParquetWriter(file, schema, use_dictionary=False) as parquet,
        ):
            for part in slices:
                parquet.write_table(pyarrow.Table.from_pandas(part, schema, preserve_index=False, nthreads=1))
        with atomic(self.path / f"{name}.csv") as temporary, temporary.open("wb") as file:
            for part in slices:
                file.write(to_csv(part, first=part is slices[0]).encode())


def _swept_sheet(name: str, data: bytes) -> dict[str, str]:
    """The copy keeps its file name, by which a board is known."""
    path, digest = Path(name), checksum(data)
    return {"copy": f"sheets/{digest[:12]}/{file_name(path.stem)}{path.suffix.lower()}", "checksum": digest}


def _refuse_anothers_files(path: Path) -> None:
    taken = [name for name in (MANIFEST, *_OURS) if (path / name).exists()]
    if taken and not is_result_folder(path):
        raise InputError(f"{path} is not a result folder, and has its own {taken[0]}. Choose another --out.")


@contextmanager
def result_folder(
    out: str | Path | None,
    kind: str,
    studies: Mapping[str, Study],
    asks: Any,
    overwrite: bool,
    shown: bool,
    sheets: Mapping[str, bytes] | None = None,
) -> Iterator[Folder | None]:
    """Hold a folder's lock while working in it. A second command waits, and then finds the work done."""
    if out is None:
        yield None
        return
    from filelock import FileLock, Timeout

    path = Path(out)
    make_folder(path)
    _refuse_anothers_files(path)
    lock = FileLock(path / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        Progress(shown).say(f"Waiting for another tabletune command that is writing to {path}.")
        lock.acquire()
    try:
        folder = Folder(path, kind, studies, asks, overwrite, sheets or {})
        try:
            yield folder
        finally:
            folder.ledger.close()
    finally:
        lock.release()
