"""Write tuned studies, ready to run, without touching anything of the designer's."""

from collections.abc import Mapping
from pathlib import Path

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.sheets import SheetSpec, Table
from ..storage.bundle import bundle
from ..storage.folder import Folder
from ..storage.manifest import TUNED
from ..study.study import Study
from .rewriting import delimited, is_changed, rewritten


def refuse_to_replace_the_study(study: Study, out: Path) -> None:
    tuned = (out / TUNED).resolve()
    sources = [study.folder, *(path for sheet in study.game.sheets for path in study.files(sheet))]
    if any(path.resolve().is_relative_to(tuned) for path in sources):
        raise InputError(f"The study reads from {out / TUNED}, which tuning would replace. Choose another --out.")


def save(folder: Folder, files: Mapping[str, bytes]) -> Path:
    """Replace the last tuning's files, and return the tuned study."""
    placed = {f"{TUNED}/{name}": data for name, data in files.items()}
    folder.files.write(placed, outdated=lambda name: name.startswith(f"{TUNED}/"))
    return folder.path / TUNED / "study.toml"


def study_files(study: Study, heading: str) -> dict[str, bytes]:
    """A study that stands alone, with its changes to cards and items made in the sheets themselves."""
    sheets: dict[str, tuple[str, bytes]] = {}
    unset: list[str] = []
    for name, spec in study.game.sheets.items():
        if not spec.named or study.tables[name][0].rows == study.sheets[name][0].rows:
            continue
        before, after, path = study.sheets[name][0], study.tables[name][0], study.files(name)[0]
        if before.ignored:
            sheets[name] = rewritten(study.sheet_cache.bytes[path], path.name, spec, before, after)
            added = [header for header in spec.columns if header not in before.headers]
            unset += [f"{spec.group}.columns.{header}" for header in added if is_changed(header, before, after)]
        else:
            sheets[name] = (f"{spec.group}.csv", _as_csv(spec, after))
            unset += [key for key in study.given if key.startswith(f"{spec.group}.columns.")]
        unset += [f"{name}.{row}.{header}" for row in after.index for header in spec.columns]
    return bundle(study, heading, sheets, unset)


def _as_csv(spec: SheetSpec, table: Table) -> bytes:
    used = [
        h for h, column in spec.columns.items() if column.required or any(r[h] != column.default for r in table.rows)
    ]
    headers = list(dict.fromkeys(["name", *used]))
    rows = [headers, *([row[header] for header in headers] for row in table.rows)]
    return delimited(dict(enumerate(rows, 1)), "", {})
