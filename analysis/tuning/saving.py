"""Write tuned studies, ready to run, without touching anything of the designer's."""

import csv
import io
import shutil
from collections.abc import Mapping
from pathlib import Path

from ...sim.engine.errors import InputError
from ...sim.engine.sheets import SheetSpec, Table
from ..storage.bundle import bundle
from ..storage.manifest import checksum
from ..storage.writing import as_text, write_file
from ..study import Study

TUNED = "tuned"
_WRITTEN = ".written"  # the checksum of each file that the tuner put in that folder


def refuse_to_lose_work(study: Study, out: Path, overwrite: bool) -> None:
    """A tuned study is made to be worked on, and then it is the designer's own."""
    tuned = (out / TUNED).resolve()
    sources = [study.folder, *(path for sheet in study.game.sheets for path in study.files(sheet))]
    if any(path.resolve().is_relative_to(tuned) for path in sources):
        raise InputError(f"The study reads from {out / TUNED}, which tuning would replace. Choose another --out.")
    if (tuned / _WRITTEN).is_file() and not overwrite:
        ours = (tuned / _WRITTEN).read_text().split()
        for path in sorted(tuned.rglob("*")):
            is_work = path.is_file() and not path.name.startswith(".") and "__pycache__" not in path.parts
            if is_work and checksum(path.read_bytes()) not in ours:
                raise InputError(
                    f"{path} was edited or added after tuning. Choose another --out, or add --overwrite to lose it."
                )


def save(out: Path, files: Mapping[str, bytes]) -> Path:
    """Replace the tuned folder's contents, and return its study."""
    tuned = out / TUNED
    if tuned.exists():
        shutil.rmtree(tuned)
    write_file(tuned / _WRITTEN, "\n".join(map(checksum, files.values())))
    for name, data in files.items():
        write_file(tuned / name, data)
    return tuned / "study.toml"


def study_files(study: Study, heading: str) -> dict[str, bytes]:
    """A study that stands alone, with its changes to cards and items made in the sheets themselves.

    A sheet with columns that the game does not read, such as art, is copied whole, and the study keeps the changes.
    """
    sheets: dict[str, bytes] = {}
    unset: list[str] = []
    for name, spec in study.game.sheets.items():
        if spec.named and study.tables[name][0].rows != study.sheets[name][0].rows:
            table = study.tables[name][0]
            if not table.ignored:
                sheets[name] = _as_csv(spec, table)
                unset += [f"{name}.{row}.{header}" for row in table.index for header in spec.columns]
    return bundle(study.set({key: None for key in unset if key in study.given}), heading, sheets)


def _as_csv(spec: SheetSpec, table: Table) -> bytes:
    used = [
        h for h, column in spec.columns.items() if column.required or any(r[h] != column.default for r in table.rows)
    ]
    headers = list(dict.fromkeys(["name", *used]))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(headers)
    for row in table.rows:
        cells = [row[header] for header in headers]
        writer.writerow([("yes" if cell else "no") if isinstance(cell, bool) else as_text(cell) for cell in cells])
    return text.getvalue().encode("utf-8-sig")
