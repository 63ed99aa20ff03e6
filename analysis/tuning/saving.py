"""The files of changed studies, ready to run, which replace nothing of the designer's."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...sim.engine.schema.errors import InputError
from ..runner.loading import StudyLike
from ..storage.bundle import bundle
from ..storage.manifest import TUNED
from ..storage.ownership import OwnFiles
from ..study.study import Study
from .rewriting import ChangedCell, Rewriting, rewrite_sheets
from .rules_numbers import number_in, with_numbers


@dataclass(frozen=True)
class Applied:
    folder: Path
    files: list[Path]
    rewriting: Rewriting

    def to_json(self) -> dict[str, Any]:
        return {
            "path": str(self.folder),
            "files": list(map(str, self.files)),
            "cells": list(map(asdict, self.rewriting.cells)),
            "set": self.rewriting.left,
            "notes": self.rewriting.notes,
        }


def apply(study: StudyLike, changes: Mapping[str, Any], out: str | Path) -> Applied:
    """Write a copy of a study to the folder `out`, with `changes` made in copies of the designer's own sheets."""
    rewriting, folder = rewrite_sheets(study, changes), Path(out)
    if not (changes or rewriting.files):
        raise InputError("There is nothing to change. Give each change as --set KEY=VALUE.")
    changed = rewriting.study
    files = _files(rewriting, f"{changed.name}, with {', '.join(changes) or 'its overrides'} changed.", {})
    reads = [*changed.sheet_cache.bytes, *(changed.source.folder / name for name in changed.source.files)]
    OwnFiles(folder, [*reads, changed.folder / "study.toml"]).write(files)
    return Applied(folder, [folder / name for name in files], rewriting)


def refuse_to_replace_the_study(study: Study, out: Path) -> None:
    tuned = (out / TUNED).resolve()
    sources = [study.folder, *(path for sheet in study.game.sheets for path in study.files(sheet))]
    if any(path.resolve().is_relative_to(tuned) for path in sources):
        raise InputError(f"The study reads from {out / TUNED}, which tuning would replace. Choose another --out.")


def study_files(study: Study, heading: str) -> dict[str, bytes]:
    """A study that stands alone, with its changes to cards and items made in the sheets themselves."""
    # In a tuned folder, a plain table goes by the game's name for it, which scripts may rely on.
    names = {
        study.files(name)[0]: f"{spec.group}.csv"
        for name, spec in study.game.sheets.items()
        if spec.named and study.sheets[name][0].delimiter == "," and not study.sheets[name][0].ignored
    }
    return _files(rewrite_sheets(study, mark_names=True), heading, names)


def _files(rewriting: Rewriting, heading: str, names: Mapping[Path, str]) -> dict[str, bytes]:
    sheets = {path: (names.get(path, path.name), data) for path, data in rewriting.files.items()}
    rules = _rules_rewritten(rewriting)
    return bundle(rewriting.study, "\n".join([heading, *rewriting.notes]), sheets, rewriting.written) | rules


def _rules_rewritten(done: Rewriting) -> dict[str, bytes]:
    """A copy of the rules file, if the study changes its numbers. Those then count among what is written."""
    study, name = done.study, done.study.source.name
    if not study.game.rulebook or name not in study.source.files:
        return {}
    # Latin-1 keeps every byte. In an encoding that hides the braces, the numbers stay in the study.
    before = study.source.files[name].decode("latin-1")
    after, written = with_numbers(before, study.given)
    for key in written:
        done.left.pop(key, None)
        done.written.append(key)
        done.cells.append(ChangedCell(name, "", key, str(number_in(before, key)), str(study.given[key])))
    return {name: after.encode("latin-1")}
