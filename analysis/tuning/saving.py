"""The files of tuned studies, ready to run, which replace nothing of the designer's."""

from pathlib import Path

from ...sim.engine.schema.errors import InputError
from ..storage.bundle import bundle
from ..storage.manifest import TUNED
from ..storage.sheets import sheet_as_csv
from ..study.keys import CellKeys
from ..study.study import Study
from .rewriting import is_changed, rewritten


def refuse_to_replace_the_study(study: Study, out: Path) -> None:
    tuned = (out / TUNED).resolve()
    sources = [study.folder, *(path for sheet in study.game.sheets for path in study.files(sheet))]
    if any(path.resolve().is_relative_to(tuned) for path in sources):
        raise InputError(f"The study reads from {out / TUNED}, which tuning would replace. Choose another --out.")


def study_files(study: Study, heading: str) -> dict[str, bytes]:
    """A study that stands alone, with its changes to cards and items made in the sheets themselves."""
    sheets: dict[str, tuple[str, bytes]] = {}
    unset: list[str] = []
    cells = CellKeys(study.game, study.sheets)
    for name, spec in study.game.sheets.items():
        if not spec.named or study.tables[name][0].rows == study.sheets[name][0].rows:
            continue
        before, after, path = study.sheets[name][0], study.tables[name][0], study.files(name)[0]
        spec = spec.of(before)
        if before.ignored:
            sheets[name] = rewritten(study.sheet_cache.bytes[path], path.name, spec, before, after)
            added = [header for header in spec.columns if header not in before.headers]
            unset += [f"{spec.group}.columns.{header}" for header in added if is_changed(header, before, after)]
        else:
            sheets[name] = (f"{spec.group}.csv", sheet_as_csv(spec, after.rows))
            unset += [key for key in study.given if key.startswith(f"{spec.group}.columns.")]
        unset += [key for key in study.given if key in cells and cells[key][0] == name]
    return bundle(study, heading, sheets, unset)
