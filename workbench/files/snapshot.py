"""A design's files at one moment, and which files those may be."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...analysis.inputs.files import decode, path_from
from ...analysis.inputs.toml import parse_study, with_full_paths
from ...sim.engine.schema.errors import InputError, Problem

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".ods")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def name_within(folder: Path, path: Path) -> str:
    """A file's name from a design's folder. Links are followed, so none can lead out of it."""
    try:
        return path.resolve().relative_to(folder).as_posix()
    except (ValueError, OSError, RuntimeError):
        text = f"{path} is outside the design's folder, and the workbench opens nothing there. Move it into {folder}."
        raise InputError(Problem(text)) from None


def named_files(given: Mapping[str, Any], folder: Path) -> Iterator[Path]:
    """Every file that a study's keys name, those to sweep and tune among them."""
    game = given.get("game")
    if isinstance(game, str) and game.lower().endswith((".md", ".py")):
        yield path_from(game, folder)

    def paths(value: Any) -> Iterator[Path]:
        if isinstance(value, list):
            for one in value:
                yield from paths(one)
        elif isinstance(value, str):
            yield Path(value)

    for key, value in with_full_paths(given, folder).items():
        if key.endswith(".file") and not key.endswith(".columns.file"):
            yield from paths(value)


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    study: str  # the name of the study's file
    files: Mapping[str, bytes]

    @cached_property
    def digests(self) -> dict[str, str]:
        return {name: digest(data) for name, data in sorted(self.files.items())}

    @cached_property
    def key(self) -> str:
        return digest(repr(self.digests).encode())

    def text(self, name: str) -> str:
        return "\n".join(decode(self.files[name], name).replace("\r\n", "\n").split("\r"))

    def given(self) -> dict[str, Any]:
        return parse_study(self.text(self.study), self.study)

    def settings(self) -> dict[str, Any]:
        """As `given`, but empty while the study cannot be read."""
        return self._settings

    @cached_property
    def _settings(self) -> dict[str, Any]:
        try:
            return self.given()
        except InputError:
            return {}

    def rules(self) -> str | None:
        """The name of its rules file, if the game is in words."""
        return self._rules

    @cached_property
    def _rules(self) -> str | None:
        game = self.settings().get("game")
        if not (isinstance(game, str) and game.lower().endswith(".md")):
            return None
        place = path_from(game, self.folder).resolve()
        return next((name for name in self.files if self.folder / name == place), None)
