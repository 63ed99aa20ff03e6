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
from ..work.chunks import simulator_version
from ..work.ledger import Ledger
from ..work.progress import Progress
from .bundle import bundle
from .manifest import FORMAT, MANIFEST, checksum, is_result_folder, read_manifest
from .writing import atomic, make_folder, to_csv, write_file

if TYPE_CHECKING:
    import pandas as pd

LEDGER = "totals.sqlite"
_TABLES = ("results", "lengths", "differences", "trials")
_OURS = (
    LEDGER, f"{LEDGER}-journal", "study", "b", "tuned", "index.html",
    *(f"{table}.{kind}" for table in _TABLES for kind in ("parquet", "csv")),
)  # fmt: skip


class Folder:
    """`asks` is what makes two commands the same work, beside their kind and their studies."""

    def __init__(self, path: Path, kind: str, studies: Mapping[str, Study], asks: Any, overwrite: bool) -> None:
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
            "designs": [],
        }
        self._take_over(overwrite)
        for leftover in path.glob(".*.tmp"):
            leftover.unlink()
        # The manifest comes first: whatever a kill then leaves behind is known to be ours.
        self.save()
        for part, files in copies.items():
            for name, data in files.items():
                write_file(path / part / name, data)
        self.ledger = Ledger(path / LEDGER)

    def _take_over(self, overwrite: bool) -> None:
        if not is_result_folder(self.path):
            if taken := [name for name in (MANIFEST, *_OURS) if (self.path / name).exists()]:
                raise InputError(
                    f"{self.path} is not a result folder, and has its own {taken[0]}. Choose another --out."
                )
            return
        earlier = read_manifest(self.path)
        other = self._difference(earlier)
        if not other:
            self.manifest["designs"] = earlier["designs"]
        elif not overwrite:
            raise InputError(f"{self.path} holds {other}. Choose another --out, or add --overwrite to replace it.")
        else:
            for name in _OURS:
                shutil.rmtree(self.path / name) if (self.path / name).is_dir() else (self.path / name).unlink(True)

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
        return (
            "" if earlier["rules"] == now["rules"] else "games played by another version of the rules or of tabletune"
        )

    def record(self, designs: list[dict[str, Any]]) -> None:
        """List designs, each with its ledger `key`. Those from earlier commands stay, with their most games."""
        listed = {design["key"]: design for design in self.manifest["designs"]}
        for design in designs:
            if design["games"] >= listed.get(design["key"], design)["games"]:
                listed[design["key"]] = design
        self.manifest["designs"] = list(listed.values())
        self.save()

    def save(self) -> None:
        write_file(self.path / MANIFEST, json.dumps(self.manifest, indent=1, ensure_ascii=False))

    def write_table(self, name: str, frame: "pd.DataFrame") -> None:
        with atomic(self.path / f"{name}.parquet") as temporary:
            frame.to_parquet(temporary, index=False)
        write_file(self.path / f"{name}.csv", to_csv(frame))


@contextmanager
def result_folder(
    out: str | Path | None, kind: str, studies: Mapping[str, Study], asks: Any, overwrite: bool, shown: bool
) -> Iterator[Folder | None]:
    """Hold a folder's lock while working in it. A second command waits, and then finds the work done."""
    if out is None:
        yield None
        return
    from filelock import FileLock, Timeout

    path = Path(out)
    make_folder(path)
    lock = FileLock(path / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        Progress(shown).say(f"Waiting for another tabletune command that is writing to {path}.")
        lock.acquire()
    try:
        folder = Folder(path, kind, studies, asks, overwrite)
        try:
            yield folder
        finally:
            folder.ledger.close()
    finally:
        lock.release()
